"""Includes that a rule forbids, directly or through other headers, and that the old revision did not have."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mapdiff.impact.bitsets import Numbering, Reached
from mapdiff.impact.patterns import path_test
from mapdiff.impact.revision import Edge, Revision
from mapdiff.impact.walks import Paths, Test, reverse, walk
from mapdiff.options import Rule


class Ban(NamedTuple):
    """The files that pass one test must not include those that pass the other. Both tests take a path."""

    binds: Test
    forbids: Test


def bans_of(rule: Rule) -> list[Ban]:
    if rule.forbid:
        return [Ban(path_test(rule.sources) if rule.sources else lambda _: True, path_test(rule.forbid))]
    return [_layer_ban(sum(rule.layers[:at], ()), layer) for at, layer in enumerate(rule.layers) if at]


def _layer_ban(above: Sequence[str], layer: Sequence[str]) -> Ban:
    """A file that fits several layers is in the first."""
    is_above, fits = path_test(above), path_test(layer)
    return Ban(lambda path: fits(path) and not is_above(path), is_above)


def direct(old: Revision, new: Revision, bans: Sequence[Ban]) -> list[Edge]:
    """Whole revisions are compared, since a move can put an unchanged include under a ban."""
    known = {edge for ban in bans for edge in _banned_includes(old, ban)}
    return [edge for ban in bans for edge in _banned_includes(new, ban) if edge not in known]


def _bound_files(revision: Revision, ban: Ban) -> list[str]:
    return [file for file in revision.files() if ban.binds(revision.path(file))]


def _banned_includes(revision: Revision, ban: Ban) -> Iterator[Edge]:
    for file in _bound_files(revision, ban):
        yield from (
            (file, each) for each in revision.includes(file) if each != file and ban.forbids(revision.path(each))
        )


def indirect(old: Revision, new: Revision, bans: Sequence[Ban]) -> Iterator[tuple[Edge, list[str]]]:
    """Each include that lets a bound file reach a forbidden header for the first time, with a chain through it.

    One include can do that to thousands of files. It is given once, with the shortest chain from the nearest file.
    """
    for ban in bans:
        yield from _IndirectSearch(old, new, ban, bans).chains()


class _IndirectSearch:
    def __init__(self, old: Revision, new: Revision, ban: Ban, all_bans: Sequence[Ban]) -> None:
        self._old, self._new, self._ban = old, new, ban
        self._bound = set(bound := _bound_files(new, ban))
        self._newly_bound = self._bound.difference(_bound_files(old, ban))
        below = list(walk(bound, new.includes))
        self._includers = reverse(below, new.includes)
        self._suspects = [(file, each) for file in below for each in self._suspect_includes(file)]
        behind = walk((target for _, target in self._suspects), new.includes)
        self._headers = headers = Numbering(each for each in behind if ban.forbids(new.path(each)))
        self._had, self._has = Reached(old.includes, headers), Reached(new.includes, headers)
        # A file that moves to another layer takes its old violations with it, so every ban of the rule counts here.
        self._forbidden_before = {
            each: sum(headers.bit(header) for header in headers.numbers if each.forbids(old.path(header)))
            for each in all_bans
        }

    def chains(self) -> Iterator[tuple[Edge, list[str]]]:
        """Of several new includes on one chain, the one nearest the forbidden header stands for all."""
        shown: set[Edge] = set()
        for source, target in reversed(self._suspects):
            if (source, target) in shown:
                continue
            # Where the target is bound itself, what it gained is reported there, and not again for its includers.
            brought = self._has.by(target) & ~self._offences(target)
            if brought and (chain := self._chain(source, target, brought & ~self._nothing_new(source))):
                shown.update(pairwise(chain))
                yield (source, target), chain

    def _suspect_includes(self, file: str) -> list[str]:
        """Those that are new, or have an end that has just come under the ban."""
        old, new, forbids = self._old, self._new, self._ban.forbids
        known = set() if file in self._newly_bound else set(old.includes(file))
        return [
            each
            for each in new.includes(file)
            if each not in known or (forbids(new.path(each)) and not forbids(old.path(each)))
        ]

    def _chain(self, source: str, target: str, brought: int) -> list[str]:
        """Up from the include to the nearest bound file that gained one of these headers, and down to that header."""

        def includers(file: str) -> Iterable[str]:
            return self._includers(file) if brought & ~self._nothing_new(file) else ()

        up = Paths(source, includers).to_nearest(lambda file: bool(brought & self._offences(file)))
        if not up or target in up:
            return []
        headers, passed = brought & self._offences(up[-1]), set(up)
        below = Paths(target, lambda file: [each for each in self._new.includes(file) if each not in passed])
        down = below.to_nearest(lambda file: self._headers.holds(headers, file))
        return [*reversed(up), *down] if down else []

    def _nothing_new(self, file: str) -> int:
        """The forbidden headers that the bound files above this one already had through it."""
        had = 0 if file in self._newly_bound else self._had.by(file) & self._forbidden_before[self._ban]
        return had | self._headers.bit(file)

    def _offences(self, file: str) -> int:
        """The forbidden headers that make a new violation for this file."""
        if file not in self._bound:
            return 0
        offences = self._has.by(file) & ~self._headers.bit(file)
        for ban, forbidden in self._forbidden_before.items():
            if self._old.has(file) and ban.binds(self._old.path(file)):
                offences &= ~(self._had.by(file) & forbidden)
        return offences
