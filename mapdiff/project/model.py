"""The values that describe a project."""

import enum
import functools
from collections.abc import Sequence
from typing import Literal, NamedTuple

from mapdiff.project.conditions import ALWAYS, Ways
from mapdiff.report.basics import Noun

RELATIONS: dict[Noun, tuple[str, ...]] = {"file": ("includes",), "class": ("inherits", "uses"), "function": ("calls",)}


class Belief(enum.IntEnum):
    NO = -2
    UNLIKELY = -1
    UNKNOWN = 0
    LIKELY = 1
    YES = 2


class Key(NamedTuple):
    """The same in both revisions, unless the thing was moved, renamed or given a new signature."""

    kind: Noun | Literal["external header", "box"]
    """A box is in one map, and cannot be looked for in any other."""
    name: str
    """For a function, a hash of its name and signature."""
    file: str = ""
    """Set where another file has something of the same name, as with static functions."""


class Link(NamedTuple):
    """Where the docs describe something."""

    href: str
    """Relative to the HTML root, without `$` or a tag file's path."""
    key: str | None
    """The same for one thing under every naming setting. None for a SHORT_NAMES counter, which identifies nothing."""
    name: str | None
    stem: str = ""
    """The page's name without directory, `_source` or extension."""
    anchor: str = ""
    external: bool = False


class Entity(NamedTuple):
    """A file, class or function, however many pages, anchors and maps it has."""

    key: Key
    noun: Noun
    name: str | None
    is_external: bool = False
    """From outside the project, or undocumented, so that nothing more can be asked about it."""
    link: Link | None = None
    hint: str = ""
    """Words for it where it has no name."""

    @property
    def is_unidentified(self) -> bool:
        return self.key.kind == "box"


Twins = tuple[Entity, Entity]
"""One thing, as the old and the new revision have it."""


def file_at(path: str) -> Entity:
    """A file that is known by its path, and not by a page."""
    return Entity(Key("file", path), "file", path.rpartition("/")[2])


@functools.lru_cache(maxsize=1 << 12)
def external(name: str, noun: Noun) -> Entity:
    """A class keeps its key when it gains a page, and a header cannot."""
    key = Key("external header", name) if noun == "file" else Key(noun, name.partition("<")[0].strip())
    return Entity(key, noun, name, is_external=True)


class Dependency(NamedTuple):
    target: Entity
    belief: Belief = Belief.YES
    arguments: str | None = ""
    """Of a template. None where the evidence does not show them."""
    spelling: str = ""
    """As the source or the box has it."""
    line: int | None = None
    ways: Ways = ALWAYS
    """When a build takes an include."""
    is_drawn: bool = True
    """False for an include that no graph has, since Doxygen skipped its `#if`."""
    access: str = ""
    """Of a base, where the evidence shows it."""
    size: tuple[int, int] | None = None
    """Of an unlinked target's box, by which it is known in maps that have no label for it."""

    @property
    def conditional(self) -> bool:
        return () not in self.ways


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
