"""Holds a new, deleted or altered class or function against its definitions in both revisions."""

from collections import Counter
from collections.abc import Sequence

from mapdiff.age import NEW, OLD, Age
from mapdiff.cpp.code import Code
from mapdiff.cpp.definitions import Definition, bare_name
from mapdiff.cpp.signatures import is_same_signature
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.places import Place
from mapdiff.edits.verdict import Verdict
from mapdiff.project.model import Belief, Entity
from mapdiff.project.suffixes import is_compiled


def _signature(definition: Definition) -> str:
    rest = definition.head[definition.at - definition.start :]
    rest = definition.name + definition.parameters if ";" in rest else rest
    before = definition.result if definition.result.endswith("::") else f"{definition.result} "
    return " ".join((before + rest).split())


def _lines_naming(code: Code, name: str) -> Counter[str]:
    return Counter(code.between(number, number).text for number in code.naming(name))


class EntityCheck:
    def __init__(self, counterparts: Counterparts) -> None:
        self._counterparts, self._places = counterparts, counterparts.places

    def of_signature(self, old: Entity, new: Entity) -> Verdict:
        """No signature changes while its words stay."""
        before, after = (
            [_signature(each.definition) for each in self._places[revision].of(entity)]
            for revision, entity in ((OLD, old), (NEW, new))
        )
        if not before or not after:
            return self.of_entity(NEW, new, is_altered=True)
        before = list(map(self._counterparts.respelled, before))
        fewer, more = sorted((before, after), key=len)
        if all(any(is_same_signature(each, other) for other in more) for each in fewer):
            return Verdict.REFUTED
        return Verdict.CONFIRMED

    def of_entity(self, revision: Age, entity: Entity, *, is_altered: bool = False) -> Verdict:
        """Whether only this revision has the entity."""
        if entity.noun == "file":
            return self._of_file(revision, entity, is_altered=is_altered)
        own = self._places[revision].of(entity)
        if not own or is_altered:
            return self._by_lines(revision, entity, is_altered=is_altered)
        first = own[0].definition
        if first.body is None and not first.scope and is_compiled(own[0].file.name) and "static" not in first.head:
            return Verdict.REFUTED  # It only declares a function of another file.
        files = [each.file for each in own]
        twins = list(filter(None, (self._counterparts.of(revision, file) for file in files)))
        here, there = self._like(revision, own[0], files), self._like(revision.other, own[0], twins)
        if not self._has_more(first, here, there):
            return Verdict.REFUTED
        is_at_hand = any(self._places[revision.other].project.code(each) for each in twins)
        is_gone = all(self._counterparts.belief(revision, file) is Belief.NO for file in files)
        return Verdict.CONFIRMED if is_at_hand or is_gone else Verdict.SILENT

    def _like(self, revision: Age, own: Place, files: Sequence[Entity]) -> list[Definition]:
        """Those of its name and innermost scope. What is local to a file counts elsewhere only with the same body."""
        wanted, keys = own.definition, {file.key for file in files}
        is_local = wanted.is_macro or (not wanted.scope and "static" in wanted.head.split())
        scope = self._counterparts.respelled("".join(wanted.scope[-1:]))
        return [
            each.definition
            for each in self._places[revision].namesakes(bare_name(wanted.name), files)
            if each.definition.kind == wanted.kind
            and (each.definition.parameters == wanted.parameters or not wanted.is_macro)
            and self._counterparts.respelled("".join(each.definition.scope[-1:])) == scope
            and (not is_local or each.file.key in keys or each.definition.body == wanted.body)
        ]

    @staticmethod
    def _has_more(own: Definition, here: Sequence[Definition], there: Sequence[Definition]) -> bool:
        """More overloads, or more definitions of this one. Several files may each define a `main`."""
        key, keys_there = own.overload, {each.overload for each in there}
        if key not in keys_there:
            return not there or len({each.overload for each in here}) > len(keys_there)
        bodies = (sum(bool(each.body) and each.overload == key for each in side) for side in (here, there))
        return next(bodies) > next(bodies) if own.body else own.scope != () and len(here) > len(there)

    def _of_file(self, revision: Age, file: Entity, *, is_altered: bool) -> Verdict:
        is_sure = is_altered or self._counterparts.belief(revision, file) is Belief.NO
        return Verdict.CONFIRMED if is_sure and self._places[revision].project.code(file) else Verdict.SILENT

    def _by_lines(self, revision: Age, entity: Entity, *, is_altered: bool) -> Verdict:
        """For what has no definition in the text, as when a macro makes it: is a line that names it new?"""
        project, other = self._places[revision].project, self._places[revision.other].project
        name, verdicts = bare_name(entity.name or ""), set()
        for file in project.details(entity).files:
            here, twin = project.code(file), self._counterparts.of(revision, file)
            there = other.code(twin) if twin else None
            if not here or not (there or self._counterparts.belief(revision, file) is Belief.NO):
                continue
            lines = _lines_naming(here, name) if name else Counter()
            if not there or lines - _lines_naming(there, name):
                verdicts.add(Verdict.CONFIRMED if lines or not name else Verdict.SILENT)
            elif here.text == there.text or (lines and not is_altered):
                verdicts.add(Verdict.REFUTED)
            else:  # A signature or a scope can change in lines that lack the name.
                verdicts.add(Verdict.SILENT)
        return next((each for each in Verdict if each in verdicts), Verdict.SILENT)
