"""The sentences that sum a report up: what was found, what was compared, and how the docs and the rules stand."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from mapdiff.render import cost_words, lines, map_words, words
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.impact import if_clause


def compared_anything(report: Report) -> bool:
    return bool(report.same or report.entities or len(report.maps) > len(report.errors))


def _of_changes(report: Report) -> str:
    """As in ` (1 may break users' code, 2 edited in the source)`. Empty where nothing of the kind is known."""
    tags: Counter[str | None] = Counter(each.in_source for each in report.changes)
    known = [f"{tags[tag]:,} {said}" for tag, said in lines.IN_SOURCE.items() if tags[tag]]
    if len(tags) == len(known) == 1:
        known = [("all " if report.real_changes > 1 else "") + known[0].partition(" ")[2]]
    breaking = sum(bool(each.breaking) for each in report.changes)
    return words.aside(f"{breaking:,} may break users' code" if breaking else "", *known)


def _found(report: Report) -> list[str]:
    levels = Counter(each.level for each in report.violations)
    counts = [
        (report.real_changes, "real change", _of_changes(report)),
        (len(report.doxygen_warnings), "new Doxygen warning", ""),
        (levels["error"], "rule violation", ""),
        (levels["warning"], "rule warning", ""),
        (len(report.excused), "violation", " excused by an edit to the config"),
        (sum(each.change == "added" for each in lines.cycles(report)), "cycle" if report.at else "new cycle", ""),
        (len(report.fixed), "violation", " mended"),
        (len(report.docs.stale) if report.docs else 0, "file", " with stale docs"),
        (len(report.docs.leftovers) if report.docs else 0, "leftover", ""),
    ]
    return [plural(count, noun) + ending for count, noun, ending in counts if count]


def _gaps(report: Report) -> Iterator[str]:
    """What keeps the report from being the whole answer."""
    if report.left_out:
        yield f"{' and '.join(report.left_out)} were left out"
    if report.errors:
        yield f"{plural(len(report.errors), 'file')} could not be {'read' if report.at else 'compared'}"
    if report.unchecked:
        yield f"{plural(len(report.unchecked), 'rule')} could not be checked"


def _nothing_found(report: Report) -> str:
    """The sentence for a report with no finding and no gap."""
    if report.at:
        clean = "no rule violation and no cycle." if report.debts else "no cycle."
        return clean if report.entities else "no source file was found."
    if not compared_anything(report):
        hint = "No docs to compare. With --git RANGE, --doxyfile FILE builds them, and --build compares the sources."
        return "No real change. No source file differs." if report.from_sources else hint
    if any(each.partial for each in report.maps):
        return "No real change in the part that the patch holds."
    return "No real change."


def outcome(report: Report) -> str:
    """As in `2 real changes, 1 rule violation.` It says `No real change` only where nothing was left out."""
    found, gaps = _found(report), "; ".join(_gaps(report))
    if found:
        said = ", ".join(found) + "." + (f" Incomplete: {gaps}." if gaps else "")
    elif report.errors and not compared_anything(report):
        said = "Nothing could be compared."
    else:
        said = f"Incomplete: {gaps}. Nothing was found in the rest." if gaps else _nothing_found(report)
    if report.changed_pages and not report.real_changes:
        where = "" if report.set_aside or report.left_out else ", in no declaration or text"
        said += f" {plural(report.changed_pages, 'page')} changed{where}."
    if report.at:
        return f"In the working tree: {said}" if report.at == "." else f"At {report.at}: {said}"
    return said


def compared(report: Report) -> str:
    """As in `132 maps changed, 497 the same.`"""
    statuses: Counter[str] = Counter(each.status for each in report.maps)
    statuses["same"] += report.same
    said = words.tally(((statuses[status], word) for status, word in map_words.STATUSES.items()), "map")
    if (count := report.entities) and not said:
        things = "file, class or function" if count == 1 else "files, classes and functions"
        said = f"{plural(count, 'file')} read" if report.from_sources else f"{count:,} {things} compared"
    skipped = f"Skipped {plural(report.skipped, 'file')} named .map but not an image map." if report.skipped else ""
    return words.joined(said and f"{said}.", skipped, by=" ")


def line(report: Report) -> str:
    """As in `1 real change. 132 maps changed, 497 the same.`"""
    return f"{outcome(report)} {compared(report)}".rstrip()


def _of_sources(stale: int, checked: int, unchecked: int) -> str:
    """What follows "The docs"."""
    if stale:
        said = f"do not match the source in {plural(stale, 'file')}."
    elif checked and unchecked:
        said = f"match the source in the {plural(checked, 'file')} that could be checked."
    elif checked:
        said = f"match the source ({plural(checked, 'file')} checked)."
    else:
        return "could not be checked against any source."
    return f"{said} {plural(unchecked, 'file')} could not be checked." if unchecked else said


def docs(report: Report) -> str:
    """Whether each site matches the source, and how many leftovers they hold. Empty where they were not checked."""
    if not (found := report.docs):
        return ""
    if len(found.sites) > 1:
        said = " ".join(f"The docs in {path} {_of_sources(*counts)}" for path, *counts in found.sites)
    else:
        said = f"The docs {_of_sources(len(found.stale), found.checked, found.unchecked)}"
    if found.leftovers:
        said += f" The docs hold {plural(len(found.leftovers), 'file')} left over from an earlier build."
    return said


def debt(report: Report, *, verbose: bool) -> Iterator[str]:
    """How many old violations the change mends, and how many remain. Unless `verbose`, only where it mends some."""
    mended = Counter(each.rule for each in report.fixed)
    for rule, remaining in () if report.at else report.debts:
        left = "no old one remains" if remaining == 0 else ""
        if remaining:
            left = f"{plural(remaining, 'old violation')} {'remains' if remaining == 1 else 'remain'}"
        if mended[rule] or (verbose and remaining):
            yield f'rule "{rule}": ' + words.joined(words.tally([(mended[rule], "mended")], "violation"), left)


def built_from(report: Report) -> str:
    """Names the sources that were read for each side's docs. Empty where none were."""
    old, new = (re.sub(r"^([0-9a-f]{10})[0-9a-f]{30,}$", r"\1", each or "none") for each in report.built_from)
    return f"Sources read: {old} → {new}" if any(report.built_from) else ""


def standing(report: Report, *, verbose: bool = False) -> list[str]:
    """The lines on sources, cost, debt and docs that go with the verdict. A plain report has none."""
    weighed, checked = cost_words.total(report) if verbose or cost_words.is_news(report) else "", docs(report)
    if report.docs and report.docs.leftovers and not verbose:
        checked += " JSON and --verbose list them."
    said = built_from(report), weighed and f"cost: {weighed}", *debt(report, verbose=verbose), checked
    return [text for text in said if text]


def asides(report: Report) -> dict[str, Iterable[str]]:
    """What is said beside the sections, by its kind. The warning of an excused violation is left to its section."""
    signs = {} if report.at else words.SIGNS  # In one revision, nothing is gained or lost.
    return {
        "not compared": (f"{each.path}: {each.error}" for each in report.errors),
        "warning": (text for text in report.warnings if not any(each.text in text for each in report.excused)),
        "why": (
            words.joined(signs.get(change), " → ".join(ref.text for ref in path), by=" ") + if_clause(conditions)
            for change, path, conditions, *_ in report.chains
        ),
        "layout": filter(None, [map_words.layout(report.maps)]),
        "note": report.notes,
        "set aside": report.set_aside,
        "leftover": report.docs.leftovers if report.docs else (),
    }


def notes(report: Report, *kinds: str) -> list[str]:
    """The asides of these kinds, each as in `note: ...`."""
    found = asides(report)
    return [f"{kind}: {text}" for kind in kinds for text in found[kind]]
