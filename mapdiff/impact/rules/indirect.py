"""For `indirect = true`: the chains by which bound files reach forbidden headers, and which of them a change makes."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import islice, pairwise

from mapdiff.cpp.conditions import ALWAYS, NEVER, Ways, either, further_ways
from mapdiff.graphs import Numbering, Reached, Step, groups, paths, union, walk
from mapdiff.grouping import collect
from mapdiff.impact.graph import Edge, SearchGraph
from mapdiff.impact.patterns import Ban, Bans
from mapdiff.impact.routes import Node, file_of

# Conditions can rule out the way from the nearest bound file. Then so many are tried for one include.
MOST_FILES_TRIED = 20
MOST_WAYS_TO_A_HEADER = 256
_MOST_ROUNDS = 8
"""How often files that include each other are gone through."""
Chains = dict[Edge, tuple[list[str], Ways]]
"""For each include that is to blame: a chain through it, and when its first file reached its last before."""


class Detours:
    """The includes by which the files of one ban reach a forbidden header through files that the rule leaves free.

    A chain through another bound file is that file's violation, and does not count again for each of its includers.
    """

    def __init__(self, graph: SearchGraph, bans: Bans, ban: Ban) -> None:
        def step(node: Node) -> list[Node]:
            own = bans.of(graph.path(file_of(node)))
            return [] if own and own.name == ban.name else list(graph.routes.step(node))

        self._routes, self._is_forbidden = graph.routes, cache(lambda file: bans.forbids(ban)(graph.path(file)))
        self._reaches = Reached(cache(step), lambda node: self._is_forbidden(file_of(node))).by

    def of(self, file: str) -> list[Edge]:
        headers = (file_of(node) for node in self._routes.step(file) if self._reaches(node))
        return [(file, header) for header in headers if not self._is_forbidden(header)]

    def chain(self, edge: Edge) -> list[str]:
        return next(self._routes.chains(edge, self._is_forbidden, self._reaches))


def new_chains(old: SearchGraph, new: SearchGraph, bans: Bans, *, by_build: bool) -> Chains:
    """The chains to forbidden headers that `old` lacks. `by_build` also counts what only other builds had.

    One include can bring a header to thousands of files. It is given once, with the shortest chain from the nearest.
    """
    searches = (_NewChains(old, new, bans, ban, bound, by_build) for ban, bound in bans.bound_indirectly(new).items())
    return {edge: (files, each.had_before(files)) for each in searches for edge, files in each.chains()}


class _Reaching:
    """Which of some headers each file of one revision reaches, and when."""

    def __init__(self, graph: SearchGraph, headers: Numbering) -> None:
        self._graph, self._headers = graph, headers
        self.maybe, self.always = graph.routes.reached(headers), graph.always.routes.reached(headers)
        self._ways: dict[str, dict[str, Ways | None]] = {}

    def when(self, file: str, header: str) -> Ways | None:
        """The builds in which the file reaches the header. None where there are too many ways."""
        known, bit = self._ways.setdefault(header, {}), self._headers.bit(header)

        def onwards(includer: str) -> list[str]:
            includes = () if self.always.by(includer) & bit else self._graph.includes(includer)
            return [each for each in includes if self.maybe.by(each) & bit]

        def through_includes(includer: str) -> Ways | None:
            below = {each: known.get(each, NEVER) for each in onwards(includer)}
            ways = {
                way: None
                for each, its_ways in below.items()
                for passage in self._graph.routes.passages(includer, each)
                for way in passage.before(its_ways or NEVER)
            }
            return None if None in below.values() or len(ways) > MOST_WAYS_TO_A_HEADER else either(ways)

        for group in groups([file], onwards, known):
            for _ in range(min(len(group), _MOST_ROUNDS)):
                for member in reversed(group):
                    known[member] = ALWAYS if self.always.by(member) & bit else through_includes(member)
        return known[file]


class _NewChains:
    """The search for one ban. It starts from the *suspects*: the includes that are new, or new under the ban."""

    def __init__(
        self, old: SearchGraph, new: SearchGraph, bans: Bans, ban: Ban, bound: list[str], by_build: bool
    ) -> None:
        self._old, self._new, self._bans, self._ban = old, new, bans, ban
        self._forbids = bans.forbids(ban)
        self._bound = dict.fromkeys(bound)
        self._newly_bound = {file for file in bound if self._old_ban(file) != ban}
        below = list(walk(bound, new.includes))
        self._suspects = dict.fromkeys((file, each) for file in below for each in self._suspect_includes(file))
        includers = collect((each, file) for file in below for each in new.includes(file)) if self._suspects else {}
        self._includers: Step = lambda file: includers.get(file, ())
        behind = walk((target for _, target in self._suspects), new.includes)
        self._headers = headers = Numbering(each for each in behind if self._forbids(new.path(each)))
        self._before, self._after = _Reaching(old, headers), _Reaching(new, headers)
        self._has = self._after.maybe
        self._forbidden_before = cache(lambda each: headers.where(lambda header: bans.forbids(each)(old.path(header))))
        self._widened = self._find_widened() if by_build and headers.numbers else {}

    def _find_widened(self) -> dict[str, int]:
        """For each file, the headers that it reached in some builds, and now reaches in others too."""
        before, sources = self._before, [source for source, _ in self._suspects]
        above = walk(sources, self._includers)
        in_doubt = union(before.maybe.by(file) & self._has.by(file) & ~before.always.by(file) for file in above)
        widened: dict[str, int] = {}
        for header in self._headers.members(in_doubt):
            gains = cache(partial(self._gains, header=header))
            for file in walk(filter(gains, sources), self._includers, gains):
                widened[file] = widened.get(file, 0) | self._headers.bit(header)
        return widened

    def _gains(self, file: str, header: str) -> bool:
        """Whether some build of the file reaches the header, and did not before."""
        holds = self._headers.holds
        if not holds(self._has.by(file), header) or holds(self._before.always.by(file), header):
            return False
        if not holds(self._before.maybe.by(file), header):
            return True
        old, new = self._before.when(file, header), self._after.when(file, header)
        return new == ALWAYS if old is None or new is None else bool(further_ways(old, new))

    def _had(self, file: str) -> int:
        """The headers that the file reached in each build that reaches them now."""
        return self._before.maybe.by(file) & ~self._widened.get(file, 0)

    def had_before(self, chain: list[str]) -> Ways:
        is_widened = self._headers.holds(self._widened.get(chain[0], 0), chain[-1])
        return (self._before.when(chain[0], chain[-1]) or NEVER) if is_widened else NEVER

    def chains(self) -> Iterator[tuple[Edge, list[str]]]:
        """Each include to blame, with its chain. Of several on one chain, the last stands for all."""
        if not self._headers.numbers:
            return
        shown: set[Edge] = set()
        explained = 0
        for source, target in reversed(self._suspects):
            # Where the target is bound itself, what it gained is reported there, and not again for its includers.
            brought = self._has.by(target) & ~self._offences(target) & ~self._nothing_new(source)
            if brought and (source, target) not in shown and (chain := self._chain(source, target, brought)):
                shown.update(pairwise(chain))
                yield (source, target), chain
            explained |= brought if (source, target) in shown else 0
        # The search upwards pays no heed to conditions, so it can miss a violation. That must not pass.
        for file in self._bound:
            for chain in self._onwards([file], missed) if (missed := self._offences(file) & ~explained) else ():
                edge = next((edge for edge in reversed([*pairwise(chain)]) if edge in self._suspects), (file, chain[1]))
                if not self._headers.holds(explained, chain[-1]) and self._is_reported(file, edge[0]):
                    explained |= self._headers.bit(chain[-1])
                    yield edge, chain

    def _suspect_includes(self, file: str) -> list[str]:
        """The file's includes that are new, have other conditions or macros, or have just come under the ban."""
        old, new, forbids = self._old, self._new, self._forbids
        known = set() if file in self._newly_bound else set(old.includes(file))
        return [
            each
            for each in new.includes(file)
            if each not in known
            or (forbids(new.path(each)) and not forbids(old.path(each)))
            or old.routes.passages(file, each) != new.routes.passages(file, each)
        ]

    def _chain(self, source: str, target: str, brought: int) -> list[str]:
        """Up from the include to the nearest bound file that gained one of these headers, and down to that header."""

        def includers(file: str) -> list[str]:
            return list(self._includers(file)) if brought & ~self._nothing_new(file) else []

        def is_offender(file: str) -> bool:
            return bool(brought & self._offences(file)) and self._is_reported(file, source)

        ups = islice((up[::-1] for up in paths([source], includers, is_offender) if target not in up), MOST_FILES_TRIED)
        chains = (chain for up in ups for chain in self._onwards([*up, target], brought & self._offences(up[0])))
        return next(chains, [])

    def _onwards(self, start: list[str], headers: int) -> Iterator[list[str]]:
        """The chains that begin with these files, and go on to one of these headers without coming back."""
        passed, is_goal = set(start), partial(self._headers.holds, headers)
        return self._new.routes.chains(
            start, is_goal, lambda to: file_of(to) not in passed and self._has.by(to) & headers
        )

    def _is_reported(self, bound: str, blamed: str) -> bool:
        return self._new.is_reported(bound) or self._new.is_reported(blamed)

    def _old_ban(self, file: str) -> Ban | None:
        return self._bans.of(self._old.path(file)) if self._old.has(file) else None

    def _nothing_new(self, file: str) -> int:
        """The forbidden headers that the bound files above this one already had through it."""
        had = 0 if file in self._newly_bound else self._had(file) & self._forbidden_before(self._ban)
        return had | self._headers.bit(file)

    def _offences(self, file: str) -> int:
        """The forbidden headers that make a new violation for this file. It takes old ones along to another layer."""
        if file not in self._bound:
            return 0
        old_ones = self._had(file) & self._forbidden_before(ban) if (ban := self._old_ban(file)) else 0
        return self._has.by(file) & ~self._headers.bit(file) & ~old_ones
