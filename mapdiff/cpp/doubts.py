"""Warns of a mistyped `input`, and of each new include that may be the project's own, but fits no one file."""

import functools
from collections.abc import Iterator, Sequence

from mapdiff.age import NEW, OLD
from mapdiff.cpp.endings import normalized
from mapdiff.cpp.graph import SourceGraph
from mapdiff.cpp.includes import external
from mapdiff.cpp.lookup import Resolution
from mapdiff.cpp.outline import IncludeLine
from mapdiff.cpp.sources import Sources
from mapdiff.cpp.suffixes import is_c
from mapdiff.cpp.system_headers import is_system_header
from mapdiff.errors import MapdiffError
from mapdiff.grouping import collect
from mapdiff.inputs.revision import some, suffix

_MOST_WARNINGS = 10
_MOST_FOR_ONE_REVISION = 2
"""Fewer, since every include counts as new there."""
_GENERATORS = frozenset((".proto", ".capnp", ".fbs", ".thrift", ".idl", ".y", ".yy", ".l", ".ll", ".td", ".msg"))
"""The suffixes of files from which a build makes a header of the same name."""


def warnings(sources: Sources, graphs: Sequence[SourceGraph]) -> list[str]:
    """A warning for each doubtful spelling, unless it was as doubtful before the change.

    Raises MapdiffError if `input` leaves out every file.
    """
    unmatched = [f'"{entry}" in input under [build] matches no source file' for entry in sources.unmatched_inputs]
    if unmatched and len(unmatched) == len(sources.settings.input):
        raise MapdiffError(f"{unmatched[0]}, so nothing would be compared; it takes folders and files, and no patterns")
    if not sources.may_differ:
        return unmatched
    found = sorted(_Doubts(sources, graphs), key=lambda each: not each[2].startswith("fits"))  # A tie hides a file.
    places = collect(((line.written, doubt), f"{file}:{line.line}") for file, line, doubt in found)
    said = [f"{some(at)}: the include of {written} {doubt}" for (written, doubt), at in places.items()]
    most = _MOST_WARNINGS if sources.pair.old.paths() else _MOST_FOR_ONE_REVISION
    if len(said) > most + 1:
        rest = [written for written, _ in list(places)[most:]]
        said[most:] = [f"{len(rest):,} more includes could not be resolved, and count as external: {some(rest)}."]
    return unmatched + said


class _Doubts:
    def __init__(self, sources: Sources, graphs: Sequence[SourceGraph]) -> None:
        self._sources, self._graphs, self._paths = sources, graphs, sources.trees[NEW].lookup.paths
        self._some = functools.cache(some)

    def __iter__(self) -> Iterator[tuple[str, IncludeLine, str]]:
        sources, (old, new) = self._sources, self._graphs
        for file in new.files():
            is_as_before = sources.trees[OLD].is_as_in_new(file) and old.edges(file) == new.edges(file)
            lines = sources.includes[NEW].lines(file) if not is_as_before and sources.is_reported(file) else ()
            doubtful = [(line, found) for line, found in lines if not found.path or found.tied]
            lines = sources.includes[OLD].lines(old.stored_at(file)) if doubtful and old.has(file) else ()
            before = {line.written: found for line, found in lines}
            for line, found in doubtful:
                if doubt := self._new_doubt(line, found, before.get(line.written)):
                    yield file, line, doubt

    def _new_doubt(self, line: IncludeLine, found: Resolution, before: Resolution | None) -> str | None:
        if before and (before.tied or not (before.path or found.tied)):
            return None
        header, spelling, quoted = external(line), normalized(line.spelling), line.form == "quotes"
        if found.tied:
            advice = "Set include-path under [build] to say which is meant."
            return f"fits {self._some(found.tied)} alike, and counts as {found.path or 'external'}. {advice}"
        if line.form == "macro" and "(" in line.spelling:
            return f"cannot be followed, since its macro takes arguments. A rule can name it as {header}."
        if line.form == "macro":
            return "cannot be followed, since the macro's value is not known. Give it in predefined under [build]."
        if is_system_header(spelling):
            return None
        if alike := self._alike(spelling, quoted=quoted):
            advice = f"If that is meant, set include-path under [build], or name {header} in the rules."
            return f"is not found, and counts as external, though the project has {some(alike)}. {advice}"
        if before or self._is_in_own_folder(spelling) or (quoted and _stem(spelling) in self._generator_stems):
            return f"is not found, and counts as external. If the build makes it, name {header} in the rules."
        if quoted and "/" not in spelling.removeprefix("../") and not self._graphs[OLD].includers(header):
            return f"is not found, and counts as external. A rule can name it as {header}."
        return None

    def _alike(self, spelling: str, *, quoted: bool) -> set[str]:
        """The files that it may mean. Libraries share names such as `config.h`, so more than the name must fit."""
        named = [path for path in self._paths.namesakes(spelling) if is_c(path)]
        if self._paths.ending(spelling):  # The lookup has passed these over, as mocks or wrappers.
            named = [each.path for each in self._paths.ending(spelling)] if quoted else []
        elif ends := self._paths.ending("/".join(spelling.split("/")[-2:]), any_case=True):
            named = [each.path for each in ends if quoted or "/" in spelling]
        elif not (quoted and spelling.startswith("../")) and not self._is_own_prefix(spelling, quoted=quoted):
            return set()
        return {self._paths.file_at(path) or path for path in named}

    @functools.cached_property
    def _by_prefix(self) -> dict[str, list[str]]:
        """The spellings of the project's includes, by their first folder."""
        spellings = map(normalized, self._sources.trees[NEW].from_roots)
        return collect(
            (each.partition("/")[0], each) for each in spellings if "/" in each and not is_system_header(each)
        )

    def _is_own_prefix(self, spelling: str, *, quoted: bool) -> bool:
        """Whether the project has a file of each name that is included from this folder, as where a build adds it."""
        spellings = self._by_prefix.get(spelling.partition("/")[0], ())
        is_telling = len(spellings) > 1 or (quoted and len(self._paths.namesakes(spelling)) == 1)
        return is_telling and all(map(self._paths.namesakes, spellings))

    def _is_in_own_folder(self, spelling: str) -> bool:
        """Whether other includes find the project's headers in the folder that it names."""
        folder = spelling.rpartition("/")[0]
        beside = (each for each in self._by_prefix.get(spelling.partition("/")[0], ()) if each.startswith(f"{folder}/"))
        return not self._paths.ending(spelling) and any(map(self._paths.ending, beside))

    @functools.cached_property
    def _generator_stems(self) -> set[str]:
        return {_stem(path) for path in self._sources.pair.new.paths() if suffix(path) in _GENERATORS}


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
