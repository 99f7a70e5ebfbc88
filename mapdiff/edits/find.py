"""The steps of this stage, in order."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from mapdiff.age import NEW, OLD, Age
from mapdiff.edits import entity_edits
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.model import Edit, Rename
from mapdiff.edits.source_check import SourceCheck, Verdict
from mapdiff.edits.subtract import Subtraction, is_false_loop
from mapdiff.project.model import Key
from mapdiff.project.project import Projects

_RENAME_ROUNDS = 3
"""A rename gives its neighbours one more neighbour in common, which may show that they were renamed too."""


def _renamed_files(counterparts: Counterparts) -> list[Rename]:
    """A file that only changed its folder is no edit."""
    return [Rename(old, new, True, 0) for old, new in counterparts.moves or () if old.name != new.name]


class Edited(NamedTuple):
    """What changed between two projects."""

    projects: Projects
    counterparts: Counterparts
    edits: Sequence[Edit]


def _subtract(projects: Projects, counterparts: Counterparts) -> tuple[Subtraction, list[Rename]]:
    subtraction = Subtraction(projects, counterparts)
    renames = _renamed_files(counterparts)
    for _ in range(_RENAME_ROUNDS):
        if not counterparts.alone(OLD) or not counterparts.alone(NEW):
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


def claim_edits(projects: Projects) -> tuple[Edited, Collection[tuple[Age, Key, str]]]:
    """The edits as the evidence has them, unchecked; and the lists of dependencies that were compared."""
    counterparts = Counterparts(projects)
    subtraction, renames = _subtract(projects, counterparts)
    edits = [
        *subtraction.edits,
        *entity_edits.new_and_deleted(projects, counterparts),
        *entity_edits.renamed_and_new_signatures(projects, counterparts, renames),
        *entity_edits.new_descriptions(projects, counterparts),
    ]
    return Edited(projects, counterparts, edits), subtraction.compared


def verdicts(claimed: Edited) -> list[tuple[Edit, Verdict]]:
    """What the code says of each edit."""
    check = SourceCheck(claimed.projects, claimed.counterparts)
    return [
        (edit, check.verdict(edit))
        for edit in claimed.edits
        if not (edit.source and is_false_loop(claimed.projects, edit.source, edit.target))
    ]


def confirmed(edit: Edit) -> Edit:
    """A rename stays a guess even where the code has the new name."""
    return edit if edit.aspect == "renamed" else edit._replace(proved=True)


def find_edits(projects: Projects) -> Edited:
    """For projects whose sources are all at hand: the edits that their code does not refute."""
    claimed, _ = claim_edits(projects)
    standing = [(edit, verdict) for edit, verdict in verdicts(claimed) if verdict is not Verdict.REFUTED]
    return claimed._replace(edits=[confirmed(edit) if each is Verdict.CONFIRMED else edit for edit, each in standing])
