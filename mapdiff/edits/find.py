"""The steps of this stage, in order."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mapdiff.doxygen.kinds import DIRECTORY, KINDS
from mapdiff.edits import entity_edits
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.model import Edit, Rename
from mapdiff.edits.source_check import SourceCheck, Verdict
from mapdiff.edits.subtract import Subtraction, is_false_loop
from mapdiff.maps.explain.attribute import Marks, attribute
from mapdiff.maps.explain.from_maps import edits_from_maps
from mapdiff.maps.explain.generator import GeneratorChange, generator_change, is_code_unchanged
from mapdiff.maps.explain.index import EditIndex
from mapdiff.maps.explain.map_only import map_only_edits, with_marks
from mapdiff.maps.match.alterations import Altered, alterations
from mapdiff.project.project import Projects

_RENAME_ROUNDS = 3
"""A rename gives its neighbours one more neighbour in common, which may show that they were renamed too."""


class EditedSite(NamedTuple):
    """What changed in the code of one docs folder. The lists for maps are in the order of `projects.compared.pairs`."""

    projects: Projects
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


def _subtract(projects: Projects, counterparts: Counterparts) -> tuple[Subtraction, list[Rename]]:
    subtraction = Subtraction(projects, counterparts)
    renames: list[Rename] = []
    for _ in range(_RENAME_ROUNDS):
        if not counterparts.alone(0) or not counterparts.alone(1):
            break
        from mapdiff.edits.renames import find_renames

        if not (found := find_renames(projects, counterparts, subtraction.edits)):
            break
        # A renamed class takes its methods along, so they must not be paired by their neighbours first.
        found = [each for each in found if each.new.noun != "function"] or found
        for each in found:
            counterparts.join(each.old, each.new)
        counterparts.join_functions()
        renames += found
        subtraction = Subtraction(projects, counterparts)
    return subtraction, renames


def _checked(
    projects: Projects, counterparts: Counterparts, edits: Sequence[Edit]
) -> tuple[list[Edit], GeneratorChange | None, list[Edit]]:
    """The edits that stand against the source and the generator, how that changed, and the edits put down to it."""
    check = SourceCheck(projects, counterparts)
    verdicts = [
        (edit, check.verdict(edit))
        for edit in edits
        if not (edit.source and is_false_loop(projects, edit.source, edit.target))
    ]
    generator = generator_change(projects, counterparts, (edit for edit, each in verdicts if each is Verdict.REFUTED))
    no_edit = bool(generator) and is_code_unchanged(projects, counterparts)
    # Something that has a page for the first time may only have been given its first comment.
    unconfirmed = {
        (edit.revision, edit.target.key)
        for edit, verdict in verdicts
        if verdict is Verdict.SILENT and edit.change != "altered" and not edit.source
    }
    kept, set_aside = [], []
    for edit, verdict in verdicts:
        if verdict is Verdict.CONFIRMED:
            kept.append(edit if edit.aspect == "renamed" else edit._replace(proved=True))
        elif verdict is Verdict.SILENT and no_edit:
            set_aside.append(edit)
        elif verdict is Verdict.SILENT:
            is_doubtful = generator or (edit.revision, edit.target.key) in unconfirmed
            kept.append(edit._replace(proved=False) if is_doubtful else edit)
    return kept, generator, set_aside


def find_edits(projects: Projects, *, directories_asked: bool) -> EditedSite:
    """A directory's dependency is an edit of its own only if asked for, or where nothing shows the includes."""
    pairs = projects.compared.pairs
    altered = [alterations(pair) or () for pair in pairs]
    counterparts = Counterparts(projects)
    subtraction, renames = _subtract(projects, counterparts)
    edits = [
        *subtraction.edits,
        *entity_edits.new_and_deleted(projects, counterparts),
        *entity_edits.renamed_and_new_signatures(projects, counterparts, renames),
        *entity_edits.new_descriptions(projects, counterparts, altered),
    ]
    fold_directories = not directories_asked and projects.shows("includes")
    kinds = [kind for kind in KINDS if kind is not DIRECTORY or not fold_directories]
    edits += edits_from_maps(projects, counterparts, subtraction.compared, edits, kinds)
    edits, generator, set_aside = _checked(projects, counterparts, edits)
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
    return EditedSite(projects, counterparts, edits, marks, altered, consequences, generator, set_aside)
