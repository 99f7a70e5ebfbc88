"""The paths by which a compiler can open a revision's files: their own, those through links, and a template's."""

import bisect
import functools
import posixpath
import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from mapdiff.cpp.endings import PathEndings, ends_in
from mapdiff.cpp.suffixes import made_from

_LINKS_IN_A_ROW = 8
BUNDLED = re.compile(r"(?i)(?:^|/)(?:(?:third|3rd)[-_]?party|vendor|extern|externals?|deps|[^/]+-\d+(?:\.\d+)+)/")
"""Such folders hold copies of other projects."""
_LICENCE = re.compile(r"(?i)(.+/)(?:licen[cs]e|copying)(?:\.txt|\.md)?")


class Fit(NamedTuple):
    """A file whose path ends as an include is spelled."""

    path: str
    root: str
    """The folder that the include path would need, with its slash. Empty for the top."""


class Paths(PathEndings):
    def __init__(self, files: Collection[str], links: Mapping[str, str]) -> None:
        self._files = files
        self._aliases = {header: path for path in sorted(files) if (header := made_from(path))}
        self.has_templates = bool(self._aliases)
        targets = {link: _followed(link, links) for link in links}
        self._aliases |= {link: file for link, target in targets.items() if (file := self.file_at(target))}
        self._sorted = sorted({*files, *self._aliases})
        """The paths that pass no link to a folder, since such links can go round for ever."""
        for link in sorted(targets.keys() - self._aliases.keys()):
            folder = f"{targets[link]}/".removeprefix("./")
            for path in self.below(folder):
                self._aliases[f"{link}/{path.removeprefix(folder)}"] = self.file_at(path) or path
        super().__init__(sorted(dict.fromkeys([*self._sorted, *self._aliases])), any_case=True)

    def below(self, folder: str) -> list[str]:
        end = bisect.bisect_left(self._sorted, folder[:-1] + "0") if folder else None  # `0` comes next after `/`.
        return self._sorted[bisect.bisect_left(self._sorted, folder) : end]

    def file_at(self, path: str, *, any_case: bool = False) -> str | None:
        if any_case:
            return next((each.path for each in self.ending(path, any_case=True) if not each.root), None)
        return path if path in self._files else self._aliases.get(path)

    def ending(self, spelling: str, *, any_case: bool = False) -> list[Fit]:
        paths = (path for path in self.ending_in(spelling) if any_case or ends_in(path, spelling))
        return [Fit(self.file_at(path) or path, path[: len(path) - len(spelling)]) for path in paths]

    @functools.cached_property
    def folder_names(self) -> set[str]:
        return {"..", *(name for path in self._files for name in path.split("/")[:-1])}

    @functools.cached_property
    def _licensed(self) -> tuple[str, ...]:
        return tuple(found[1] for path in self._files if (found := _LICENCE.fullmatch(path)))

    def is_vendored(self, path: str) -> bool:
        """Whether a folder above the file is named as for a copy of another project, or has a licence of its own."""
        return bool(BUNDLED.search(path)) or path.startswith(self._licensed)


def folder_prefix(folder: str) -> str:
    """A path of the config as the start of the paths below it: `./src/` gives `src/`, and `.` nothing."""
    return "".join(f"{part}/" for part in folder.replace("\\", "/").split("/") if part not in ("", "."))


def _followed(path: str, links: Mapping[str, str]) -> str:
    """Where a path leads. One that leaves the repository comes out as no path in it."""
    for _ in range(_LINKS_IN_A_ROW):
        parts = path.split("/")
        starts = ("/".join(parts[:count]) for count in range(1, len(parts) + 1))
        if not (link := next((each for each in starts if each in links), None)):
            break
        path = posixpath.normpath(posixpath.join(posixpath.dirname(link), links[link]) + path[len(link) :])
    return path
