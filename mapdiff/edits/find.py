"""The steps of this stage, in order."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from mapdiff.age import AGES, NEW, Age
from mapdiff.edits import entity_edits
from mapdiff.edits.counterparts import Counterparts, base_name
from mapdiff.edits.model import Edit, Rename
from mapdiff.edits.subtract import Subtraction, is_false_loop
from mapdiff.edits.verdict import Verdict
from mapdiff.project.model import Key
from mapdiff.project.project import Projects

_RENAME_ROUNDS = 3
"""A rename gives its neighbours one more neighbour in common, which may show that they were renamed too."""


def _renamed_files(counterparts: Counterparts) -> list[Rename]:
    """A file that only changed its folder is no edit."""
    return [Rename(old, new, True, 0) for old, new in counterparts.moves if base_name(old) != base_name(new)]


class Edited(NamedTuple):
    """What changed between two projects."""

    projects: Projects
    counterparts: Counterparts
    edits: Sequence[Edit]


def _subtract(projects: Projects, counterparts: Counterparts) -> tuple[Subtraction, list[Rename]]:
    subtraction = Subtraction(projects, counterparts)
    renames = _renamed_files(counterparts)
    for _ in range(_RENAME_ROUNDS):
        if not counterparts.similar_files and not all(map(counterparts.alone, AGES)):
            break
        from mapdiff.edits.renames import find_renames

        if not (found := find_renames(projects, counterparts, subtraction.edits)):
            break
        # A renamed class takes its methods along, so they must not be paired by their neighbours first.
        found = [each for each in found if each.new.noun != "function"] or found
        renames += [each for each in found if counterparts.join(each.old, each.new)]
        counterparts.join_functions()
        subtraction = Subtraction(projects, counterparts)
    return subtraction, renames


def _renamed_typedefs(counterparts: Counterparts) -> list[Edit]:
    if not counterparts.has_code() or not any(each.noun != "file" for each in counterparts.changed[NEW].values()):
        return []
    from mapdiff.edits.typedefs import renamed_typedefs

    found = list(renamed_typedefs(counterparts))
    for edit in found:
        counterparts.respell(edit.before or edit.target, edit.target)
    return found


def claim_edits(projects: Projects) -> tuple[Edited, Collection[tuple[Age, Key, str]]]:
    """The edits as the evidence has them, unchecked; and the lists of dependencies that were compared."""
    counterparts = Counterparts(projects)
    typedefs = _renamed_typedefs(counterparts)
    subtraction, renames = _subtract(projects, counterparts)
    classes = {each.new.name for each in renames} | {each.name for each in counterparts.alone(NEW)}
    edits = [
        *subtraction.edits,
        *entity_edits.new_and_deleted(projects, counterparts),
        *entity_edits.renamed_and_new_signatures(projects, counterparts, renames),
        *entity_edits.new_descriptions(projects, counterparts),
        *(each for each in typedefs if each.target.name not in classes),
    ]
    return Edited(projects, counterparts, edits), subtraction.compared


def verdicts(claimed: Edited, *, has_all_code: bool = False) -> list[tuple[Edit, Verdict]]:
    """What the code says of each edit. Those that need no line of their own are left out."""
    projects, counterparts, edits = claimed
    edits = [each for each in edits if not (each.source and is_false_loop(projects, each.source, each.target))]
    if not edits or not counterparts.has_code():
        return [(edit, Verdict.SILENT) for edit in edits]
    from mapdiff.edits.moved_bodies import MovedBodies
    from mapdiff.edits.source_check import SourceCheck

    check, moved = SourceCheck(counterparts, has_all_code=has_all_code), MovedBodies(counterparts, edits)
    edits = [check.with_shown_calls(each) if has_all_code else each for each in edits if not moved.has_moved(each)]
    return [(edit, check.verdict(edit)) for edit in edits]


def confirmed(edit: Edit) -> Edit:
    """A rename stays a guess even where the code has the new name."""
    return edit if edit.aspect == "renamed" else edit._replace(proved=True)


def find_edits(projects: Projects) -> Edited:
    """For projects whose sources are all at hand: the edits that their code does not refute."""
    claimed, _ = claim_edits(projects)
    standing = [
        (edit, verdict) for edit, verdict in verdicts(claimed, has_all_code=True) if verdict is not Verdict.REFUTED
    ]
    return claimed._replace(edits=[confirmed(edit) if each is Verdict.CONFIRMED else edit for edit, each in standing])
