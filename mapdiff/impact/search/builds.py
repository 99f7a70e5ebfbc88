"""Works out in which builds a file reaches a header, so that two revisions can be compared build by build."""

from mapdiff.cpp.conditions import ALWAYS, NEVER, Ways, either
from mapdiff.graphs.bitsets import Numbering
from mapdiff.graphs.walks import groups
from mapdiff.impact.search.revisions import SearchGraph

MOST_WAYS_TO_A_HEADER = 256
_MOST_ROUNDS = 8
"""How often files that include each other are gone through."""


class Reaching:
    """Which of some headers each file of one revision reaches, and when."""

    def __init__(self, graph: SearchGraph, headers: Numbering) -> None:
        self._graph, self._headers = graph, headers
        self.maybe, self.always = graph.routes.reached(headers), graph.always.routes.reached(headers)
        self._ways: dict[str, dict[str, Ways | None]] = {}

    def when(self, file: str, header: str) -> Ways | None:
        """None where there are too many ways."""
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
