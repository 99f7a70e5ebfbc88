"""Finds the project's file that an `#include` names, without knowing the compiler's include path."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable


class IncludeLookup:
    def __init__(self, paths: Iterable[str], include_path: Iterable[str] = ()) -> None:
        self._paths = set(paths)
        self._include_path = tuple(include_path)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in self._paths:
            self._by_name[posixpath.basename(path)].append(path)

    def find(self, spelling: str, includer: str, *, quoted: bool) -> str | None:
        """Beside the includer, on the include path, or else the only file whose path ends so."""
        named = self._by_name.get(posixpath.basename(spelling))
        if not named:
            return None
        for folder in (*[posixpath.dirname(includer)] * quoted, *self._include_path):
            if (path := posixpath.normpath(posixpath.join(folder, spelling))) in self._paths:
                return path
        fitting = [path for path in named if f"/{path}".endswith(f"/{spelling}")]
        return fitting[0] if len(fitting) == 1 else None
