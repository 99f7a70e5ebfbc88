"""The edits that one docs folder shows, and each map's differences put down to them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mapdiff.doxygen.kinds import DIRECTORY, KINDS
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.find import Edited, claim_edits
from mapdiff.edits.model import Edit
from mapdiff.maps.explain.altered_boxes import edits_from_boxes
from mapdiff.maps.explain.attribute import Marks, attribute
from mapdiff.maps.explain.check import check
from mapdiff.maps.explain.from_maps import edits_from_maps
from mapdiff.maps.explain.generator import GeneratorChange
from mapdiff.maps.explain.index import EditIndex
from mapdiff.maps.explain.map_only import map_only_edits, with_marks
from mapdiff.maps.explain.projects import DocsProjects
from mapdiff.maps.match.alterations import Altered, alterations
from mapdiff.project.model import Entity


class EditedSite(NamedTuple):
    """What changed in the code of one docs folder. The lists for maps are in the order of `projects.compared.pairs`."""

    projects: DocsProjects
    counterparts: Counterparts
    edits: Sequence[Edit]
    marks: Sequence[tuple[Marks, Marks]]
    alterations: Sequence[Sequence[Altered]]
    directories: Mapping[int, tuple[str, str]]
    """For an include: the two folders of which it made or ended the dependency."""
    generator: GeneratorChange | None
    """How Doxygen or its settings changed."""
    set_aside: Sequence[Edit]
    """Differences that are put down to that."""
    only_documented: Sequence[Entity]
    """What came into the docs or left them, while the source has it in both revisions."""

    @property
    def edited(self) -> Edited:
        return Edited(self.projects, self.counterparts, self.edits)


def explain(projects: DocsProjects, *, directories_asked: bool) -> EditedSite:
    """A directory's dependency is an edit of its own only if asked for, or where nothing shows the includes."""
    pairs = projects.compared.pairs
    altered = [alterations(pair) or () for pair in pairs]
    (_, counterparts, claimed), compared = claim_edits(projects)
    edits = [*claimed, *edits_from_boxes(projects, counterparts, altered)]
    fold_directories = not directories_asked and projects.shows("includes")
    kinds = [kind for kind in KINDS if kind is not DIRECTORY or not fold_directories]
    edits += edits_from_maps(projects, counterparts, compared, edits, kinds)
    edits, generator, set_aside, only_documented = check(projects, counterparts, edits)
    index = EditIndex(edits)
    marks = [attribute(index, projects, pair, each) for pair, each in zip(pairs, altered, strict=True)]
    consequences = {}
    if fold_directories and any(pair.graph.kind is DIRECTORY for pair in pairs):
        from mapdiff.maps.explain.directories import DirectoryEdges

        directories = DirectoryEdges(projects, edits)
        for at, pair in enumerate(pairs):
            if pair.graph.kind is DIRECTORY:
                marks[at] = directories.marks(pair, altered[at])
        consequences = directories.consequences
    for at, pair in enumerate(pairs):
        found = map_only_edits(projects, pair, altered[at], marks[at], counts=not fold_directories)
        marks[at] = with_marks(pair, marks[at], found, first=len(edits))
        edits += (each.edit for each in found)
    return EditedSite(
        projects, counterparts, edits, marks, altered, consequences, generator, set_aside, only_documented
    )
