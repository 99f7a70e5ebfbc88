"""How each map differs, and what its drawing needs."""

from typing import Literal, NamedTuple

from mapdiff.report.basics import Certainty, Ref

Status = Literal["same", "layout", "changed", "added", "removed", "error"]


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


class AttributeChange(NamedTuple):
    attribute: str
    old: str | None
    new: str | None


class Alteration(NamedTuple):
    """A matched node, or an edge or cluster, whose attributes differ."""

    id: str | None
    old_id: str | None
    line: int | None
    ref: Ref
    differences: tuple[AttributeChange, ...]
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
    state: Literal["added", "removed", "altered", "matched", "uncompared", "capped"]
    """`capped` is likely let in or pushed out by Doxygen's limit on nodes."""
    partner: int | None
    """The same node among the other side's boxes."""
    rule: str | None
    """The rule that matched the two."""
    changes: tuple[int, ...] = ()
    """The real changes that this box shows, as indexes into `Report.changes`."""


class Stroke(NamedTuple):
    """An edge as it is drawn, between two boxes."""

    source: int
    target: int
    state: Literal["added", "removed", "matched", "capped"]
    """`capped` is new or gone with no edit of its own, likely through Doxygen's limit on nodes."""
    inferred: bool
    """Not held by the map or its evidence, but worked out from the order of the areas."""
    route: tuple[tuple[float, float], ...]
    """From source to target. Empty where the map does not hold it."""
    changes: tuple[int, ...] = ()
    """The real changes that this edge shows, as indexes into `Report.changes`."""
    relation: str = ""
    """As for a cause, or `instantiates`. Empty where the input does not tell a base from a member."""


class Drawing(NamedTuple):
    """One side of a map."""

    boxes: tuple[Box, ...]
    strokes: tuple[Stroke, ...]
    frames: tuple[Box, ...]
    picture: bytes | None = None
    """The PNG that lies beside the map, in the map's own coordinates."""
    picture_left_out: bool = False
    """There is such a PNG, but the report's budget for pictures was spent."""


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
    """Codes for what happened here without being a change to the code; see assemble/notes.py."""
    error: str | None = None
    old: Drawing | None = None
    new: Drawing | None = None
    """The drawings are made only on request."""

    @property
    def matches(self) -> list[tuple[Box, Box]]:
        """The old and the new box of each node that has an area in both drawings."""
        if not self.old or not self.new:
            return []
        pairs = ((self.old.boxes[box.partner], box) for box in self.new.boxes if box.partner is not None)
        return [(old, new) for old, new in pairs if old.line and new.line]
