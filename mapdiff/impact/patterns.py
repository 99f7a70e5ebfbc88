"""What the patterns of a rule match."""

from collections.abc import Callable, Sequence
from functools import cache

from mapdiff.cpp.suffixes import made_from
from mapdiff.graphs.walks import Test
from mapdiff.impact.search.revisions import SearchGraph
from mapdiff.options import NAME, Rule, matcher

_MARK = "\0"


@cache
def name_in(pattern: str) -> Callable[[str], str | None]:
    """Gives what `{name}` stands for in a path: "" for a pattern without it, and None for a path that does not match.

    Only a pattern in angle brackets matches an external header, or `net/*` would take in `<linux/net/a.h>`.
    A template such as `config.h.in` also answers to the name of its header.
    """
    may_match, matches = matcher([pattern.replace(NAME, "*")]), matcher([pattern.replace(NAME, _MARK)])
    start, _, end = next((part for part in pattern.split("/") if NAME in part), "").partition(NAME)

    def name(path: str) -> str | None:
        if not path or path.startswith("<") != pattern.startswith("<") or not may_match(path):
            return None
        if NAME not in pattern:
            return ""
        # Each part of the path in turn gets a mark, which only the mark in the pattern matches.
        parts = path.split("/")
        for at, part in enumerate(parts):
            found = part.removeprefix(start).removesuffix(end)
            marked = "/".join([*parts[:at], start + _MARK + end, *parts[at + 1 :]])
            if found and part == start + found + end and matches(marked):
                return found
        return None

    def name_of_file_or_template(path: str) -> str | None:
        found = name(path)
        return name(header) if found is None and (header := made_from(path)) else found

    return name_of_file_or_template


class Patterns:
    """A list of patterns. One with `!` takes paths out, and a list of only such takes them out of all paths."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._wanted = [cache(name_in(each)) for each in patterns if not each.startswith("!")]
        self._taken_out = [cache(name_in(each.lstrip("!"))) for each in patterns if each.startswith("!")]

    def name(self, path: str) -> str | None:
        """An includer's `{name}` by the first pattern that matches: "" if that has none, and None if none matches."""
        if not path or any(each(path) is not None for each in self._taken_out):
            return None
        return next((name for each in self._wanted if (name := each(path)) is not None), None if self._wanted else "")

    def match(self, path: str, name: str) -> bool:
        """Whether a header matches for its includer's name. With none, `{name}` is any folder, and takes none out."""
        if not path or any(each(path) in ("", name) for each in self._taken_out):
            return False
        found = (each(path) for each in self._wanted)
        return not self._wanted or any(each in ("", name) if name else each is not None for each in found)


def path_test(patterns: Sequence[str]) -> Test:
    """A test for a path against a list of patterns. An empty list matches every path."""
    name = Patterns(patterns).name
    return cache(lambda path: name(path) is not None)


def pair_test(source: str, target: str) -> Callable[[str, str], bool]:
    """A test for the two paths of an include."""
    name_of, targets = cache(Patterns([source]).name), Patterns([target])
    return lambda file, header: (name := name_of(file)) is not None and targets.match(header, name)


def patterns_of(rule: Rule) -> list[str]:
    """All of the rule's patterns, each once and without its `!`."""
    lists = rule.sources, rule.forbid, rule.components, *rule.layers, *rule.allow
    return list(dict.fromkeys(pattern.lstrip("!") for patterns in lists for pattern in patterns))


def wanted_patterns(rule: Rule) -> list[str]:
    """The patterns that bring files of the project under the rule."""
    lists = rule.sources, rule.forbid, rule.components, *rule.layers
    return list(dict.fromkeys(each for patterns in lists for each in patterns if not each.startswith(("!", "<"))))


def exists(test: Test, graphs: Sequence[SearchGraph], external: bool = False) -> bool:
    """Whether the path of some file passes, or with `external` that of some included header."""
    return any(
        test(graph.path(each))
        for graph in graphs
        for file in graph.files()
        for each in (graph.includes(file) if external else [file])
    )
