"""The words for the things that boxes stand for, and for the graphs' claims about them."""

from collections import defaultdict
from collections.abc import Iterator

from mapdiff.age import NEW, OLD, Age
from mapdiff.assemble.selection import as_cause
from mapdiff.maps.claims.claim import Claim, Dependency, Entity, Key, template_arguments
from mapdiff.maps.explain.site_maps import EditedSite
from mapdiff.report.basics import WHEN, Ref, hedged, plural, verb
from mapdiff.report.changes import Cause, Finding


def _plain_text(entity: Entity) -> str:
    if not entity.name:
        return entity.hint
    if entity.noun == "file" and entity.is_external:
        return f"<{entity.name}>"
    return entity.name + {"function": "()", "directory": "/"}.get(entity.noun, "")


def _quoted(value: str | None) -> str:
    if not value:
        return "none"
    return value if value.isdecimal() else f'"{value if len(value) <= 60 else value[:59] + "…"}"'


def _last_folders(first: str, second: str) -> tuple[str, str]:
    """Drops the folders that both paths start with, but keeps the last of each."""
    one, other = first.strip("/").split("/"), second.strip("/").split("/")
    while one[1:] and other[1:] and one[0] == other[0]:
        one, other = one[1:], other[1:]
    return "/".join(one) + "/", "/".join(other) + "/"


class Wording:
    def __init__(self, site: EditedSite) -> None:
        self._edits, self._projects, self._directories = site.edits, site.projects, site.directories
        self._texts: dict[tuple[Age, Key], str] = {}
        """For the entities that their plain name would not tell apart."""
        alike: dict[str, dict[Key, tuple[Age, Entity]]] = defaultdict(dict)
        for age, entity in self._entities_in_edits():
            if entity.name and not entity.is_external and not entity.is_unidentified:
                alike[_plain_text(entity)][site.counterparts.new_key(age, entity.key)] = age, entity
                if entity.noun == "function":
                    self._texts[age, entity.key] = self._function_text(age, entity)
        for age, entity in (each for group in alike.values() if len(group) > 1 for each in group.values()):
            if entity.noun in ("file", "directory") and (path := self._projects.path(age, entity)):
                self._texts[age, entity.key] = text = _plain_text(entity._replace(name=path))
                self._texts.setdefault((age.other, entity.key), text)

    def _entities_in_edits(self) -> Iterator[tuple[Age, Entity]]:
        for edit in self._edits:
            yield from ((edit.age, each) for each in (edit.source, edit.target) if each)
            if edit.before:
                yield OLD, edit.before

    def _function_text(self, age: Age, function: Entity) -> str:
        """Names a function: an overload with its parameters, and a static one that has a namesake with its file."""
        link = function.link
        page = self._projects.sites.sides[age].pages.page(link) if link else None
        member = page.members.get(link.anchor) if link and page else None
        parameters = member.rest if page and member and member.name in page.overloaded else ""
        return f"{function.name}{parameters or '()'}" + (f" in {function.key.file}" if function.key.file else "")

    def ref(self, age: Age, entity: Entity) -> Ref:
        text = self._texts.get((age, entity.key)) or _plain_text(entity)
        return Ref(entity.name, (entity.link and entity.link.href) or None, text)

    def box(self, age: Age, entity: Entity, label: str) -> Ref:
        """Names a box. That of a template's instance links to the template, and has the arguments in its label."""
        if entity.noun == "class" and "<" in label:
            return self._dependency(age, Dependency(entity, arguments=template_arguments(label), spelling=label))
        return self.ref(age, entity)

    def _dependency(self, age: Age, dependency: Dependency) -> Ref:
        """Names the target, with its template arguments."""
        ref = self.ref(age, dependency.target)
        if dependency.arguments and "<" not in ref.text and ref.name:
            _, bracket, spelled = dependency.spelling.partition("<")
            return ref._replace(text=ref.text + (bracket + spelled or dependency.arguments))
        return ref

    def target(self, edit: Claim) -> Ref:
        if edit.source and edit.dependency:
            ref = self._dependency(edit.age, edit.dependency)
            if edit.source.key != edit.target.key or edit.dependency.arguments:
                return ref
            # Only the code tells this from `#include <fmt/chrono.h>` in a chrono.h, which Doxygen takes for the same.
            spelling = edit.dependency.spelling if edit.relation == "includes" else ""
            return Ref(spelling, None, f"<{spelling}>") if spelling else Ref(ref.name, None, "itself")
        return self.ref(edit.age, edit.target)

    def change(self, edit: Claim) -> Cause | Finding:
        """Words a claim as a line of the report, which has yet to be placed."""
        if edit.part_of_map or edit.change == "altered":
            return self._finding(edit)
        source, target = edit.source and self.ref(edit.age, edit.source), self.target(edit)
        if source:
            text = f"{source.text} {WHEN[edit.change]} {verb(edit.relation)} {target.text}"
        else:
            text = f"{'new' if edit.change == 'added' else 'deleted'} {edit.target.noun} {target.text}"
        own = [(relation, self._dependency(edit.age, each)) for relation, each in edit.own]
        return as_cause(edit, edit.relation, (source, target), text, own)

    def _finding(self, edit: Claim) -> Finding:
        new = self.ref(NEW, edit.subject) if edit.change == "altered" else None
        old = self.ref(OLD, edit.before) if edit.before else new
        text = self._about_map(edit) if edit.part_of_map else self._alteration(edit)
        values = edit.values if edit.aspect in ("signature", "description") else None
        finding = Finding(edit.change, text, old=old, new=new, noun=edit.subject.noun)
        return finding._replace(aspect=edit.aspect, proved=edit.proved, values=values)

    def _alteration(self, edit: Claim) -> str:
        subject, (old, new) = self.ref(NEW, edit.subject).text, edit.values
        if edit.aspect == "signature":
            return f"{subject}: new anchor, so likely a new signature"
        if edit.aspect == "renamed" and edit.before:
            text = f"{self.ref(OLD, edit.before).text} was renamed to {subject}"
        elif edit.aspect == "access":
            text = f"{subject} now has {self.target(edit).text} as a {new} base, no longer a {old} one"
        elif edit.aspect == "description":
            text = f"{subject}: description {_quoted(old)} → {_quoted(new)}"
        else:
            text = f"{subject} is now a {new}, no longer a {old}"
        return hedged(text, edit.proved)

    def _about_map(self, edit: Claim) -> str:
        source, target = (self.ref(edit.age, each).text if each else "" for each in (edit.source, edit.target))
        if edit.part_of_map == "attributes":
            parts = (f"{attribute} {_quoted(old)} → {_quoted(new)}" for attribute, old, new in edit.differences)
            return f"{' → '.join(filter(None, (source, target)))}: {'; '.join(parts)}"
        beside = f" ({'likely ' * (not edit.proved)}next to {source})" if source else ""
        return {
            "all": f"all maps {edit.change}: the other side has none",
            "map": f"{target} {edit.change}",
            "edge": f"edge {source} → {target} {edit.change}",
            "node": f"{target} {edit.change}{beside}",
        }[edit.part_of_map]

    def with_details(self, at: int, change: Cause | Finding) -> Cause | Finding:
        """Adds what follows from the edit at this position, or is folded under it."""
        edit = self._edits[at]
        if folders := self._directories.get(at):
            user, used = _last_folders(*folders)
            detail = f"so {user} {WHEN[edit.change]} depends on {used}"
        elif edit.aspect == "renamed" and edit.uses:
            detail = f"{plural(edit.uses, 'use')} of it respelled"
        elif edit.change != "altered" and edit.parts and not change.members:
            detail = f"with {plural(len(edit.parts), 'method')}"
        else:
            return change
        return change._replace(details=(*change.details, detail))
