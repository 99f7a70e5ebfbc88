"""Chooses the sources that each revision's docs were built from, and tells for which files they can be believed.

Docs lag, and are sometimes stale even when they are committed. So a witness speaks only for the files whose docs agree
with it.
"""

import functools
import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, pairwise, product

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.suffixes import PROSE_SUFFIXES, is_c_like, is_code
from mapdiff.declarations.tokens import WORD, WORD_OR_SIGN
from mapdiff.diff.model import Edit
from mapdiff.docs.documented import DocumentedFiles
from mapdiff.docs.trees import TextTree, Trees
from mapdiff.doxygen.entries.edits import is_about_links, texts_with_targets
from mapdiff.doxygen.entries.entry import PROSE, without_arguments
from mapdiff.doxygen.entries.text import LEADS_TO
from mapdiff.doxygen.names import is_doxyfile

_MOST_CHECKED = 300
"""How many files are held against their docs unasked. After an upgrade of Doxygen, all pages have changed."""


def last_word(text: str) -> str:
    return "".join(WORD.findall(text)[-1:])


class Witness:
    """A tree of sources, with those of its files that one revision of the docs has."""

    def __init__(self, tree: TextTree, documented: DocumentedFiles, age: Age) -> None:
        self.tree, self.documented = tree, documented
        self.files = {path: file for file in documented.all if (path := tree.finder(age).find(file.shown))}
        self.agrees = functools.cache(self._agrees)

    def _agrees(self, path: str) -> bool:
        text = self.tree.text(path)
        return text is not None and self.documented.agrees(self.files[path], text)

    @functools.cached_property
    def disagreeing(self) -> list[str]:
        """The files whose docs changed, and do not agree with this tree."""
        paths = [path for path, file in self.files.items() if self.documented.may_have_changed(file)][:_MOST_CHECKED]
        self.tree.tree.prefetch(paths)
        return [path for path in paths if not self.agrees(path)]


def _best(trees: Trees, documented: DocumentedFiles, age: Age) -> Witness | None:
    """Chooses the tree that disagrees least. Where there are no docs at all, that is the revision's own."""
    candidates = filter(None, [trees.beside[age]]) if documented.is_empty else trees.candidates[age]
    witnesses = (Witness(tree, documented, age) for tree in candidates)
    found = [each for each in witnesses if each.files or not documented.all]
    if len(found) < 2:
        return next(iter(found), None)
    return min(found, key=lambda each: len(each.disagreeing) - len(each.files))


def find_witnesses(trees: Trees, documented: Sequence[DocumentedFiles]) -> "Witnesses | None":
    """Chooses a witness for each revision. None unless both have one."""
    old, new = (_best(trees, documented[age], age) for age in AGES)
    return Witnesses(old, new, trees) if old and new else None


class Witnesses:
    def __init__(self, old: Witness, new: Witness, trees: Trees) -> None:
        self.sides, self._trees = (old, new), trees
        self._hold_most = any(2 * len(each.files) >= len(each.documented.all) > 0 for each in self.sides)
        """Otherwise most documented files are outside the repository, and one that is missing tells nothing."""

    def differs(self, path: str) -> bool:
        return self.sides[OLD].tree.differs(self.sides[NEW].tree, path)

    def texts(self, path: str) -> tuple[str | None, str | None]:
        return self.sides[OLD].tree.text(path), self.sides[NEW].tree.text(path)

    @functools.cached_property
    def edited_files(self) -> list[str]:
        """The files that differ, of those that a page may draw on."""
        every = (path for side in self.sides for path in side.tree.tree.paths())
        paths = {path for path in every if path.lower().endswith(PROSE_SUFFIXES) or is_code(path) or is_doxyfile(path)}
        return list(filter(self.differs, sorted(paths.union(*(side.files for side in self.sides)))))

    def has_other_file_command(self, path: str) -> bool:
        """Whether the `@file` that brings a file into the docs came, went or got another name."""
        old, new = (text and re.findall(r"[@\\]file\b[ \t]*(\S*)", text) for text in self.texts(path))
        return old != new and None not in (old, new)

    @functools.cached_property
    def lagging(self) -> list[str]:
        """The files whose old docs were behind even when they were committed, and have caught up since."""
        old, new = self.sides
        return [path for path in old.disagreeing if path in new.files and new.agrees(path)]

    @functools.cached_property
    def _before_the_lag(self) -> TextTree | None:
        """The sources of the docs commit before the old one, if all lagging files were edited since then."""
        earlier, old = self._trees.before_old(), self.sides[OLD].tree
        return earlier if earlier and all(earlier.differs(old, path) for path in self.lagging) else None

    def _may_be_ahead(self, path: str) -> bool:
        """Whether the old witness may have edits to this file that only the new docs show. A listing settles that."""
        old = self.sides[OLD]
        if (path in old.files and old.documented.listing(old.files[path]) is not None) or not self.lagging:
            return False
        if path not in old.files and self.has_other_file_command(path):
            return False
        pages = [side.documented.page_path(side.files[path]) for side in self.sides if path in side.files]
        if pages and not any(pages):
            return False  # Only graphs draw it, and they tell less than even such a witness.
        return not self._before_the_lag or self._before_the_lag.differs(old.tree, path)

    def is_unreadable(self, path: str) -> bool:
        return any(side.tree.has(path) and side.tree.text(path) is None for side in self.sides)

    def speak_for(self, path: str) -> bool:
        """Whether the file's text in both witnesses, or its absence from one, is what the docs were built from."""
        if not any(side.tree.has(path) for side in self.sides) or self._may_be_ahead(path) or self.is_unreadable(path):
            return False
        return all(side.agrees(path) for side in self.sides if path in side.files)

    def should_have(self, path: str) -> bool:
        """Whether the new witness would have this file if it existed."""
        return self._hold_most and self.sides[NEW].tree.should_have(path)

    def is_foreign(self, path: str, others: Collection[str]) -> bool:
        """Whether a file that neither witness has is made by a build, or is of a submodule that the other docs lack."""
        if not self._hold_most or any(side.tree.has(path) for side in self.sides):
            return False
        if folder := next(filter(None, (side.tree.kept_in(path) for side in self.sides)), None):
            return not any(each.startswith(folder) for each in others)
        return not any(side.tree.should_have(path) for side in self.sides)


class EditedLines:
    """The words on the witnesses' edited lines. They bear out what no reader of code can: prose, other languages."""

    def __init__(self, witnesses: Witnesses, documented: Collection[str]) -> None:
        self._witnesses, self._documented = witnesses, documented
        self._counts, self._pairs = functools.cache(self._count_words), functools.cache(self._find_pairs)
        self._lines, self._by_all_words = functools.cache(self._split_lines), functools.cache(self._index_lines)

    @functools.cached_property
    def _edited(self) -> list[dict[str, dict[int, str]]]:
        """For each revision and edited file, the lines that the other revision lacks."""
        found: list[dict[str, dict[int, str]]] = [{}, {}]
        for path in self._witnesses.edited_files:
            sides = [(text or "").splitlines() for text in self._witnesses.texts(path)]
            for age in AGES:
                others = set(sides[age.other])
                found[age][path] = {number: line for number, line in enumerate(sides[age], 1) if line not in others}
        return found

    @functools.cached_property
    def _kept(self) -> list[str]:
        """The edited files that both revisions have."""
        return [path for path in self._edited[NEW] if all(side.tree.has(path) for side in self._witnesses.sides)]

    def _split_lines(self, age: Age, path: str) -> dict[int, frozenset[str]]:
        """The words of each edited line, by its number."""
        return {number: frozenset(WORD.findall(line)) for number, line in self._edited[age][path].items()}

    @functools.cached_property
    def _words(self) -> list[dict[str, Counter[str]]]:
        """For each revision and file, on how many of those lines each word is. Files that are only quoted have none."""
        paths = [path for path in self._edited[NEW] if path in self._documented or not is_c_like(path)]
        return [{path: Counter(chain(*self._lines(age, path).values())) for path in paths} for age in AGES]

    def may_have(self, age: Age, name: str, path: str = "") -> bool:
        """Whether this revision has the name more often: in this file if it is there, or else in the edited lines."""
        if not (word := last_word(without_arguments(name))) or self._witnesses.lagging:
            return True
        in_file = [self._counts(each, path)[word] for each in AGES]
        counts = in_file if in_file[age] else [sum(file[word] for file in side.values()) for side in self._words]
        return counts[age] > counts[age.other]

    def first_with(self, age: Age, word: str, path: str) -> int | None:
        lines = self._lines(age, path) if path in self._words[age] else {}
        return next((number for number, words in lines.items() if word in words), None)

    def _count_words(self, age: Age, path: str) -> Counter[str]:
        return Counter(WORD.findall(self._witnesses.sides[age].tree.text(path) or ""))

    def _likeliest_file(self, age: Age, changed: set[str], every: set[str], *, is_prose: bool) -> str | None:
        """The file that holds most of a text's words, and has most of the changed ones in its edited lines.

        For a whole page, any edit will do in a file that holds little else.
        """
        merits = {}
        for path, edited in self._words[age].items():
            is_edited_so = 2 * len(changed & edited.keys()) > len(changed)
            # All lines of a new file are edited, and its licence says what that of each other file does.
            if is_prose or (is_edited_so and self._witnesses.sides[age.other].tree.has(path)):
                held = self._counts(age, path).keys()
                share = len(every & held)
                if 2 * share > len(every) and (is_edited_so or (changed == every and 2 * share > len(held))):
                    merits[path] = share, is_edited_so, is_prose and "defgroup" in edited
        return max(merits, key=merits.__getitem__, default=None)

    def _find_pairs(self, age: Age, path: str, token: re.Pattern[str]) -> dict[tuple[str, str], int]:
        """The pairs of neighbours on a file's edited lines, each with its line."""
        return {pair: at for at, line in self._edited[age][path].items() for pair in pairwise(token.findall(line))}

    def _place_of_phrase(self, texts: Sequence[str], home: str) -> tuple[str, int | None] | None:
        """Goes by what stands side by side. That finds an edit to a snippet or an alias, or to marks alone."""
        words = [WORD.findall(text) for text in texts]
        token = WORD if words[OLD] != words[NEW] else WORD_OR_SIGN
        pairs = [set(pairwise(token.findall(text))) for text in texts]
        for age in NEW, OLD:
            changed, own = pairs[age] - pairs[age.other], set(words[age])
            for path in self._kept:
                edited = self._pairs(age, path, token)
                lines = [edited[it] for it in changed & edited.keys() if it not in self._pairs(age.other, path, token)]
                # Any code has marks side by side, so they count only in the text's own file.
                if 2 * len(lines) >= len(changed) > 0 and (
                    token is WORD
                    or (path == home if home else 2 * len(own & self._counts(age, path).keys()) > len(own))
                ):
                    return path, min(lines) if age is NEW else None
        return None

    def _index_lines(self, age: Age) -> dict[frozenset[str], tuple[str, int]]:
        """Where the edited lines of several words are, by those words."""
        lines = ((path, at, words) for path in self._kept for at, words in self._lines(age, path).items())
        return {words: (path, at) for path, at, words in lines if len(words) > 1}

    @functools.cached_property
    def _in_settings(self) -> list[dict[str, tuple[str, int]]]:
        """For each revision, where the words are that edits brought to the settings of a Doxyfile."""
        found: list[dict[str, tuple[str, int]]] = [{}, {}]
        for age, path in product(AGES, filter(is_doxyfile, self._edited[NEW])):
            for at, line in self._edited[age][path].items():
                found[age] |= dict.fromkeys(WORD.findall(line.partition("#")[0]), (path, at))
        return [{word: place for word, place in found[age].items() if word not in found[age.other]} for age in AGES]

    def _place_of_lone_words(self, changed: Sequence[frozenset[str]]) -> tuple[str, int | None] | None:
        """Finds changed words that have other neighbours in the text: a whole line of a snippet, or a short alias."""
        age = NEW if changed[NEW] else OLD
        is_alias = changed[age] and all(changed[each] <= self._in_settings[each].keys() for each in AGES)
        found = self._in_settings[age][min(changed[age])] if is_alias else self._by_all_words(age).get(changed[age])
        return found and (found[0], found[1] if age is NEW else None)

    def _place_of_link(self, word: str, text: str) -> tuple[str, int | None] | None:
        """Looks for an edited line with the link's last word or its command. In Markdown, any other line may do."""
        every = set(WORD.findall(text))
        searches = (
            self._likeliest_file(NEW, each, every, is_prose=True) for each in ({word}, {"ref"}, {"link"}, every)
        )
        path = next(filter(None, searches), None)
        return (path, self.first_with(NEW, word, path) or min(self._lines(NEW, path), default=None)) if path else None

    def place(self, edit: Edit) -> tuple[str, int | None] | None:
        """Where a text was edited, going by the words that came or went. None if no file was edited so."""
        texts = [f"{each.name} {each.comment}" if each else "" for each in (edit.old, edit.new)]
        if is_about_links(edit):
            before_link = min((each.partition(LEADS_TO)[0] for each in texts_with_targets(edit)), key=len)
            return self._place_of_link(last_word(before_link), texts[NEW])
        counts = [Counter(WORD.findall(text)) for text in texts]
        changed = [frozenset(counts[age] - counts[age.other]) for age in AGES]
        for age in NEW, OLD:
            words = set(changed[age])
            if path := self._likeliest_file(age, words, set(counts[age]), is_prose=edit.subject.what in PROSE):
                lines, wanted = self._lines(age, path), words if edit.altered else set(WORD.findall(edit.subject.name))
                best = max(lines, key=lambda number: len(wanted & lines[number]), default=None)
                return path, best if age is edit.age else None
        if not edit.altered:
            return None
        return self._place_of_phrase(texts, edit.subject.path) or self._place_of_lone_words(changed)
