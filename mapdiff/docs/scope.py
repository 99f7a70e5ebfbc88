"""The docs set the scope: an edit that a text shows counts only if either revision's docs show the thing."""

import functools
from collections.abc import Iterable, Iterator
from itertools import chain

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.declarations.model import Declaration
from mapdiff.diff.model import Altered, Edit
from mapdiff.docs.read_code import ReadCode
from mapdiff.doxygen import names
from mapdiff.doxygen.agreement import hidden_lines
from mapdiff.doxygen.entries.edits import say_the_same
from mapdiff.doxygen.entries.entry import PROSE
from mapdiff.doxygen.kinds import CALL, CALLER
from mapdiff.maps.claims.projects import DrawnProjects

_NOT_LISTED = (*PROSE, "namespace")
"""Their edits are to comments, which a listing leaves out, or stand for other edits."""


class DocsScope:
    def __init__(self, code: ReadCode, projects: DrawnProjects, *, lists_calls: bool, by_file: bool) -> None:
        """With `by_file`, the pages cannot tell what they show, and all that is in a documented file counts."""
        self._code, self._texts, self._docs = code, code.texts, code.texts.documented
        self._projects, self._lists_calls, self._by_file = projects, lists_calls, by_file
        self._hidden_lines = functools.cache(hidden_lines)

    @functools.cached_property
    def _drawn_classes(self) -> list[dict[str | None, str]]:
        """Their pages by their names. A repository may lack a new page, and still have the graphs that link to it."""
        links = (set(self._projects.drawn_links(age, "class")) for age in AGES)
        return [
            {link.name: site.root + link.href for link in side if not link.external and not site.has_page(link)}
            for site, side in zip((each.site for each in self._docs), links, strict=True)
        ]

    def _with_page(self, age: Age, thing: Declaration | None) -> Declaration | None:
        if not thing or thing.page:
            return thing
        if thing.what != "file":
            spellings = chain([thing], self._code.under_typedefs(age, thing))
            entry = next(filter(None, map(self._docs[age].entries.entry_for, spellings)), None)
            drawn = self._drawn_classes[age].get(thing.full_name, "") if thing.what == "class" else ""
            return thing._replace(page=entry.page if entry else drawn)
        file = self._texts.files[age].get(thing.path)
        return thing._replace(page=(file and self._docs[age].page_path(file)) or "")

    def with_pages(self, edit: Edit) -> Edit:
        old, new = self._with_page(OLD, edit.old), self._with_page(NEW, edit.new)
        return edit._replace(old=old, new=new, target=self._with_page(edit.age, edit.target))

    def _is_shown(self, thing: Declaration) -> bool:
        return bool(thing.page) or ((self._by_file or thing.what == "file") and thing.path in self._texts.paths)

    def _is_listed(self, age: Age, thing: Declaration) -> bool:
        """Whether a listing shows what has no entry. With `@cond`, the author has taken it out of the docs."""
        file = self._texts.files[age].get(thing.path)
        if thing.what in _NOT_LISTED or not (file and self._docs[age].listing_path(file)):
            return False
        return not any(thing.line in each for each in self._hidden_lines(self._texts.of(thing.path).texts[age] or ""))

    def as_read(self, comment: Edit) -> Edit | None:
        """Gives an edited comment in the words of the pages, where they can be read. None if no reader sees it."""
        sides = zip(self._docs, (comment.old, comment.new), strict=True)
        entries = [thing and docs.entries.entry_for(thing) for docs, thing in sides]
        seen, written = [(each and each.comment) or "" for each in entries], comment.altered[0][1:]
        if not any(seen) and (all(entries) or not self._by_file or not self._is_shown(comment.subject)):
            return None
        # Where a revision has no entry for the thing, its comment is known only as it is written.
        old, new = seen if all(entries[age] or not written[age] for age in AGES) else written
        if say_the_same(old, new):
            return None
        return self.with_pages(comment._replace(altered=(Altered("comment", old, new),)))

    def _shows_call(self, edit: Edit) -> bool:
        """Whether a list of references has the call, or the caller's call graph or the callee's caller graph does."""
        if not edit.target or not any(self._is_shown(each) for each in (edit.old, edit.new) if each):
            return False
        if not (self._is_shown(edit.target) or self._docs[edit.age.other].entries.entry_for(edit.target)):
            return False
        if self._lists_calls:
            return True
        site = self._docs[edit.age].site
        ends = (edit.subject, CALL), (edit.target, CALLER)
        return any(site.own_map(names.doxygen_link(end.page.removeprefix(site.root)), kind) for end, kind in ends)

    def _is_elsewhere(self, edit: Edit) -> bool:
        """Whether the other revision's docs show a thing that seems new or deleted, since other files declare it."""
        subject, other = edit.subject, edit.age.other
        if edit.change == "altered" or edit.relation or subject.what == "file":
            return False
        is_read = subject.path in self._texts.paths
        if is_read and (self._texts.is_complete or self._code.declared(other, subject.full_name)):
            return False
        entry = self._docs[other].entries.entry_for(subject)
        return bool(entry and ("<" not in subject.name or entry.name == subject.name))  # Not its template, that is.

    def shown_among(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        """Keeps the shown edits, with their pages. A member stands by itself where its file or class is not shown."""
        for edit in map(self.with_pages, edits):
            members = tuple(self.shown_among(edit.members))
            sides = zip(AGES, (edit.old, edit.new), strict=True)
            if edit.subject.what == "namespace" and len(members) > 1:  # It stands for many alike.
                yield edit._replace(members=members)
            elif not any(self._is_shown(each) or self._is_listed(age, each) for age, each in sides if each):
                yield from members
            elif edit.relation == "calls":
                yield from [edit] if self._shows_call(edit) else ()
            elif edit.relation == "uses" and edit.members and not members:
                continue  # The field is private.
            elif not self._is_elsewhere(edit):
                yield edit._replace(members=members)
