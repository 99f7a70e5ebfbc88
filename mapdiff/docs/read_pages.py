"""All that a docs folder shows besides its graphs: the edits in its files' texts, and in the entries on its pages."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, filterfalse

from mapdiff.age import AGES, NEW, OLD
from mapdiff.declarations.model import Declaration
from mapdiff.diff.code import with_contents
from mapdiff.diff.includes import file_at
from mapdiff.diff.model import Altered, Edit
from mapdiff.docs.documented import DocumentedFiles
from mapdiff.docs.drawn import Boxes, OwnClaims
from mapdiff.docs.entry_edits import EntryEdits, is_reworded
from mapdiff.docs.pictures import changed_pictures, edited_diagrams, is_diagram, with_replaced_pictures
from mapdiff.docs.read_code import ReadCode
from mapdiff.docs.scope import DocsScope
from mapdiff.docs.texts import FileTexts
from mapdiff.docs.trees import Trees
from mapdiff.docs.witness import Witnesses, find_witnesses
from mapdiff.doxygen.entries.compare import PageEdits, compare_folder
from mapdiff.doxygen.entries.edits import texts_with_targets
from mapdiff.doxygen.entries.entry import PROSE
from mapdiff.doxygen.names import is_doxyfile
from mapdiff.doxygen.site import SitePair
from mapdiff.grouping import collect
from mapdiff.maps.claims.claim import Claim
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.options import Options

_CHOOSING = r"(?:EXTRACT|HIDE|EXCLUDE|USE_MDFILE)\w*|INPUT|FILE_PATTERNS|RECURSIVE"
"""The settings that choose what the docs show, and reword nothing."""
_REWORDING = r"(?:EXPAND|INPUT_|INLINE|OPTIMIZE|ENABLE|FILTER|EXAMPLE|MARKDOWN|INHERIT|INTERNAL|DISTRIBUTE|MACRO)\w*"
_REWORDING += r"|\w+(?:AUTO|IS_)BRIEF|REPEAT_BRIEF|ALIASES|PREDEFINED"
_SETTING = rf"(?m)^\s*({_CHOOSING}|{_REWORDING})\s*\+?=((?:.*\\\r?\n)*.*)"
_EXTRACTED: dict[str, Callable[[Declaration], bool]] = {
    "EXTRACT_STATIC": lambda each: each.is_local,
    "EXTRACT_PRIVATE": lambda each: each.access == "private",
}


class ReadPages:
    """Finds the edits and sorts them into its public lists. `_read` has the steps in order."""

    def __init__(self, sites: SitePair, stale: Mapping[str, str], projects: DrawnProjects, options: Options) -> None:
        self.sites, self._projects, self._stale = sites, projects, stale
        self._documented = [DocumentedFiles(sites, age, stale, projects.drawn_links(age, "file")) for age in AGES]
        self.trees = Trees(sites, lambda age: (file.shown for file in self._documented[age].all))
        self._pictures = changed_pictures(sites)
        self._is_redrawn = any(map(is_diagram, self._pictures))
        self.has_changed = bool(projects.compared.pairs or sites.changed_pages or sites.xml or self._is_redrawn)
        has_witnesses = (self.has_changed or options.rules) and sites.revisions.are_trees
        witnesses = find_witnesses(self.trees, self._documented) if has_witnesses else None
        self.texts = FileTexts(self._documented, witnesses, options)
        self.code, self.boxes = ReadCode(self.texts), Boxes(projects, self.texts)
        self.confirmed: list[Edit] = []
        """The edits that the code shows, and those to the documentation's text."""
        self.unconfirmed: list[Edit] = []
        """Those that rest on what Doxygen understood, and so may be due to another Doxygen or other settings."""
        self.set_aside: list[Edit] = []
        self.only_documented: set[str] = set()
        """The names of what came into the docs or left them, with no edit to its code or its comment."""
        self.warnings: Sequence[str] = ()
        self.setting = ""
        """A setting of Doxygen's that has changed."""
        self.of_entries = PageEdits()
        if self.has_changed:
            self._read()
        if self._pictures:
            shown = [each.entries for each in self._documented]
            self.confirmed = with_replaced_pictures(self.confirmed, self._pictures, shown)

    def left_to_graphs(self, claims: list[Claim], known: list[Claim], set_aside: Iterable[Edit | Claim]) -> list[Claim]:
        """Keeps the graphs' claims about what neither texts nor entries could compare."""
        known = known + [self.boxes.claim(each) for each in set_aside if isinstance(each, Edit)]
        unread = {*self.of_entries.unread, *self._stale.values()}
        return list(filter(OwnClaims(self._projects, self.code, known, unread).has, claims))

    def _read(self) -> None:
        sites = self.sites
        has_pages = all(each.site.pages.paths or each.is_empty for each in self._documented)
        if has_pages or sites.xml or not sites.revisions.whole:
            self.of_entries = compare_folder(sites, [each.entries for each in self._documented])
        of_code, self.warnings = self.code.code_edits()
        comments = [each for each in of_code if each.is_about_text]
        entries = EntryEdits(self.code, comments, self.of_entries)
        settings = self._changed_settings(entries)
        self.setting, self.set_aside = settings[0] if settings else self.of_entries.doubt, entries.set_aside
        lists_calls = any(each.relation == "calls" for each in self.of_entries.edits)
        by_file = bool(self._stale or not sites.has_docs or (self.of_entries.unread and sites.revisions.whole))
        scope = DocsScope(self.code, self._projects, lists_calls=lists_calls, by_file=by_file)
        in_code = [each for each in of_code if not each.is_about_text]
        shown = list(scope.shown_among(_with_classes_apart(with_contents(list(self.code.file_edits()), in_code))))
        from_code, from_lists = list(filter(self._is_from_code, shown)), list(filterfalse(self._is_from_code, shown))
        others = _with_classes_apart(_folded_under_files(from_lists, map(scope.with_pages, entries.unconfirmed)))
        self.unconfirmed = list(others if sites.xml else map(_doubting_first_pages, others))
        texts = self._texts_that_stand(entries, comments, settings, scope)
        self.confirmed = [*_with_renames(from_code, self.of_entries), *texts]
        told = {each.subject.full_name for each in self.confirmed if not each.relation}
        self.only_documented = {each.full_name for each in entries.only_documented} - told
        self.only_documented.update(path.rpartition("/")[2] for path in self._one_sided_files() if path not in told)

    def _texts_that_stand(
        self, entries: EntryEdits, comments: list[Edit], settings: Sequence[str], scope: DocsScope
    ) -> list[Edit]:
        texts, witnesses = list(entries.texts), self.texts.witnesses
        rewording = [each for each in settings if not re.fullmatch(_CHOOSING, each)]
        for text in entries.unedited_texts:
            if rewording if is_reworded(text) else settings:
                self.set_aside.append(text)
            elif text.old and text.new and bool(text.old.page) != bool(text.new.page):
                comments.append(text)  # It left one page, and may still be on another.
            elif text.change != "removed" or not self.of_entries.unread:  # A build that stopped midway lacks pages.
                texts.append(text)
        # The name in `@file` is not among a comment's words, yet only the right one puts them on a page.
        for path in filter(witnesses.has_other_file_command, self._one_sided_files()) if witnesses else ():
            file = file_at(path)._replace(line=1)
            comments.append(Edit("altered", file, file, altered=(Altered("comment", "", ""),)))
        texts += _comments_beside(tuple(texts), comments, scope)
        unedited = {each.subject.full_name for each in entries.unedited_texts if not is_reworded(each)}
        diagrams = edited_diagrams(witnesses, self._pictures) if witnesses and self._is_redrawn else ()
        return [*_under_their_files(texts, unedited), *diagrams]

    def _changed_settings(self, entries: EntryEdits) -> list[str]:
        """Looks in the sources' Doxyfiles, and guesses from the pages only where some sources are not at hand."""
        witnesses = self.texts.witnesses
        edited = _edited_settings(witnesses) if witnesses and (entries.unedited_texts or entries.unconfirmed) else []
        return edited if edited or self.texts.is_complete else _guessed_settings(self.texts, entries)

    def _is_from_code(self, edit: Edit) -> bool:
        return all(self.texts.of(each.path).has_code for each in (edit.old, edit.new) if each)

    def _one_sided_files(self) -> Iterator[str]:
        """The files that both revisions' sources have, and only one's docs."""
        for age in AGES if self.texts.witnesses else ():
            here, there = self.texts.files[age], self.texts.files[age.other]
            with_page = (path for path in here.keys() - there.keys() if self._documented[age].page_path(here[path]))
            yield from (path for path in with_page if None not in self.texts.of(path).texts)


def _comments_beside(texts: Sequence[Edit], comments: Iterable[Edit], scope: DocsScope) -> Iterator[Edit]:
    """The edited comments that no pair of entries tells of, as one revision lacks the entry or it cannot be read."""

    def words(edit: Edit) -> Hashable:
        """Goes by the entries' own texts where the edit's have the targets of links, which a comment's lack."""
        values = [value for each in edit.altered for value in each[1:]]
        if texts_with_targets(edit):
            values = [each.comment or "" for each in (edit.old, edit.new) if each]
        return *values, "" if is_reworded(edit) else edit.subject.page

    def place(edit: Edit) -> Hashable:
        return edit.subject.path, edit.subject.what == "file" or edit.subject.line

    places = set(map(place, texts))
    told = {words(each) for text in texts for each in (text, *text.members)}
    for comment in comments:
        if comment.subject.what not in PROSE and place(comment) not in places:
            edit = scope.as_read(comment)
            if edit and words(edit) not in told:
                told.add(words(edit))
                yield edit


def _under_their_files(texts: Sequence[Edit], unedited: Collection[str]) -> Iterator[Edit]:
    """Folds a file's old comments under its own, which brought them onto a page or took them off it."""
    files = {each.subject.path: each for each in texts if each.subject.what == "file" and not is_reworded(each)}

    def came_along(text: Edit) -> bool:
        return text.subject.what != "file" and text.subject.path in files and text.subject.full_name in unedited

    along = collect((id(files[each.subject.path]), each) for each in texts if came_along(each))
    for text in filterfalse(came_along, texts):
        yield text._replace(members=(*text.members, *along.get(id(text), ())))


def _with_renames(of_code: Sequence[Edit], of_entries: PageEdits) -> list[Edit]:
    """Joins a deletion and an addition that the pages know as one rename, by the comments that listings lack."""
    whole = {(each.change, each.subject.full_name): each for each in of_code if not each.relation}
    edits = list(of_code)
    for rename in () if of_entries.doubt else of_entries.edits:
        if rename.old and rename.new and any(each.part == "name" for each in rename.altered):
            old, new = whole.get(("removed", rename.old.full_name)), whole.get(("added", rename.new.full_name))
            if old and new and old in edits:
                edits = [each for each in edits if each not in (old, new)] + [rename._replace(old=old.old, new=new.new)]
    return edits


def _doubting_first_pages(edit: Edit) -> Edit:
    """Makes a new or deleted file or class only likely, as its page also comes and goes with its comment."""
    has_own_page = edit.subject.what in ("file", "class") and not edit.relation
    return edit._replace(proved=False) if has_own_page and not edit.is_about_text else edit


def _with_classes_apart(edits: Iterable[Edit]) -> Iterator[Edit]:
    """Makes each class in a new or deleted file an edit of its own, since it has a page and graphs of its own."""
    for edit in edits:
        if not edit.is_about_files:
            yield edit
            continue
        classes = {each.subject.full_name: each for each in edit.members if each.subject.what == "class"}
        held = defaultdict(list)
        for member in edit.members:
            scopes = accumulate(member.subject.full_name.split("::"), "{}::{}".format)
            held[next((name for name in scopes if name in classes), "")].append(member)
        yield edit._replace(members=tuple(held.pop("", ())))
        for name, members in held.items():
            whole = classes[name]
            yield whole._replace(members=(*whole.members, *(each for each in members if each is not whole)))


def _folded_under_files(of_files: Sequence[Edit], of_entries: Iterable[Edit]) -> Iterator[Edit]:
    """Gives the edits of both kinds, with the entries of a new or deleted file as that file's members."""
    whole = {(each.change, each.subject.path): list(each.members) for each in of_files if not each.relation}
    left: list[Edit] = []
    for edit in of_entries:
        members = None if edit.relation or edit.change == "altered" else whole.get((edit.change, edit.subject.path))
        (left if members is None else members).append(edit)
    for file in of_files:
        yield file if file.relation else file._replace(members=tuple(whole[file.change, file.subject.path]))
    yield from left


def _edited_settings(witnesses: Witnesses) -> list[str]:
    """Names the settings that differ in the sources' Doxyfiles and can change a page, the most telling first."""
    old, new = (side.tree for side in witnesses.sides)
    paths = [path for path in filter(is_doxyfile, new.tree.paths()) if old.has(path) and witnesses.differs(path)]
    settings = (re.findall(_SETTING, "\n".join(tree.text(path) or "" for path in paths)) for tree in (old, new))
    before, after = ({(name, *value.split()) for name, value in side} for side in settings)
    return sorted({name for name, *_ in before ^ after}, key=lambda name: ("EXTRACT_" not in name, name))


def _guessed_settings(texts: FileTexts, entries: EntryEdits) -> list[str]:
    """Names at most one setting that has changed, going by what the pages document."""
    if any(each.what == "class" for each in entries.only_documented) or _gains_a_page(texts):
        return ["EXTRACT_ALL"]
    edits = (each for edit in entries.unconfirmed for each in (edit, *edit.members))
    lone = [each.subject for each in edits if each.change != "altered"] + entries.only_documented
    for setting, is_extracted in _EXTRACTED.items():
        pages = {each.page.partition("#")[0] for each in filter(is_extracted, lone)}
        if len(pages) > 1 and not all(any(map(is_extracted, side.entries.all())) for side in texts.documented):
            return [setting]
    return []


def _gains_a_page(texts: FileTexts) -> bool:
    """Whether a file gained or lost its page, though its listing is the same line for line."""
    for path in texts.suspects & texts.files[OLD].keys() & texts.files[NEW].keys():
        if texts.of(path).reader == "listing" and path not in texts.changed:
            old, new = (texts.documented[age].page_path(texts.files[age][path]) or "" for age in AGES)
            if ("_source." in old) != ("_source." in new):
                return True
    return False
