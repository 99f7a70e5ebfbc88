"""Workflow commands for GitHub Actions: one annotation for each violation and each real change."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from mapdiff.render import annotations, words
from mapdiff.render.annotations import Locate, Spot
from mapdiff.render.outline import Entry
from mapdiff.report import Report
from mapdiff.report.changes import Cause
from mapdiff.report.impact import Cycle, Violation

PER_LEVEL = 10
"""The runner keeps this many annotations of each level in a step, and all steps of a composite action are one."""
# The runner cuts a message at 4,096 characters, and the Checks API refuses a title over 255.
_LINE, _TITLE = 1000, 250


class _Annotation(NamedTuple):
    sign: str
    title: str
    lines: list[str]
    spot: Spot


def _escaped(line: str) -> str:
    return line.replace("%", "%25")


def command(level: str, *lines: str, title: str = "mapdiff", spot: Spot | None = None) -> str:
    file, line = spot or Spot()
    if file and words.printable(file) != file:  # Made harmless, it would no longer name the file.
        file = None
    properties = {"file": file, "line": file and line, "title": words.clipped(title, _TITLE)}
    head = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    return f"::{level} {head}::" + "%0A".join(_escaped(words.clipped(line, _LINE)) for line in lines if line) + "\n"


def _cycles_by_cause(report: Report) -> dict[int | None, list[Cycle]]:
    found: dict[int | None, list[Cycle]] = {}
    for cycle in report.cycles:
        found.setdefault(cycle.cause, []).append(cycle)
    return found


def _ranked(report: Report) -> list[tuple[Entry, list[Cycle]]]:
    """A cycle is told with the include that made it, and takes no place of its own. That include moves up."""
    cycles = _cycles_by_cause(report)
    found = [
        (entry, cycles.get(entry.change, []) if isinstance(entry.item, Cause) else [])
        for entry in annotations.entries(report)
        if not (isinstance(entry.item, Cycle) and entry.change is not None)
    ]

    def rank(pair: tuple[Entry, list[Cycle]]) -> tuple[bool, bool]:
        return not isinstance(pair[0].item, Violation), not any(cycle.change == "added" for cycle in pair[1])

    return sorted(found, key=rank)


def _level(level: str, found: list[_Annotation], room: int) -> Iterator[str]:
    rest = found[room:]
    for at, each in enumerate(found[:room], 1):
        more = f"... and {len(rest):,} more, listed in the log." if rest and at == room else ""
        yield command(level, *each.lines, more, title=each.title, spot=each.spot)
    for each in rest:
        yield f"{each.sign} {words.printable('; '.join(each.lines))}\n"


def _notice(report: Report) -> str:
    layout = words.layout(report.maps)
    if not layout and not report.notes and not report.warnings and (words.compared_anything(report) or report.errors):
        return ""
    warnings = (f"Warning: {each}" for each in report.warnings)
    return command("notice", words.verdict(report), *warnings, layout and f"Layout: {layout}.", *report.notes)


def render(report: Report, locate: Locate, *, fail_on: Collection[str] = (), spent: int = 0) -> str:
    """`spent` counts the warnings that the step has already printed."""
    errors: list[_Annotation] = []
    warnings: list[_Annotation] = []
    for entry, cycles in _ranked(report):
        item = entry.item
        title = f"Breaks the rule: {item.rule}" if isinstance(item, Violation) else item.text
        lines = [annotations.headline(item), *(cycle.text for cycle in cycles), *words.consequences(item)]
        found = _Annotation(words.sign(item), title, lines, annotations.spot(entry, report, locate))
        (errors if annotations.fails(item, fail_on) else warnings).append(found)
    for diff in report.errors:
        errors.append(_Annotation("!", "Unreadable map", [f"{diff.path}: {diff.error}"], locate(diff)))
    chains = (words.printable(f"why: {words.SIGNS[each.change]} {words.chain(each)}") + "\n" for each in report.chains)
    commands = *_level("error", errors, PER_LEVEL), *_level("warning", warnings, PER_LEVEL - spent), _notice(report)
    return "".join((*commands, *chains)) + words.verdict(report) + "\n"
