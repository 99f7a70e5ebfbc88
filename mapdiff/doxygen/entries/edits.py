"""Subtracts the entries of two revisions, allowing for what docs repeat and what they leave out."""

import posixpath
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.declarations.lookup import Listed
from mapdiff.declarations.model import Declaration
from mapdiff.declarations.tokens import WORD
from mapdiff.diff.model import CHANGES, Altered, Edit, lone_edit
from mapdiff.diff.sameness import share
from mapdiff.diff.subtract import compare_declarations
from mapdiff.doxygen.entries.entry import (
    PROSE,
    Entry,
    declarations_of,
    differing_names,
    scope_declaration,
    split_name,
)
from mapdiff.doxygen.entries.text import LEADS_TO
from mapdiff.grouping import collect, grouped

_ONLY_IN_DETAILS = ("value", "explicit")
_NEARLY_ALL, _MOST_TRIED = 0.8, 50
_Heads = Sequence[Sequence[Declaration]]
_Entries = Sequence[Sequence[Entry]]
_Files = Sequence[Iterable[str]]
_Classes = Callable[[Age], Iterable[str]]
"""The classes that one revision's index lists. That index is large, so it is read only if an edit depends on it."""
_TextsOf = Callable[[Declaration, Declaration], tuple[str, str]]
"""It gives the two texts of one thing, as they are to be compared."""


def _comments(old: Declaration, new: Declaration) -> tuple[str, str]:
    return f"{old.comment}", f"{new.comment}"


def is_text(edit: Edit) -> bool:
    """Tells whether an edit is to the documentation alone."""
    return edit.is_about_text or edit.subject.what in PROSE


def say_the_same(old: str, new: str) -> bool:
    """Compares texts but for blanks beside marks, which a link can bring, and the full stop that Doxygen may add."""
    forms = ({"".join(each.split()) for each in (text, re.sub(r"\.(?= |$)", "", text, count=1))} for text in (old, new))
    before, after = forms
    is_alike = "".join(old.split()) in after or "".join(new.split()) in before
    return is_alike and WORD.findall(old) == WORD.findall(new)


def texts_with_targets(edit: Edit) -> list[str]:
    """Gives those of an edit's two texts in which a link is followed by its target."""
    return [text for each in edit.altered for text in (each.old, each.new) if LEADS_TO in text]


def is_about_links(edit: Edit) -> bool:
    """Tells whether a text has kept its words, so that only its links differ."""
    old, new = edit.old, edit.new
    if not (old and new and texts_with_targets(edit)):
        return False
    return say_the_same(f"{old.name} {old.comment}", f"{new.name} {new.comment}")


def _most_alike(page: Declaration, others: Sequence[Declaration], words_of: Callable[[str], set[str]]) -> Declaration:
    """Gives the page that has nearly all the same words, or else the page itself."""
    tried = (each for each in others[:_MOST_TRIED] if each.what == page.what)
    shares = {share(words_of(page.comment or ""), words_of(each.comment or "")): each for each in tried}
    return shares[best] if (best := max(shares, default=0)) >= _NEARLY_ALL else page


def prose_edits(
    old: Sequence[Declaration], new: Sequence[Declaration], texts_of: _TextsOf = _comments
) -> Iterator[Edit]:
    """Compares pages and groups, which are paired by title, then by file, then by their text or most of it."""
    words_of = cache(lambda text: set(WORD.findall(text)))
    keys: Sequence[Callable[[Age, Declaration], Hashable]] = (
        lambda _, each: (each.name, each.page),
        lambda _, each: each.name,
        lambda _, each: each.page,
        lambda _, each: each.comment or each.page,
        # By the time this key is used, `new` holds only the pages that the others left unpaired.
        lambda age, each: _most_alike(each, new, words_of).page if age is OLD else each.page,
    )
    for key in keys:
        groups = grouped((old, new), key)
        old, new = ([each for group in groups for each in group[age][len(group[age.other]) :]] for age in AGES)
        for before, after in (pair for group in groups for pair in zip(*group, strict=False)):
            texts = texts_of(before, after)
            if before.name != after.name:
                texts = f"{before.name} {texts[OLD]}", f"{after.name} {texts[NEW]}"
            if not say_the_same(*texts) and (before.comment or after.comment or after.what == "group"):
                yield Edit("altered", before, after, altered=(Altered("comment", *texts),))
    # A page without words of its own is one of Doxygen's lists.
    for age, side in zip(AGES, (old, new), strict=True):
        yield from (lone_edit(age, each) for each in side if each.comment or each.what == "group")


def _with_new_paths(old: Sequence[Declaration], new: Sequence[Declaration]) -> list[Declaration]:
    """Gives the old side the new one's paths, whose folders depend on where Doxygen ran, and on the other files."""
    before, after = ({each.path for each in side} for side in (old, new))
    by_name = {posixpath.basename(path): path for path in sorted(after - before)}
    paths = {path: by_name.get(posixpath.basename(path), path) for path in before - after}
    renamed = (each._replace(name=paths.get(each.name, each.name)) if each.what == "file" else each for each in old)
    return [each._replace(path=paths.get(each.path, each.path)) for each in renamed]


def _file_names(side: Iterable[Declaration]) -> set[str]:
    return {each.name for each in side if each.what == "file"}


def _with_undocumented(here: list[Declaration], there: list[Declaration], listed: Iterable[str]) -> list[Declaration]:
    """Adds to one side, without their texts, the contents of the files that it lists but has no page for."""
    files, known = (_file_names(there) - _file_names(here)).intersection(listed), {each.full_name for each in here}
    hidden = (each for each in there if each.path in files and not each.access and each.what != "class")
    return here + [each._replace(comment="") for each in hidden if each.full_name not in known]


def _with_bare_namespaces(sides: _Heads, age: Age, classes: _Classes) -> list[Declaration]:
    """Adds to one side the namespaces that hold something there, but have no page for lack of a text."""
    known = {each.full_name for each in sides[age]}
    lone = (each for each in sides[age.other] if each.what == "namespace" and each.full_name not in known)
    held = (each for each in lone if any(name.startswith(f"{each.full_name}::") for name in (*known, *classes(age))))
    return [*sides[age], *(each._replace(comment="", page="") for each in held)]


def _is_real(altered: Altered, edit: Edit, rows_only: Sequence[set[str]]) -> bool:
    """Tells whether the author made a difference, and not Doxygen."""
    if altered.part == "comment":
        return not say_the_same(altered.old, altered.new)
    # A summary row leaves out a long value, so one that comes with the details is not new.
    sides = zip((edit.old, edit.new), (altered.old, altered.new), rows_only, strict=True)
    is_left_out = any(each and not value and each.page in pages for each, value, pages in sides)
    return not (altered.part in _ONLY_IN_DETAILS and is_left_out)


def _each_text_once(edits: Iterable[Edit]) -> Iterator[Edit]:
    """Overriding functions and `\\copydoc` repeat a text, so their edits become members of the first one."""

    def text(edit: Edit) -> Hashable:
        return edit.altered, "" if edit.altered[0].old else edit.subject.name

    for alike in collect((text(each) if each.is_about_text else id(each), each) for each in edits).values():
        first, *others = sorted(alike, key=lambda each: bool({"override", "final"} & each.subject.parts.keys()))
        yield first._replace(members=tuple(others)) if others else first


def _only_repeats(page: Edit, texts: Sequence[Altered]) -> bool:
    """Tells whether a page changed only where it copies the text of something else."""
    if not page.altered:
        return False
    _, old, new = page.altered[0]
    for each in texts:
        if each.old in old and each.new in new:
            old = old.replace(each.old, each.new)
    return old == new


def _call_edits(entries: _Entries, edits: Sequence[Edit]) -> Iterator[Edit]:
    """Compares the calls of kept functions. Overloads count as one, since references do not tell them apart."""
    renamed = {each.old.name for each in edits if each.old and each.new and each.old.name != each.new.name}
    renamed |= {each.new.name for each in edits if each.old and each.new and each.old.name in renamed}
    functions = ((each for each in side if each.rest.startswith("(") and each.type != "#define") for side in entries)
    with_text = [[each for each in side if each.comment is not None] for side in functions]
    for sides in filter(all, grouped(with_text, lambda _, each: (each.scope, each.name))):
        calls = [{split_name(name)[1]: name for each in side for name in sorted(each.calls)} for side in sides]
        if calls[OLD].keys() == calls[NEW].keys() or not all(each.is_whole for side in sides for each in side):
            continue
        old, new = (declarations_of(max(side, key=lambda each: len(each.calls)))[0] for side in sides)
        for age in AGES:
            for name in sorted(calls[age].keys() - calls[age.other].keys() - renamed - {new.name}):
                target = Declaration("function", name, split_name(calls[age][name])[0])
                yield Edit(CHANGES[age], old, new, "calls", target)


def classes_with_other_fields(old: Iterable[Entry], new: Iterable[Entry]) -> set[str]:
    """Finds the classes of which all fields must be read, since a use of another class can rest on any of them."""
    before, after = (
        {(each.scope, each.type, each.name) for each in side if each.access and not each.rest.startswith("(")}
        for side in (old, new)
    )
    return {scope for scope, _, _ in before ^ after}


def _declaration_edits(
    heads: _Heads, entries: _Entries, classes: _Classes, files: _Files, texts_of: _TextsOf
) -> Iterator[Edit]:
    sides = [
        [each for each in heads[age] if each.what not in PROSE and each.name]
        + [each for entry in entries[age] for each in declarations_of(entry)]
        for age in AGES
    ]
    sides[OLD] = _with_new_paths(*sides)
    sides = [_with_undocumented(sides[age], sides[age.other], files[age]) for age in AGES]
    sides = [_with_bare_namespaces(sides, age, classes) for age in AGES]
    kept_files = _file_names(sides[OLD]) & _file_names(sides[NEW])
    old, new = ([each for each in side if each.what != "file" or each.name in kept_files] for side in sides)
    declared = None
    if any(each.what == "field" or each.bases for each in (*old, *new)):
        others = ([scope_declaration("class", name) for name in classes(age)] for age in AGES)
        declared = [Listed([*side, *more]) for side, more in zip((old, new), others, strict=True)]
    rows_only = [{each.page for each in side if not each.is_whole} for side in entries]
    for edit in compare_declarations(old, new, declared=declared):
        if edit.is_about_text and edit.old and edit.new:
            edit = edit._replace(altered=(Altered("comment", *texts_of(edit.old, edit.new)),))
        altered = tuple(each for each in edit.altered if _is_real(each, edit, rows_only))
        if altered or not edit.altered:
            yield edit._replace(altered=altered)


def edits_between(
    heads: _Heads, entries: _Entries, classes: _Classes, files: _Files, texts_of: _TextsOf = _comments
) -> list[Edit]:
    """Finds all edits but files that come or go. `heads` are the pages' subjects; the indexes list the rest."""
    # Reading prototypes is slow, so only the entries that differ are read, with their namesakes.
    names, scopes = differing_names(*entries), classes_with_other_fields(*entries)
    entries = [[each for each in side if each.name in names or each.scope in scopes] for side in entries]
    edits = list(_each_text_once(_declaration_edits(heads, entries, classes, files, texts_of)))
    texts = [each for edit in edits for each in edit.altered if each.part == "comment" and each.old and each.new]
    old, new = ([each for each in side if each.what in PROSE] for side in heads)
    prose = prose_edits(old, new, texts_of)
    return [*edits, *_call_edits(entries, edits), *(each for each in prose if not _only_repeats(each, texts))]
