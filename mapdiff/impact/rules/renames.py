"""Keeps a rename from making a rule's old violations look new, or from switching the rule off."""

from collections.abc import Mapping
from posixpath import basename, dirname, join

from mapdiff.impact.graph import Direction, SearchGraph
from mapdiff.impact.patterns import Bans, is_matched, path_test, patterns_of, project_patterns
from mapdiff.options import Rule

Renames = Mapping[str, tuple[str, str]]
"""The old and the new path of each file that has a new name in its folder, or whose whole folder has."""


def across_renames(rule: Rule, direction: Direction) -> Direction:
    """The change between two graphs in both of which a renamed file has the one path that the rule knows it by."""
    _, old, new, _ = direction
    kept = {file: (old.path(file), new.path(file)) for file in new.files() if old.has(file)}
    folders = {dirname(new.path(file)) for file in new.files()}
    renames = {
        file: (before, after)
        for file, (before, after) in kept.items()
        if before != after and (dirname(before) == dirname(after) or dirname(before) not in folders)
    }
    if not renames:
        return direction
    before = _with_paths(old, _new_paths(renames, old, new, rule))
    return direction._replace(before=before, after=_with_paths(new, _old_paths(renames, old, new, rule)))


def _with_paths(graph: SearchGraph, paths: dict[str, str]) -> SearchGraph:
    return SearchGraph(graph, path=lambda file: paths.get(file) or graph.path(file)) if paths else graph


def _new_paths(renames: Renames, old: SearchGraph, new: SearchGraph, rule: Rule) -> dict[str, str]:
    """The new path of each file whose pattern was renamed with it. Otherwise its old violations would look new.

    The signs are that the rule is edited, and that the new path fits a pattern which no old path does. Where the old
    config is not known, a file's own forbidden includes count as new, since nothing shows that the rule bound it.
    """
    if rule.is_edited is False:
        return {}
    tests = {each: path_test([each]) for each in patterns_of(rule)}
    arrived = [test for each, test in tests.items() if not is_matched(each, old)]
    offenders = set() if rule.is_edited or rule.cycles else {file for file, _ in Bans(rule).banned_includes(new)}
    return {
        file: after
        for file, (before, after) in renames.items()
        if any(test(after) for test in arrived) and file not in offenders
        if not any(test(before) and not test(after) for test in tests.values())
    }


def _old_paths(renames: Renames, old: SearchGraph, new: SearchGraph, rule: Rule) -> dict[str, str]:
    """The old path of each file whose pattern was left behind, and of new files beside it, so the rule stays on."""
    patterns = project_patterns(rule.sources, rule.forbid, rule.components, *rule.layers)
    tests = [path_test([each]) for each in patterns_of(rule)]
    emptied = [path_test([each]) for each in patterns if not is_matched(each, new)]
    old_folders = {dirname(old.path(file)) for file in old.files()}

    def is_left_behind(before: str, after: str) -> bool:
        joins_others = dirname(after) != dirname(before) and dirname(after) in old_folders
        fits_another = any(test(after) and not test(before) for test in tests)
        return any(test(before) for test in emptied) and not joins_others and not fits_another

    left = {file: before for file, (before, after) in renames.items() if is_left_behind(before, after)}
    folders = {dirname(new.path(file)): dirname(before) for file, before in left.items()}
    new_files = ((file, new.path(file)) for file in new.files() if not old.has(file))
    return left | {file: join(folders[dirname(at)], basename(at)) for file, at in new_files if dirname(at) in folders}
