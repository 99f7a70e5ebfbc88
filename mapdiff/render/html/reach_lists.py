"""The full lists of the files that gained or lost a header, and the links to them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mapdiff.render import effects
from mapdiff.report import Report
from mapdiff.report.basics import Change, Ref
from mapdiff.report.impact import Chain, Reach

Sentence = tuple[tuple[str, str], ...]
"""Pieces of text, each with the address that it links to, or with an empty one."""
_MOST_IN_ONE_TOTAL = 8
"""How many headers share a line of the summary."""


class ReachList(NamedTuple):
    """The files that gained one header, or those that lost it."""

    address: str
    change: Change
    total: Reach
    parts: dict[int | None, list[Chain]]
    """By the cause that counts them, the greatest part first. Under None stand those that no cause counts."""


def _change(reach: Reach) -> Change:
    """Whether a reach from `effects.reach_groups` is a gain or a loss."""
    return "added" if reach.gained or reach.always[0] else "removed"


def _is_of_always(reach: Reach) -> bool:
    """Whether such a reach only counts the files that came or ceased to have the header in every build."""
    return not (reach.gained or reach.lost)


def _totals(report: Report) -> Iterator[Reach]:
    """Where some files gain a header and others come to have it in every build, each of the two is a total."""
    for each in report.reach:
        yield each
        listed = {chain.change for chain in each.chains if chain.of_always}
        gained = each.always[0] if each.gained and "added" in listed else 0
        lost = each.always[1] if each.lost and "removed" in listed else 0
        yield each._replace(gained=0, lost=0, sources=(0, 0), always=(gained, lost))


def _parts(total: Reach) -> dict[int | None, list[Chain]]:
    parts: dict[int | None, list[Chain]] = defaultdict(list)
    for chain in sorted(total.chains, key=lambda each: (len(each.path), each.path[0].text)):
        if chain.change == _change(total) and chain.of_always == _is_of_always(total):
            for cause in chain.causes or [None]:
                parts[cause].append(chain)
    return dict(sorted(parts.items(), key=lambda part: (part[0] is None, -len(part[1]))))


def _sentence(start: str, headers: Iterable[tuple[str, str]], end: str) -> Sentence:
    pieces = [piece for header in headers for piece in ((", ", ""), header)]
    return (start, ""), *pieces[1:], *([(end, "")] if end else [])


class ReachLists:
    def __init__(self, report: Report) -> None:
        self.all: list[ReachList] = []
        self.totals: list[Sentence] = []
        """All of the report's changes in reach, the greatest first."""
        self._addresses: dict[tuple[Ref, Change, bool, int | None], str] = {}
        for start, totals, end in effects.reach_groups(_totals(report)):
            headers = [(total.header.text, self._add(total)) for total in totals]
            for at in range(0, len(headers), _MOST_IN_ONE_TOTAL):
                self.totals.append(_sentence(start, headers[at : at + _MOST_IN_ONE_TOTAL], end))

    def _add(self, total: Reach) -> str:
        """Adds the list of one total, and gives its address."""
        added = ReachList(f"reach-{len(self.all) + 1}", _change(total), total, _parts(total))
        self.all.append(added)
        # Headers without a name have equal refs, and differ only in their causes.
        causes: list[int | None] = [each for each in added.parts if each is not None]
        for cause in causes or [None]:
            self._addresses.setdefault((total.header, added.change, _is_of_always(total), cause), added.address)
        return added.address

    def address(self, reach: Reach, cause: int | None, entry_address: str) -> str:
        """Of the list that holds this reach of one cause, with that cause's part first. Empty if there is none."""
        key = reach.header, _change(reach), _is_of_always(reach)
        found = self._addresses.get((*key, cause)) or self._addresses.get((*key, None))
        return f"{found}/{entry_address}" if found else ""

    def sentences(self, reaches: Iterable[Reach], cause: int | None, entry_address: str) -> Iterator[Sentence]:
        """What one cause did to reach, with each header a link."""
        for start, group, end in effects.reach_groups(reaches):
            yield _sentence(
                start, [(each.header.text, self.address(each, cause, entry_address)) for each in group], end
            )
