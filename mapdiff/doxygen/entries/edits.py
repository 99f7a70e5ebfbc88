"""Subtracts the entries of two revisions, allowing for what docs repeat and what they leave out."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from mapdiff.age import AGES, NEW, OLD
from mapdiff.declarations.lookup import Listed
from mapdiff.declarations.model import Declaration
from mapdiff.diff.model import CHANGES, Altered, Edit
from mapdiff.diff.subtract import compare_declarations
from mapdiff.doxygen.entries.entry import (
    PROSE,
    SCOPES,
    Entry,
    declarations_of,
    differing_names,
    scope_declaration,
    split_name,
)

_ONLY_IN_DETAILS = ("value", "explicit")
_Heads = Sequence[Sequence[Declaration]]
_Entries = Sequence[Sequence[Entry]]


def is_text(edit: Edit) -> bool:
    """Tells whether an edit is to the documentation alone."""
    return edit.is_about_text or edit.subject.what in PROSE


def say_the_same(old: str, new: str) -> bool:
    """Compares texts but for white space, which a link can bring, and Doxygen's full stop after a brief description."""
    forms = ({"".join(each.split()) for each in (text, re.sub(r"\.(?= |$)", "", text, count=1))} for text in (old, new))
    before, after = forms
    return "".join(old.split()) in after or "".join(new.split()) in before


def prose_edits(old: Sequence[Declaration], new: Sequence[Declaration]) -> Iterator[Edit]:
    """Compares pages and groups. They are paired by their title, then by their file, then by their text."""
    unpaired = dict(enumerate(old))
    keys: Sequence[Callable[[Declaration], object]] = (
        lambda each: (each.name, each.page),
        lambda each: each.name,
        lambda each: each.page,
        lambda each: each.comment or each.page,
    )
    for key in keys:
        candidates = defaultdict(list)
        for number, each in reversed(unpaired.items()):
            candidates[key(each)].append(number)
        left = []
        for after in new:
            if not candidates[key(after)]:
                left.append(after)
                continue
            before = unpaired.pop(candidates[key(after)].pop())
            texts = [
                f"{each.name} {each.comment}" if before.name != after.name else each.comment or ""
                for each in (before, after)
            ]
            if not say_the_same(*texts) and (before.comment or after.comment or after.what == "group"):
                yield Edit("altered", before, after, altered=(Altered("comment", *texts),))
        new = left
    # A page without words of its own is one of Doxygen's lists.
    yield from (Edit("removed", each, None) for each in unpaired.values() if each.comment or each.what == "group")
    yield from (Edit("added", None, each) for each in new if each.comment or each.what == "group")


def _with_new_paths(old: Sequence[Declaration], new: Sequence[Declaration]) -> list[Declaration]:
    """The folders that Doxygen shows before a file's name depend on where it ran, and on the other files."""
    before, after = ({each.path for each in side} for side in (old, new))
    by_name = {posixpath.basename(path): path for path in sorted(after - before)}
    paths = {path: by_name.get(posixpath.basename(path), path) for path in before - after}
    renamed = (each._replace(name=paths.get(each.name, each.name)) if each.what == "file" else each for each in old)
    return [each._replace(path=paths.get(each.path, each.path)) for each in renamed]


def _file_names(side: Iterable[Declaration]) -> set[str]:
    return {each.name for each in side if each.what == "file"}


def _with_undocumented(
    here: list[Declaration], there: list[Declaration], entries: Iterable[Entry], listed_files: Iterable[str]
) -> list[Declaration]:
    """Adds to one side the contents of the classes and files that it names, but has no page for.

    Those things only entered or left the docs, so they stand here as they do on the other side, but without a text.
    """
    files = (_file_names(there) - _file_names(here)).intersection(listed_files)
    rows = (each for each in entries if each.type in SCOPES and not each.rest and "#" not in each.page)
    scopes = {each.full_name for row in rows for each in declarations_of(row)} & {each.full_name for each in there}
    kept = [each for each in here if each.full_name not in scopes]
    known = {each.full_name for each in kept}
    hidden = (
        each
        for each in there
        if each.full_name in scopes
        or each.scope in scopes
        or (each.path in files and not each.access and each.what != "class")
    )
    return kept + [each._replace(comment="") for each in hidden if each.full_name not in known]


def _is_real(altered: Altered, edit: Edit, rows_only: Sequence[set[str]]) -> bool:
    """Tells whether the author made a difference, and not Doxygen."""
    if altered.part == "comment":
        return not say_the_same(altered.old, altered.new)
    # A summary row leaves out a long value, so one that comes with the details is not new.
    sides = zip((edit.old, edit.new), (altered.old, altered.new), rows_only, strict=True)
    is_left_out = any(each and not value and each.page in pages for each, value, pages in sides)
    return not (altered.part in _ONLY_IN_DETAILS and is_left_out)


def _each_text_once(edits: Iterable[Edit]) -> list[Edit]:
    """Overriding functions and `\\copydoc` repeat a text, so their edits become members of the first one."""
    found: dict[object, list[Edit]] = defaultdict(list)
    for number, edit in enumerate(edits):
        if not edit.is_about_text:
            found[number].append(edit)
        else:
            found[edit.altered, "" if edit.altered[0].old else edit.subject.name].append(edit)
    result = []
    for alike in found.values():
        first, *others = sorted(alike, key=lambda each: bool({"override", "final"} & each.subject.parts.keys()))
        result.append(first._replace(members=tuple(others)) if others else first)
    return result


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
    functions: Sequence[dict[tuple[str, str], list[Entry]]] = defaultdict(list), defaultdict(list)
    for age in AGES:
        for entry in entries[age]:
            if entry.rest.startswith("(") and entry.type != "#define" and entry.comment is not None:
                functions[age][entry.scope, entry.name].append(entry)
    for key in sorted(functions[OLD].keys() & functions[NEW].keys()):
        sides = [functions[age][key] for age in AGES]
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
    heads: _Heads, entries: _Entries, classes: Sequence[Iterable[str]], files: Sequence[Iterable[str]]
) -> Iterator[Edit]:
    sides = [
        [each for each in heads[age] if each.what not in PROSE and each.name]
        + [each for entry in entries[age] for each in declarations_of(entry)]
        for age in AGES
    ]
    sides[OLD] = _with_new_paths(*sides)
    sides = [_with_undocumented(sides[age], sides[age.other], entries[age], files[age]) for age in AGES]
    kept_files = _file_names(sides[OLD]) & _file_names(sides[NEW])
    old, new = ([each for each in side if each.what != "file" or each.name in kept_files] for side in sides)
    declared = None
    if any(each.what == "field" or each.bases for each in (*old, *new)):
        others = ([scope_declaration("class", name) for name in side] for side in classes)
        declared = [Listed([*side, *more]) for side, more in zip((old, new), others, strict=True)]
    rows_only = [{each.page for each in side if not each.is_whole} for side in entries]
    for edit in compare_declarations(old, new, declared=declared):
        altered = tuple(each for each in edit.altered if _is_real(each, edit, rows_only))
        if altered or not edit.altered:
            yield edit._replace(altered=altered)


def edits_between(
    heads: _Heads, entries: _Entries, *, classes: Sequence[Iterable[str]], files: Sequence[Iterable[str]]
) -> list[Edit]:
    """`heads` are what the pages are about, and the rest is what the indexes list. No file comes or goes here."""
    # Reading prototypes is slow, so only the entries that differ are read, with their namesakes.
    names, scopes = differing_names(*entries), classes_with_other_fields(*entries)
    entries = [[each for each in side if each.name in names or each.scope in scopes] for side in entries]
    edits = _each_text_once(_declaration_edits(heads, entries, classes, files))
    texts = [each for edit in edits for each in edit.altered if each.part == "comment" and each.old and each.new]
    prose = prose_edits(*([each for each in side if each.what in PROSE] for side in heads))
    return [*edits, *_call_edits(entries, edits), *(each for each in prose if not _only_repeats(each, texts))]
