"""One revision's C and C++ files, and the files that their includes name, before any condition is looked at."""

import functools
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

from mapdiff.age import NEW, OLD, Age
from mapdiff.cpp.endings import normalized
from mapdiff.cpp.expressions import UNDEFINED, MacroState, predefined
from mapdiff.cpp.lexer import decode
from mapdiff.cpp.lookup import NOT_FOUND, IncludeLookup, Paths, Resolution, folder_prefix
from mapdiff.cpp.outline import IncludeLine, Outline, Write, header_name, read_outline
from mapdiff.cpp.suffixes import is_c, is_compiled, made_from
from mapdiff.errors import MapdiffError
from mapdiff.graphs import Numbering, Reached, walk
from mapdiff.grouping import collect
from mapdiff.inputs.revision import SourceTree
from mapdiff.options import Options

MOST_TIED = 16
"""Of more files that fit an include alike, only so many are searched for the macros that it may write."""


class Tree:
    """Reads files on demand, and keeps only their outlines. One that both revisions have alike is read once."""

    other: "Tree"
    """The other revision's."""

    def __init__(self, files: SourceTree, age: Age, changed: Collection[str], options: Options) -> None:
        self._files, self._age, self._changed = files, age, changed
        self.settings, self._progress = options.build, options.progress
        self._hidden_inputs = tuple(each for each in map(folder_prefix, self.settings.input) if "/." in f"/{each}")
        self._outlines: dict[str, Outline] = {}
        self.errors: dict[str, str] = {}
        """The files met so far that could not be read, each with the cause."""
        self.with_ties: set[str] = set()
        """Of the files in `named`, those with an include that fits several files alike."""
        self._links = functools.cache(files.links)
        self.is_as_in_new = functools.cache(self._is_as_in_new)
        self._finds_as_new = functools.cache(self._is_name_unaffected)

    def has(self, path: str) -> bool:
        return path in self._files.paths()

    def outline(self, path: str) -> Outline:
        """A file's outline. An unreadable file gets the other revision's, if any, so that no change is made up."""
        if path not in self._outlines:
            self.load([path])
        if path in self.errors and self.other.has(path):
            self.other.load([path])
            return self.other._outlines[path]
        return self._outlines[path]

    def load(self, paths: Iterable[str], *, as_included: bool = False) -> None:
        """Reads many files in one go. A source's last macros are read only once it turns out to be included."""
        known = self._outlines
        unread = sorted(path for path in paths if path not in known or (as_included and not known[path].is_whole))
        for done, (path, data) in enumerate(self._files.read_all(unread) if unread else ()):
            if self._age is NEW and len(unread) > 100:
                self._progress("reading sources", done, len(unread))
            outline, error = _read(path, data, is_whole=as_included or not is_compiled(path))
            for tree in [self] if path in self._changed else [self, self.other]:
                tree._outlines[path] = outline
                if error:
                    tree.errors[path] = error

    @functools.cached_property
    def lookup(self) -> IncludeLookup:
        return IncludeLookup(
            Paths(self._files.paths(), self._links()),
            self.settings.include_path,
            from_roots=lambda: self.from_roots if self._age is NEW else self.other.from_roots,
            in_brackets=lambda path: (each.spelling for each in self.outline(path).includes if each.form == "brackets"),
        )

    def is_read_for_name(self, path: str) -> bool:
        """Whether it is read even if nothing includes it. Hidden folders belong to tools, unless `input` names them."""
        return is_c(path) and ("/." not in f"/{path}" or path.startswith(self._hidden_inputs))

    @functools.cached_property
    def _by_name(self) -> list[str]:
        paths = sorted(filter(self.is_read_for_name, self._files.paths()))
        self.load(paths)
        return paths

    @functools.cached_property
    def from_roots(self) -> Counter[str]:
        """How often each spelling is used that starts at an include folder, in either revision."""
        outlines = {tree.outline(path) for tree in (self, self.other) for path in tree._by_name}
        includes = (each for outline in outlines for each in outline.includes)
        return Counter(each.spelling for each in includes if each.form == "brackets" or "/" in each.spelling)

    @functools.cached_property
    def _modules(self) -> dict[str, list[str]]:
        return collect((self.outline(path).module, path) for path in self._by_name)

    def find(self, include: IncludeLine, includer: str) -> Resolution:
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
        unread = set(self._by_name)
        while unread:
            for path in sorted(unread):
                is_known = self.is_as_in_new(path) and path in self.other.named
                named[path] = self.other.named[path] if is_known else self.named_by(path, self.outline(path).includes)
            included = {each for path in unread for each in named[path]}
            self.load(included, as_included=True)
            unread = included - named.keys()
        return named

    def named_in(self, path: str) -> Collection[str]:
        return self.named.get(path, ())

    def named_by(self, path: str, includes: Iterable[IncludeLine]) -> set[str]:
        """The project's files that these includes of a file may name."""
        named = set()
        for include in includes:
            for each in self._with_any_value(include) if include.form == "macro" else (include,):
                found = self.find(each, path)
                if found.path:
                    named.add(found.path)
                elif found.tied:
                    self.with_ties.add(path)
                    named.update(found.tied[:MOST_TIED])
        return named

    def _with_any_value(self, include: IncludeLine) -> list[IncludeLine]:
        """One include for each name that its macro may have, perhaps through other macros."""
        headers = map(header_name, walk([include.spelling], lambda name: self._macro_values.get(name, ())))
        return [include._replace(spelling=spelling, form=form) for spelling, form in filter(None, headers)]

    @functools.cached_property
    def _macro_values(self) -> dict[str, list[str]]:
        """The values that each macro is given anywhere."""
        written = (each for path in self._by_name for each in self.outline(path).writes.items())
        macros = ((name, each.macro) for name, writes in written for each in writes)
        given = map(predefined, self.settings.predefined)
        return collect((name, macro.value) for name, macro in chain(given, macros) if macro.value)

    @functools.cached_property
    def writers(self) -> dict[str, list[str]]:
        """For each macro, the files that define or undefine it."""
        return collect((name, path) for path in self.named for name in self.outline(path).writes)

    def writes(self, path: str, name: str) -> Sequence[Write]:
        return self.outline(path).writes.get(name, ())

    def all_writes(self, name: str) -> list[tuple[str, Write]]:
        return [(path, each) for path in self.writers.get(name, ()) for each in self.writes(path, name)]

    @functools.cached_property
    def headers(self) -> Numbering:
        """The files that some include may name."""
        return Numbering(sorted(set[str]().union(*self.named.values())))

    @functools.cached_property
    def reach(self) -> Reached[str]:
        """For each file, the headers to which some chain of includes may lead from it. A header reaches itself."""
        return Reached(self.named_in, self.headers.bit)

    # The rest tells where the old revision need not be worked out, since it must be as the new one.

    @functools.cached_property
    def _affected_names(self) -> set[str] | None:
        """The names, in lower case, of the files that have come or gone. None if a link differs, which can be any."""
        if self._links() != self.other._links():
            return None
        paths = [path for path in self._changed if not (self.has(path) and self.other.has(path))]
        paths += self._links() if paths else ()  # A link to a file gives it another name.
        return {each.rpartition("/")[2].lower() for path in paths for each in (path, made_from(path) or path)}

    def _is_name_unaffected(self, spelling: str) -> bool:
        names = self._affected_names
        return names is not None and normalized(spelling).rpartition("/")[2].lower() not in names

    def _is_as_in_new(self, path: str) -> bool:
        """Whether this is the old revision, and the file's includes surely name the same files in the new one."""
        if self._age is NEW or path in self._changed:
            return False
        includes = self.outline(path).includes
        return all(each.form in ("quotes", "brackets") and self._finds_as_new(each.spelling) for each in includes)

    @functools.cached_property
    def near_changes(self) -> Reached[str]:
        """Tells whether a file may reach one whose directives differ between the revisions, or name other files."""

        def differs(path: str) -> bool:
            is_alike = path in self.named and self.named[path] == self.other.named.get(path)
            return not is_alike or self.outline(path).digest != self.other.outline(path).digest

        return Reached(self.named_in, differs)

    @functools.cached_property
    def changed_macros(self) -> set[MacroState]:
        """What is set by the `#define`s and `#undef`s that only one revision has."""
        paths = {*self._changed, *(self.named.keys() ^ self.other.named.keys())}

        def written(tree: Tree) -> set[tuple[str, str, MacroState]]:
            names = ((path, name) for path in paths & tree.named.keys() for name in tree.outline(path).writes)
            return {(path, name, each.macro) for path, name in names for each in tree.writes(path, name)}

        return {macro for _, _, macro in written(self) ^ written(self.other)}

    def has_includes_as_in_new(self, path: str) -> bool:
        """Whether they are taken in the same builds too. An `#undef` in any file leaves a header's macro undecided."""
        return self.is_as_in_new(path) and (
            self.outline(path).is_plain or not (UNDEFINED in self.changed_macros or self.near_changes.by(path))
        )


def _read(path: str, data: bytes | MapdiffError, *, is_whole: bool) -> tuple[Outline, str]:
    """A file's outline, or an empty one and the cause."""
    if isinstance(data, MapdiffError):
        return Outline(), str(data)
    try:
        return read_outline(decode(data), is_whole=is_whole, is_template=made_from(path) is not None), ""
    except MapdiffError as error:
        return Outline(), str(error)
