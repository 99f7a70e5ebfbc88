"""A directory depends on another because one of its files includes something there, so the include is the edit."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from mapdiff.age import NEW, OLD, Age
from mapdiff.cpp.endings import ends_in
from mapdiff.maps.claims.claim import Claim, Entity
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.explain.marks import Marks
from mapdiff.maps.match.attributes import COUNT, AlteredPart
from mapdiff.maps.match.map_pair import MapPair
from mapdiff.maps.match.side import Side


class _Crossing(NamedTuple):
    """A changed include from one folder of the project to another."""

    edit: int
    user: str
    used: str | None
    """None where only the file's name is known."""


def _folder(projects: DrawnProjects, revision: Age, file: Entity) -> str | None:
    path = projects.shown_path(revision, file)
    return path[: path.rfind("/") + 1] or None


def _is_in(folder: str | None, directory: str) -> bool:
    """Whether a folder is at or below a directory, of which a map may give only the last name."""
    return f"/{directory}/" in f"/{folder}"


class DirectoryEdges:
    def __init__(self, projects: DrawnProjects, edits: Sequence[Claim]) -> None:
        self._projects, self._edits = projects, edits
        self.consequences: dict[int, tuple[str, str]] = {}
        """For an edit, the two folders of which it made or ended the dependency."""

    @functools.cached_property
    def _crossings(self) -> dict[tuple[Age, str], list[_Crossing]]:
        """By revision, and the name of each folder that the including file is below."""
        found = defaultdict(list)
        for at, edit in enumerate(self._edits):
            includes = edit.dependencies if edit.relation == "includes" and edit.change != "altered" else ()
            for target in (each.target for each in includes if each.is_drawn and not each.target.is_external):
                user, used = (_folder(self._projects, edit.revision, file) for file in (edit.subject, target))
                if user and used != user:
                    for name in set(user.split("/")):
                        found[edit.revision, name].append(_Crossing(at, user, used))
        return found

    def _behind(self, revision: Age, user: str, used: str) -> list[_Crossing]:
        """The includes that would make or end this dependency."""
        found = [each for each in self._crossings[revision, user.rpartition("/")[2]] if _is_in(each.user, user)]
        return [each for each in found if _is_in(each.used, used)] or [each for each in found if each.used is None]

    def _ends(self, side: Side, edge: Sequence[int]) -> list[str]:
        directories = (self._projects.of_box(side, node) for node in edge)
        return [(self._projects.path(side.revision, each) or each.name or "").strip("/") for each in directories]

    def _mark_lone_edges(self, side: Side, marks: Marks) -> None:
        for edge in ((side.graph.edges or ())[at] for at in side.lone_edges):
            user, used = self._ends(side, edge)
            for include in self._behind(side.revision, user, used):
                marks.shown.setdefault(include.edit, edge)
                marks.edges.setdefault(edge, include.edit)
                # A parent directory's graph shows the same dependency again, from further up.
                if include.used and ends_in(include.user, f"{user}/") and ends_in(include.used, f"{used}/"):
                    self.consequences.setdefault(include.edit, (include.user, include.used))
        marks.nodes.update((node, edit) for edge, edit in marks.edges.items() for node in edge if node in side.lone)

    def attribute(self, pair: MapPair, altered: Sequence[AlteredPart], marks: Sequence[Marks]) -> None:
        """Marks the includes behind a directory graph's changed edges, and behind its changed counts of file pairs."""
        for side in pair.sides:
            self._mark_lone_edges(side, marks[side.revision])
        for each in altered:
            attribute, before, after = each.differences[0]
            if attribute == COUNT and before and after and pair.new:
                revision = NEW if (len(after), after) > (len(before), before) else OLD
                for include in self._behind(revision, *self._ends(pair.new, each.nodes)):
                    marks[NEW].shown.setdefault(include.edit, (each.nodes[0], each.nodes[1]))
