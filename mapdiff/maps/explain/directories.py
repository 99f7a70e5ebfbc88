"""A directory depends on another because one of its files includes something there, so the include is the edit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.age import NEW, OLD, Age
from mapdiff.cpp.endings import ends_in
from mapdiff.maps.claims.model import Claim, Entity
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.explain.attribute import NO_MARKS, Marks
from mapdiff.maps.match.alterations import COUNT, Altered
from mapdiff.maps.match.pair import MapPair, Side
from mapdiff.maps.read.graph import Edge


class Include(NamedTuple):
    """A changed include between two files of the project, with the folders of each."""

    edit: int
    source: Entity
    target: Entity
    user: str
    used: str | None
    """None where only the file's name is known."""


def _folder(projects: DrawnProjects, revision: Age, file: Entity) -> str | None:
    path = projects.shown_path(revision, file)
    return path[: path.rfind("/") + 1] or None


def _is_in(folder: str | None, directory: str) -> bool:
    """A map may give only a directory's own name."""
    return f"/{directory.strip('/')}/" in f"/{folder}"


def _is_named(folder: str, directory: str) -> bool:
    return ends_in(folder, directory.strip("/") + "/")


class DirectoryEdges:
    def __init__(self, projects: DrawnProjects, edits: Sequence[Claim]) -> None:
        self._projects = projects
        self._includes: dict[tuple[Age, str], list[Include]] = defaultdict(list)
        """By revision, and the name of each folder that the including file is below."""
        self.consequences: dict[int, tuple[str, str]] = {}
        """For an edit, the two folders of which it made or ended the dependency."""
        for at, edit in enumerate(edits):
            if edit.relation == "includes" and edit.change != "altered":
                for include in self._of_edit(at, edit):
                    for name in set(include.user.split("/")):
                        self._includes[edit.revision, name].append(include)

    def _of_edit(self, at: int, edit: Claim) -> Iterator[Include]:
        for each in edit.dependencies:
            user = (
                None
                if each.target.is_external or not each.is_drawn
                else _folder(self._projects, edit.revision, edit.subject)
            )
            if user and (used := _folder(self._projects, edit.revision, each.target)) != user:
                yield Include(at, edit.subject, each.target, user, used)

    def path(self, revision: Age, directory: Entity) -> str:
        return self._projects.path(revision, directory) or directory.name or ""

    def behind(self, revision: Age, user: str, used: str) -> list[Include]:
        """The includes that would make or end this dependency."""
        found = [
            each for each in self._includes[revision, user.rstrip("/").rpartition("/")[2]] if _is_in(each.user, user)
        ]
        return [each for each in found if _is_in(each.used, used)] or [each for each in found if each.used is None]

    def _ends(self, pair: MapPair, side: Side, edge: Sequence[int]) -> list[str]:
        return [self.path(side.revision, self._projects.of_box(pair, side, node)) for node in edge]

    def _lone_edges(self, pair: MapPair, side: Side) -> Marks:
        shown: dict[int, Edge] = {}
        edges: dict[Edge, int] = {}
        for edge in ((side.graph.edges or ())[at] for at in side.lone_edges):
            user, used = self._ends(pair, side, edge)
            for include in self.behind(side.revision, user, used):
                shown.setdefault(include.edit, edge)
                edges.setdefault(edge, include.edit)
                # A parent directory's graph shows the same dependency again, from further up.
                if include.used and _is_named(include.user, user) and _is_named(include.used, used):
                    self.consequences.setdefault(include.edit, (include.user, include.used))
        nodes = {node: edit for edge, edit in edges.items() for node in edge if node in side.lone}
        return Marks(shown, nodes, edges)

    def marks(self, pair: MapPair, altered: Sequence[Altered]) -> tuple[Marks, Marks]:
        """A changed count of file pairs follows from an include too."""
        old, new = (self._lone_edges(pair, side) if side else NO_MARKS for side in (pair.old, pair.new))
        shown = dict(new.shown)
        for each in altered:
            attribute, before, after = each.differences[0]
            if attribute == COUNT and before and after and pair.new:
                revision = NEW if (len(after), after) > (len(before), before) else OLD
                for include in self.behind(revision, *self._ends(pair, pair.new, each.nodes)):
                    shown.setdefault(include.edit, (each.nodes[0], each.nodes[1]))
        return old, new._replace(shown=shown)
