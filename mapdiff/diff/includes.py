"""The edits to files and their includes. A header from outside the project is a file without a path."""

from collections.abc import Iterable, Iterator

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.conditions import Term, Ways, further_ways
from mapdiff.cpp.graph import SourceGraph
from mapdiff.cpp.outline import IncludeLine
from mapdiff.cpp.sources import Sources
from mapdiff.declarations.model import Declaration
from mapdiff.diff.model import CHANGES, Altered, Edit, lone_edit
from mapdiff.grouping import collect

FilePair = tuple[str | None, str | None]
"""A file's old and new path. It is new or deleted if one is None."""
CONDITION = "condition"
"""The key in an included file's `parts` that says when a build takes it. It is absent if every build does."""
_MACROS = "macros"
"""The part of an include that says which tests behind it the includer's macros meet."""


def file_at(path: str) -> Declaration:
    return Declaration("file", path, path=path)


def changed_pairs(sources: Sources, others: Iterable[str] = ()) -> list[FilePair]:
    """Of the changed files and some others, those that are to be reported and can be read."""
    old_paths = {new: old for old, new in sources.new_paths.items()}
    before, after = sources.trees
    unreadable = sources.unreadable()
    pairs: list[FilePair] = []
    for new in sorted({sources.key(OLD, path) for path in (*sources.changed_files, *others)}):
        old = old_paths.get(new, new)
        if (sources.is_reported(old) or sources.is_reported(new)) and unreadable.keys().isdisjoint((old, new)):
            pairs.append((old if before.has(old) else None, new if after.has(new) else None))
    return pairs


def keeps_name(old: str, new: str) -> bool:
    return old.rpartition("/")[2] == new.rpartition("/")[2]


def is_included_otherwise(old: str, new: str) -> bool:
    """Whether a header kept its name but not its path below `include/`, which is what its users write."""
    before, after = (f"/{path}".rpartition("/include/") for path in (old, new))
    return keeps_name(old, new) and bool(before[1]) and before[1:] != after[1:]


def moved_headers(sources: Sources) -> list[Edit]:
    """The headers that users must now include by another path. Docs cannot tell, as they may shorten a path."""
    pairs = changed_pairs(sources)
    return [_renamed(old, new) for old, new in pairs if old and new and is_included_otherwise(old, new)]


def _renamed(old: str, new: str) -> Edit:
    return Edit("altered", file_at(old), file_at(new), altered=(Altered("name", old, new),))


class IncludeDiff:
    """Subtracts the include graphs of two revisions."""

    def __init__(self, sources: Sources) -> None:
        self.sources, self.graphs = sources, [SourceGraph(sources, age) for age in AGES]
        files = sources.files if sources.may_differ else []
        self._switched = dict(self._find_switched(files))
        gained = (edge for file in files for edge in self._gained(file))
        self.edges = list(dict.fromkeys([*gained, *((age, *edge) for edge in self._switched for age in AGES)]))
        """The includes that some build takes in only one revision, or with other macros: that revision and two keys."""

    def _gained(self, file: str) -> Iterator[tuple[Age, str, str]]:
        edges = [graph.edges(file) for graph in self.graphs]
        for age in AGES if edges[OLD] is not edges[NEW] else ():
            other = edges[age.other]
            for header, line in edges[age].items():
                if header not in other or further_ways(other[header].ways, line.ways):
                    yield age, file, header

    def _find_switched(self, files: list[str]) -> Iterator[tuple[tuple[str, str], Altered]]:
        """The kept includes behind which the includer's macros decide other tests now."""
        (old, new), tree, includes = self.graphs, self.sources.trees[OLD], self.sources.includes
        is_wide = files and tree.changed_macros and includes[OLD].switch_values() != includes[NEW].switch_values()
        suspects = (each for each in files if each in self.sources.changed or (is_wide and tree.near_changes.by(each)))
        for file in suspects:
            kept = old.edges(file).keys() & new.edges(file).keys()
            for header in sorted(kept & {*old.passages(file), *new.passages(file)}):
                before, after = (self._settled(age, file, header) for age in AGES)
                if before != after:
                    values = (" && ".join(sorted(map(str, terms))) for terms in (before - after, after - before))
                    yield (file, header), Altered(_MACROS, *values)

    def _settled(self, age: Age, file: str, header: str) -> set[Term]:
        """The terms behind an include that the file's macros meet, of those that the other revision tests there too."""
        terms = (term for passage in self.graphs[age].passages(file).get(header, ()) for term in passage.sets)
        other, path = self.sources.includes[age.other], self.graphs[age.other].stored_at(header)
        return {term for term in terms if other.is_tested_behind(path, term)}

    def edits(self) -> Iterator[Edit]:
        """The new, deleted and renamed files, and the changed includes. A change of folder alone is no edit."""
        # An include can change while its own file does not, as when a macro elsewhere decides it.
        differing = collect((file, header) for _, file, header in self.edges)
        # The graphs take a forwarding header for unchanged, so that old violations stay old. Yet its lines were edited.
        for path in (move.old for move in self.sources.moves if move.leaves_forwarder):
            differing.setdefault(path, []).extend(self._lines(OLD, path).keys() ^ self._lines(NEW, path).keys())
        for old, new in changed_pairs(self.sources, differing):
            if old and new:
                yield from self._of_kept_file(old, new, set(differing.get(new, ())))
            elif only := old or new:
                file = lone_edit(NEW if new else OLD, file_at(only))
                includes = self._lines(file.age, only).values()
                yield file._replace(members=tuple(_include(file.age, file, *each) for each in includes))

    def _lines(self, age: Age, path: str) -> dict[str, tuple[str, IncludeLine]]:
        """By its key, each of a file's headers with the line that includes it."""
        lines = self.sources.includes[age].of(path)
        return {self.sources.key(age, header): (header, line) for header, line in lines.items()}

    def _of_kept_file(self, old: str, new: str, headers: set[str]) -> Iterator[Edit]:
        """The edits to a file that both revisions have. `headers` are those whose includes differ."""
        if not keeps_name(old, new):
            yield _renamed(old, new)
        if not headers:
            return
        file, lines = Edit("altered", file_at(old), file_at(new)), (self._lines(OLD, old), self._lines(NEW, new))
        lone = [
            [each for key, each in lines[age].items() if key in headers and key not in lines[age.other]] for age in AGES
        ]
        for age in AGES:
            # A line that reads as before is no edit, even if it now finds another file.
            spellings = {line.spelling for _, line in lone[age.other]}
            yield from (_include(age, file, *each) for each in lone[age] if each[1].spelling not in spellings)
        for key, (header, line) in lines[NEW].items():
            if key in headers and key in lines[OLD]:
                ways = lines[OLD][key][1].ways
                switched = self._switched.get((new, key)) if ways == line.ways else None
                altered = switched or Altered(CONDITION, _condition(ways), _condition(line.ways))
                yield _include(NEW, file, header, line)._replace(change="altered", altered=(altered,))


def _condition(ways: Ways) -> str:
    return "" if () in ways else " || ".join(" && ".join(map(str, way)) for way in ways)


def _include(age: Age, file: Edit, header: str, line: IncludeLine) -> Edit:
    """The include that only this revision of the file has."""
    target = Declaration("file", header[1:-1]) if header.startswith("<") else file_at(header)
    target = target._replace(parts={CONDITION: condition}) if (condition := _condition(line.ways)) else target
    edit = Edit(CHANGES[age], file.old, file.new, "includes", target)
    return edit._replace(place=(edit.subject.path, line.line))
