"""Warns of each new include that may be the project's own, but could not be tied to one of its files."""

from collections.abc import Iterable, Iterator

from mapdiff.age import NEW, OLD
from mapdiff.cpp.includes import Resolved
from mapdiff.cpp.lookup import normalized
from mapdiff.cpp.sources import Sources
from mapdiff.cpp.suffixes import is_c
from mapdiff.cpp.system_headers import is_system_header
from mapdiff.inputs.revision import some

_MOST = 10
_SET_PATH = "Set include-path under [build] to say which is meant."


def warnings(sources: Sources) -> list[str]:
    """One for each spelling. An include that was as doubtful before the change gets none."""
    if not sources.may_differ:
        return []
    doubts = _Doubts(sources)
    places: dict[tuple[str, str], list[str]] = {}
    for file in filter(sources.is_reported, sources.graphs[NEW].files()):
        for each, doubt in doubts.new_in(file):
            places.setdefault((each.line.written, doubt), []).append(f"{file}:{each.line.line}")
    said = [f"{some(at)}: the include of {written} {doubt}" for (written, doubt), at in places.items()]
    if len(said) > _MOST + 1:
        rest = [written for written, _ in list(places)[_MOST:]]
        said[_MOST:] = [f"{len(rest):,} more includes could not be resolved, and count as external: {some(rest)}."]
    return said


class _Doubts:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._paths = sources.trees[NEW].lookup.paths
        self._folders = {
            spelling.rpartition("/")[0]
            for spelling in sources.from_roots()
            if "/" in spelling and not is_system_header(spelling) and self._paths.ending(normalized(spelling))
        }
        """Those that includes name the project's own headers by."""

    def new_in(self, file: str) -> Iterator[tuple[Resolved, str]]:
        old, new = self._sources.graphs
        if file not in self._sources.changed and not self._sources.paths_differ and old.edges(file) == new.edges(file):
            return
        lines: Iterable[Resolved] = self._sources.includes[OLD].lines(old.path(file)) if old.has(file) else ()
        before = {each.line.written: each.found for each in lines}
        for each in self._sources.includes[NEW].lines(file):
            earlier = before.get(each.line.written)
            if earlier and (earlier.tied or (not earlier.path and not each.found.tied)):
                continue
            if doubt := self._doubt(each, was_found=bool(earlier)):
                yield each, doubt

    def _doubt(self, include: Resolved, *, was_found: bool) -> str | None:
        line, (path, tied) = include
        if tied:
            return f"fits {some(tied)} alike, and counts as {path or 'external'}. {_SET_PATH}"
        if path:
            return None
        if line.form == "macro":
            return "cannot be followed, since the macro's value is not known. Give it in predefined under [build]."
        spelling = normalized(line.spelling)
        if is_system_header(spelling):
            return None
        alike = self._alike(spelling, quoted=line.quoted)
        if alike:
            return (
                f"is not found, and counts as external, though the project has {some(alike)}. "
                "If that is meant, add the folder from which it is found to include-path under [build]."
            )
        if was_found or self._looks_own(spelling, quoted=line.quoted):
            name = f"<{spelling}>"
            return (
                f"is not found, and counts as external. If the build makes that header, a rule can name it as {name}."
            )
        return None

    def _alike(self, spelling: str, *, quoted: bool) -> list[str]:
        """The files that it may mean. Libraries share names such as `config.h`, so there a folder must fit too."""
        named = [path for path in self._paths.named(spelling) if is_c(path)]
        if quoted and ("/" not in spelling or spelling.startswith("../")):
            return named
        end = "/".join(spelling.split("/")[-2:]).lower()
        fitting = [path for path in named if f"/{path.lower()}".endswith(f"/{end}")]
        if self._paths.ending(spelling):  # The lookup has passed these over, as mocks or wrappers.
            return fitting if quoted else []
        return fitting or (named if quoted else [])

    def _looks_own(self, spelling: str, *, quoted: bool) -> bool:
        folder, _, name = spelling.rpartition("/")
        if folder in self._folders and not self._paths.ending(spelling):
            return True
        return quoted and (not folder or folder.startswith("..") or name.partition(".")[0].lower() in self._paths.stems)
