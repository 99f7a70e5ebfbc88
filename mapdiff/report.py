"""The result of a comparison. Renderers see nothing else."""

from typing import Literal, NamedTuple

from mapdiff.errors import MapdiffError

Change = Literal["added", "removed"]
Certainty = Literal["proved", "likely"]
Status = Literal["same", "layout", "changed", "added", "removed", "error"]
Noun = Literal["file", "class", "function", "directory", "group", "node"]
Aspect = Literal["renamed", "signature", "access", "description", "other"]
_NOUNS: dict[str, Noun] = {
    "includes": "file",
    "calls": "function",
    "inherits": "class",
    "uses": "class",
    "depends": "directory",
}


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


class Ref(NamedTuple):
    """A file, function, class or other thing that a node stands for."""

    name: str | None
    """Bare, as in `iterator` or `util.h`. None when the input does not tell."""
    href: str | None
    text: str
    """For people: `<iterator>`, `util.h`, `an external header`. It tells apart things that share a name."""


class Location(NamedTuple):
    """A place in the source code."""

    path: str
    line: int | None = None
    in_repository: bool = False
    """The path starts at the top of the repository. Otherwise it is as Doxygen shows it, and may lack folders."""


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
    changes: tuple[int, ...] = ()
    """The real changes that this box shows, as indexes into `Report.changes`."""


class Stroke(NamedTuple):
    """An edge as it is drawn, between two boxes."""

    source: int
    target: int
    state: Literal["added", "removed", "matched"]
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


class Place(NamedTuple):
    """Where a change shows best. Where no map shows it, `map` and `file` are the listing, page or source that does."""

    map: str
    file: str
    id: str | None
    line: int | None
    """Of the added or removed area, on the side that has it."""
    new_line: int | None
    """On the new side: the same for an addition, the includer's for a removal. None if the map is gone."""
    map_index: int | None = None
    """The map's index in `Report.maps`. A path is no identity, since an added and a removed map can share one."""


class Chain(NamedTuple):
    """A file that gained or lost a header, and its shortest way there: the new one for a gain, the old for a loss."""

    change: Change
    path: tuple[Ref, ...]


class Reach(NamedTuple):
    """A header that some files came to include, directly or not, or ceased to. Only files on both sides count."""

    header: Ref
    gained: int
    lost: int
    exact: bool
    """False where the evidence makes the counts lower bounds."""
    files: tuple[Ref, ...] = ()
    """A few of those files, the nearest first. Set only where the reach belongs to one cause."""
    shared: int = 0
    """How many of those files are counted under another cause too. Set only where the reach belongs to one cause."""


class Cycle(NamedTuple):
    change: Change
    relation: Literal["includes", "depends"]
    """`depends` for a cycle of directories."""
    path: tuple[Ref, ...]
    """Starts with the two ends of the changed edge. The last leads back to the first, which is not repeated."""
    text: str
    location: Location | None = None
    cause: int | None = None
    """The include that closed or broke it, as an index into `Report.causes`."""


class Violation(NamedTuple):
    """Something new that a rule of the config file forbids."""

    rule: str
    path: tuple[Ref, ...]
    """The chain of includes, or the cycle."""
    text: str
    location: Location | None = None
    """Of the new include that made it."""
    cause: int | None = None
    cycle: Literal["", "includes", "depends"] = ""
    """Where the path is a cycle, its relation."""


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
    """What came in, or went, with it. For a new or deleted thing, what it depends on."""
    place: Place
    location: Location | None = None
    """On the old side for a removal."""
    conditional: bool = False
    """An include under an `#if` that Doxygen skips."""
    brought_relations: tuple[str, ...] = ()
    """For a new or deleted thing, its relation to each of `brought`."""
    map_indexes: tuple[int, ...] = ()
    """`maps`, as indexes into `Report.maps`."""
    reach: tuple[Reach, ...] = ()
    """What this include did to reach: for its target, then for the headers behind that, or the nearest of them."""
    group: str = ""
    """The file or class that was edited, for listing its changes together."""
    details: tuple[str, ...] = ()
    """Sentences on what else follows from it, such as a directory's new dependency."""

    @property
    def noun(self) -> Noun:
        """What the two ends are."""
        return _NOUNS.get(self.relation, "node")


class Finding(NamedTuple):
    """A real change that is no cause: something altered, or a difference in a map that is not Doxygen's."""

    change: Literal["added", "removed", "altered"]
    text: str
    maps: tuple[str, ...]
    place: Place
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
    reach: tuple[Reach, ...] = ()
    """The greatest first."""
    cycles: tuple[Cycle, ...] = ()
    violations: tuple[Violation, ...] = ()
    chains: tuple[Chain, ...] = ()
    """The answer to `--why`."""
    warnings: tuple[str, ...] = ()
    """About the options, such as a pattern in a rule that matches nothing."""
    set_aside: tuple[str, ...] = ()
    """Differences that are put down to the generator and not to the code, each as a sentence."""
    entities: int = 0
    """How many files, classes and functions were compared without a map, from XML or from pages."""

    @property
    def changes(self) -> tuple[Cause | Finding, ...]:
        return (*self.causes, *self.findings)

    @property
    def real_changes(self) -> int:
        return len(self.causes) + len(self.findings)

    @property
    def errors(self) -> tuple[MapDiff, ...]:
        return tuple(each for each in self.maps if each.status == "error")

    def fails(self, on: str | None) -> bool:
        """Whether `--fail-on` with this value is met."""
        if on not in ("rule", "change", "added", "removed", "altered", "never", None):
            raise MapdiffError(f'fails() takes "rule", "added" or "change", not {on!r}')
        if on == "rule":
            return bool(self.violations)
        changes = [each.change for each in self.changes]
        return bool(changes) if on == "change" else on in changes
