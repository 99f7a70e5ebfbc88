"""The graph that a rule is checked on: without the includes that it allows, and with the renames that it followed."""

from functools import cache

from mapdiff.impact.patterns import exists, pair_test, path_test, patterns_of
from mapdiff.impact.search.graph import SearchGraph
from mapdiff.options import Rule


def without_allowed(graph: SearchGraph, rule: Rule) -> SearchGraph:
    """The graph less the includes that the rule allows."""
    tests = [(path_test([source]), pair_test(source, target)) for source, target in rule.allow]
    tests_for = cache(lambda file: [test for is_source, test in tests if is_source(graph.path(file))])

    def counts(file: str, header: str) -> bool:
        own = tests_for(file)
        return not own or not any(test(graph.path(file), graph.path(header)) for test in own)

    return SearchGraph(graph, counts) if tests else graph


def with_followed_renames(old: SearchGraph, new: SearchGraph, rule: Rule) -> SearchGraph:
    """The old graph, in which a file has its new path if the rule's pattern was renamed along with it.

    The rule then says nothing about the old name, and the file's old violations would all look new. The signs are
    that the new path fits a pattern which no old path does, and that no pattern is left which only old paths fit.
    """
    moves = {file: new.path(file) for file in new.files() if old.has(file) and old.path(file) != new.path(file)}
    tests = [path_test([each]) for each in patterns_of(rule)] if moves else []
    arrived = [test for test in tests if not exists(test, [old])]
    emptied = [test for test in tests if not exists(test, [new])]
    folders = {_folder(new.path(file)) for file in new.files()} if arrived else set()

    def is_followed(before: str, after: str) -> bool:
        is_rename = _folder(before) == _folder(after) or _folder(before) not in folders
        return is_rename and any(test(after) for test in arrived) and not any(test(before) for test in emptied)

    renamed = {file: path for file, path in moves.items() if is_followed(old.path(file), path)}
    return SearchGraph(old, path=lambda file: renamed.get(file) or old.path(file)) if renamed else old


def _folder(path: str) -> str:
    return path.rpartition("/")[0]
