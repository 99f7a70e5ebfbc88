"""Finds the project's file that an `#include` names, without knowing the compiler's include path."""

import functools
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mapdiff.cpp.paths import Fit, Paths, folder_prefix
from mapdiff.cpp.system_headers import is_standard_header, is_system_header
from mapdiff.project.suffixes import is_c, made_from

_TEST_WORDS = r"(?:unit_?)?tests?|testing|testsuite|mocks?|stubs?|fakes?"
_APART = re.compile(rf"(?i)(?:^|/)(?:(?P<test>(?:\w+[-_])?(?:{_TEST_WORDS}))|examples?|samples?|demos?|\.[^/]+)/")
_BUNDLED = re.compile(r"(?i)(?:^|/)(?:(?:third|3rd)[-_]?party|vendor|extern|externals?|deps)/")
_TEST_CODE = re.compile(r"(?i)(?<![a-z])(?:(?:unit)?test|mock|stub|fake|bench|fuzz)")


class Resolution(NamedTuple):
    path: str | None = None
    """None for a header from outside the project, and for a tie."""
    tied: tuple[str, ...] = ()
    """The files that fit equally well."""


NOT_FOUND = Resolution()


class _Includer(NamedTuple):
    """All that a lookup needs of the including file, so that its neighbours can share the answer."""

    folder: str
    is_test: bool
    path: str = ""
    """Set only if it has the name that is looked for."""


@functools.lru_cache(1 << 16)
def normalized(spelling: str) -> str:
    return posixpath.normpath(spelling.replace("\\", "/"))


@functools.lru_cache(256)
def _includer(path: str) -> _Includer:
    return _Includer(path[: path.rfind("/") + 1], bool(_TEST_CODE.search(path)))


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
        self._namesakes = functools.cache(lambda name: {paths.file_at(each) for each in paths.named(normalized(name))})
        self._fitting, self._found = functools.cache(self._find_fitting), functools.cache(self._find)

    def find(self, spelling: str, includer: str, *, quoted: bool, is_next: bool = False) -> Resolution:
        if not (namesakes := self._namesakes(spelling)):
            return NOT_FOUND
        place = _includer(includer)._replace(path=includer) if includer in namesakes else _includer(includer)
        return self._found(spelling, place, quoted=quoted, is_next=is_next)

    def _find(self, spelling: str, includer: _Includer, *, quoted: bool, is_next: bool) -> Resolution:
        """Beside the includer, on the include path, by the end of a path, and then all that in any letter case."""
        spelling = normalized(spelling)
        folders = self._folders_after(includer) if is_next else [includer.folder] * quoted + self._include_path
        if spelling.startswith("../"):  # The include path most likely has a folder above the includer.
            folders += _folders_above(includer.folder)
        # In another letter case, a system header is not the project's namesake, as `string.h` is not `String.h`.
        for any_case in (False,) if is_system_header(spelling) else (False, True):
            for folder in folders:
                path = self.paths.file_at(posixpath.normpath(folder + spelling), any_case=any_case)
                if path and not (any_case and path == includer.path):
                    return Resolution(path)
            if (fits := self._fitting(spelling, quoted=quoted, any_case=any_case)) is None:
                return NOT_FOUND
            fits = [each for each in fits if _serves(each.root, includer)]
            others = [each for each in fits if each.path != includer.path]
            if is_next:
                others = [each for each in others if each.root in folders or each.root not in self._include_path]
            if others:
                return self._best(others, includer, quoted=quoted)
            if fits and "/" in spelling and not is_next and not any_case:
                return Resolution(includer.path)  # It includes itself.
        return self._template(spelling, includer)

    def _folders_after(self, includer: _Includer) -> list[str]:
        """Where `#include_next` looks: after the folder in which its own file was found."""
        holding = [folder for folder in self._include_path if includer.folder.startswith(folder)]
        return self._include_path[self._include_path.index(max(holding, key=len)) + 1 if holding else 0 :]

    def _find_fitting(self, spelling: str, *, quoted: bool, any_case: bool) -> list[Fit] | None:
        """The files whose path ends so. None if the name is known to be external."""
        fits = self.paths.ending(spelling, any_case=any_case)
        if not quoted and is_system_header(spelling):
            # A platform's header gives way to the project's own, if that lies where other includes are found.
            fits = [] if is_standard_header(spelling) else [each for each in fits if self._uses[each.root]]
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

    def _rank(self, fit: Fit, includer: _Includer, *, quoted: bool) -> tuple[object, ...]:
        """The greatest is the likeliest."""
        is_from_top, uses = not fit.root, self._uses[fit.root]
        nearness = posixpath.commonprefix([fit.root, includer.folder]).count("/"), includer.folder.startswith(fit.root)
        is_template = made_from(fit.path) is not None  # The others are then copies for particular platforms.
        if quoted:
            # Where most includes start at `include/`, its `lib/x.h` is written so, and `x.h` means another file.
            is_root = all(self._uses[each] <= uses for each in _folders_above(fit.root))
            return is_from_top, nearness, not _BUNDLED.search(fit.root), uses > 0, is_root, is_template
        return is_from_top, uses, nearness, is_template

    def _best(self, fits: Sequence[Fit], includer: _Includer, *, quoted: bool) -> Resolution:
        if len(fits) == 1:
            return Resolution(fits[0].path)
        ranks = [self._rank(each, includer, quoted=quoted) for each in fits]
        best = max(ranks)
        paths = tuple({each.path: None for each, its_rank in zip(fits, ranks, strict=True) if its_rank == best})
        return Resolution(paths[0]) if len(paths) == 1 else Resolution(None, paths)

    def _template(self, spelling: str, includer: _Includer) -> Resolution:
        """A build can write a template's header to any folder of the project, as from `cmake/` to `lib/version.h`."""
        folder, _, name = spelling.rpartition("/")
        fits = [each for each in self.paths.ending(name) if made_from(each.path) and _serves(each.root, includer)]
        is_own = len(fits) == 1 and folder.rpartition("/")[2] in self.paths.folder_names
        return Resolution(fits[0].path) if is_own and not is_system_header(spelling) else NOT_FOUND

    @functools.cached_property
    def places(self) -> dict[str, str]:
        """For each template that includes look for in another folder than its own: the path of its header there."""
        found: dict[str, str] = {}
        for spelling in sorted(map(normalized, self._from_roots())) if self.paths.has_templates else ():
            folder = spelling.rpartition("/")[0]
            is_elsewhere = folder and not folder.startswith("..") and not self.paths.ending(spelling)
            if is_elsewhere and (template := self._template(spelling, _includer("")).path):
                roots = (root for root, _ in self._uses.most_common() if self.paths.has_folder(root + folder))
                found.setdefault(template, next(roots, "") + spelling)
        return found


def _folders_above(folder: str) -> list[str]:
    """The nearest first."""
    return [folder[: at + 1] for at in range(len(folder) - 2, 0, -1) if folder[at] == "/"]


def _serves(root: str, includer: _Includer) -> bool:
    """False if the folder is of tests, examples or a tool, and the includer is not."""
    apart = _APART.search(root)
    return not apart or includer.folder.startswith(root[: apart.end()]) or bool(apart["test"] and includer.is_test)
