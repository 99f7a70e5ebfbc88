"""What the patterns of a rule match, and what a `forbid` or `layers` rule bans."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from mapdiff.cpp.suffixes import made_from
from mapdiff.graphs import Test
from mapdiff.grouping import collect
from mapdiff.impact.graph import Edge, SearchGraph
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


def pair_test(pairs: Sequence[tuple[str, str]]) -> Callable[[str, str], bool]:
    """A test for the two paths of an include against any of these pairs of patterns."""
    ends = [(Patterns([source]), Patterns([target])) for source, target in pairs]
    targets_of = cache(lambda file: [(to, name) for source, to in ends if (name := source.name(file)) is not None])
    return lambda file, header: any(target.match(header, name) for target, name in targets_of(file))


def patterns_of(rule: Rule) -> list[str]:
    """All of the rule's patterns, each once and without its `!`."""
    lists = rule.sources, rule.forbid, rule.components, *rule.layers, *rule.allow
    return list(dict.fromkeys(pattern.lstrip("!") for patterns in lists for pattern in patterns))


def project_patterns(*lists: Sequence[str]) -> list[str]:
    """Those of the patterns that take in files of the project."""
    return list(dict.fromkeys(each for patterns in lists for each in patterns if not each.startswith(("!", "<"))))


def is_matched(pattern: str, *graphs: SearchGraph) -> bool:
    """Whether it matches some file or, in angle brackets, some included header."""
    return any(
        name_in(pattern)(graph.path(each)) is not None
        for graph in graphs
        for file in graph.files()
        for each in (graph.includes(file) if pattern.startswith("<") else [file])
    )


class Ban(NamedTuple):
    """Files that a rule forbids the same headers have the same ban. A `forbid` rule counts as two layers."""

    layer: int
    name: str
    """What `{name}` stands for in their paths."""


class Bans:
    """Gives each path its ban under one rule, and each ban its forbidden headers. A file with a ban is *bound*.

    A rule on cycles or cost binds what its `from` matches, as a `forbid` rule does.
    """

    def __init__(self, rule: Rule) -> None:
        self._first, self._is_indirect = 0 if rule.layers else 1, rule.indirect
        self._layers = [Patterns(each) for each in rule.layers or (rule.forbid, rule.sources)]
        self.of, self.forbids = cache(self._of), cache(self._forbids)

    def _of(self, path: str) -> Ban | None:
        """The ban of the first layer that the path fits. None for a file that the rule leaves free."""
        for layer in range(self._first, len(self._layers)):
            if (name := self._layers[layer].name(path)) is not None:
                return Ban(layer, name) if layer else None
        return None

    def _forbids(self, ban: Ban) -> Test:
        above = self._layers[: ban.layer]
        return cache(lambda path: any(layer.match(path, ban.name) for layer in above))

    def bound_indirectly(self, graph: SearchGraph) -> dict[Ban, list[str]]:
        """The files of each ban that must not even reach its headers. Without `indirect` there are none."""
        files = graph.files() if self._is_indirect else ()
        return dict(sorted(collect((ban, file) for file in files if (ban := self.of(graph.path(file)))).items()))

    def banned_includes(self, graph: SearchGraph) -> Iterator[Edge]:
        for file in graph.files():
            if ban := self.of(own := graph.path(file)):
                forbids, paths = self.forbids(ban), ((each, graph.path(each)) for each in graph.includes(file))
                yield from ((file, each) for each, path in paths if path != own and forbids(path))
