"""The report's entries on reach: for each header in all, and under each changed include."""

from collections.abc import Iterator

from mapdiff.impact.reach.gains import AllGains
from mapdiff.report.basics import Change
from mapdiff.report.impact import Reach


def overall(gains: AllGains, losses: AllGains, exact: bool) -> dict[str, Reach]:
    """The reach of each header, the greatest first. A header that only ignored includes brought is left out."""
    refs = {
        header: each.direction.after.ref(header)
        for each in (*losses, *gains)
        for header in each.headers(each.direction.reported())
    }
    found = {}
    for header, ref in refs.items():
        (gained, gaining_sources), (lost, losing_sources) = gains.maybe.counts(header), losses.maybe.counts(header)
        always = gains.always.counts(header)[0], losses.always.counts(header)[0]
        found[header] = Reach(ref, gained, lost, exact, always=always, sources=(gaining_sources, losing_sources))
    return dict(sorted(found.items(), key=lambda item: (-item[1].gained - item[1].lost, item[1].header.text)))


def by_cause(gains: AllGains, losses: AllGains, exact: bool) -> dict[int, tuple[Reach, ...]]:
    """The reach under each cause, the most files first. That puts the include's own target first."""
    found: dict[int, list[Reach]] = {}
    for each in gains, losses:
        for cause, reach in _credited(each, exact):
            if cause is not None:
                found.setdefault(cause, []).append(reach)
    return {cause: tuple(reach) for cause, reach in found.items()}


def _credited(gains: AllGains, exact: bool) -> Iterator[tuple[int | None, Reach]]:
    change, _, after, added = gains.maybe.direction
    always = {(credit.edge, credit.header): credit for credit in gains.always.credits}
    for credit in sorted(gains.maybe.credits, key=lambda credit: -credit.files):
        files = tuple(map(after.ref, gains.maybe.nearest_files(credit)))
        twin = always.get((credit.edge, credit.header))
        counts = _gained_and_lost(change, twin.files if twin else 0), _gained_and_lost(change, credit.sources)
        reach = Reach(
            after.ref(credit.header), *_gained_and_lost(change, credit.files), exact, files, credit.shared, *counts
        )
        yield added[credit.edge].cause, reach
    for credit in sorted(gains.only_always, key=lambda credit: -credit.files):
        reach = Reach(after.ref(credit.header), 0, 0, exact, always=_gained_and_lost(change, credit.files))
        yield added[credit.edge].cause, reach


def _gained_and_lost(change: Change, count: int) -> tuple[int, int]:
    return (count, 0) if change == "added" else (0, count)
