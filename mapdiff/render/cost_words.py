"""The sentences on what includes cost."""

from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.changes import Cause
from mapdiff.report.impact import Cost, Weight

CUT_CAVEAT = "A cut is what would be saved if the include went, not a claim that the include is unused."


def vagueness(cost: Cost | None, weight: Weight | None = None) -> str:
    """The words that go before a figure of the whole, or of one include, if not all of it could be weighed."""
    figure = weight or cost
    if not figure or figure.exact:
        return ""
    return "about" if cost and cost.may_be_less else "at least"


def vagueness_of_cuts(cost: Cost | None) -> str:
    """A saving is no lower bound, since a header that was not weighed may bring the same lines."""
    return "about" if vagueness(cost) else ""


def _sources_read(sources: int) -> str:
    return f"{plural(sources, 'source')} {'reads' if sources == 1 else 'read'}"


def amount(count: int, before: str, adjective: str = "") -> str:
    """As in `at least 9 more lines`."""
    return f"{before} {plural(count, f'{adjective} line'.lstrip())}".lstrip()


def _more_and_fewer(sources: int, added: int, removed: int, vague: str, cost: Cost | None) -> str:
    """As in `24 sources read 760,000 more lines (+29%)`, of what the old revision's sources read, if 0.1% or more."""
    amounts = (amount(count, vague, adjective) for count, adjective in ((added, "more"), (removed, "fewer")) if count)
    said = f"{_sources_read(sources)} {' and '.join(amounts)}"
    if not (cost and cost.old) or abs(percent := (added - removed) * 100 / cost.old) < 0.1:
        return said
    figure = f"{percent:+,.0f}" if abs(percent) >= 10 else f"{percent:+.1f}".removesuffix(".0")
    return f"{said} ({figure}%{'' if cost.exact else ' of what was weighed'})"


def weight(cause: Cause, cost: Cost | None) -> str:
    """What one include adds or saves. Empty for a change that was not weighed."""
    if not cause.weight:
        return ""
    (sources, lines, exact), is_added = cause.weight, cause.change == "added"
    if not lines:
        return f"no source reads {'more' if is_added else 'fewer'} lines" if exact else "its cost could not be weighed"
    added, removed = (lines, 0) if is_added else (0, lines)
    return _more_and_fewer(sources, added, removed, vagueness(cost, cause.weight), cost)


def total(report: Report) -> str:
    """The cost of the whole change, or of the one revision. Empty where it was not asked for."""
    if not (cost := report.cost):
        return ""
    if report.at:
        said = f"{_sources_read(cost.sources)} {amount(cost.new, vagueness(cost))}"
    elif cost.added or cost.removed:
        said = _more_and_fewer(cost.sources, cost.added, cost.removed, vagueness(cost), cost)
    else:
        said = "no source reads more or fewer lines" + ("" if cost.exact else ", as far as they could be weighed")
    return said + (f"; compiler: {cost.compiler}" if cost.compiler else "")


def is_news(report: Report) -> bool:
    """Whether the total is worth a line. Nearly every edit to a header adds or saves a few lines."""
    if not (cost := report.cost):
        return False
    is_large = abs(cost.added - cost.removed) * 100 >= max(cost.old, 1)
    breaks_budget = any(not each.path for each in (*report.violations, *report.excused))
    return bool(report.at) or is_large or breaks_budget or any(each.weight for each in report.causes)
