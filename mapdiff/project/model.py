"""The values that describe a project, and what each kind of evidence can be asked."""

import enum
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mapdiff.doxygen.names import Link
from mapdiff.report.basics import Noun

if TYPE_CHECKING:
    from mapdiff.cpp.code import Code

RELATIONS: dict[Noun, tuple[str, ...]] = {"file": ("includes",), "class": ("inherits", "uses"), "function": ("calls",)}


class Belief(enum.IntEnum):
    NO = -2
    UNLIKELY = -1
    UNKNOWN = 0
    LIKELY = 1
    YES = 2


class Entity(NamedTuple):
    """A file, class or function, however many pages, anchors and maps it has."""

    key: str
    """The same in both revisions, unless the thing was moved, renamed or given a new signature."""
    noun: Noun
    name: str | None
    link: Link | None
    """None for what has no page, as a header from outside the project."""
    hint: str = ""
    """Words for it where it has no name."""

    @property
    def is_external(self) -> bool:
        return not self.link or self.link.external

    @property
    def is_unidentified(self) -> bool:
        """It is a box in one map, and cannot be looked for in any other."""
        return self.key.startswith("?")


class Dependency(NamedTuple):
    target: Entity
    belief: Belief = Belief.YES
    arguments: str | None = ""
    """Of a template. None where the evidence does not show them."""
    spelling: str = ""
    """As the source or the box has it."""
    line: int | None = None
    condition: str = ""
    """The `#if` lines that an include is under."""
    conditional: bool = False
    """Under an `#if` that Doxygen skips."""
    access: str = ""
    """Of a base, where the evidence shows it."""
    size: tuple[int, int] | None = None
    """Of an unlinked target's box, by which it is known in maps that have no label for it."""


class Dependencies(NamedTuple):
    """What one entity includes, derives from, uses or calls, by one kind of evidence."""

    listed: Sequence[Dependency]
    file: str
    """Where this was learned."""
    unlisted: Belief = Belief.NO
    """Whether it may depend on something that is not listed."""
    partial: bool = False
    """From the part of a file that a patch holds. That has all that changed, but not all there is."""

    @property
    def is_certain(self) -> bool:
        return self.unlisted is Belief.NO and all(abs(each.belief) == Belief.YES for each in self.listed)


class Details(NamedTuple):
    """What is known of a class or function besides its dependencies."""

    files: tuple[Entity, ...] = ()
    """The one that defines it, and then any that declare it."""
    line: int | None = None
    """Where its definition starts, in the first of them."""
    owner: Entity | None = None
    """A method's class."""
    signature: str = ""
    parameters: str = ""
    """Set only where another function has the same name and scope."""
    members: frozenset[str] = frozenset()
    """The names in a class."""
    last_line: int | None = None
    """Where its definition ends, if the evidence says so."""


class Evidence:
    """One kind of evidence in one revision. It overrides the questions that it can answer.

    An entity that is passed to `find` or `absence` may be of the other revision. All others are of this one.
    """

    covers_all = False
    """It has every entity, and not just those that Doxygen's settings give a page or a graph."""

    def knows(self, relation: str) -> bool:
        """Whether it shows this relation for any entity."""
        return False

    def changed(self) -> Iterable[Entity]:
        """The entities of which this evidence differs from the other revision's."""
        return ()

    def find(self, entity: Entity) -> Entity | None:
        """The entity as this revision has it."""
        return None

    def absence(self, entity: Entity) -> Belief:
        """Whether something that `find` missed exists, given that the same evidence has it in the other revision."""
        return Belief.UNKNOWN

    def is_unchanged(self, source: Entity, relation: str) -> bool:
        """A quick way to say that `dependencies` is complete, and the same in both revisions."""
        return False

    def dependencies(self, source: Entity, relation: str) -> Dependencies | None:
        return None

    def details(self, entity: Entity) -> Details | None:
        return None

    def description(self, entity: Entity) -> str | None:
        """Only for evidence that comes without maps, whose tooltips show a new description."""
        return None

    def code(self, file: Entity) -> "Code | None":
        return None

    def has_code(self) -> bool:
        return False

    def changed_code(self) -> Iterable[Entity]:
        """The files whose code may differ from the other revision's."""
        return ()

    def path(self, file: Entity) -> str | None:
        return None

    def files(self) -> Iterable[Entity]:
        """Every file whose includes this evidence may know."""
        return ()
