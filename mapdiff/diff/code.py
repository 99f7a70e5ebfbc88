"""Compares the code of some files in two revisions."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.declarations.library import Library
from mapdiff.declarations.model import Declaration, Parsed, Unread, is_implementation
from mapdiff.declarations.reader import SourceFile
from mapdiff.declarations.spelling import bare
from mapdiff.declarations.tokens import WORD
from mapdiff.diff.includes import FilePair
from mapdiff.diff.merge import namesake_key
from mapdiff.diff.model import Altered, Edit
from mapdiff.diff.renames import renamed_namespaces
from mapdiff.diff.subtract import compare_declarations
from mapdiff.grouping import collect, grouped
from mapdiff.report.basics import plural

_NOT_ALL_C = (".m", ".mm", ".S", ".sx", ".s", ".y", ".yy", ".l", ".idl", ".ice")
"""Objective-C, assembly, grammars and interfaces have includes, but their declarations are not those of C."""
_NO_FILE = SourceFile((), ())


class CodeEdits(NamedTuple):
    edits: Sequence[Edit]
    warnings: Sequence[str]
    """One for each file with changed text that could not be parsed."""


def compare_code(old: Library, new: Library, files: Sequence[FilePair]) -> CodeEdits:
    """Gives the edits to declarations, comments, bases, uses and calls. A new or deleted file holds its contents."""
    libraries = old, new
    named = [[None if (pair[age] or "").endswith(_NOT_ALL_C) else pair[age] for pair in files] for age in AGES]
    opened = [[libraries[age].file(path) if path else _NO_FILE for path in named[age]] for age in AGES]
    read = _what_may_differ(list(zip(*opened, strict=True)))
    own = [[each for file in read[age] for each in _declared(file.declarations)] for age in AGES]
    paths = [set(filter(None, side)) for side in named]
    context = _from_unchanged_headers(libraries, own, paths[OLD] | paths[NEW])
    sides = [[*own[age], *context] for age in AGES]
    usings = {part for side in opened for file in side for _, used in file.usings for part in used.split("::")[:-1]}
    moves = {before: after for before, after in files if before and after}
    edits = compare_declarations(*sides, declared=libraries, moves=moves, open_scopes=usings)
    texts = [[each for file in side for each in file.declarations if _is_only_text(each)] for side in read]
    edits += _of_texts_alone(texts, {*moves, *moves.values()}, _new_namespaces(libraries, texts, edits))
    unread = _changed([[each for file in side for each in file.unread] for side in read])
    doubtful = {word for each in unread for word in WORD.findall(each.text)}
    told = [_in_changed_file(each, paths[NEW]) for each in edits if not _is_in_doubt(each, doubtful)]
    sizes = {path: len(file.segments) for age in AGES for path, file in zip(named[age], opened[age], strict=True)}
    return CodeEdits(list(_without_copies(told, sizes)), list(_warnings(unread)))


def with_contents(edits: Sequence[Edit], of_code: Sequence[Edit]) -> list[Edit]:
    """Joins the edits to files with those to their code, so that a new or deleted file is one edit with both."""
    whole = {(each.change, each.subject.path): each for each in of_code if each.is_about_files}
    joined = []
    for edit in edits:
        contents = None if edit.relation else whole.get((edit.change, edit.subject.path))
        joined.append(edit._replace(members=(*edit.members, *contents.members)) if contents else edit)
    return joined + [each for each in of_code if not each.is_about_files]


def _without_copies(edits: Sequence[Edit], sizes: Mapping[str | None, int]) -> Iterator[Edit]:
    """Tells once an edit that several files have alike. It goes in the smallest, since an amalgamated file is large."""
    alike: dict[Hashable, list[Edit]] = defaultdict(list)
    for edit in edits:
        found, target = edit.subject, edit.target and edit.target.full_name
        code = found.text, *(tuple(body.text.split()) for body in found.bodies)
        members = frozenset(each.subject.text for each in edit.members)
        alike[edit.change, found.full_name, code, edit.altered, edit.relation, target, members].append(edit)
    for group in alike.values():
        first, *others = sorted(group, key=lambda each: sizes.get(each.subject.path, 0))
        yield first._replace(copies=tuple(each for each in others if each.subject.path != first.subject.path))


def _what_may_differ(files: Sequence[Sequence[SourceFile]]) -> list[list[Parsed]]:
    """Parses the segments that were edited, and then those that name an edited thing, such as its prototype."""
    edited = [_edited_segments(pair) for pair in files]

    def parse(age: Age, names: set[str]) -> list[Parsed]:
        return [_parsed(pair[age], keys, names) for pair, keys in zip(files, edited, strict=True)]

    old, new = ({_content(each): each.name for file in parse(age, set()) for each in file.declarations} for age in AGES)
    names = {word for _, name in old.items() ^ new.items() for word in WORD.findall(bare(name))[-1:]}
    return [parse(age, names) for age in AGES]


def _parsed(file: SourceFile, keys: set[Hashable], names: set[str]) -> Parsed:
    wanted = (each for each in file.segments if each.key in keys or (names and not names.isdisjoint(each.words())))
    return file.parsed(wanted)


def _edited_segments(pair: Sequence[SourceFile]) -> set[Hashable]:
    """Gives the keys of those that differ, and of the one before each, which tells where a new name stands."""
    old, new = (Counter(each.key for each in file.segments) for file in pair)
    edited = {*(old - new), *(new - old)}
    neighbours = (two for file in pair for two in itertools.pairwise(file.segments))
    return edited | {one.key for one, after in neighbours if after.key in edited}


def _warnings(unread: Sequence[Unread]) -> Iterator[str]:
    for path, (first, *others) in collect(dict.fromkeys((each.path, each.line) for each in unread)).items():
        more = f", like {plural(len(others), 'other')} in that file" if others else ""
        yield f"{path}:{first}: this declaration could not be parsed, and was not compared{more}"


def _declared(found: Sequence[Declaration]) -> Iterator[Declaration]:
    """Leaves out what a source file only declares in order to use it, since it belongs to another file."""
    defined = {each.name for each in found if each.bodies or (each.what == "variable" and "extern" not in each.parts)}
    for each in found:
        is_defined = each.name in defined or "defaulted" in each.parts
        is_borrowed = _is_external(each) and not is_defined and is_implementation(each.path)
        if not is_borrowed and not _is_only_text(each):
            yield each


def _is_external(found: Declaration) -> bool:
    return found.what in ("function", "variable") and not found.access and not found.is_local


def _is_only_text(found: Declaration) -> bool:
    """Tells whether only its comment counts. A namespace is opened in many files, so none makes it new or deleted."""
    return found.is_only_text or found.what == "namespace"


def _new_namespaces(
    libraries: Sequence[Library], texts: Sequence[Sequence[Declaration]], edits: Sequence[Edit]
) -> dict[str, str]:
    """Gives the new name of each commented namespace that was renamed, so that neither name is in both revisions."""
    paths = [{each.full_name: each.path for each in side if each.what == "namespace"} for side in texts]
    pairs = ((each.old, each.new) for edit in edits for each in edit.members or [edit] if each.old and each.new)

    def is_in(age: Age, name: str, other: str) -> bool:
        words = set(name.split("::")).difference(other.split("::"))
        return any(libraries[age].opens(word, paths[age][other]) for word in words)

    found = renamed_namespaces(pairs, [paths[age].keys() - paths[age.other] for age in AGES])
    return {old: new for old, new in found.items() if not (is_in(NEW, old, new) or is_in(OLD, new, old))}


def _of_texts_alone(
    sides: Sequence[Sequence[Declaration]], kept: Collection[str], new_names: Mapping[str, str]
) -> Iterator[Edit]:
    """Compares the comments on namespaces, and on what other files declare, unless they came or went with a file."""
    for old, new in grouped(sides, lambda _, each: new_names.get(each.full_name, each.full_name)):
        texts = [" ".join(dict.fromkeys(each.comment or "" for each in side)) for side in (old, new)]
        if texts[OLD] != texts[NEW] and any(each.path in kept for each in (*old, *new)):
            before = old[0] if old else new[0]._replace(comment_lines=())
            before, after = before._replace(comment=texts[OLD]), (new or old)[0]._replace(comment=texts[NEW])
            yield Edit("altered", before, after, altered=(Altered("comment", *texts),))


def _from_unchanged_headers(
    libraries: Sequence[Library], own: Sequence[Sequence[Declaration]], changed: set[str]
) -> list[Declaration]:
    """Finds the prototypes of the edited definitions, so that a definition alone is not taken for a new function."""
    content = [{_content(each) for each in side} for side in own]
    found: dict[int, Declaration] = {}
    for age in AGES:
        for each in own[age]:
            if _is_external(each) and _content(each) not in content[age.other]:
                named = (one for one in libraries[age].visible(each.name, each.path) if one.path not in changed)
                found |= {id(one): one for one in named if namesake_key(one) == namesake_key(each)}
    return list(found.values())


def _content(found: Declaration) -> Hashable:
    """Gives all that an edit can change, and nothing that shifts with the lines around it."""
    bodies = tuple(body.text for body in found.bodies)
    return found.path, found.scope, found.text, found.access, found.is_local, found.comment, bodies


def _changed(unread: Sequence[Sequence[Unread]]) -> list[Unread]:
    """Gives the text that only one revision has, that of the new one first."""
    texts = [{each.text for each in side} for side in unread]
    return [each for age in (NEW, OLD) for each in unread[age] if each.text not in texts[age.other]]


def _is_in_doubt(edit: Edit, words: set[str]) -> bool:
    """Tells whether an edit may only seem one, since its name is among the words of text that was not parsed."""
    names = {bare(side.name).lstrip("~") for side in (edit.old, edit.new) if side and side.what != "macro"}
    return not names.isdisjoint(words) and not edit.is_about_text


def _in_changed_file(edit: Edit, paths: set[str]) -> Edit:
    """Places an edit at the definition if the prototype's file did not change."""
    bodies = edit.subject.bodies
    if edit.place or not edit.new or edit.new.path in paths or not bodies:
        return edit
    return edit._replace(place=(bodies[0].path, bodies[0].line))
