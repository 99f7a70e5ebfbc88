"""Finds files by the end of their path, as an `#include` or a page of the docs gives it."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from mapdiff.grouping import collect


def normalized(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def ends_in(path: str, ending: str) -> bool:
    """Whether the path's last parts are these. `a/util.h` ends in `util.h`, but `a/my_util.h` does not."""
    return path == ending or path.endswith("/" + ending)


def endings_of(path: str) -> list[str]:
    """The ends of a path, the shortest first: `c.h`, `b/c.h`, `a/b/c.h`."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in reversed(range(len(parts)))]


def may_name(spelling: str, path: str) -> bool:
    """Whether some include path would lead an `#include` to this path. Either may lack leading folders."""
    spelling, path = (re.sub(r"^(?:\.\.?/)+", "", each) for each in (spelling, path))
    return ends_in(path, spelling) or ends_in(spelling, path)


class PathEndings:
    def __init__(self, paths: Iterable[str], *, any_case: bool = False) -> None:
        self._fold = str.lower if any_case else str
        self._by_name = collect((self._fold(path.rpartition("/")[2]), path) for path in paths)
        self._by_ending: dict[str, dict[str, list[str]]] = {}
        """For each name that was asked for, since a thousand files can share one."""

    def namesakes(self, path: str) -> Sequence[str]:
        """The files with the same name as this path, in any folder."""
        return self._by_name.get(self._fold(path.rpartition("/")[2]), ())

    def ending_in(self, ending: str) -> list[str]:
        if (name := ending.rpartition("/")[2]) not in self._by_ending:
            paths = self.namesakes(name)
            self._by_ending[name] = collect((each, path) for path in paths for each in endings_of(self._fold(path)))
        return list(self._by_ending[name].get(self._fold(ending), ()))
