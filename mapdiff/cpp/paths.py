"""The paths by which a compiler can open a revision's files: their own, those through links, and a template's."""

import functools
import posixpath
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from mapdiff.cpp.suffixes import made_from
from mapdiff.project.endings import PathEndings, ends_in

_LINKS_IN_A_ROW = 4


class Fit(NamedTuple):
    """A file whose path ends as an include is spelled."""

    path: str
    root: str
    """The folder that the include path would need, with its slash. Empty for the top."""


class Paths:
    def __init__(self, files: Collection[str], links: Mapping[str, str]) -> None:
        self._files = files
        self._aliases = {header: path for path in sorted(files) if (header := made_from(path))}
        # A link may lead to a path that another link gives.
        for _ in range(_LINKS_IN_A_ROW if links else 0):
            self._aliases.update(self._through(links))

    def _through(self, links: Mapping[str, str]) -> dict[str, str]:
        found = {}
        folders = defaultdict(list)
        for link, target in links.items():
            target = posixpath.normpath(posixpath.join(posixpath.dirname(link), target))
            if file := self.file_at(target):
                found[link] = file
            else:
                folders["" if target == "." else f"{target}/"].append(link)
        for path in (*self._files, *(each for each in self._aliases if each in links)) if folders else ():
            for end in (0, *(at + 1 for at, sign in enumerate(path) if sign == "/")):
                for link in folders.get(path[:end], ()):
                    found[f"{link}/{path[end:]}"] = self.file_at(path) or path
        return found

    def file_at(self, path: str, *, any_case: bool = False) -> str | None:
        if any_case:
            return next((each.path for each in self.ending(path, any_case=True) if not each.root), None)
        return path if path in self._files else self._aliases.get(path)

    @functools.cached_property
    def _endings(self) -> PathEndings:
        return PathEndings(sorted({*self._files, *self._aliases}), any_case=True)

    def named(self, spelling: str) -> Sequence[str]:
        """The paths with this one's last part, in any letter case."""
        return self._endings.namesakes(spelling)

    def ending(self, spelling: str, *, any_case: bool = False) -> list[Fit]:
        paths = (path for path in self._endings.ending_in(spelling) if any_case or ends_in(path, spelling))
        return [Fit(self.file_at(path) or path, path[: len(path) - len(spelling)]) for path in paths]

    @functools.cached_property
    def folder_names(self) -> set[str]:
        return {"..", *(name for path in self._files for name in path.split("/")[:-1])}
