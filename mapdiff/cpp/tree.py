"""One revision's C and C++ files, and the files that their includes name, before any condition is looked at."""

import functools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.expansion import UNDEFINED, MacroState, predefined
from mapdiff.cpp.lexer import decode
from mapdiff.cpp.lookup import NOT_FOUND, IncludeLookup, Resolution, normalized
from mapdiff.cpp.outline import Outline, RawInclude, header_name, read_outline
from mapdiff.cpp.paths import Paths, folder_prefix
from mapdiff.cpp.preprocess import IncludeLine
from mapdiff.cpp.suffixes import is_c, is_compiled, made_from
from mapdiff.errors import MapdiffError
from mapdiff.graphs.bitsets import Numbering, Reached
from mapdiff.inputs.revision import SourcePair, SourceTree
from mapdiff.options import BuildSettings, Progress

MOST_TIED = 16
"""Of more files that fit an include alike, only so many are searched for the macros that it may write."""


class Outlines:
    """Reads the files of two revisions as outlines. A file that both have alike is read once, and no text is kept."""

    def __init__(self, pair: SourcePair, changed: Collection[str], progress: Progress | None = None) -> None:
        self._trees, self.changed, self._progress = (pair.old, pair.new), changed, progress
        self._read: tuple[dict[str, Outline], dict[str, Outline]] = ({}, {})
        self._included_sources: tuple[set[str], set[str]] = (set(), set())
        self.errors: tuple[dict[str, str], dict[str, str]] = ({}, {})
        """For each revision, the files that could not be read, each with the cause."""

    def get(self, age: Age, path: str) -> Outline:
        """A file's outline. If it cannot be read, the other revision's, so that no change is made up; or else empty."""
        if path not in self._read[age]:
            self.load(age, [path])
        if path in self.errors[age] and path in self._trees[age.other].paths():
            self.load(age.other, [path])
            return self._read[age.other][path]
        return self._read[age][path]

    def load(self, age: Age, paths: Iterable[str], *, as_included: bool = False) -> None:
        """Reads many files in one go. A source's last macros are read only once it turns out to be included."""
        wanted = set(paths)
        again = {path for path in wanted if as_included and is_compiled(path)} - self._included_sources[age]
        unread = sorted(again | (wanted - self._read[age].keys()))
        if not unread:
            return
        for done, (path, data) in enumerate(self._trees[age].read_all(unread)):
            if self._progress and age is NEW and len(unread) > 100:
                self._progress("reading sources", done, len(unread))
            outline = _outline(path, data, with_macros=as_included or not is_compiled(path))
            for each in [age] if path in self.changed else AGES:
                self._read[each][path] = outline if isinstance(outline, Outline) else Outline()
                if isinstance(outline, MapdiffError):
                    self.errors[each][path] = str(outline)
                if path in again:
                    self._included_sources[each].add(path)


def _outline(path: str, data: bytes | MapdiffError, *, with_macros: bool) -> Outline | MapdiffError:
    if isinstance(data, MapdiffError):
        return data
    try:
        return read_outline(decode(data), with_macros=with_macros, is_template=made_from(path) is not None)
    except MapdiffError as error:
        return error


class Tree:
    other: "Tree"
    """The other revision's."""

    def __init__(self, files: SourceTree, age: Age, outlines: Outlines, settings: BuildSettings) -> None:
        self._files, self._age, self._outlines, self._settings = files, age, outlines, settings
        self._hidden_inputs = tuple(each for each in map(folder_prefix, settings.input) if "/." in f"/{each}")
        self.is_as_in_new = functools.cache(self._is_as_in_new)
        self.with_ties: set[str] = set()
        """Of the files in `named`, those with an include that fits several files alike."""
        self._finds_as_new = functools.cache(self._is_name_unaffected)

    def has(self, path: str) -> bool:
        return path in self._files.paths()

    def outline(self, path: str) -> Outline:
        return self._outlines.get(self._age, path)

    @functools.cached_property
    def links(self) -> Mapping[str, str]:
        return self._files.links()

    @functools.cached_property
    def lookup(self) -> IncludeLookup:
        return IncludeLookup(
            Paths(self._files.paths(), self.links),
            self._settings.include_path,
            from_roots=lambda: self.from_roots if self._age is NEW else self.other.from_roots,
            in_brackets=lambda path: (each.spelling for each in self.outline(path).includes if each.form == "brackets"),
        )

    def is_hidden(self, path: str) -> bool:
        """Hidden folders hold the files of tools, unless `input` names them."""
        return "/." in f"/{path}" and not path.startswith(self._hidden_inputs)

    @functools.cached_property
    def by_suffix(self) -> list[str]:
        """The files that are read for their name."""
        paths = sorted(path for path in self._files.paths() if is_c(path) and not self.is_hidden(path))
        self._outlines.load(self._age, paths)
        return paths

    @functools.cached_property
    def from_roots(self) -> Counter[str]:
        """How often each spelling is used that starts at an include folder, in either revision."""
        outlines = {tree.outline(path) for tree in (self, self.other) for path in tree.by_suffix}
        includes = (each for outline in outlines for each in outline.includes)
        return Counter(each.spelling for each in includes if each.form == "brackets" or "/" in each.spelling)

    @functools.cached_property
    def _affected_names(self) -> set[str] | None:
        """The names, in lower case, of the files that have come or gone. None if a link differs, which can be any."""
        paths = [path for path in self._outlines.changed if not (self.has(path) and self.other.has(path))]
        if self.links != self.other.links:
            return None
        paths += self.links if paths else ()  # A link to a file gives it another name.
        return {each.rpartition("/")[2].lower() for path in paths for each in (path, made_from(path) or path)}

    def _is_name_unaffected(self, spelling: str) -> bool:
        names = self._affected_names
        return names is not None and normalized(spelling).rpartition("/")[2].lower() not in names

    def _is_as_in_new(self, path: str) -> bool:
        """Whether this is the old revision, and the file's includes surely name the same files in the new one."""
        if self._age is NEW or path in self._outlines.changed:
            return False
        includes = self.outline(path).includes
        return all(each.form in ("quotes", "brackets") and self._finds_as_new(each.spelling) for each in includes)

    @functools.cached_property
    def _modules(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.by_suffix:
            found[self.outline(path).module].append(path)
        return found

    def find(self, include: RawInclude | IncludeLine, includer: str) -> Resolution:
        spelling, form = include.spelling, include.form
        if form == "macro":
            return NOT_FOUND
        if form == "module":
            paths = self._modules.get(spelling, [])
            return Resolution(paths[0]) if len(paths) == 1 else Resolution(None, tuple(paths))
        # One lookup for both revisions is quicker, and a shift in its counts sends no unchanged include elsewhere.
        tree = self.other if self._age is OLD and self._finds_as_new(spelling) else self
        return tree.lookup.find(spelling, includer, quoted=form == "quotes", is_next=include.is_next)

    @functools.cached_property
    def named(self) -> dict[str, set[str]]:
        """Every file that is read, with the files that its includes name, under whatever condition."""
        named: dict[str, set[str]] = {}
        unread = set(self.by_suffix)
        while unread:
            named.update({path: self._named_in(path) for path in sorted(unread)})
            included = {each for path in unread for each in named[path]}
            self._outlines.load(self._age, included, as_included=True)
            unread = included - named.keys()
        return named

    def _named_in(self, path: str) -> set[str]:
        if self.is_as_in_new(path) and path in self.other.named:
            return self.other.named[path]
        return self.named_by(path, self.outline(path).includes)

    def named_by(self, path: str, includes: Iterable[RawInclude]) -> set[str]:
        """The project's files that these includes of a file may name."""
        named = set()
        for include in includes:
            for each in self._spelled_out(include) if include.form == "macro" else (include,):
                found = self.find(each, path)
                if found.path:
                    named.add(found.path)
                elif found.tied:
                    self.with_ties.add(path)
                    named.update(found.tied[:MOST_TIED])
        return named

    def _spelled_out(self, include: RawInclude) -> Iterable[RawInclude]:
        """One include for each name that its macro may have."""
        values = [include.spelling]
        for value in values:  # The list grows on the way, since one macro may stand for another.
            values += self._macro_values.get(value, set()).difference(values)
        headers = filter(None, map(header_name, values))
        return [include._replace(spelling=spelling, form=form) for spelling, form in headers]

    @functools.cached_property
    def _macro_values(self) -> dict[str, set[str]]:
        """The names of headers and of other macros that each macro is given anywhere."""
        written = (each for path in self.by_suffix for each in self.outline(path).writes.items())
        macros = ((name, each.macro) for name, writes in written for each in writes)
        found = defaultdict(set)
        for name, macro in chain(map(predefined, self._settings.predefined), macros):
            if (value := macro.value) and (value.isidentifier() or header_name(value)):
                found[name].add(value)
        return found

    @functools.cached_property
    def writers(self) -> dict[str, list[str]]:
        """For each macro, the files that define or undefine it."""
        found = defaultdict(list)
        for path in self.named:
            for name in self.outline(path).writes:
                found[name].append(path)
        return dict(found)

    @functools.cached_property
    def headers(self) -> Numbering:
        """The files that some include may name."""
        return Numbering(sorted(set[str]().union(*self.named.values())))

    @functools.cached_property
    def reach(self) -> Reached[str]:
        """For each file, the headers to which some chain of includes may lead from it. A header reaches itself."""
        return Reached(lambda path: self.named.get(path, ()), self.headers.bit)

    @functools.cached_property
    def near_changes(self) -> Reached[str]:
        """Tells whether a file may reach one whose directives differ between the revisions, or name other files."""
        other = self.other

        def differs(path: str) -> bool:
            is_alike = path in self.named and self.named[path] == other.named.get(path)
            return not is_alike or self.outline(path).digest != other.outline(path).digest

        return Reached(lambda path: self.named.get(path, ()), differs)

    @functools.cached_property
    def changed_macros(self) -> set[tuple[str, str, MacroState]]:
        """Each `#define` and `#undef` that only one revision has, with its file."""
        paths = {*self._outlines.changed, *(self.named.keys() ^ self.other.named.keys())}
        here, there = (
            {
                (path, name, each.macro)
                for path in paths & tree.named.keys()
                for name, writes in tree.outline(path).writes.items()
                for each in writes
            }
            for tree in (self, self.other)
        )
        return here ^ there

    def has_includes_as_in_new(self, path: str) -> bool:
        """Whether the old revision's includes of a file need not be worked out, since they must be the new one's."""
        if not self.is_as_in_new(path):
            return False
        return self.outline(path).is_plain or not (self._changes_undefines or self.near_changes.by(path))

    @functools.cached_property
    def _changes_undefines(self) -> bool:
        """An `#undef` in any file leaves a header's macro undecided."""
        return any(macro == UNDEFINED for _, _, macro in self.changed_macros)
