"""The real changes."""

from typing import Literal, NamedTuple

from mapdiff.report.basics import Certainty, Change, Location, Noun, Ref, What
from mapdiff.report.impact import Reach, Weight

Aspect = Literal["renamed", "signature", "access", "description", "other"]
InSource = Literal["now", "earlier", "absent"]
"""This range edits the source so; the docs only catch up with it; the new source does not bear it out."""
_NOUNS: dict[str, Noun] = {
    "includes": "file",
    "calls": "function",
    "inherits": "class",
    "uses": "class",
    "depends": "directory",
}


class Place(NamedTuple):
    """Where a change shows best. Where no map shows it, `map` and `file` are the listing, page or source that does."""

    map: str
    file: str
    id: str | None = None
    line: int | None = None
    """Of the added or removed area, on the side that has it."""
    new_line: int | None = None
    """On the new side: the same for an addition, the includer's for a removal. None if the map is gone."""


class FoldedMember(NamedTuple):
    """What came or went with a change, as a field does with its class."""

    name: str
    """With its scope."""
    text: str


class Cause(NamedTuple):
    """One change to the code, however many maps show it."""

    change: Change
    relation: str
    source: Ref | None
    """None when the target itself is new or gone."""
    target: Ref
    certainty: Certainty
    text: str
    """The whole sentence, with "likely" where that applies."""
    maps: tuple[str, ...] = ()
    brought: tuple[Ref, ...] = ()
    """What came in, or went, with it. For a new or deleted thing, what it depends on."""
    place: Place = Place("", "")
    location: Location | None = None
    """On the old side for a removal."""
    conditional: bool = False
    """An include that only some builds take."""
    dependencies: tuple[tuple[str, Ref], ...] = ()
    """For a new or deleted thing, each of `brought` after its relation to it."""
    map_indexes: tuple[int, ...] = ()
    """Into `Report.maps`, the best first. A path is no identity, since an added and a removed map can share one."""
    reach: tuple[Reach, ...] = ()
    """What this include did to reach: for its target, then for the headers behind that, or the nearest of them."""
    group: str = ""
    """The file or class that was edited, for listing its changes together."""
    details: tuple[str, ...] = ()
    """Sentences on what else follows from it, such as a directory's new dependency."""
    in_source: InSource | None = None
    weight: Weight | None = None
    """Set for an include, where cost was asked for."""
    what: What | None = None
    """What the author edited."""
    breaking: bool | None = None
    """Whether it may break code that uses the project. None where that cannot be told."""
    members: tuple[FoldedMember, ...] = ()
    is_private: bool = False
    """It is about a private member, or about what lies outside the public headers."""
    signature: str = ""
    """Of a new or deleted function."""
    pages: tuple[str | None, str | None] = (None, None)
    """The path of the old and of the new page that shows it, each with any anchor, where the docs are at hand."""

    @property
    def noun(self) -> Noun:
        """What the two ends are."""
        return _NOUNS.get(self.relation, "node")


class Finding(NamedTuple):
    """A real change that is no cause: something altered, or a difference in a map that is not Doxygen's."""

    change: Literal["added", "removed", "altered"]
    text: str
    maps: tuple[str, ...] = ()
    place: Place = Place("", "")
    aspect: Aspect | None = None
    """What was altered. None for an addition or a removal."""
    old: Ref | None = None
    new: Ref | None = None
    noun: Noun = "node"
    location: Location | None = None
    map_indexes: tuple[int, ...] = ()
    group: str = ""
    details: tuple[str, ...] = ()
    """Sentences on what is folded under it, such as the respelled uses of a renamed file."""
    proved: bool = True
    in_source: InSource | None = None
    values: tuple[str, str] | None = None
    """The old and the new signature or description, whole. `text` may shorten them."""
    what: What | None = None
    """This and the fields below are as for a cause."""
    breaking: bool | None = None
    members: tuple[FoldedMember, ...] = ()
    is_private: bool = False
    pages: tuple[str | None, str | None] = (None, None)
