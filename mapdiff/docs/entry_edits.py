"""Joins the edits from the entries on pages, or in XML, with those from the text, so that each is told once."""

import re
from collections.abc import Hashable, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.suffixes import is_c_like
from mapdiff.declarations.model import Declaration
from mapdiff.declarations.tokens import WORD
from mapdiff.diff.model import Altered, Edit
from mapdiff.docs.read_code import ReadCode
from mapdiff.doxygen.entries.compare import UPGRADE, PageEdits
from mapdiff.doxygen.entries.edits import is_about_links, is_text, texts_with_targets
from mapdiff.doxygen.entries.entry import PROSE, is_same_overload
from mapdiff.doxygen.entries.text import DIAGRAM, LEADS_TO
from mapdiff.doxygen.paths import SourcePaths

_README_IN_FOLDER = r"(?i)md_[^/]+(?:_|_2)(?:readme|r_e_a_d_m_e)\.\w+$"


def _as_text(edit: Edit, old: Declaration, new: Declaration) -> Edit:
    """Makes a new or lost text of a thing that came into the docs, or left them, with its comment."""
    page, comment = edit.subject.page, edit.subject.comment or ""
    pages, texts = (("", each) if edit.new else (each, "") for each in (page, comment))
    old, new = old._replace(page=pages[OLD]), new._replace(page=pages[NEW])
    return Edit("altered", old, new, altered=(Altered("comment", *texts),))


def is_reworded(text: Edit) -> bool:
    """Whether both revisions have a text, so that it did not come or go as a whole."""
    return bool(text.altered) and all(text.altered[0][1:])


def _is_authors_link(text: Edit, *, is_in_source: bool | None) -> bool:
    """Doxygen also resolves a link anew, as when its target gets docs. `is_in_source` is None without a source."""
    if is_in_source is None:
        return len(texts_with_targets(text)) == 2
    return is_in_source and DIAGRAM + LEADS_TO not in text.altered[0].new  # `edited_diagrams` has the source's words.


class EntryEdits:
    """Holds each edit of the entries against the texts, and sorts it into one of its public lists, or drops it."""

    def __init__(self, code: ReadCode, comments: Sequence[Edit], of_entries: PageEdits) -> None:
        """`comments` has all the edits to comments that the texts show, in scope or not."""
        self._code, self._texts = code, code.texts
        self._paths = {file.shown: path for files in code.texts.files for path, file in files.items()}
        self._finder = SourcePaths(code.texts.paths)
        self._doubt = of_entries.doubt
        """Another Doxygen, or another language, may have made the edits."""
        self._made_by_comments = {each.subject.name for each in comments if each.subject.is_only_text}
        """The names in edited comments such as `@fn`, which can put on a page what no code declares."""
        self._commented = {thing.full_name for each in comments for thing in (each.old, each.new) if thing}
        self.texts: list[Edit] = []
        """Changes to documentation that stand whatever else changed."""
        self.unedited_texts: list[Edit] = []
        """Those with no sign of an edit in the code, as an inherited text. They stand unless a setting changed."""
        self.unconfirmed: list[Edit] = []
        """Edits to code of which no text is at hand."""
        self.set_aside: list[Edit] = []
        self.only_documented: list[Declaration] = []
        """What came into the docs or left them, with no edit to its code or its comment."""
        self._quoted: dict[Hashable, int] = {}
        for edit in of_entries.edits:
            self._take(edit)
        for edit in of_entries.in_other_markup:
            if code.edited_lines and (place := code.edited_lines.place(edit)):
                self.texts.append(edit._replace(place=place))

    def _take(self, edit: Edit) -> None:
        """Sorts one edit. Where the texts can settle it, only a change to its documentation is taken."""
        came_or_went = edit.change != "altered" and not edit.relation
        if is_text(edit):
            for text in self._origins(edit):
                self._take_text(text)
        elif self._texts.is_foreign(self._path(edit.subject) or ""):
            if came_or_went:
                self.only_documented.append(edit.subject)
        elif came_or_went and self._is_made_by_comment(edit.subject):
            self.unconfirmed.append(self._with_places(edit))
        elif not self._has_text(edit):
            self._take_without_text(self._with_places(edit))
        elif came_or_went:
            self._take_old_thing(edit)
        elif self._is_of_another_branch(edit):
            self.unconfirmed.append(self._with_places(edit))

    def _is_of_another_branch(self, edit: Edit) -> bool:
        """Whether an edited file has the same several forms of a macro or alias as before, so that an `#if` changed."""
        thing = edit.subject
        if thing.what not in ("macro", "alias") or self._path(thing) not in self._texts.changed:
            return False
        old, new = ({each.text for each in self._code.declared(age, thing.full_name, thing.path)} for age in AGES)
        return old == new and len(new) > 1

    def _path(self, thing: Declaration) -> str | None:
        """The path that its file has among the texts."""
        return (self._paths.get(thing.path) or self._finder.find(thing.path)) if thing.path else None

    def _in_text(self, age: Age, thing: Declaration) -> Declaration | None:
        """Finds an entry in the texts: of several overloads and a definition, the one that fits best."""
        if thing.what in ("file", *PROSE):
            return None

        def fit(each: Declaration) -> tuple[bool, bool, bool]:
            return is_same_overload(each, thing), bool(each.comment), not each.bodies

        return max(self._code.declared(age, thing.full_name, thing.path), key=fit, default=None)

    def _placed(self, age: Age, thing: Declaration | None) -> Declaration | None:
        """Gives the thing with the path and line that the text has for it."""
        if thing and (found := self._in_text(age, thing)):
            return thing._replace(path=found.path, line=found.line, comment_lines=found.comment_lines)
        return thing and thing._replace(path=self._path(thing) or thing.path)

    def _with_places(self, edit: Edit) -> Edit:
        edit = edit._replace(old=self._placed(OLD, edit.old), new=self._placed(NEW, edit.new))
        return edit._replace(place=edit.edited_line or edit.place)

    def _has_text(self, edit: Edit) -> bool:
        subject = edit.subject
        if edit.relation == "calls" and edit.target:
            return self._code.settles_call(edit.age, subject.full_name, edit.target.full_name, subject.path)
        path = self._path(subject)
        if path and self._texts.of(path).has_code:
            return True
        return any(self._in_text(age, (edit.old, edit.new)[age] or subject) for age in AGES)

    def _is_made_by_comment(self, thing: Declaration) -> bool:
        return thing.name in self._made_by_comments and not any(self._in_text(age, thing) for age in AGES)

    def _is_commented(self, thing: Declaration) -> bool:
        if thing.what == "file" or not self._commented:
            return self._path(thing) in self._commented
        return any((self._in_text(age, thing) or thing).full_name in self._commented for age in AGES)

    def _origins(self, text: Edit) -> list[Edit]:
        """Splits an edit to a shared text into one for each thing whose comment was edited. Files stay one edit."""
        alike = [text._replace(members=()), *text.members]
        edited = [each for each in alike if each.subject.what != "file" and self._is_commented(each.subject)]
        first, *others = edited or alike[:1]
        # An override only inherits it.
        copies = (each for each in alike if each not in edited and each.subject.name != first.subject.name)
        return [first._replace(members=tuple(copies)), *others]

    def _take_text(self, text: Edit) -> None:
        """Looks for a changed text in the source: as a changed comment, or else as words on edited lines."""
        subject, edit, lines = text.subject, self._with_places(text), self._code.edited_lines
        path, is_commented = edit.subject.path, self._is_commented(subject)
        is_in_code = subject.what not in ("file", *PROSE) and is_c_like(path)
        place = lines.place(edit) if lines and not (is_commented and is_in_code) else None
        has_source = bool(lines) and (not is_in_code or self._reader(path) == "source")
        is_in_source = is_commented or (bool(place) and not is_in_code) if has_source else None
        if is_about_links(text) and not _is_authors_link(text, is_in_source=is_in_source):
            return
        # Only its source can tell that its own comment is as before, and so that the words came from elsewhere.
        is_quoted = has_source and place and (place[1] or place[0] != path)
        edit = edit if is_in_code and edit.subject.line and not is_quoted else edit._replace(place=place)
        if is_quoted and edit.altered and not is_commented:
            self._take_quoted(edit)
        elif is_commented or place or self._is_made_by_comment(subject):
            self.texts.append(edit)
        elif has_source and self._texts.documented[OLD].is_empty:  # The first docs make old text no newer.
            self.only_documented.append(subject)
        elif self._doubt and not self._needs_no_proof(edit):
            self.set_aside.append(edit)
        else:
            # A comment that brought or took a whole text would most likely have shifted the lines of its listing.
            is_unshifted = self._reader(path) == "listing" and path not in self._texts.changed and not is_reworded(edit)
            (self.unedited_texts if has_source or is_unshifted else self.texts).append(edit)

    def _needs_no_proof(self, text: Edit) -> bool:
        """Whether it is a kind of difference that another Doxygen seldom makes: a whole page, or words for others."""
        is_page, witnesses = text.subject.what == "page", self._texts.witnesses
        if is_page and witnesses and not witnesses.lagging and all(map(is_c_like, witnesses.edited_files)):
            return False  # No guide was edited.
        if not text.altered:  # Newer Doxygens show a folder's README as the text of that folder.
            return not (self._doubt == UPGRADE and re.search(_README_IN_FOLDER, text.subject.page))
        old, new = (set(WORD.findall(each.lower())) for each in text.altered[0][1:])
        is_sure = is_page or text.subject.path in self._texts.changed
        return self._doubt == UPGRADE and is_sure and len(old - new) > 1 and len(new - old) > 1

    def _take_quoted(self, text: Edit) -> None:
        """Folds the texts in which the same words changed, since one edit to a snippet or an alias changes them all."""
        old, new = (set(each.split()) for each in text.altered[0][1:])
        at = self._quoted.setdefault((text.place, frozenset(old ^ new)), len(self.texts))
        if at == len(self.texts):
            self.texts.append(text)
        else:
            first = self.texts[at]
            self.texts[at] = first._replace(members=(*first.members, text._replace(members=()), *text.members))

    def _reader(self, path: str) -> str:
        return self._texts.of(path).reader if path in self._texts.paths else "none"

    def _take_old_thing(self, edit: Edit) -> None:
        """Sorts a thing that both texts have and only one revision's docs do: it gained or lost its documentation."""
        subject = edit.subject
        old, new = (self._in_text(age, subject) for age in AGES)
        if old and new and old.access != new.access:
            return  # That edit is told, and is why it came or went.
        if old and new and old.text == new.text and new.full_name not in self._commented:
            # A listing leaves comments out, but a new one still shifts the lines below it. In a source, a condition
            # or `@cond` can hide a thing.
            is_source = self._reader(new.path) == "source"
            is_kept = all(new.path in files for files in self._texts.files) and new.access != "private"
            if new.path not in self._texts.changed or self._doubt or (is_source and not (is_kept and subject.comment)):
                self.only_documented.append(subject)
                return
            if subject.comment:
                (self.unedited_texts if is_source else self.texts).append(_as_text(edit, old, new))
        for member in edit.members:
            if not member.relation:
                self._take_old_thing(member)

    def _take_without_text(self, edit: Edit) -> None:
        """Sorts an edit to a file that no reader knows. Any sources' edited lines must still name what came or went."""
        subject, lines = edit.subject, self._code.edited_lines
        if edit.change == "altered" or self._code.may_be_edited(edit.age, (edit.target or subject).name, subject.path):
            is_plain = edit.change != "altered" and (bool(lines) or subject.what in ("class", "function"))
            if lines and not subject.line and (line := lines.first_with(edit.age, subject.name, subject.path)):
                edit = edit._replace(place=(subject.path, line))
            (self.set_aside if self._doubt and not is_plain else self.unconfirmed).append(edit)
            return
        if edit.relation:
            if self._doubt:
                self.set_aside.append(edit)
        elif subject.comment and lines and (place := lines.place(edit)) and place[0] == subject.path:
            self.texts.append(_as_text(edit, subject, subject)._replace(place=place))
        else:
            self.only_documented.append(subject)
        for member in (each for each in edit.members if not each.relation):
            self._take_without_text(self._with_places(member))
