"""The sentences on what includes cost."""

from mapdiff.render.words import aside
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.changes import Cause
from mapdiff.report.cost import Cost, Cut, HeaderCost, Weight
from mapdiff.report.impact import if_clause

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


def _lines(count: int, before: str, adjective: str = "") -> str:
    return f"{before} {plural(count, f'{adjective} line'.lstrip())}".lstrip()


def _percent(net: int, cost: Cost | None) -> str:
    """As in `+29%`, of all that the old revision's sources read. Empty for less than a thousandth."""
    if not (cost and cost.old) or abs(net) * 1000 < cost.old:
        return ""
    percent = net * 100 / cost.old
    return f"{percent:+,.0f}%" if abs(percent) >= 10 else f"{percent:+.1f}".removesuffix(".0") + "%"


def weight(cause: Cause, cost: Cost | None) -> str:
    """As in `24 sources read 760,000 more lines (+29%)`. Empty for a change that was not weighed."""
    if not cause.weight:
        return ""
    sources, lines, exact = cause.weight
    adjective, net = ("more", lines) if cause.change == "added" else ("fewer", -lines)
    if not lines:
        return f"no source reads {adjective} lines" if exact else "its cost could not be weighed"
    amount = _lines(lines, vagueness(cost, cause.weight), adjective)
    return f"{_sources_read(sources)} {amount}{aside(_percent(net, cost))}"


def _of_change(cost: Cost) -> str:
    found = (cost.added, "more"), (cost.removed, "fewer")
    amounts = [_lines(count, vagueness(cost), adjective) for count, adjective in found if count]
    if not amounts:
        return "no source reads more or fewer lines" + ("" if cost.exact else ", as far as they could be weighed")
    percent = _percent(cost.added - cost.removed, cost)
    if percent and not cost.exact:
        percent += " of what was weighed"
    return f"{_sources_read(cost.sources)} {' and '.join(amounts)}{aside(percent)}"


def total(report: Report) -> str:
    """The cost of the whole change, or of the one revision. Empty where it was not asked for."""
    if not (cost := report.cost):
        return ""
    said = f"{_sources_read(cost.sources)} {_lines(cost.new, vagueness(cost))}" if report.at else _of_change(cost)
    return said + (f"; compiler: {cost.compiler}" if cost.compiler else "")


def is_news(report: Report) -> bool:
    """Whether the total is worth a line. Nearly every edit to a header adds or saves a few lines."""
    if not (cost := report.cost):
        return False
    is_large = abs(cost.added - cost.removed) * 100 >= max(cost.old, 1)
    breaks_budget = any(not each.path for each in (*report.violations, *report.excused))
    return bool(report.at) or is_large or breaks_budget or any(each.weight for each in report.causes)


def header(each: HeaderCost, report: Report) -> str:
    return f"{each.header.text} costs {_lines(each.cost, vagueness(report.cost))} in {plural(each.sources, 'source')}"


def best_cuts(report: Report) -> list[Cut]:
    """The greatest saving first, but a source's own header last, since that is no advice."""
    return sorted(report.cuts, key=lambda each: each.own_header)


def include_of(each: Cut) -> str:
    own = " (its own header)" if each.own_header else ""
    return f"{each.source.text} → {each.target.text}{own}{if_clause(each.conditions)}"


def cut(each: Cut, report: Report) -> str:
    return f"{include_of(each)} would save {_lines(each.cost, vagueness_of_cuts(report.cost))}"
