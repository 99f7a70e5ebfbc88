"""Workflow commands for GitHub Actions: one annotation for each violation, stale file and real change."""

from collections.abc import Collection, Iterator, Sequence

from mapdiff.render import annotations, verdict, words
from mapdiff.render.annotations import Annotation, Locate, Spot
from mapdiff.report import Report
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cycle

PER_LEVEL = 10
"""The runner keeps this many annotations of each level in a step, and all steps of a composite action are one."""
# The runner cuts a message at 4,096 characters, and the Checks API refuses a title over 255.
_LINE, _TITLE = 1000, 250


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


def _is_change(each: Annotation) -> bool:
    return bool(each.entry and isinstance(each.entry.item, Cause | Finding))


def _with_cycles(found: Sequence[Annotation]) -> list[Annotation]:
    """A cycle is told with the include that made it, and takes no place of its own. That include moves up."""
    cycles: dict[int | None, list[Cycle]] = {}
    kept = []
    for each in found:
        if each.entry and isinstance(each.entry.item, Cycle) and each.entry.change is not None:
            cycles.setdefault(each.entry.change, []).append(each.entry.item)
        else:
            kept.append(each)
    urgent: list[Annotation] = []
    others: list[Annotation] = []
    for each in kept:
        own = cycles.get(each.entry.change, []) if each.entry and _is_change(each) else []
        told = each._replace(lines=(each.lines[0], *(cycle.text for cycle in own), *each.lines[1:]))
        (urgent if not _is_change(each) or any(cycle.change == "added" for cycle in own) else others).append(told)
    return urgent + others


def _level(each: Annotation) -> str:
    """A real change is a warning, so that it stands out from the notice about layout."""
    if each.level == "note":
        return "warning" if each.entry else "notice"
    return each.level


def _commands(level: str, found: Sequence[Annotation], room: int) -> Iterator[str]:
    rest = found[room:]
    for at, each in enumerate(found[:room], 1):
        more = f"... and {len(rest):,} more, listed in the log." if rest and at == room else ""
        title = each.sentence if _is_change(each) else each.kind.title
        yield command(level, *each.lines, more, title=title, spot=each.spot)
    for each in rest:
        yield f"{words.sign(each.entry.item) if each.entry else '!'} {words.printable('; '.join(each.lines))}\n"


def _closing(level: str, report: Report) -> str:
    """The verdict, with all that has no place of its own. Empty where the other annotations say everything."""
    layout = words.layout(report.maps)
    warnings = (f"Warning: {each}" for each in words.other_warnings(report))
    remarks = annotations.remarks(report, verbose=False)
    said = [*warnings, *remarks, *([f"Layout: {layout}."] if layout else []), *report.notes]
    had_input = verdict.compared_anything(report) or report.errors or report.from_sources
    if said or level != "notice" or report.changed_pages or not had_input:
        return command(level, verdict.line(report), *said)
    return ""


def render(
    report: Report, locate: Locate, *, fail_on: Collection[str] = (), spent: int = 0, verbose: bool = False
) -> str:
    """`spent` counts the warnings that the step has already printed."""
    found = _with_cycles(annotations.collect(report, locate, fail_on, verbose=verbose))
    closing = "warning" if report.left_out or report.unchecked else "notice"
    rooms = {"error": PER_LEVEL, "warning": PER_LEVEL - spent, "notice": PER_LEVEL}
    rooms[closing] -= 1
    commands: list[str] = []
    for level, room in rooms.items():
        commands += _commands(level, [each for each in found if _level(each) == level], room)
    log = annotations.remarks(report, verbose=True) if verbose else []
    log += [words.why(each, report) for each in report.chains]
    plain = (words.line_start(words.printable(line)) + "\n" for line in (*log, verdict.line(report)))
    return "".join((*commands, _closing(closing, report), *plain))
