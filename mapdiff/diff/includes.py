"""The edits to files and their includes. A header from outside the project is a file without a path."""

from collections import Counter
from collections.abc import Iterator, Mapping

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.conditions import Term, Ways, further_ways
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
    """A new or deleted file has its includes as `members`. A file that only changed its folder is no edit."""
    # An include can change while its own file does not, as when a macro elsewhere decides it.
    includers = {edge.source for edge in sources.changed_edges}
    edits: list[Edit] = []
    for old, new in _pairs(sources, {*sources.changed_files, *includers}):
        if old and new:
            edits += _of_kept_file(sources, old, new)
        elif path := old or new:
            edits.append(_whole_file(sources, NEW if new else OLD, path))
    return edits


def _pairs(sources: Sources, paths: set[str]) -> list[FilePair]:
    # A file that leaves a forwarding header is still there, so its content comes as a new file.
    new_paths = {move.old: move.new for move in sources.moves if not move.leaves_forwarder}
    old_paths = {new: old for old, new in new_paths.items()}
    before, after = sources.trees
    unreadable = sources.unreadable()
    pairs: list[FilePair] = []
    for new in sorted({new_paths.get(path, path) for path in paths}):
        old = old_paths.get(new, new)
        if (sources.is_reported(old) or sources.is_reported(new)) and unreadable.keys().isdisjoint((old, new)):
            pairs.append((old if before.has(old) else None, new if after.has(new) else None))
    return pairs


def _condition(ways: Ways) -> str:
    return "" if () in ways else " || ".join(" && ".join(map(str, way)) for way in ways)


def _header(header: str, line: IncludeLine) -> Declaration:
    file = Declaration("file", header[1:-1]) if header.startswith("<") else file_at(header)
    return file if () in line.ways else file._replace(parts={CONDITION: _condition(line.ways)})


def _include(age: Age, file: Edit, header: str, line: IncludeLine) -> Edit:
    """The include that only this revision of the file has."""
    edit = Edit("added" if age is NEW else "removed", file.old, file.new, "includes", _header(header, line))
    return edit._replace(place=(edit.subject.path, line.line))


def _whole_file(sources: Sources, age: Age, path: str) -> Edit:
    file = Edit("added", None, file_at(path)) if age is NEW else Edit("removed", file_at(path), None)
    lines = sources.includes[age].of(path)
    return file._replace(members=tuple(_include(age, file, header, line) for header, line in lines.items()))


def _of_kept_file(sources: Sources, old: str, new: str) -> Iterator[Edit]:
    file = Edit("altered", file_at(old), file_at(new))
    if old.rpartition("/")[2] != new.rpartition("/")[2]:
        yield file._replace(altered=(Altered("name", old, new),))
    if not sources.may_differ:
        return
    lines = sources.includes[OLD].of(old), sources.includes[NEW].of(new)
    # By the header's new path, so that a moved or renamed one is the same in both.
    headers = [{sources.graphs[age].key(header): header for header in lines[age]} for age in AGES]
    before = {header: lines[OLD][header] for key, header in headers[OLD].items() if key not in headers[NEW]}
    after = {header: lines[NEW][header] for key, header in headers[NEW].items() if key not in headers[OLD]}
    yield from (_include(OLD, file, header, before[header]) for header in _written_only_in(before, after))
    yield from (_include(NEW, file, header, after[header]) for header in _written_only_in(after, before))
    for key, header in headers[NEW].items():
        if key in headers[OLD]:
            old_line, new_line = lines[OLD][headers[OLD][key]], lines[NEW][header]
            if altered := _alterations(old_line.ways, new_line.ways, sources.switched.get((new, key))):
                yield _include(NEW, file, header, new_line)._replace(change="altered", altered=altered)


def _written_only_in(here: Mapping[str, IncludeLine], there: Mapping[str, IncludeLine]) -> Iterator[str]:
    """A line that reads as before is no edit, even if it now finds another file."""
    spellings = Counter(line.spelling for line in there.values())
    for header, line in here.items():
        spellings[line.spelling] -= 1
        if spellings[line.spelling] < 0:
            yield header


def _alterations(old: Ways, new: Ways, switched: tuple[set[Term], set[Term]] | None) -> tuple[Altered, ...]:
    """An include is altered if other builds take it now, or if the file's macros switch other includes behind it."""
    if further_ways(old, new) or further_ways(new, old):
        return (Altered(CONDITION, _condition(old), _condition(new)),)
    if switched:
        before, after = (" && ".join(sorted(map(str, terms))) for terms in switched)
        return (Altered(MACROS, before, after),)
    return ()
