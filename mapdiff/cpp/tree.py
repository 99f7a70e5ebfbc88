"""One revision's C and C++ files, and the files that their includes name, before any condition is looked at."""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable

from mapdiff.age import Age
from mapdiff.cpp.lookup import Found, IncludeLookup
from mapdiff.cpp.outline import Form, Include, Outline, header_name
from mapdiff.cpp.outlines import Outlines
from mapdiff.cpp.paths import Paths
from mapdiff.cpp.preprocess import IncludeLine
from mapdiff.cpp.suffixes import folder_prefix, is_c
from mapdiff.inputs.revision import SourceTree
from mapdiff.options import BuildSettings


class Tree:
    def __init__(
        self,
        files: SourceTree,
        age: Age,
        outlines: Outlines,
        settings: BuildSettings,
        from_roots: Callable[[], Counter[str]],
    ) -> None:
        self._files, self._age, self._outlines, self._settings = files, age, outlines, settings
        self._from_roots = from_roots
        self.reaching = functools.cache(self._find_reaching)

    def has(self, path: str) -> bool:
        return path in self._files.paths()

    def outline(self, path: str) -> Outline:
        return self._outlines.get(self._age, path)

    @functools.cached_property
    def lookup(self) -> IncludeLookup:
        return IncludeLookup(
            Paths(self._files.paths(), self._files.links()),
            self._settings.include_path,
            from_roots=self._from_roots,
            in_brackets=lambda path: (each.spelling for each in self.outline(path).includes if each.form == "brackets"),
        )

    @functools.cached_property
    def by_suffix(self) -> list[str]:
        """The files that are read for their name. Hidden folders hold those of tools, unless `input` names them."""
        inputs = tuple(each for each in map(folder_prefix, self._settings.input) if "/." in f"/{each}")
        paths = sorted(
            path for path in self._files.paths() if is_c(path) and ("/." not in f"/{path}" or path.startswith(inputs))
        )
        self._outlines.load(self._age, paths)
        return paths

    @functools.cached_property
    def _modules(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.by_suffix:
            found[self.outline(path).module].append(path)
        return found

    def find(self, include: Include | IncludeLine, includer: str) -> Found:
        spelling, form = include.spelling, include.form
        if form == "macro":
            return Found()
        if form == "module":
            paths = self._modules.get(spelling, [])
            return Found(paths[0]) if len(paths) == 1 else Found(None, tuple(paths))
        return self.lookup.find(spelling, includer, quoted=form == "quotes", is_next=include.is_next)

    @functools.cached_property
    def named(self) -> dict[str, set[str]]:
        """Every file that is read, with the files that its includes name, under whatever condition."""
        named: dict[str, set[str]] = {}
        unread = set(self.by_suffix)
        while unread:
            named.update({path: self.named_by(path, self.outline(path).includes) for path in sorted(unread)})
            included = {each for path in unread for each in named[path]}
            self._outlines.load(self._age, included, as_included=True)
            unread = included - named.keys()
        return named

    def named_by(self, path: str, includes: Iterable[Include]) -> set[str]:
        """The project's files that these includes of a file may name."""
        spelled = (each for include in includes for each in self._spelled_out(include))
        return {found for each in spelled if (found := self.find(each, path).path)}

    def _spelled_out(self, include: Include) -> Iterable[Include]:
        """The include itself or, if a macro names its header, one for each name that some file gives the macro."""
        if include.form != "macro":
            return (include,)
        names = self._header_macros.get(include.spelling, ())
        return [include._replace(spelling=spelling, form=form) for spelling, form in names]

    @functools.cached_property
    def _header_macros(self) -> dict[str, set[tuple[str, Form]]]:
        found = defaultdict(set)
        for path in self.by_suffix:
            for name, writes in self.outline(path).writes.items():
                for each in writes:
                    if each.macro.value and (header := header_name(each.macro.value)):
                        found[name].add(header)
        return found

    @functools.cached_property
    def writers(self) -> dict[str, list[str]]:
        """For each macro, the files that define or undefine it."""
        return _inverse((path, self.outline(path).writes) for path in self.named)

    @functools.cached_property
    def _naming(self) -> dict[str, list[str]]:
        return _inverse(self.named.items())

    def _find_reaching(self, path: str) -> Collection[str]:
        """The file itself, and those from which some chain of includes may lead to it."""
        found = {path}
        unseen = [path]
        while unseen:
            new = set(self._naming.get(unseen.pop(), ())) - found
            found |= new
            unseen += new
        return found


def _inverse(pairs: Iterable[tuple[str, Iterable[str]]]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for key, values in pairs:
        for value in values:
            found[value].append(key)
    return dict(found)
