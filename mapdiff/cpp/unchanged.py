"""Tells which of the old revision's includes need not be worked out, since they must be as in the new one."""

import functools
from collections.abc import Iterable

from mapdiff.cpp.expressions import UNDEFINED
from mapdiff.cpp.tree import Tree


class Unchanged:
    def __init__(self, old: Tree, changed: Iterable[str]) -> None:
        self._old, self._new, self._changed = old, old.other, changed

    def holds_for(self, path: str) -> bool:
        if not self._old.is_as_in_new(path):
            return False
        return self._old.outline(path).is_plain or (self._undefines_alike and path not in self._near_changes)

    @functools.cached_property
    def _undefines_alike(self) -> bool:
        """An `#undef` in any file leaves a header's macro undecided."""
        old, new = (
            {
                (path, name)
                for path in {*self._changed, *(self._old.named.keys() ^ self._new.named.keys())} & tree.named.keys()
                for name, writes in tree.outline(path).writes.items()
                if any(each.macro == UNDEFINED for each in writes)
            }
            for tree in (self._old, self._new)
        )
        return old == new

    @functools.cached_property
    def _near_changes(self) -> set[str]:
        """The files that may reach a header whose directives differ, or name other files."""
        old, new = self._old, self._new
        return old.reaching_any(
            path
            for path, named in old.named.items()
            if named != new.named.get(path) or old.outline(path).digest != new.outline(path).digest
        )
