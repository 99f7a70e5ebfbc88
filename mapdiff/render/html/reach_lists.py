"""The full lists of the files that gained or lost a header, and the links to them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mapdiff.grouping import collect
from mapdiff.render import effects
from mapdiff.render.effects import Tally
from mapdiff.render.lines import Line
from mapdiff.report import Report
from mapdiff.report.basics import Change, Ref
from mapdiff.report.impact import Chain, Reach

Sentence = Sequence[tuple[str, str]]
"""Pieces of text, each with the address that it links to, or with an empty one."""
_MOST_IN_ONE_TOTAL = 8
"""How many headers share a line of the summary."""


class ReachList(NamedTuple):
    """The files that gained one header, or those that lost it."""

    address: str
    tally: Tally
    header: Ref
    parts: dict[int | None, list[Chain]]
    """By the cause that counts them, the greatest part first. Under None stand those that no cause counts."""


def _totals(report: Report) -> Iterator[Reach]:
    """Where some files gain a header and others come to have it in every build, each of the two is a total."""
    for each in report.reach:
        yield each
        listed = {chain.change for chain in each.chains if chain.of_always}
        gained = each.always[0] if each.gained and "added" in listed else 0
        lost = each.always[1] if each.lost and "removed" in listed else 0
        yield each._replace(gained=0, lost=0, always=(gained, lost))


def _sentence(tally: Tally, headers: Iterable[tuple[str, str]]) -> Sentence:
    pieces = [piece for header in headers for piece in ((", ", ""), header)]
    return (tally.start, ""), *pieces[1:], *([(tally.end, "")] if tally.end else [])


class ReachLists:
    def __init__(self, report: Report) -> None:
        self.all: list[ReachList] = []
        self.totals: list[Sentence] = []
        """All of the report's changes in reach, the greatest first."""
        self._addresses: dict[tuple[Ref, Change, bool, int | None], str] = {}
        for tally, group in effects.reach_groups(_totals(report)):
            headers = [(each.header.text, self._add(tally, each)) for each in group]
            for at in range(0, len(headers), _MOST_IN_ONE_TOTAL):
                self.totals.append(_sentence(tally, headers[at : at + _MOST_IN_ONE_TOTAL]))

    def _add(self, tally: Tally, reach: Reach) -> str:
        """Adds the list of one total, and gives its address."""
        chains = [each for each in reach.chains if (each.change, each.of_always) == (tally.change, tally.is_always)]
        chains.sort(key=lambda each: (len(each.path), each.path[0].text))
        parts = collect((cause, each) for each in chains for cause in each.causes or [None])
        parts = dict(sorted(parts.items(), key=lambda part: (part[0] is None, -len(part[1]))))
        address = f"reach-{len(self.all) + 1}"
        self.all.append(ReachList(address, tally, reach.header, parts))
        # Headers without a name have equal refs, and differ only in their causes.
        for cause in parts.keys() - {None} or {None}:
            self._addresses.setdefault((reach.header, tally.change, tally.is_always, cause), address)
        return address

    def address(self, tally: Tally, header: Ref, line: Line) -> str:
        """Of the list that holds one change's files, with that change's part first. Empty if there is none."""
        key = header, tally.change, tally.is_always
        found = self._addresses.get((*key, line.change)) or self._addresses.get((*key, None))
        return f"{found}/{line.address}" if found else ""

    def sentences(self, reaches: Iterable[Reach], line: Line) -> Iterator[Sentence]:
        """What one change did to reach, with each header a link."""
        for tally, group in effects.reach_groups(reaches):
            yield _sentence(tally, [(each.header.text, self.address(tally, each.header, line)) for each in group])
