"""The things that boxes stand for, their dependencies, and the edits to them that graphs can show."""

import enum
import functools
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from mapdiff.age import NEW, OLD, Age
from mapdiff.doxygen.names import Link
from mapdiff.report.basics import Noun
from mapdiff.report.changes import Aspect
from mapdiff.report.maps import AttributeChange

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


@functools.lru_cache(maxsize=1 << 12)
def external(name: str, noun: Noun) -> Entity:
    """The entity for a name without a link. A class keeps its key when it gains a page, and a header cannot."""
    key = Key("external header", name) if noun == "file" else Key(noun, name.partition("<")[0].strip())
    return Entity(key, noun, name, is_external=True)


def template_arguments(label: str) -> str:
    """A label's template arguments without spaces, as `<int,long>`. Empty if it has none."""
    return "".join(label[label.index("<") :].split()) if "<" in label else ""


def is_anonymous(name: str) -> bool:
    """Whether Doxygen made a class's name up. It numbers these through the project, so a new one renames the rest."""
    return bool(re.search(r"__unnamed\d*__|@\d+(?:$|\.)|\[(?:struct|union)\]", name))


class Dependency(NamedTuple):
    target: Entity
    belief: Belief = Belief.YES
    arguments: str | None = ""
    """A template's arguments. None where the map does not show them."""
    spelling: str = ""
    """The label of the target's box."""
    is_drawn: bool = True
    """False for an include that no graph has, since Doxygen skipped its `#if`."""
    access: str = ""
    """A base's access, where the map shows it."""
    size: tuple[int, int] | None = None
    """The size of an unlinked target's box, by which it is known in maps that have no label for it."""


class DependencyList(NamedTuple):
    """What one entity includes, derives from, uses or calls, by its own map."""

    listed: Sequence[Dependency]
    file: str
    unlisted: Belief = Belief.NO
    """Whether it may depend on something that is not listed."""


class Claim(NamedTuple):
    """An edit in the terms of maps: a dependency or an entity that came or went, or something that was altered."""

    change: Literal["added", "removed", "altered"]
    relation: str
    source: Entity | None
    """None when the edit is to the target itself."""
    target: Entity
    proved: bool
    dependency: Dependency | None = None
    file: str = ""
    """The map or page that showed it."""
    own: tuple[tuple[str, Dependency], ...] = ()
    """What a new or deleted entity depends on, each with its relation."""
    parts: tuple[tuple[Age, Key], ...] = ()
    """The revision and key of each entity that is folded under it, such as a new class's methods."""
    aspect: Aspect | None = None
    before: Entity | None = None
    """For an alteration, the subject as the old revision has it."""
    twins: tuple[Twins, ...] = ()
    """The things that a better reader has found again under another key."""
    values: tuple[str, str] = ("", "")
    """For an alteration: the old and the new access, keyword or description."""
    uses: int = 0
    """For a rename, how many dependencies were respelled."""
    part_of_map: Literal["", "all", "map", "node", "edge", "attributes"] = ""
    """Set for a difference that cannot be put in terms of code. For a node, `source` is then its neighbour."""
    differences: tuple[AttributeChange, ...] = ()
    """How the attributes differ, where `part_of_map` is `attributes`."""

    @property
    def age(self) -> Age:
        """The revision that has its source and its target."""
        return OLD if self.change == "removed" else NEW

    @property
    def is_new_or_deleted(self) -> bool:
        """Whether a whole file, class or function came or went."""
        return self.change != "altered" and not self.source

    @property
    def dependencies(self) -> list[Dependency]:
        """The one that changed, or those of the entity that came or went."""
        return [self.dependency] if self.dependency else [each for _, each in self.own]

    @property
    def subject(self) -> Entity:
        """What the author edited."""
        return self.source or self.target
