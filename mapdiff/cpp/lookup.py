"""Finds the project's file that an `#include` names, without knowing the compiler's include path."""

import functools
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mapdiff.cpp.paths import Fit, Paths
from mapdiff.cpp.suffixes import folder_prefix, made_from
from mapdiff.cpp.system_headers import is_standard_header
from mapdiff.cpp.system_headers import is_system_header as is_system_header

_TEST_WORDS = r"(?:unit_?)?tests?|testing|testsuite|mocks?|stubs?|fakes?"
_APART = re.compile(rf"(?i)(?:^|/)(?:(?P<test>(?:\w+[-_])?(?:{_TEST_WORDS}))|examples?|samples?|demos?|\.[^/]+)/")
_TEST_CODE = re.compile(r"(?i)(?<![a-z])(?:(?:unit)?test|mock|stub|fake|bench|fuzz)")


class Found(NamedTuple):
    path: str | None = None
    """None for a header from outside the project, and for a tie."""
    tied: tuple[str, ...] = ()
    """The files that fit equally well."""


def normalized(spelling: str) -> str:
    return posixpath.normpath(spelling.replace("\\", "/"))


class IncludeLookup:
    def __init__(
        self,
        paths: Paths,
        include_path: Iterable[str] = (),
        *,
        from_roots: Callable[[], Counter[str]] = Counter,
        in_brackets: Callable[[str], Iterable[str]] = lambda _: (),
    ) -> None:
        """`from_roots` counts the spellings that start at some include folder. `in_brackets` gives those of a file."""
        self.paths = paths
        self._include_path = [folder_prefix(each) for each in include_path]
        self._from_roots, self._in_brackets = from_roots, in_brackets
        self._fitting = functools.cache(self._find_fitting)

    def find(self, spelling: str, includer: str, *, quoted: bool, is_next: bool = False) -> Found:
        """Beside the includer, on the include path, by the end of a path, and then all that in any letter case."""
        spelling = normalized(spelling)
        if not self.paths.named(spelling):
            return Found()
        folders = self._folders_after(includer) if is_next else self._include_path
        if quoted and not is_next:
            folders = [includer[: includer.rfind("/") + 1], *folders]
        for any_case in False, True:
            for folder in folders:
                path = self._file_at(posixpath.normpath(folder + spelling), any_case=any_case)
                # In another letter case, a file that names itself means a namesake, as `String.h` does `string.h`.
                if path and not (any_case and (path == includer or (not quoted and is_system_header(spelling)))):
                    return Found(path)
            if spelling.startswith("../"):
                folders = [*folders, *_folders_above(includer)] if not any_case else folders
                continue
            if (fits := self._fitting(spelling, quoted=quoted, any_case=any_case)) is None:
                break
            fits = [each for each in fits if _serves(each.root, includer)]
            others = [each for each in fits if each.path != includer]
            if is_next:
                others = [each for each in others if each.root in folders or each.root not in self._include_path]
            if fits := others if others or is_next or any_case or "/" not in spelling else fits:
                return self._best(fits, includer, quoted=quoted)
        return Found(self._template(spelling, includer))

    def _template(self, spelling: str, includer: str) -> str | None:
        """A build can write a template's header to any folder of the project, as from `cmake/` to `lib/version.h`."""
        folder, _, name = spelling.rpartition("/")
        fits = [each for each in self.paths.ending(name) if made_from(each.path) and _serves(each.root, includer)]
        is_own = len(fits) == 1 and folder.rpartition("/")[2] in self.paths.folder_names
        return fits[0].path if is_own and not is_system_header(spelling) else None

    def _file_at(self, path: str, *, any_case: bool) -> str | None:
        if any_case and not self.paths.file_at(path):
            return next((each.path for each in self.paths.ending(path, any_case=True) if not each.root), None)
        return self.paths.file_at(path)

    def _folders_after(self, includer: str) -> list[str]:
        """Where `#include_next` looks: after the folder in which its own file was found."""
        holding = [folder for folder in self._include_path if includer.startswith(folder)]
        return self._include_path[self._include_path.index(max(holding, key=len)) + 1 if holding else 0 :]

    def _find_fitting(self, spelling: str, *, quoted: bool, any_case: bool) -> list[Fit] | None:
        """The files whose path ends so. None if the name is known to be external."""
        fits = self.paths.ending(spelling, any_case=any_case)
        if is_system_header(spelling) and (any_case or not quoted):
            # A platform's header gives way to the project's own, if that lies in a folder on the include path.
            is_reserved = any_case or is_standard_header(spelling)
            fits = [] if is_reserved else [each for each in fits if self._uses[each.root]]
            return [each for each in fits if not self._wraps(each, spelling)] or None
        if not quoted and len(fits) == 1 and self._wraps(fits[0], spelling):
            return None
        return fits

    def _wraps(self, fit: Fit, spelling: str) -> bool:
        """Whether the file includes an external header of its own name, and not itself from an include folder."""
        if spelling not in map(normalized, self._in_brackets(fit.path)):
            return False
        return "/" not in spelling or self._uses[fit.root] <= self._from_roots()[spelling]

    @functools.cached_property
    def _uses(self) -> Counter[str]:
        """For each folder, how many includes can be found from it alone."""
        uses = Counter[str]()
        for spelling, count in self._from_roots().items():
            if not is_system_header(spelling) and len(fits := self.paths.ending(normalized(spelling))) == 1:
                uses[fits[0].root] += count
        return uses

    def _best(self, fits: Sequence[Fit], includer: str, *, quoted: bool) -> Found:
        def nearness(fit: Fit) -> tuple[int, bool]:
            return posixpath.commonprefix([fit.root, includer]).count("/"), includer.startswith(fit.root)

        def rank(fit: Fit) -> tuple[object, ...]:
            uses = self._uses[fit.root]
            is_template = made_from(fit.path) is not None  # The others are then copies for particular platforms.
            return not fit.root, *((nearness(fit), uses > 0) if quoted else (uses, nearness(fit))), is_template

        if len(fits) > 1:
            best = max(map(rank, fits))
            fits = [each for each in fits if rank(each) == best]
        paths = tuple(dict.fromkeys(each.path for each in fits))
        return Found(paths[0]) if len(paths) == 1 else Found(None, paths)


def _folders_above(path: str) -> list[str]:
    """The nearest first."""
    return [path[: at + 1] for at in range(len(path) - 1, 0, -1) if path[at] == "/"]


def _serves(root: str, includer: str) -> bool:
    """False if the folder is of tests, examples or a tool, and the includer is not."""
    apart = _APART.search(root)
    return not apart or includer.startswith(root[: apart.end()]) or bool(apart["test"] and _TEST_CODE.search(includer))
