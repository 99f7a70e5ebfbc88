"""The maps of one docs folder: what they claim, and then each one's differences put down to the edits that stand."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mapdiff.age import NEW
from mapdiff.doxygen.kinds import DIRECTORY, KINDS
from mapdiff.maps.claims.claim import Claim
from mapdiff.maps.claims.counterparts import Counterparts
from mapdiff.maps.claims.edit_index import EditIndex
from mapdiff.maps.claims.from_any_map import AnyMapReader
from mapdiff.maps.claims.from_own_maps import OwnMapsReader
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.explain.directories import DirectoryEdges
from mapdiff.maps.explain.map_only import add_map_only_edits
from mapdiff.maps.explain.marks import Marks, mark_edits
from mapdiff.maps.match.attributes import AlteredPart, alterations


class EditedSite(NamedTuple):
    """The lists for maps are in the order of `projects.compared.pairs`."""

    projects: DrawnProjects
    counterparts: Counterparts
    edits: Sequence[Claim]
    """Those that were given, in their order, and then the differences that say nothing about code."""
    marks: Sequence[Sequence[Marks]]
    """For each side that a map has."""
    alterations: Sequence[Sequence[AlteredPart]]
    directories: Mapping[int, tuple[str, str]]
    """For an include: the two folders of which it made or ended the dependency."""


class SiteMaps:
    def __init__(self, projects: DrawnProjects, known: Sequence[Claim], *, fold_directories: bool) -> None:
        """`known` has the edits from better readers. With `fold_directories`, directory graphs make no claims."""
        self._projects, self._known, self._fold_directories = projects, known, fold_directories
        twins = ((each.before, each.target) for each in known if each.before and not each.source)
        self._counterparts = Counterparts(projects, (pair for pair in twins if pair[0].key != pair[1].key))
        self._altered = [alterations(pair) or () for pair in projects.compared.pairs]

    def claims(self) -> list[Claim]:
        """The edits that the graphs show. Some of them may repeat a known one."""
        own, is_false_loop = OwnMapsReader(self._projects, self._counterparts), self._projects.maps[NEW].is_false_loop
        index = EditIndex([*self._known, *own.claims(self._altered)])
        AnyMapReader(self._projects, own, index).read(set(KINDS) - {DIRECTORY} if self._fold_directories else KINDS)
        claims = index.edits[len(self._known) :]
        return [each for each in claims if not (each.source and is_false_loop(each.source, each.target))]

    def explained_by(self, edits: Sequence[Claim]) -> EditedSite:
        """Puts each map's differences down to these edits. What is left over and real becomes an edit too."""
        projects, index, found = self._projects, EditIndex(edits), list(edits)
        directories = DirectoryEdges(projects, edits)
        marks = [list(map(Marks, pair.sides)) for pair in projects.compared.pairs]
        for pair, altered, own in zip(projects.compared.pairs, self._altered, marks, strict=True):
            is_plain, is_directory = pair.graph.dialect == "plain", pair.graph.kind is DIRECTORY
            if is_directory and self._fold_directories:
                directories.mark(altered, own)
            elif pair.md5 != "equal" and not is_plain:
                mark_edits(index, projects, altered, own)
            has_own_attributes = is_plain or (is_directory and not self._fold_directories)
            add_map_only_edits(found, projects, altered if has_own_attributes else (), own)
        return EditedSite(projects, self._counterparts, found, marks, self._altered, directories.consequences)
