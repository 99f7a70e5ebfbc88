"""Looks for an edit in the repository's sources: where it is, and whether the compared range made it."""

import functools
from collections.abc import Iterator, Sequence

from mapdiff.age import NEW, OLD, Age
from mapdiff.cpp.endings import may_name
from mapdiff.cpp.lexer import directives
from mapdiff.cpp.preprocess import include_lines
from mapdiff.cpp.suffixes import is_c_like
from mapdiff.declarations.model import Declaration
from mapdiff.declarations.spelling import innermost
from mapdiff.declarations.tokens import WORD
from mapdiff.diff.includes import CONDITION
from mapdiff.diff.model import Edit
from mapdiff.docs.trees import TextTree, Trees
from mapdiff.errors import MapdiffError
from mapdiff.report.basics import Location
from mapdiff.report.changes import InSource


def _include_lines(text: str, edit: Edit, header: Declaration) -> list[int] | None:
    """The lines that include a header: an external one by its spelling, any other by an ending of its path."""
    lines = [
        each.line
        for each in include_lines(text)
        if (may_name(each.spelling, header.path) if header.path else each.spelling == header.name)
        if edit.change != "altered" or (() not in each.ways) == (CONDITION in header.parts)
    ]
    by_macro = (each.word == "#include" and each.rest[:1] not in '"<' for each in directives(text))
    return lines if header.name and (lines or not any(by_macro)) else None


def _has_new_words(edit: Edit, text: str) -> bool:
    """Whether a text has the words that an alteration brings, and lacks those that it takes away."""
    old = {word for each in edit.altered for word in WORD.findall(each.old)}
    new = {word for each in edit.altered for word in WORD.findall(each.new)}
    words = set(WORD.findall(text))
    return new - old <= words and (bool(new - old) or words.isdisjoint(old - new))


def _lines_of(found: Declaration, edit: Edit) -> Iterator[int]:
    """Where one declaration of the subject's name has what the edit is about."""
    if edit.target and edit.relation == "calls":
        for body in found.bodies:
            lines = enumerate(body.text.split("\n"), body.line)
            yield from (number for number, line in lines if edit.target.name in WORD.findall(line))
    elif edit.target and edit.relation == "inherits":
        yield from (found.line or 1 for base in found.bases if edit.target.name in WORD.findall(base.name))
    elif _has_new_words(edit, f"{found.full_name} {found.text} {found.access} {found.comment} {found.parts}"):
        yield found.line or 1


class Standing:
    def __init__(self, trees: Trees) -> None:
        self._trees = trees
        self._read = functools.lru_cache(maxsize=64)(self._read_file)

    def _read_file(self, tree: TextTree, path: str) -> Sequence[Declaration]:
        from mapdiff.declarations.reader import read_source  # Maps alone need none of it.

        return read_source(path, tree.text(path) or "").declarations

    def _lines(self, edit: Edit, tree: TextTree, path: str, *, any_overload: bool = True) -> list[int] | None:
        """Where a tree has what the edit adds, removes or alters. None if that cannot be told."""
        if edit.relation == "uses" and edit.members:
            edit = edit.members[0]
        subject, text = edit.subject, tree.text(path)
        if text is None:
            return None if tree.has(path) else []
        if subject.what in ("file", "page", "group") and not edit.target:
            return [(edit.place and edit.place[1]) or 1] if not edit.is_about_text or _has_new_words(edit, text) else []
        try:
            if not is_c_like(path):
                return None
            if edit.target and edit.relation == "includes":
                return _include_lines(text, edit, edit.target)
            named = [each for each in self._read(tree, path) if each.name == subject.name]
        except MapdiffError:
            return None
        # Pages and sources can disagree on a namespace, but not on a member's class.
        alike = [each for each in named if not subject.access or innermost(each.scope) == innermost(subject.scope)]
        found = [each for each in named if each.scope == subject.scope] or alike
        if not any_overload:
            from mapdiff.doxygen.entries.entry import is_same_overload  # It would load the reader for maps alone too.

            found = [each for each in found if is_same_overload(each, subject)]
        return [line for each in found for line in _lines_of(each, edit)]

    def find(self, age: Age, shown: str) -> str | None:
        """The path of a file that this revision's docs show, in the first tree that has it."""
        trees = self._trees
        for tree in filter(None, (*trees.candidates[age], trees.beside[age], trees.beside[age.other])):
            if path := shown and (shown if tree.has(shown) else tree.finder(age).find(shown)):
                return path
        return None

    def location(self, edit: Edit, path: str, line: int | None, read: str | None) -> Location:
        """Places an edit in the revision's sources, which may have changed since the text `read`, that `line` is of."""
        trees = self._trees.of_revision(edit.age)
        prefix = next((each.origin.prefix for each in trees if each.has(path)), "")
        only_lost_words = edit.is_about_text and edit.place and not line  # No line of the new file has them.
        is_another_branch = self._trees.is_another_branch(edit.subject.page.partition("#")[0])
        for tree in () if only_lost_words or is_another_branch else trees:
            if line and read is not None and tree.text(path) == read:
                break
            # Pages can spell a type otherwise than the sources, so for a function without overloads its name will do.
            exact = self._lines(edit, tree, path, any_overload=False)
            if lines := exact if exact or edit.is_overloaded else self._lines(edit, tree, path):
                line = line if line in lines else lines[0]
                break
        return Location((prefix or "") + path, line, prefix is not None)

    def _is_made(self, edit: Edit, path: str, old: TextTree, new: TextTree) -> bool:
        before, after = (self._lines(edit, tree, path) for tree in (old, new))
        if before is None or after is None:
            return False
        return len(after) > len(before) if edit.age is NEW else len(after) < len(before)

    def confirms(self, edit: Edit) -> bool:
        """Whether the sources were edited so, in this range or since the old docs were built."""
        new, found = self._trees.beside[NEW], self.find(edit.age, edit.place[0] if edit.place else edit.subject.path)
        return any(self._is_made(edit, found, old, new) for old in self._trees.of_revision(OLD) if new and found)

    def in_source(self, edit: Edit, path: str, read: tuple[str | None, str | None] | None) -> InSource | None:
        """How an edit stands to the compared sources. `read` has the two texts that it was read from, if any."""
        old, new = self._trees.beside
        if not old or not new:
            return None
        is_as_read = read == (old.text(path), new.text(path)) and old.differs(new, path)
        if is_as_read or self._is_made(edit, path, old, new):
            return "now"
        after = self._lines(edit, new, path)
        if read and not old.differs(new, path) and read[NEW] == new.text(path):
            return "earlier"
        if after is not None and bool(after) == (edit.age is NEW):
            return "earlier" if after or read or edit.subject.what == "file" else None
        # Only an include or a file is sure to be found if it is there. A macro can make a class or a call.
        return "absent" if after is not None and edit.subject.what == "file" and not edit.is_about_text else None
