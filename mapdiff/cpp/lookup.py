"""Finds the project's file that an `#include` names, without knowing the compiler's include path."""

import bisect
import functools
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from mapdiff.cpp.endings import PathEndings, ends_in, normalized
from mapdiff.cpp.suffixes import is_c, made_from
from mapdiff.cpp.system_headers import STANDARD_HEADERS, is_system_header

_LINKS_IN_A_ROW = 8
_BUNDLED = re.compile(r"(?i)(?:^|/)(?:(?:third|3rd)[-_]?party|vendor|extern|externals?|deps|[^/]+-\d+(?:\.\d+)+)/")
"""Such folders hold copies of other projects."""
_LICENCE = re.compile(r"(?i)(.+/)(?:licen[cs]e|copying)(?:\.txt|\.md)?")
_TEST_WORDS = r"(?:unit_?)?tests?|testing|testsuite|mocks?|stubs?|fakes?"
_APART = re.compile(rf"(?i)(?:^|/)(?:(?P<test>(?:\w+[-_])?(?:{_TEST_WORDS}))|examples?|samples?|demos?|\.[^/]+)/")
_STAND_IN = re.compile(r"(?i)(?:^|[/_-])(?:mocks?|stubs?|fakes?)/|(?:^|/)\.")
_CONFIGURATION = re.compile(r"(?i)conf|cfg|opts|options|settings|version")
_TEST_CODE = re.compile(r"(?i)(?<![a-z])(?:(?:unit)?test|mock|stub|fake|bench|fuzz)")


class Fit(NamedTuple):
    """A file whose path ends as an include is spelled."""

    path: str
    root: str
    """The folder that the include path would need, with its slash. Empty for the top."""


class Paths(PathEndings):
    """The paths by which a compiler can open a revision's files: their own, those through links, and a template's."""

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
        return bool(_BUNDLED.search(path)) or path.startswith(self._licensed)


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


class Resolution(NamedTuple):
    path: str | None = None
    """None for a header from outside the project, and for a tie."""
    tied: tuple[str, ...] = ()
    """The files that fit equally well."""
    is_guess: bool = False
    """Little but its name speaks for the file. A build may well make a header of that name, or find another."""


NOT_FOUND = Resolution()


class _Search(NamedTuple):
    """All that a lookup depends on but for the includer's folder, so that many includers can share an answer."""

    spelling: str
    quoted: bool
    from_test: bool
    includer: str
    """Set only if it has the name that is looked for."""
    any_case: bool
    passed: tuple[str, ...]
    """The folders of the include path that an `#include_next` has left behind."""


@functools.lru_cache(256)
def _place(includer: str) -> tuple[str, bool]:
    """Its folder, and whether it is test code."""
    return includer[: includer.rfind("/") + 1], bool(_TEST_CODE.search(includer))


class IncludeLookup:
    def __init__(
        self,
        paths: Paths,
        include_path: Iterable[str],
        from_roots: Callable[[], Counter[str]],
        in_brackets: Callable[[str], Iterable[str]],
    ) -> None:
        """`from_roots` counts the spellings that start at some include folder. `in_brackets` gives those of a file."""
        self.paths = paths
        self._include_path = [folder_prefix(each) for each in include_path]
        self._from_roots, self._in_brackets = from_roots, in_brackets
        self._namesakes = functools.cache(
            lambda name: {paths.file_at(each) for each in paths.namesakes(normalized(name))}
        )
        self._tiers, self._best = functools.cache(self._find_tiers), functools.cache(self._find_best)
        self._fitting, self._found = functools.cache(self._find_fitting), functools.cache(self._find)
        self._apart = functools.cache(self._find_apart)

    def find(self, spelling: str, includer: str, *, quoted: bool, is_next: bool = False) -> Resolution:
        if not (namesakes := self._namesakes(spelling)):
            return NOT_FOUND
        folder, is_test = _place(includer)
        return self._found(spelling, quoted, is_test, includer if includer in namesakes else "", folder, is_next)

    def _find(self, spelling: str, quoted: bool, is_test: bool, itself: str, folder: str, is_next: bool) -> Resolution:
        """Beside the includer, on the include path, by the end of a path, and then all that in any letter case."""
        spelling = normalized(spelling)
        passed = self._passed(folder) if is_next else ()
        folders = [folder] * (quoted and not is_next) + self._include_path[len(passed) :]
        if spelling.startswith("../"):  # The include path most likely has a folder above the includer.
            folders += _folders_above(folder)
        # In another letter case, a system header is not the project's namesake, as `string.h` is not `String.h`.
        for any_case in (False,) if is_system_header(spelling) else (False, True):
            for each in folders:
                path = self.paths.file_at(posixpath.normpath(each + spelling), any_case=any_case)
                if path and not (any_case and path == itself):
                    return Resolution(path)
            if (fits := self._fitting(spelling, quoted, any_case)) is None:
                return NOT_FOUND
            found = self._nearest(_Search(spelling, quoted, is_test, itself, any_case, passed), folder)
            if found != NOT_FOUND:
                return found
            if "/" in spelling and not is_next and not any_case and any(each.path == itself for each in fits):
                return Resolution(itself)
        if template := self._template(spelling, folder, is_test):
            return Resolution(template, is_guess=True)
        return NOT_FOUND if is_next else self._apart(spelling, quoted, itself)

    def _passed(self, folder: str) -> tuple[str, ...]:
        """The include path up to the folder in which a file was found. Its `#include_next` looks after that."""
        holding = [each for each in self._include_path if folder.startswith(each)]
        return tuple(self._include_path[: self._include_path.index(max(holding, key=len)) + 1 if holding else 0])

    def _find_fitting(self, spelling: str, quoted: bool, any_case: bool) -> list[Fit] | None:
        """The files whose path ends so. None if the name is known to be external."""
        fits = self.paths.ending(spelling, any_case=any_case)
        if not quoted and is_system_header(spelling):
            # A platform's header gives way to the project's own, if that lies where other includes are found.
            fits = [] if spelling in STANDARD_HEADERS else [each for each in fits if self._uses[each.root]]
            return [each for each in fits if not self._wraps(each, spelling)] or None
        return None if not quoted and len(fits) == 1 and self._wraps(fits[0], spelling) else fits

    def _wraps(self, fit: Fit, spelling: str) -> bool:
        """Whether the file includes an external header of its own name. In the main include folder it means itself."""
        is_named = spelling in map(normalized, self._in_brackets(fit.path))
        return is_named and ("/" not in spelling or self._uses[fit.root] < max(self._uses.values(), default=1))

    @functools.cached_property
    def _uses(self) -> Counter[str]:
        """For each folder, how many includes can be found from it alone."""
        uses = Counter[str]()
        for spelling, count in self._from_roots().items():
            fits = () if is_system_header(spelling) else self.paths.ending(normalized(spelling))
            if len(fits) == 1 and not (is_c(fits[0].path) and spelling in self._in_brackets(fits[0].path)):
                uses[fits[0].root] += count
        return uses

    def _find_tiers(self, spelling: str, quoted: bool, any_case: bool) -> list[dict[str, list[Fit]]]:
        """The files that fit, in tiers that count for more than nearness, and in each by the folders above them."""
        fits = self._fitting(spelling, quoted, any_case) or []
        tiers: dict[tuple[bool, int], dict[str, list[Fit]]] = {}
        for fit in fits:
            tier = tiers.setdefault((not fit.root, 0 if quoted or len(fits) == 1 else self._uses[fit.root]), {})
            for folder in {fit.root, *_folders_above(fit.root), ""}:
                tier.setdefault(folder, []).append(fit)
        return [tiers[rank] for rank in sorted(tiers, reverse=True)]

    def _nearest(self, search: _Search, folder: str) -> Resolution:
        for at, tier in enumerate(self._tiers(search.spelling, search.quoted, search.any_case)):
            for shared in folder, *_folders_above(folder), "":
                if shared in tier and (found := self._best(search, at, shared)) != NOT_FOUND:
                    return found
        return NOT_FOUND

    def _find_best(self, search: _Search, tier: int, shared: str) -> Resolution:
        """The best fit below one folder. All includers that share just this folder with it get the same answer."""
        below = self._tiers(search.spelling, search.quoted, search.any_case)[tier][shared]
        fits = [each for each in below if each.path != search.includer and each.root not in search.passed]
        fits = [each for each in fits if _serves(each.root, shared, search.from_test)]
        if len(fits) > 1:
            ranks = [self._rank(each, shared, quoted=search.quoted) for each in fits]
            best = max(ranks)
            fits = [each for each, rank in zip(fits, ranks, strict=True) if rank == best]
        return _one_of(fits, search.spelling)

    def _rank(self, fit: Fit, shared: str, *, quoted: bool) -> tuple[bool, ...]:
        """How likely the fit is to be meant, among those that are equally near. The greatest is the likeliest."""
        is_template = made_from(fit.path) is not None  # The others are then copies for particular platforms.
        if not quoted:
            return fit.root == shared, is_template
        # Where most includes start at `include/`, its `lib/x.h` is written so, and `x.h` means another file.
        uses = self._uses[fit.root]
        is_root = all(self._uses[each] <= uses for each in _folders_above(fit.root))
        return fit.root == shared, not _BUNDLED.search(fit.root), uses > 0, is_root, is_template

    def _find_apart(self, spelling: str, quoted: bool, itself: str) -> Resolution:
        """The files of tests and examples, where no other fits. Their mocks and configurations stand for others."""
        fits = [each for each in self._fitting(spelling, quoted, False) or () if each.path != itself]
        if not _TEST_CODE.search(spelling):
            if is_system_header(spelling) or _CONFIGURATION.search(spelling):
                return NOT_FOUND
            fits = [each for each in fits if not (_STAND_IN.search(each.root) or _BUNDLED.search(each.root))]
            fits = [each for each in fits if quoted or not _TEST_CODE.search(each.root)]
        return _one_of(fits, spelling)

    def _template(self, spelling: str, folder: str = "", is_test: bool = False) -> str | None:
        """The one template of this header. A build can write that to any folder, as from `cmake/` to `lib/`."""
        prefix, _, name = spelling.rpartition("/")
        templates = (each for each in self.paths.ending(name) if made_from(each.path))
        fits = [each for each in templates if _serves(each.root, folder, is_test)]
        is_own = len(fits) == 1 and prefix.rpartition("/")[2] in self.paths.folder_names
        return fits[0].path if is_own and not is_system_header(spelling) else None

    @functools.cached_property
    def places(self) -> dict[str, str]:
        """For each template that includes look for in another folder than its own: the path of its header there."""
        found: dict[str, str] = {}
        for spelling in sorted(map(normalized, self._from_roots())) if self.paths.has_templates else ():
            folder = spelling.rpartition("/")[0]
            is_elsewhere = folder and not folder.startswith("..") and not self.paths.ending(spelling)
            if is_elsewhere and (template := self._template(spelling)):
                roots = (root for root, _ in self._uses.most_common() if self.paths.below(f"{root}{folder}/"))
                found.setdefault(template, next(roots, "") + spelling)
        return found


def _one_of(fits: Sequence[Fit], spelling: str) -> Resolution:
    paths = tuple({each.path: None for each in fits})
    if len(paths) != 1:
        return Resolution(None, paths)
    root = fits[0].root
    is_guess = root and ("/" not in spelling or _BUNDLED.search(root) or _APART.search(root))
    return Resolution(paths[0], is_guess=bool(is_guess))


def _folders_above(folder: str) -> list[str]:
    """The folders that hold this one, the nearest first."""
    return [folder[: at + 1] for at in range(len(folder) - 2, 0, -1) if folder[at] == "/"]


def _serves(root: str, folder: str, is_test: bool) -> bool:
    """False if the root is of tests, examples or a tool, and an includer in this folder is not."""
    apart = _APART.search(root)
    return not apart or folder.startswith(root[: apart.end()]) or bool(apart["test"] and is_test)
