"""Chooses the sources that each revision's docs were built from, and tells for which files they can be believed.

Docs lag, and are sometimes stale even when they are committed. So a witness speaks only for the files whose docs agree
with it.
"""

import functools
import re
from collections.abc import Collection, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.docs.documented import DocumentedFile, DocumentedFiles
from mapdiff.docs.trees import TextTree, Trees
from mapdiff.doxygen.expected import ExpectedFiles

_MOST_CHECKED = 300
"""How many files are held against their docs unasked. After an upgrade of Doxygen, all pages have changed."""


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

    def differs(self, path: str) -> bool:
        return self.sides[OLD].tree.differs(self.sides[NEW].tree, path)

    def texts(self, path: str) -> tuple[str | None, str | None]:
        return self.sides[OLD].tree.text(path), self.sides[NEW].tree.text(path)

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
        earlier = self._trees.before_old
        return (
            earlier if earlier and all(earlier.differs(self.sides[OLD].tree, path) for path in self.lagging) else None
        )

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

    def speak_for(self, path: str) -> bool:
        """Whether the file's text in both witnesses, or its absence from one, is what the docs were built from."""
        if not any(side.tree.has(path) for side in self.sides) or self._may_be_ahead(path):
            return False
        if any(side.tree.has(path) and side.tree.text(path) is None for side in self.sides):
            return False
        return all(side.agrees(path) for side in self.sides if path in side.files)

    @functools.cached_property
    def _expected(self) -> list[ExpectedFiles]:
        """What each witness should hold. Empty where most documented files are outside the repository."""
        if any(2 * len(each.files) >= len(each.documented.all) > 0 for each in self.sides):
            return [ExpectedFiles(each.tree.tree) for each in self.sides]
        return []

    def usual_places(self, age: Age, file: DocumentedFile) -> list[str]:
        """Where a documented file that the witness lacks would lie."""
        return self.sides[age].tree.finder(age).usual_places(file.shown) or [file.shown]

    def should_have(self, path: str) -> bool:
        """Whether the new witness would have this file if it existed."""
        return bool(self._expected) and self._expected[NEW].should_have(path)

    def is_foreign(self, path: str, others: Collection[str]) -> bool:
        """Whether a file that neither witness has is made by a build, or is of a submodule that the other docs lack."""
        if not self._expected or any(side.tree.has(path) for side in self.sides):
            return False
        if folder := next(filter(None, (each.kept_in(path) for each in self._expected)), None):
            return not any(each.startswith(folder) for each in others)
        return not any(each.should_have(path) for each in self._expected)
