"""Ties the edits from texts and entries to the graphs, which add a claim only where those readers could not look."""

from collections.abc import Container, Sequence

from mapdiff.age import AGES, OLD, Age
from mapdiff.declarations.model import Declaration
from mapdiff.diff.includes import CONDITION
from mapdiff.diff.model import Edit
from mapdiff.docs.read_code import ReadCode
from mapdiff.docs.texts import FileTexts
from mapdiff.doxygen import names
from mapdiff.doxygen.entries.entry import without_arguments
from mapdiff.maps.claims.claim import RELATIONS, Belief, Claim, Dependency, Entity, Key, external
from mapdiff.maps.claims.counterparts import base_name
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.report.basics import Noun

_NOUNS: dict[str, Noun] = {"file": "file", "class": "class", "function": "function", "group": "group"}
_UNDRAWN = Entity(Key("box", "undrawn"), "node", None, is_external=True)


class Boxes:
    """Puts an edit in the terms of maps, so that their differences can be put down to it."""

    def __init__(self, projects: DrawnProjects, texts: FileTexts) -> None:
        self._projects, self._texts = projects, texts
        self._drawn = {"file", *(pair.graph.kind.noun for pair in projects.compared.pairs)}

    def _entity(self, age: Age, thing: Declaration | None) -> Entity:
        if not thing or not (noun := _NOUNS.get(thing.what)) or noun not in self._drawn:
            return _UNDRAWN
        if thing.page:
            entities = self._projects.entities[age]
            return entities.of_link(names.doxygen_link(thing.page.removeprefix(entities.site.root)), noun)
        return _UNDRAWN if noun == "function" else external(thing.full_name, noun)

    def _header(self, edit: Edit, header: Declaration) -> Dependency:
        """Finds a header's box. Without a page, it is labelled as the include is spelled, or links to other docs."""
        age, texts, path = edit.age, self._texts, edit.subject.path
        line = texts.sources.includes[age].of(path).get(header.path or f"<{header.name}>")
        spelling, file = line.spelling if line else header.name, texts.files[age].get(path)
        page = texts.documented[age].site.pages.include_list(file.link) if file and file.link else None
        hrefs = {each.spelling: each.href for each in page.includes} if page else {}
        if header.page:
            target = self._entity(age, header)
        elif href := hrefs.get(spelling):
            target = self._projects.entities[age].of_link(names.doxygen_link(href), "file")
        else:
            target = external(spelling, "file")
        return Dependency(target, is_drawn=CONDITION not in header.parts or spelling in hrefs)

    def _dependency(self, edit: Edit, target: Declaration) -> Dependency:
        return self._header(edit, target) if edit.relation == "includes" else Dependency(self._entity(edit.age, target))

    def claim(self, edit: Edit) -> Claim:
        age, subject = edit.age, self._entity(edit.age, edit.subject)
        if edit.target:
            dependency = self._dependency(edit, edit.target)
            return Claim(edit.change, edit.relation, subject, dependency.target, edit.proved, dependency)
        claim = Claim(edit.change, RELATIONS.get(subject.noun, ("links",))[0], None, subject, edit.proved)
        if edit.change != "altered":
            own = ((each.relation, self._dependency(each, each.target)) for each in edit.members if each.target)
            parts = ((age, self._entity(age, each.subject).key) for each in edit.members if not each.relation)
            return claim._replace(own=tuple(own), parts=tuple(parts))
        if edit.subject.what == "namespace":  # It stands for the things that went the same way.
            twins = tuple(pair for each in edit.members for pair in self.claim(each).twins)
            return claim._replace(twins=twins, parts=tuple((age, pair[age].key) for pair in twins for age in AGES))
        before = self._entity(OLD, edit.old)
        if edit.is_about_text or before.key == subject.key or _UNDRAWN in (before, subject):
            return claim._replace(aspect="other")
        return claim._replace(aspect="renamed", before=before, twins=((before, subject),))


def _ends(claim: Claim) -> tuple[str, Key | None, Key | str]:
    """What two claims of one edit share. A class goes by its name, as pages may give it no link or another scope."""
    target = claim.target
    is_named = claim.source and target.noun == "class" and target.name
    return claim.change, claim.source and claim.source.key, base_name(target) if is_named else target.key


def _says_nothing(claim: Claim) -> bool:
    """Whether it is a loop, as Doxygen draws a call of an overload, or to an unnamed box, which can be any class."""
    source, target = claim.source, claim.target
    is_loop = source and claim.relation == "calls" and source.name == target.name
    return bool(is_loop or (source and target.noun == "class" and not target.name))


class OwnClaims:
    """Tells the graphs' claims about what no better reader has compared."""

    def __init__(self, projects: DrawnProjects, code: ReadCode, known: Sequence[Claim], unread: Container[str]) -> None:
        """`unread` has the paths of the pages whose entries could not be compared."""
        self._projects, self._code, self._texts, self._unread = projects, code, code.texts, unread
        self._known = set(map(_ends, known))
        self._edited = {(each.age, each.target.key) for each in known if not each.source}
        self._edited.update(part for each in known for part in each.parts)
        self._edited.update((OLD, each.before.key) for each in known if each.before)
        self._paths = [{file.link.stem: path for path, file in side.items() if file.link} for side in code.texts.files]

    def _file_of(self, age: Age, entity: Entity) -> str:
        """The file that it is, or on whose page it is."""
        return self._paths[age].get(entity.link.stem, "") if entity.link else ""

    def _has_text(self, claim: Claim) -> bool:
        subject = claim.subject
        name, path = without_arguments(subject.name or ""), self._file_of(claim.age, subject)
        page = self._projects.page_path(claim.age, subject)
        if subject.noun == "file":
            return bool(path) and (self._texts.of(path).reader != "none" or bool(page and not claim.source))
        if claim.relation == "calls" and claim.source:
            return self._code.settles_call(claim.age, name, without_arguments(claim.target.name or ""), path)
        return subject.noun in ("class", "function") and any(self._code.declared(age, name, path) for age in AGES)

    def _has_entries(self, age: Age, entity: Entity) -> bool:
        """Whether its page was compared with the other revision's pages."""
        sites = self._projects.sites.sides
        page = sites[age].pages.path_of(entity.link) if entity.link else None
        return bool(page) and page not in self._unread and all(site.pages.paths for site in sites)

    def _only_came_into_the_docs(self, age: Age, target: Entity) -> bool:
        """Whether only its docs are new. The old calls to a function are first drawn when it gets its first comment."""
        is_lone = self._projects.in_other(age, target).belief is Belief.NO and (age, target.key) not in self._edited
        name = without_arguments(target.name or "")
        return is_lone and bool(self._code.declared(age.other, name, self._file_of(age, target)))

    def has(self, claim: Claim) -> bool:
        if _ends(claim) in self._known or self._has_text(claim) or _says_nothing(claim):
            return False
        age, source, target = claim.age, claim.source, claim.target
        is_declared = target.noun == "class" or (target.noun == "function" and not source)
        if is_declared and claim.change != "altered" and not self._code.may_be_edited(age, target.name or ""):
            return False
        if not self._has_entries(age, claim.subject):
            return True
        if not source:
            return claim.aspect == "renamed"  # Entries lack the neighbours by which a renamed thing is known again.
        return not self._only_came_into_the_docs(age, target)
