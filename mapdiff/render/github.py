"""Workflow commands for GitHub Actions: one annotation for each real change."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from mapdiff.render import words
from mapdiff.report import Cause, Finding, MapDiff, Report, plural

PER_LEVEL = 10
"""The runner keeps this many annotations of each level in a step, and all steps of a composite action are one."""
# The runner cuts a message at 4,096 characters, and the Checks API refuses a title over 255.
_LINE, _TITLE = 1000, 250


class Spot(NamedTuple):
    """A path from the top of the repository, and a line in it."""

    file: str | None = None
    line: int | None = None


Subject = Cause | Finding | MapDiff
"""A real change, or a map that could not be read."""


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


def _message(subject: Subject) -> tuple[str, ...]:
    if isinstance(subject, MapDiff):
        return (f"{subject.path}: {subject.error}",)
    brought = words.brought(subject) if isinstance(subject, Cause) else ""
    return f"{subject.text} ({plural(len(subject.maps), 'map')})", brought


def _level(level: str, subjects: list[Subject], room: int, locate: Callable[[Subject], Spot]) -> Iterator[str]:
    rest = subjects[room:]
    for at, each in enumerate(subjects[:room], 1):
        more = f"... and {len(rest):,} more, listed in the log." if rest and at == room else ""
        title = "Unreadable map" if isinstance(each, MapDiff) else each.text
        yield command(level, *_message(each), more, title=title, spot=locate(each))
    for each in rest:
        yield f"{'!' if isinstance(each, MapDiff) else words.SIGNS[each.change]} {words.printable(_message(each)[0])}\n"


def render(report: Report, locate: Callable[[Subject], Spot], *, fail_on: Collection[str] = (), spent: int = 0) -> str:
    """`spent` counts the warnings that the step has already printed."""
    errors: list[Subject] = []
    warnings: list[Subject] = []
    for each in words.changes(report):
        (errors if "change" in fail_on or each.change in fail_on else warnings).append(each)
    lines = [
        *_level("error", [*errors, *report.errors], PER_LEVEL, locate),
        *_level("warning", warnings, PER_LEVEL - spent, locate),
    ]
    layout = words.layout(report.maps)
    if layout or report.notes or not (report.maps or report.same):
        lines.append(command("notice", words.verdict(report), layout and f"Layout: {layout}.", *report.notes))
    return "".join(lines) + words.verdict(report) + "\n"
