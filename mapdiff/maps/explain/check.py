"""Which of the edits that docs show stand, given the code and any change of Doxygen or its settings."""

from collections.abc import Sequence
from typing import NamedTuple

from mapdiff.age import AGES
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.find import Edited, confirmed, verdicts
from mapdiff.edits.model import Edit
from mapdiff.edits.verdict import Verdict
from mapdiff.maps.explain.generator import GeneratorChange, generator_change, is_code_unchanged
from mapdiff.maps.explain.projects import DocsProjects
from mapdiff.project.model import Entity


class Checked(NamedTuple):
    edits: list[Edit]
    generator: GeneratorChange | None
    set_aside: Sequence[Edit]
    only_documented: Sequence[Entity]


def _with_repository(projects: DocsProjects, claimed: Edited) -> list[tuple[Edit, Verdict]]:
    """Sources that are no witness can still confirm. Only a witness has the comments that descriptions come from."""
    judged, revisions = verdicts(claimed), projects.revisions
    if not (search := projects.source_search(claimed) if judged and revisions.are_trees else None):
        return judged
    from mapdiff.doxygen.evidence.witness_check import WitnessCheck

    by_witnesses = WitnessCheck(search, projects.witnesses) if projects.witnesses else None

    def verdict(edit: Edit, by_docs: Verdict) -> Verdict:
        if by_witnesses and by_witnesses.is_only_documented(edit):
            return Verdict.REFUTED
        if by_docs is not Verdict.SILENT:
            return by_docs
        if by_witnesses and by_witnesses.refutes(edit):
            return Verdict.REFUTED
        return Verdict.CONFIRMED if search.confirms(edit) else Verdict.SILENT

    return [(edit, verdict(edit, each)) for edit, each in judged]


def check(projects: DocsProjects, counterparts: Counterparts, edits: Sequence[Edit]) -> Checked:
    judged = _with_repository(projects, Edited(projects, counterparts, edits))
    refuted = [edit for edit, verdict in judged if verdict is Verdict.REFUTED]
    generator = generator_change(projects, counterparts, refuted)
    no_edit = bool(generator) and is_code_unchanged(projects, counterparts)
    # Something that has a page for the first time may only have been given its first comment.
    unconfirmed = {
        (edit.revision, edit.target.key)
        for edit, verdict in judged
        if verdict is Verdict.SILENT and edit.is_new_or_deleted
    }
    kept, set_aside = [], []
    for edit, verdict in judged:
        if verdict is Verdict.CONFIRMED:
            kept.append(confirmed(edit))
        elif verdict is Verdict.SILENT and no_edit:
            set_aside.append(edit)
        elif verdict is Verdict.SILENT:
            is_doubtful = generator or (edit.revision, edit.target.key) in unconfirmed
            kept.append(edit._replace(proved=False) if is_doubtful else edit)
    only_documented = [edit.target for edit in refuted if edit.is_new_or_deleted]
    if projects.witnesses:
        only_documented += (file for revision in AGES for file in projects.witnesses.only_documented_in(revision))
    return Checked(kept, generator, set_aside, only_documented)
