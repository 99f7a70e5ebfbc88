"""The result of a comparison. Renderers see nothing else."""

from typing import Literal, NamedTuple

Change = Literal["added", "removed"]
Certainty = Literal["proved", "likely"]
Status = Literal["same", "layout", "changed", "added", "removed", "error"]


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


class Ref(NamedTuple):
    """A file, function, class or other thing that a node stands for."""

    name: str | None
    """Bare, as in `iterator` or `util.h`. None when the input does not tell."""
    href: str | None
    text: str
    """For people: `<iterator>`, `util.h`, `an external header`."""


class Via(NamedTuple):
    """The neighbour, nearer the root, through which a node is in its graph."""

    id: str | None
    ref: Ref
    certainty: Certainty


class NodeChange(NamedTuple):
    """An added node, with the new side's id and line, or a removed one, with the old side's."""

    id: str | None
    line: int | None
    ref: Ref
    via: Via | None
    cause: int | None
    """An index into `Report.causes`."""
    capped: bool
    """Likely let in or pushed out by Doxygen's limit on nodes, rather than by the code."""


class EdgeChange(NamedTuple):
    """An edge from the node that includes, calls, derives or uses, to the other one."""

    from_id: str | None
    to_id: str | None
    source: Ref
    target: Ref
    line: int | None
    cause: int | None


class Difference(NamedTuple):
    attribute: str
    old: str | None
    new: str | None


class Alteration(NamedTuple):
    """A matched node, or an edge or cluster, whose attributes differ."""

    id: str | None
    old_id: str | None
    line: int | None
    ref: Ref
    differences: tuple[Difference, ...]
    real: bool
    """False when only the name of the linked page changed."""


class Box(NamedTuple):
    """A node as it is drawn. `line` is None, and the box is empty, for a node that has no area."""

    id: str | None
    line: int | None
    ref: Ref
    title: str
    x: int
    y: int
    width: int
    height: int
    shape: str
    coords: tuple[float, ...]
    """Empty for a rectangle."""
    state: Literal["added", "removed", "altered", "matched", "uncompared"]
    partner: int | None
    """The same node among the other side's boxes."""
    rule: str | None
    """The rule that matched the two."""
    cause: int | None


class Stroke(NamedTuple):
    """An edge as it is drawn, between two boxes."""

    source: int
    target: int
    state: Literal["added", "removed", "matched"]
    inferred: bool
    """Not held by the map or its evidence, but worked out from the order of the areas."""
    route: tuple[tuple[float, float], ...]
    """From source to target. Empty where the map does not hold it."""
    cause: int | None


class Drawing(NamedTuple):
    """One side of a map."""

    boxes: tuple[Box, ...]
    strokes: tuple[Stroke, ...]
    frames: tuple[Box, ...]
    picture: bytes | None = None
    """The PNG that lies beside the map, in the map's own coordinates."""


class MapDiff(NamedTuple):
    path: str
    """The old path if the map was removed."""
    old_path: str | None
    status: Status
    kind: str = "other"
    subject: str = ""
    file: str = ""
    """The file that line numbers refer to: `path`, or the page or SVG in which the map was found."""
    partial: bool = False
    nodes: tuple[int, int] = (0, 0)
    """How many each side has."""
    added: tuple[NodeChange, ...] = ()
    removed: tuple[NodeChange, ...] = ()
    altered: tuple[Alteration, ...] = ()
    edges_added: tuple[EdgeChange, ...] = ()
    edges_removed: tuple[EdgeChange, ...] = ()
    moved: int = 0
    resized: int = 0
    renumbered: int = 0
    notes: tuple[str, ...] = ()
    """Codes for what happened here without being a change to the code; see compare/notes.py."""
    error: str | None = None
    old: Drawing | None = None
    new: Drawing | None = None
    """The drawings are made only on request."""


class Place(NamedTuple):
    """Where a change shows best."""

    map: str
    file: str
    id: str | None
    line: int | None
    """Of the added or removed area, on the side that has it."""
    new_line: int | None
    """On the new side: the same for an addition, the includer's for a removal. None if the map is gone."""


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
    maps: tuple[str, ...]
    brought: tuple[Ref, ...]
    """What came in, or went, with it."""
    place: Place
    source_path: str | None
    """The path of the edited file as Doxygen shows it, which may lack leading directories."""


class Finding(NamedTuple):
    """A real difference that no cause explains."""

    change: Literal["added", "removed", "altered"]
    text: str
    maps: tuple[str, ...]
    place: Place


class Report(NamedTuple):
    maps: tuple[MapDiff, ...]
    """By path. Maps that are the same, under the same name, are only counted."""
    causes: tuple[Cause, ...]
    """The widest first."""
    findings: tuple[Finding, ...]
    notes: tuple[str, ...]
    """Sentences on what is no change to the code, and on what could not be seen."""
    same: int
    skipped: int
    """Files named like maps that are something else."""
    single: bool = False
    """The input was one pair of maps."""

    @property
    def real_changes(self) -> int:
        return len(self.causes) + len(self.findings)

    @property
    def errors(self) -> tuple[MapDiff, ...]:
        return tuple(each for each in self.maps if each.status == "error")

    def fails(self, on: str | None) -> bool:
        """Whether `--fail-on` with this value is met."""
        changes = [each.change for each in self.causes] + [each.change for each in self.findings]
        return bool(changes) if on == "change" else on in changes
