"""A directory depends on another because one of its files includes something there, so the include is the edit."""

import functools
from collections.abc import Iterator, Sequence

from mapdiff.age import NEW, OLD, Age
from mapdiff.cpp.endings import ends_in
from mapdiff.grouping import collect
from mapdiff.maps.claims.claim import Claim
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.explain.marks import Marks
from mapdiff.maps.match.attributes import COUNT, AlteredPart
from mapdiff.maps.match.side import Side

_Crossing = tuple[int, str, str]
"""The edit of an include, and the folders of its two ends. The second is empty if only the header's name is known."""


class DirectoryEdges:
    def __init__(self, projects: DrawnProjects, edits: Sequence[Claim]) -> None:
        self._projects, self._edits = projects, edits
        self.consequences: dict[int, tuple[str, str]] = {}
        """For an edit, the two folders of which it made or ended the dependency."""

    def _crossings(self) -> Iterator[_Crossing]:
        for at, edit in enumerate(self._edits):
            includes = edit.dependencies if edit.relation == "includes" and edit.change != "altered" else ()
            for target in (each.target for each in includes if each.is_drawn and not each.target.is_external):
                paths = (self._projects.shown_path(edit.age, file) for file in (edit.subject, target))
                user, used = (path[: path.rfind("/") + 1] for path in paths)
                if user and used != user:
                    yield at, user, used

    @functools.cached_property
    def _by_folder(self) -> dict[tuple[Age, str], list[_Crossing]]:
        """By revision, and the name of each folder that the including file is below."""
        crossings = ((self._edits[each[0]].age, each) for each in self._crossings())
        return collect(((age, name), each) for age, each in crossings for name in set(each[1].split("/")))

    def _behind(self, age: Age, user: str, used: str) -> list[_Crossing]:
        """The includes that would make or end a dependency. A map may give only the last name of a directory."""
        found = [each for each in self._by_folder.get((age, user.split("/")[-1]), ()) if f"/{user}/" in f"/{each[1]}"]
        return [each for each in found if f"/{used}/" in f"/{each[2]}"] or [each for each in found if not each[2]]

    def _ends(self, side: Side, edge: Sequence[int]) -> list[str]:
        directories = (self._projects.of_box(side, node) for node in edge)
        return [(self._projects.path(side.age, each) or each.name or "").strip("/") for each in directories]

    def mark(self, altered: Sequence[AlteredPart], marks: Sequence[Marks]) -> None:
        """Marks the includes behind a directory graph's changed edges, and behind its changed counts of file pairs."""
        for own in marks:
            for edge in own.lone_edges:
                user, used = self._ends(own.side, edge)
                for edit, start, end in self._behind(own.side.age, user, used):
                    own.shown.setdefault(edit, edge)
                    own.edges.setdefault(edge, edit)
                    # A parent directory's graph shows the same dependency again, from further up.
                    if end and ends_in(start, f"{user}/") and ends_in(end, f"{used}/"):
                        self.consequences.setdefault(edit, (start, end))
            own.nodes.update((node, edit) for edge, edit in own.edges.items() for node in edge if node in own.side.lone)
        for each in altered:
            attribute, before, after = each.differences[0]
            if attribute == COUNT and before and after:
                age = NEW if (len(after), after) > (len(before), before) else OLD
                for edit, _, _ in self._behind(age, *self._ends(marks[NEW].side, each.nodes)):
                    marks[NEW].shown.setdefault(edit, (each.nodes[0], each.nodes[1]))
