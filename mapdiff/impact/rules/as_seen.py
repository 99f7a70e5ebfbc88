"""The graph that a rule is checked on: without the includes that it allows, and with renames made harmless."""

from collections.abc import Sequence
from functools import cache
from posixpath import basename, dirname, join
from typing import NamedTuple

from mapdiff.graphs.walks import Test
from mapdiff.impact.patterns import exists, pair_test, path_test, patterns_of, wanted_patterns
from mapdiff.impact.rules.bans import Bans
from mapdiff.impact.search.revisions import SearchGraph
from mapdiff.options import Rule


def without_allowed(graph: SearchGraph, rule: Rule) -> SearchGraph:
    """The graph less the includes that the rule allows."""
    tests = [(path_test([source]), pair_test(source, target)) for source, target in rule.allow]
    tests_for = cache(lambda file: [test for is_source, test in tests if is_source(graph.path(file))])

    def counts(file: str, header: str) -> bool:
        own = tests_for(file)
        return not own or not any(test(graph.path(file), graph.path(header)) for test in own)

    return SearchGraph(graph, counts) if tests else graph


class _Rename(NamedTuple):
    """A file that has a new name in its folder, or whose whole folder is gone and lives on under another name."""

    file: str
    before: str
    after: str


def _renames(old: SearchGraph, new: SearchGraph) -> list[_Rename]:
    kept = (_Rename(file, old.path(file), new.path(file)) for file in new.files() if old.has(file))
    moves = [each for each in kept if each.before != each.after]
    folders = {dirname(new.path(file)) for file in new.files()} if moves else set()
    return [
        each for each in moves if dirname(each.before) == dirname(each.after) or dirname(each.before) not in folders
    ]


def _unmatched(patterns: Sequence[str], graph: SearchGraph) -> list[Test]:
    return [test for test in (path_test([each]) for each in patterns) if not exists(test, [graph])]


def _with_paths(graph: SearchGraph, paths: dict[str, str]) -> SearchGraph:
    return SearchGraph(graph, path=lambda file: paths.get(file) or graph.path(file)) if paths else graph


def across_renames(old: SearchGraph, new: SearchGraph, rule: Rule) -> tuple[SearchGraph, SearchGraph]:
    """The two graphs, in both of which a renamed file has the one path that the rule knows it by."""
    if not (renames := _renames(old, new)):
        return old, new
    return _with_paths(old, _new_paths(renames, old, new, rule)), _with_paths(new, _old_paths(renames, old, new, rule))


def _new_paths(renames: Sequence[_Rename], old: SearchGraph, new: SearchGraph, rule: Rule) -> dict[str, str]:
    """The new path of each file whose pattern was renamed with it. Otherwise its old violations would look new.

    The signs are that the rule is edited, and that the new path fits a pattern which no old path does. Where the old
    config is not known, a file's own forbidden includes count as new, since nothing shows that the rule bound it.
    """
    if rule.is_edited is False:
        return {}
    arrived, tests = _unmatched(patterns_of(rule), old), [path_test([each]) for each in patterns_of(rule)]
    offenders = set() if rule.is_edited or rule.cycles else {file for file, _ in Bans(rule).banned_includes(new)}
    return {
        file: after
        for file, before, after in renames
        if any(test(after) for test in arrived) and file not in offenders
        if not any(test(before) and not test(after) for test in tests)
    }


def _old_paths(renames: Sequence[_Rename], old: SearchGraph, new: SearchGraph, rule: Rule) -> dict[str, str]:
    """The old path of each file whose pattern was left behind, and of new files beside it, so the rule stays on."""
    emptied, tests = _unmatched(wanted_patterns(rule), new), [path_test([each]) for each in patterns_of(rule)]
    old_folders = {dirname(old.path(file)) for file in old.files()}

    def is_left_behind(before: str, after: str) -> bool:
        joins_others = dirname(after) != dirname(before) and dirname(after) in old_folders
        fits_another = any(test(after) and not test(before) for test in tests)
        return any(test(before) for test in emptied) and not joins_others and not fits_another

    left = [each for each in renames if is_left_behind(each.before, each.after)]
    folders = {dirname(each.after): dirname(each.before) for each in left}
    new_files = ((file, new.path(file)) for file in new.files() if not old.has(file))
    beside = {
        file: join(folders[dirname(path)], basename(path)) for file, path in new_files if dirname(path) in folders
    }
    return beside | {each.file: each.before for each in left}
