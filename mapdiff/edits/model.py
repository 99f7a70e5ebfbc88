"""The one value that stands for a change to the code, until the report makes it a cause or a finding."""

from typing import Literal, NamedTuple

from mapdiff.age import NEW, OLD, Age
from mapdiff.project.model import Dependency, Entity, Key
from mapdiff.report.basics import Change
from mapdiff.report.changes import Aspect
from mapdiff.report.maps import Difference

CHANGES: tuple[Change, Change] = ("removed", "added")
"""What it means for something to be in the old revision only, and in the new one only."""


class Edit(NamedTuple):
    """A dependency or an entity that came or went, or something that was altered."""

    change: Literal["added", "removed", "altered"]
    relation: str
    source: Entity | None
    """None when the edit is to the target itself."""
    target: Entity
    proved: bool
    dependency: Dependency | None = None
    file: str = ""
    """The map, page or listing that showed it."""
    own: tuple[tuple[str, Dependency], ...] = ()
    """What a new or deleted entity depends on, each with its relation."""
    parts: tuple[tuple[Age, Key], ...] = ()
    """The revision and key of each entity that is folded under it, such as a new class's methods."""
    aspect: Aspect | None = None
    before: Entity | None = None
    """For an alteration, the subject as the old revision has it."""
    values: tuple[str, str] = ("", "")
    """For an alteration: the old and the new signature, access or description."""
    uses: int = 0
    """For a rename, how many dependencies were respelled."""
    place: tuple[Entity, int] | None = None
    """The file and line of a typedef, of which no evidence has details."""
    part_of_map: Literal["", "all", "map", "node", "edge", "attributes"] = ""
    """Set for a difference that cannot be put in terms of code. For a node, `source` is then its neighbour."""
    differences: tuple[Difference, ...] = ()
    """Of such attributes."""

    @property
    def revision(self) -> Age:
        """The one that its entities are of."""
        return OLD if self.change == "removed" else NEW

    @property
    def is_new_or_deleted(self) -> bool:
        """Whether a whole file, class or function came or went."""
        return self.change != "altered" and not self.source

    @property
    def dependencies(self) -> list[Dependency]:
        """Its own, or those of the entity that came or went."""
        return [self.dependency] if self.dependency else [each for _, each in self.own]

    @property
    def subject(self) -> Entity:
        """What the author edited."""
        return self.source or self.target


class Rename(NamedTuple):
    old: Entity
    new: Entity
    proved: bool
    """Its content is nearly the same, which is as sure as version control is of a rename."""
    uses: int
