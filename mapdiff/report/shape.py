"""Which files include which, in both revisions at once: the data for a picture of the whole project."""

from typing import NamedTuple

from mapdiff.report.basics import Change, Ref


class ShapeFile(NamedTuple):
    path: str
    """The new one, where the file has two. As in `<vector>` for an external header."""
    ref: Ref
    component: str = ""
    """By the first rule that has `components`. Empty for a file in none."""


class ShapeInclude(NamedTuple):
    source: int
    """An index into `Shape.files`, as `target` is."""
    target: int
    line: int | None
    """On the old side for a removal."""
    change: Change | None = None
    """None where both revisions have it, and in a report of one revision."""
    conditions: tuple[str, ...] = ()
    cause: int | None = None
    in_cycle: bool = False
    """It is part of a cycle of files in the new revision."""
    rules: tuple[str, ...] = ()
    """The names of the rules that it breaks in the new revision, whether the violation is new or old."""
    more: int = 0
    """How many more includes between the same two folders it stands for. Only a very large project leaves some out."""


class Shape(NamedTuple):
    files: tuple[ShapeFile, ...]
    includes: tuple[ShapeInclude, ...]
    exact: bool
    """False where the evidence may lack includes."""
