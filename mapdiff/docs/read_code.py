"""The edits that the files' texts show, found by the same readers as `--build` uses, and what those texts declare."""

import functools
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.endings import PathEndings, may_name
from mapdiff.cpp.suffixes import is_c_like, is_compiled
from mapdiff.declarations.library import Library, libraries
from mapdiff.declarations.model import Declaration
from mapdiff.declarations.reader import read_source
from mapdiff.declarations.spelling import innermost
from mapdiff.declarations.tokens import WORD
from mapdiff.diff.code import CodeEdits, compare_code
from mapdiff.diff.includes import changed_pairs, file_at
from mapdiff.diff.model import Edit, lone_edit
from mapdiff.docs.texts import FileTexts
from mapdiff.docs.witness import EditedLines, last_word
from mapdiff.doxygen.entries.entry import may_be_same, split_name, without_arguments
from mapdiff.grouping import collect
from mapdiff.maps.claims.claim import Claim

_PYTHON_FUNCTION = r"(?m)^([ \t]*)(?:async )?def (\w+)((?:.*\n(?=\1[ \t)]|[ \t\r]*$))*.*)"


class ReadCode:
    def __init__(self, texts: FileTexts) -> None:
        self.texts = texts
        self.edited_lines = EditedLines(texts.witnesses, texts.paths) if texts.witnesses else None
        self._by_word = functools.cache(self._index)

    @functools.cached_property
    def _libraries(self) -> tuple[Library, Library]:
        return libraries(self.texts.sources, self.texts.options.build, has_comments=bool(self.texts.witnesses))

    def file_edits(self) -> Iterator[Edit]:
        """New, deleted and renamed files, and includes."""
        texts = self.texts
        if not texts.changed:
            return
        yield from texts.include_diff.edits()
        # A file in another language can only be new or deleted. One with a namesake in the other revision has moved.
        unread = sorted(set(texts.changed).difference(*changed_pairs(texts.sources)))
        lone = [[path for path in unread if texts.of(path).texts[age.other] is None] for age in AGES]
        for age in AGES:
            others = PathEndings(lone[age.other])
            yield from (lone_edit(age, file_at(path)) for path in lone[age] if not others.namesakes(path))

    def code_edits(self) -> CodeEdits:
        """Edits to declarations and calls. An undocumented source, or header nearby, may define what the docs show."""
        texts, folders = self.texts, set(map(posixpath.dirname, self.texts.paths))

        def is_read(path: str) -> bool:
            return texts.of(path).has_code and (is_compiled(path) or posixpath.dirname(path) in folders)

        changed = changed_pairs(texts.sources) if texts.changed else ()
        pairs = [pair for pair in changed if all(map(is_read, filter(None, pair)))]
        if not pairs:
            return CodeEdits((), ())
        edits, warnings = compare_code(self._libraries[OLD], self._libraries[NEW], pairs)
        return CodeEdits(edits, [each for each in warnings if each.partition(":")[0] in texts.paths])

    def _index(self, are_changed: bool) -> dict[str, list[str]]:
        """Gives for each word the files with code that have it: the changed ones, or the other documented ones."""
        paths = self.texts.changed if are_changed else sorted(self.texts.paths.difference(self.texts.changed))
        texts = ((path, set(file.texts)) for path in paths if (file := self.texts.of(path)).has_code)
        return collect((word, path) for path, own in texts for word in set(WORD.findall(" ".join(filter(None, own)))))

    def may_be_edited(self, age: Age, name: str, path: str = "") -> bool:
        return not self.edited_lines or self.edited_lines.may_have(age, name, path)

    def declared(self, age: Age, full_name: str, shown: str = "") -> Sequence[Declaration]:
        """What the texts declare under this name. What is local, or lacks its scope, must be in any file `shown`."""
        scope, name = split_name(full_name)

        def is_anywhere(each: Declaration) -> bool:
            return not each.is_local and bool(each.scope or not scope)

        def among(by_word: dict[str, list[str]]) -> list[Declaration]:
            paths = by_word.get(last_word(without_arguments(full_name)), ())
            files = (self._libraries[age].file(path) for path in paths if self.texts.of(path).texts[age])
            named = [each for file in files for each in file.declarations if each.name == name]
            alike = (each for each in named if (scope or not each.access) and may_be_same(each.full_name, full_name))
            found = [each for each in named if each.full_name == full_name] or alike
            return [each for each in found if not shown or is_anywhere(each) or may_name(shown, each.path)]

        return among(self._by_word(True)) or among(self._by_word(False))

    def under_typedefs(self, age: Age, thing: Declaration) -> Iterator[Declaration]:
        """The thing as TYPEDEF_HIDES_STRUCT shows it, with a typedef's name in place of that of its struct or enum."""
        is_type, file = thing.what in ("class", "enum"), self.texts.of(thing.path)
        tag = thing.name if is_type else innermost(thing.scope)
        if tag and re.search(rf"typedef\s+(?:struct|union|enum)\s+{re.escape(tag)}\b", file.texts[age] or ""):
            for alias in self._libraries[age].file(thing.path).declarations:
                if alias.what == "alias" and alias.type == tag:
                    yield thing._replace(name=alias.name) if is_type else thing._replace(scope=alias.full_name)

    def settles_call(self, age: Age, caller: str, callee: str, shown: str) -> bool:
        """Whether the texts tell if only this revision has a call. With all sources at hand, they always do."""
        if self.texts.is_complete:
            return any(last_word(caller) in self._by_word(are_changed) for are_changed in (True, False))
        bodies = [[body.text for each in self.declared(side, caller, shown) for body in each.bodies] for side in AGES]
        naming = [side for side in AGES if last_word(callee) in WORD.findall(" ".join(bodies[side]))]
        # A body can rule a call out. But the reader names no callee whose declaration it lacks, as in a patch.
        return any(bodies) and (naming != [age] or bool(self.declared(age, callee)))

    def sure_calls(self, edits: Sequence[Edit | Claim]) -> Iterator[bool | None]:
        """For each call, whether it is far more often right than wrong. None for any other edit.

        These are the calls that only Doxygen shows. It guesses at receivers, and in Python at where a body ends.
        """
        calls = [_words_of_ends(each) if each.relation == "calls" and each.target else () for each in edits]
        whole = {(each.change, *call) for each, call in zip(edits, calls, strict=True) if len(call) == 2}
        # Where Doxygen cannot tell the receiver, it takes each method of that name.
        namesakes = Counter((change, caller, callee[-1]) for change, caller, callee in whole)
        bodies = [_words_in_bodies(self.texts, age) for age in AGES if whole]
        for each, call in zip(edits, calls, strict=True):
            if len(call) < 2:
                yield None
                continue
            (*scope, caller), (*owner, callee) = call
            if namesakes[each.change, call[0], callee] > 1 and scope != owner:
                yield False
            elif all(caller in side for side in bodies):
                yield [age for age in AGES if callee in bodies[age][caller]] == [NEW if each.change == "added" else OLD]
            else:
                yield each.proved


def _words_of_ends(call: Edit | Claim) -> tuple[tuple[str, ...], ...]:
    """The words of the caller's full name, and those of the callee's."""
    if isinstance(call, Edit):
        names = [end.full_name for end in (call.subject, call.target) if end]
    else:
        names = [end.name or "" for end in (call.source, call.target) if end]
    return tuple(tuple(WORD.findall(name)) or ("",) for name in names)


def _words_in_bodies(texts: FileTexts, age: Age) -> dict[str, set[str]]:
    """The words in each function's body by its name, from the sources of the files that have no better text."""
    found = defaultdict(set)
    for path in (path for path in texts.paths if not texts.of(path).has_code):
        text = (texts.witnesses and texts.witnesses.sides[age].tree.text(path)) or ""
        for function in read_source(path, text).declarations if is_c_like(path) else ():
            for body in function.bodies:
                found[function.name].update(WORD.findall(body.text))
        for _, name, code in re.findall(_PYTHON_FUNCTION, text) if path.endswith(".py") else ():
            found[name].update(WORD.findall(code))
    return found
