"""Judges whether an edit may keep code that uses the project from compiling, or change what that code means."""

import re
from collections.abc import Callable, Iterable, Sequence

from mapdiff.declarations.model import Declaration, is_implementation
from mapdiff.declarations.tokens import pieces, split, tokenize
from mapdiff.diff.model import Altered, Edit
from mapdiff.options import matcher

_NOT_FOR_USERS = r"(?i)(?:^|/)(?:\w+[-_])?(?:(?:unit_?)?tests?|testing|testsuite|examples?|samples?|demos?)/"
_INTERNAL = r"(?:^|::|/)(?:details?|impl|internal)(?:$|::|/)"
_OPENNESS = ("private", "protected", "public")
_HARMLESS = frozenset(("comment", "deprecated", "nodiscard", "noreturn", "base class", "friends"))
_HARMLESS_TO_GAIN = frozenset(("default", "exported"))


class Public:
    """The declarations on which others may rely."""

    def __init__(self, patterns: Sequence[str], paths: Callable[[], Iterable[str]] | None = None) -> None:
        """Without patterns, they are in all headers outside tests and examples. `paths` are all that could match."""
        self._matches = matcher(patterns) if patterns else None
        self._matches_nothing = bool(self._matches and paths and not any(map(self._matches, paths())))

    def warnings(self) -> list[str]:
        warning = "`public` matches no file, so it cannot be told which changes break others"
        return [warning] if self._matches_nothing else []

    def has(self, found: Declaration) -> bool | None:
        """Tells whether others may rely on a declaration, or gives None if that depends on an unknown file."""
        is_private = found.access == "private" or found.is_hidden or is_implementation(found.path)
        if is_private or re.search(_INTERNAL, found.full_name if found.what == "namespace" else found.scope):
            return False
        if self._matches:
            return self._matches(found.path) if found.path and not self._matches_nothing else None
        return not re.search(_NOT_FOR_USERS, found.path)

    def is_unseen(self, edit: Edit) -> bool:
        """Tells whether others could rely on neither side of an edit. A page is for all to read, wherever it lies."""
        edits = edit.members if edit.relation == "uses" else [edit, *edit.copies]
        sides = [side for each in edits for side in (each.old, each.new) if side]
        return all(self.has(side) is False and side.what not in ("page", "group") for side in sides)

    def is_broken_by(self, edit: Edit) -> bool | None:
        """Tells whether an edit may break others' code, or gives None if that cannot be told."""
        if edit.relation in ("includes", "calls") or edit.subject.what in ("page", "group"):
            return False
        is_whole = edit.relation == "uses" or edit.subject.what == "namespace"
        if is_whole or edit.copies:
            own = edit.members if is_whole else [edit._replace(copies=())]
            answers = {self.is_broken_by(each) for each in (*own, *edit.copies)}
            return True if True in answers else None if None in answers else False
        if edit.change == "added":  # A class that others derive from asks one more method of them.
            return not edit.relation and "pure" in edit.subject.parts and self.has(edit.subject._replace(access=""))
        assert edit.old
        if edit.old.what == "file" and not self._matches and re.search(_INTERNAL, edit.old.path):
            return edit.change == "removed" and any(map(self.is_broken_by, edit.members))
        if edit.change == "removed":
            is_private_base = edit.target and edit.target.access == "private"
            return not is_private_base and self.has(edit.old)
        return any(_breaks(edit, each) for each in edit.altered) and self.has(edit.old)


def _breaks(edit: Edit, altered: Altered) -> bool:
    part, old, new = altered
    if part in ("access", "base") and old in _OPENNESS and new in _OPENNESS:
        return _OPENNESS.index(new) < _OPENNESS.index(old)
    if part == "parameters" and edit.old and edit.new:
        added = (edit.new.parameters or ())[len(edit.old.parameters or ()) :]
        keeps_the_old = old == "()" or new.startswith(f"{old[:-1]}, ")
        return not (added and keeps_the_old and all(each.default for each in added))
    if part == "template" and old and new:
        return not _only_gains_defaults(old, new)
    return part not in _HARMLESS and not (part in _HARMLESS_TO_GAIN and not old)


def _only_gains_defaults(old: str, new: str) -> bool:
    """Tells whether a template's head only gained defaults, or last parameters that have them."""
    before, after = (split(pieces(tokenize(each)[2:-1])) for each in (old, new))
    pairs = zip(before, after, strict=False)
    are_kept = all(other == one or other[: len(one) + 1] == [*one, ("=",)] for one, other in pairs)
    return are_kept and len(after) >= len(before) and all(("=",) in each for each in after[len(before) :])
