"""The edited lines of the sources, as words. They bear out what no reader of code can: prose, and other languages."""

import functools
import re
from collections import Counter
from collections.abc import Collection
from itertools import chain

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.suffixes import PROSE_SUFFIXES, is_other_language
from mapdiff.diff.model import Edit
from mapdiff.docs.witness import Witnesses
from mapdiff.doxygen.entries.entry import PROSE, without_arguments

_WORD = re.compile(r"\w+")
_Lines = dict[int, set[str]]
"""The words of each line, by its number."""


class EditedLines:
    def __init__(self, witnesses: Witnesses, documented: Collection[str]) -> None:
        self._witnesses, self._documented = witnesses, documented
        self._counts = functools.cache(self._count_words)

    @functools.cached_property
    def _lines(self) -> list[dict[str, _Lines]]:
        """For each revision and file, the lines that the other revision lacks."""
        trees = [side.tree for side in self._witnesses.sides]
        every = (path for each in trees for path in each.tree.paths())
        paths = {path for path in every if path.lower().endswith(PROSE_SUFFIXES) or is_other_language(path)}
        found: list[dict[str, _Lines]] = [{}, {}]
        for path in filter(self._witnesses.differs, sorted(paths.union(self._documented))):
            sides = [(each.text(path) or "").splitlines() for each in trees]
            for age in AGES:
                others = set(sides[age.other])
                lone = ((number, line) for number, line in enumerate(sides[age], 1) if line not in others)
                found[age][path] = {number: set(_WORD.findall(line)) for number, line in lone}
        return found

    @functools.cached_property
    def _words(self) -> list[dict[str, Counter[str]]]:
        """For each revision and file, on how many of those lines each word is."""
        return [{path: Counter(chain(*lines.values())) for path, lines in side.items()} for side in self._lines]

    def may_have(self, age: Age, name: str, path: str = "") -> bool:
        """Whether this revision has the name more often: in this file if it is there, or else in the edited lines."""
        words = _WORD.findall(without_arguments(name))[-1:]
        if not words or self._witnesses.lagging:
            return True
        in_file = [self._counts(each, path)[words[0]] for each in AGES]
        counts = in_file if in_file[age] else [sum(file[words[0]] for file in side.values()) for side in self._words]
        return counts[age] > counts[age.other]

    def first_with(self, age: Age, word: str, path: str) -> int | None:
        return next((number for number, words in self._lines[age].get(path, {}).items() if word in words), None)

    def _count_words(self, age: Age, path: str) -> Counter[str]:
        return Counter(_WORD.findall(self._witnesses.sides[age].tree.text(path) or ""))

    def _best(self, age: Age, changed: set[str], every: set[str], *, is_prose: bool) -> str | None:
        """The file that holds most of a text's words, and has most of the changed ones in its edited lines."""
        files = (path for path, words in self._words[age].items() if 2 * len(changed & words.keys()) > len(changed))
        # All lines of a new file are edited, and its licence says what that of each other file does.
        files = (path for path in files if is_prose or self._witnesses.sides[age.other].tree.has(path))
        shares = {path: len(every & self._counts(age, path).keys()) for path in files}
        return max((path for path in shares if 2 * shares[path] > len(every)), key=shares.__getitem__, default=None)

    def place(self, edit: Edit) -> tuple[str, int | None] | None:
        """Where a text was edited, going by the words that came or went. None if no file was edited so."""
        texts = (f"{each.name} {each.comment}" if each else "" for each in (edit.old, edit.new))
        counts = [Counter(_WORD.findall(text)) for text in texts]
        for age in NEW, OLD:
            words = set(counts[age] - counts[age.other])
            if path := self._best(age, words, set(counts[age]), is_prose=edit.subject.what in PROSE):
                lines = self._lines[age][path]
                best = max(lines, key=lambda number: len(words & lines[number])) if edit.altered else min(lines)
                return path, best if age is edit.age else None
        return None
