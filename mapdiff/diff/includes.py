"""The edits to files and their includes. A header from outside the project is a file without a path."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.conditions import Term, Ways
from mapdiff.cpp.preprocess import IncludeLine
from mapdiff.cpp.sources import Sources
from mapdiff.declarations.model import Declaration
from mapdiff.diff.model import Altered, Edit

FilePair = tuple[str | None, str | None]
"""A file's old and new path. It is new or deleted if one is None."""
CONDITION = "condition"
"""The key in an included file's `parts` that says when a build takes it. It is absent if every build does."""
MACROS = "macros"
"""The part of an include that says which tests behind it the includer's macros meet."""


def file_at(path: str) -> Declaration:
    return Declaration("file", path, path=path)


def changed_pairs(sources: Sources) -> list[FilePair]:
    """The changed files that are to be reported and can be read."""
    return _pairs(sources, set(sources.changed_files))


def include_edits(sources: Sources) -> list[Edit]:
    """The new, deleted and renamed files, and the changed includes. A file that only changed its folder is no edit."""
    # An include can change while its own file does not, as when a macro elsewhere decides it.
    differing = defaultdict(set)
    for edge in sources.changed_edges:
        differing[edge.source].add(edge.target)
    # The graphs take a forwarding header for unchanged, so that old violations stay old. Yet its lines were edited.
    for path in (move.old for move in sources.moves if move.leaves_forwarder):
        differing[path] |= _lines(sources, OLD, path).keys() ^ _lines(sources, NEW, path).keys()
    edits: list[Edit] = []
    for old, new in _pairs(sources, {*sources.changed_files, *differing}):
        if old and new:
            edits += _of_kept_file(sources, old, new, differing[new])
        elif only := old or new:
            edits.append(_whole_file(sources, NEW if new else OLD, only))
    return edits


def is_included_otherwise(old: str, new: str) -> bool:
    """Whether a header kept its name but not its path below `include/`, which is what its users write."""
    before, after = (f"/{path}".rpartition("/include/") for path in (old, new))
    return old.rpartition("/")[2] == new.rpartition("/")[2] and bool(before[1]) and before[1:] != after[1:]


def moved_headers(sources: Sources) -> list[Edit]:
    """The headers that users must now include by another path. Docs cannot tell, as they may shorten a path."""
    moves = ((old, new) for old, new in changed_pairs(sources) if old and new and is_included_otherwise(old, new))
    return [Edit("altered", file_at(old), file_at(new), altered=(Altered("name", old, new),)) for old, new in moves]


def _pairs(sources: Sources, paths: set[str]) -> list[FilePair]:
    old_paths = {new: old for old, new in sources.new_paths.items()}
    before, after = sources.trees
    unreadable = sources.unreadable()
    pairs: list[FilePair] = []
    for new in sorted({sources.new_paths.get(path, path) for path in paths}):
        old = old_paths.get(new, new)
        if (sources.is_reported(old) or sources.is_reported(new)) and unreadable.keys().isdisjoint((old, new)):
            pairs.append((old if before.has(old) else None, new if after.has(new) else None))
    return pairs


def _condition(ways: Ways) -> str:
    return "" if () in ways else " || ".join(" && ".join(map(str, way)) for way in ways)


def _lines(sources: Sources, age: Age, path: str) -> dict[str, tuple[str, IncludeLine]]:
    """A file's headers with their lines. The key is the header's new path, which a moved one has in both revisions."""
    return {sources.graphs[age].key(header): (header, line) for header, line in sources.includes[age].of(path).items()}


def _include(age: Age, file: Edit, header: str, line: IncludeLine) -> Edit:
    """The include that only this revision of the file has."""
    target = Declaration("file", header[1:-1]) if header.startswith("<") else file_at(header)
    target = target._replace(parts={CONDITION: condition}) if (condition := _condition(line.ways)) else target
    edit = Edit("added" if age is NEW else "removed", file.old, file.new, "includes", target)
    return edit._replace(place=(edit.subject.path, line.line))


def _whole_file(sources: Sources, age: Age, path: str) -> Edit:
    """A new or deleted file, with its includes as `members`."""
    file = Edit("added", None, file_at(path)) if age is NEW else Edit("removed", file_at(path), None)
    return file._replace(members=tuple(_include(age, file, *each) for each in _lines(sources, age, path).values()))


def _of_kept_file(sources: Sources, old: str, new: str, headers: Collection[str]) -> Iterator[Edit]:
    """The edits to a file that both revisions have. `headers` are those whose includes differ."""
    file = Edit("altered", file_at(old), file_at(new))
    if old.rpartition("/")[2] != new.rpartition("/")[2]:
        yield file._replace(altered=(Altered("name", old, new),))
    if not headers:
        return
    lines = [_lines(sources, age, path) for age, path in ((OLD, old), (NEW, new))]
    lone = [
        [each for key, each in lines[age].items() if key in headers and key not in lines[age.other]] for age in AGES
    ]
    for age in AGES:
        # A line that reads as before is no edit, even if it now finds another file.
        spellings = {line.spelling for _, line in lone[age.other]}
        yield from (_include(age, file, *each) for each in lone[age] if each[1].spelling not in spellings)
    for key, (header, line) in lines[NEW].items():
        if key in headers and key in lines[OLD]:
            altered = _alteration(lines[OLD][key][1].ways, line.ways, sources.switched.get((new, key)))
            yield _include(NEW, file, header, line)._replace(change="altered", altered=(altered,))


def _alteration(old: Ways, new: Ways, switched: tuple[set[Term], set[Term]] | None) -> Altered:
    """Other builds take the include now, or the file's macros switch other includes behind it."""
    if switched and old == new:
        return Altered(MACROS, *(" && ".join(sorted(map(str, terms))) for terms in switched))
    return Altered(CONDITION, _condition(old), _condition(new))
