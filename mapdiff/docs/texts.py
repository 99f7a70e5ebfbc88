"""For each file, the best text that both revisions allow. All of them are laid out as two trees of sources."""

import functools
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.endings import endings_of, normalized
from mapdiff.cpp.lexer import blank
from mapdiff.cpp.sources import Sources
from mapdiff.cpp.suffixes import is_c, is_c_like, may_be_included
from mapdiff.cpp.system_headers import is_system_header
from mapdiff.diff.includes import IncludeDiff
from mapdiff.docs.documented import DocumentedFile, DocumentedFiles
from mapdiff.docs.witness import Witnesses
from mapdiff.doxygen.paths import shift_between
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import SourcePair, SourceTree
from mapdiff.options import Options

Reader = Literal["source", "listing", "includes", "none"]
"""With `includes`, the text is made up from the list on the file's page or in the XML. With `none`, it is the same in
both revisions, so that it shows no edit."""
_INCLUDED = r'#\s*(?:include|import)\s*["<]([^">\n]*/[^">\n]*)'


class FileText(NamedTuple):
    reader: Reader
    texts: tuple[str | None, str | None]
    """None in a revision that lacks the file."""

    @property
    def has_code(self) -> bool:
        return self.reader in ("source", "listing")


def _as_path(shown: str) -> str:
    """Makes a path in the docs relative. It may start at the root of a machine, or above where Doxygen ran."""
    return re.sub(r"^(?:[A-Za-z]:|/|\.\./)+", "", normalized(shown))


def _with_new_top(old: Mapping[str, DocumentedFile], new: Iterable[str]) -> dict[str, DocumentedFile]:
    """Gives the old paths the start that most of the new ones have in its place, since no file moved then."""
    by_name = {posixpath.basename(path): path for path in new}
    shifts = Counter(shift_between(path, twin) for path in old if (twin := by_name.get(posixpath.basename(path))))
    for (cut, put), count in shifts.most_common(1):
        if 2 * count > len(old) and all(path.startswith(cut) for path in old):
            return {put + path.removeprefix(cut): file for path, file in old.items()}
    return dict(old)


class FileTexts:
    """`of` gives a file's texts, by its path in the sources, or else by the one that the docs show."""

    def __init__(self, documented: Sequence[DocumentedFiles], witnesses: Witnesses | None, options: Options) -> None:
        self.documented, self.witnesses, self.options = documented, witnesses, options
        old, new = (self._by_path(age) for age in AGES)
        self.files = [old if witnesses else _with_new_top(old, new), new]
        """Each revision's documented files."""
        self.paths = self.files[OLD].keys() | self.files[NEW].keys()
        sides = witnesses.sides if witnesses else ()
        self.source_paths = {path for side in sides for path in side.tree.tree.paths() if may_be_included(path)}
        self.of = functools.cache(self._read)

    def _by_path(self, age: Age) -> dict[str, DocumentedFile]:
        witnesses, files = self.witnesses, self.documented[age].all
        if not witnesses:
            # A patch may show only a file's name in one revision, and its path in the other.
            others = {file.link.key: _as_path(file.shown) for file in self.documented[age.other].all if file.link}
            paths = ((_as_path(file.shown), others.get(file.link.key, "") if file.link else "", file) for file in files)
            return {path if posixpath.basename(path) == own else own: file for own, path, file in paths}
        found = dict(witnesses.sides[age].files)
        here, there = (witnesses.sides[each].tree.finder(age) for each in (age, age.other))
        for file in sorted(set(files) - set(found.values())):
            usual = here.usual_places(file.shown) or [file.shown]
            found.setdefault(there.find(file.shown) or _as_path(usual[0]), file)
        return found

    @functools.cached_property
    def suspects(self) -> set[str]:
        """The files whose docs or sources changed. All others are read only where includes lead to them."""
        found = self.files[OLD].keys() ^ self.files[NEW].keys()
        for documented, files in zip(self.documented, self.files, strict=True):
            found.update(path for path, file in files.items() if documented.may_have_changed(file))
        if witnesses := self.witnesses:
            found.update(filter(witnesses.differs, self.paths.union(filter(is_c, self.source_paths))))
            for side in witnesses.sides:
                side.tree.tree.prefetch(filter(side.tree.has, found))
        return found

    @functools.cached_property
    def changed(self) -> list[str]:
        return [path for path in sorted(self.suspects) if len(set(self.of(path).texts)) == 2]

    def _read(self, path: str) -> FileText:
        witnesses, (old, new) = self.witnesses, (files.get(path) for files in self.files)
        if witnesses and (witnesses.sides[NEW].tree.has(path) and path not in self.suspects):
            text = witnesses.sides[NEW].tree.text(path) or ""
            return FileText("source" if is_c_like(path) else "none", (text, text))
        in_docs = (age for age in AGES if path in self.files[age])
        if witnesses and all(path in witnesses.sides[age].files for age in in_docs) and witnesses.speak_for(path):
            return FileText("source" if is_c_like(path) else "none", witnesses.texts(path))
        if old and new:
            return self._of_kept_file(old, new)
        if file := old or new:
            return self._of_lone_file(NEW if new else OLD, path, file)
        after = (witnesses and witnesses.sides[NEW].tree.text(path)) or ""
        return FileText("none", (after, after))

    def _of_kept_file(self, old: DocumentedFile, new: DocumentedFile) -> FileText:
        if is_c_like(new.shown):
            listings = self.documented[OLD].listing(old), self.documented[NEW].listing(new)
            if None not in listings:
                return FileText("listing", listings)
            lists = self._include_lines(OLD, old), self._include_lines(NEW, new)
            if None not in lists:
                return FileText("includes", lists)
        text = self.documented[NEW].listing(new) or self._include_lines(NEW, new) or ""
        return FileText("none", (text, text))

    def _of_lone_file(self, age: Age, path: str, file: DocumentedFile) -> FileText:
        """Reads a file that only this revision's docs have."""
        listing = self.documented[age].listing(file) if is_c_like(path) else None
        text = (self._include_lines(age, file) or "") + self._on_its_page(age, file) if listing is None else listing
        if self.is_foreign(path) or not self.documented[age.other].would_show(file, self.documented[age]):
            return FileText("none", (text, text))
        return FileText("includes" if listing is None else "listing", (None, text) if age is NEW else (text, None))

    def is_foreign(self, path: str) -> bool:
        """Whether only one revision's docs took in a file that is not the project's own."""
        lacking = [files for files in self.files if path not in files]
        return len(lacking) == 1 and bool(self.witnesses and self.witnesses.is_foreign(path, lacking[0]))

    def _include_lines(self, age: Age, file: DocumentedFile) -> str | None:
        if (includes := self.documented[age].includes(file)) is None:
            return None
        return "".join(f'#include "{name}"\n' if quoted else f"#include <{name}>\n" for name, _, quoted in includes)

    def _on_its_page(self, age: Age, file: DocumentedFile) -> str:
        """The names on a file's page, by which it is known again if it was renamed. Its includes alone do not tell."""
        entries = self.documented[age].entries.on_page(file.link.stem)[1:] if file.link else ()
        return "".join(f"{each.full_name};\n" for each in entries) or f"{file.shown};\n"

    @functools.cached_property
    def is_complete(self) -> bool:
        """Whether the sources speak for every C or C++ file that may have changed."""
        return bool(self.witnesses) and all(self.of(path).has_code for path in self.suspects if is_c_like(path))

    @functools.cached_property
    def has_same_code(self) -> bool:
        """Whether the docs hold code, and no more than its comments and white space changed."""
        codes = (file.texts for file in map(self.of, self.changed) if file.has_code)
        is_same = all(len({text and "".join(blank(text).split()) for text in texts}) == 1 for texts in codes)
        return is_same and any(self.of(path).has_code for path in self.paths)

    @functools.cached_property
    def longer_spellings(self) -> dict[str, str]:
        """As links to their files: the spellings that have more folders than the docs show of those files' paths."""
        found = {}
        for path in () if self.witnesses else sorted(self.paths):
            for spelling in {each for text in set(self.of(path).texts) for each in re.findall(_INCLUDED, text or "")}:
                endings = endings_of(spelling := _as_path(spelling))
                target = max(self.paths.intersection(endings), key=len, default=spelling)
                if target not in (spelling, path) and not is_system_header(spelling):
                    found[spelling] = "../" * spelling.count("/") + target
        return found

    @functools.cached_property
    def sources(self) -> Sources:
        """The two trees, as `--build` would read them. Its choice of folders does not apply to docs."""
        pair = SourcePair(_LaidOut(self, OLD), _LaidOut(self, NEW), (), self.changed)
        hidden = {posixpath.dirname(path) for path in self.paths if "/." in f"/{path}"}
        build = self.options.build._replace(input=(".", *sorted(hidden)), exclude=())
        return Sources(pair, self.options._replace(build=build, exclude=()))

    @functools.cached_property
    def include_diff(self) -> IncludeDiff:
        return IncludeDiff(self.sources)


class _LaidOut(SourceTree):
    """One revision's texts as a tree of sources."""

    def __init__(self, texts: FileTexts, age: Age) -> None:
        self._texts, self._age = texts, age
        lacking = {path for path in texts.changed if texts.of(path).texts[age] is None}
        self._paths = (texts.paths | texts.source_paths) - lacking
        self._source = texts.witnesses.sides[NEW].tree if texts.witnesses else None

    def paths(self) -> set[str]:
        return self._paths

    def read(self, path: str) -> bytes:
        return (self._texts.of(path).texts[self._age] or "").encode(errors="replace")

    def read_all(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | MapdiffError]]:
        """Serves the include graph, for which the directives of an unchanged listing are enough."""
        texts, source, paths = self._texts, self._source, list(paths)
        yield from ((path, self.read(path)) for path in paths if not source or path in texts.suspects)
        if not source:
            return
        unchanged = [path for path in paths if path not in texts.suspects]
        yield from source.tree.read_all(filter(source.has, unchanged))
        files = {path: texts.files[NEW].get(path) for path in unchanged if not source.has(path)}
        texts.documented[NEW].will_read_listings(filter(None, files.values()))
        for path, file in files.items():
            listing = file and texts.documented[NEW].listing(file, only_directives=True)
            yield path, self.read(path) if listing is None else listing.encode(errors="replace")

    def links(self) -> Mapping[str, str]:
        return self._source.tree.links() if self._source else self._texts.longer_spellings

    def prefetch(self, paths: Iterable[str]) -> None:
        if self._source:
            self._source.tree.prefetch(filter(self._source.has, paths))
