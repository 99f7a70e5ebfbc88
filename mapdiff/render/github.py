"""Workflow commands for GitHub Actions: one annotation for each entry of a report."""

from collections.abc import Collection, Iterator, Sequence

from mapdiff.render import annotations, headline, map_words, words
from mapdiff.render.annotations import Annotation, Locate, Spot
from mapdiff.report import Report
from mapdiff.report.changes import Cause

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


def _with_cycles(found: Sequence[Annotation]) -> list[Annotation]:
    """Tells a cycle with the include that made it, which takes the place of its first cycle."""
    changes = {each.entry.change: each for each in found if each.entry and each.entry.role == "change"}
    told: dict[object, Annotation] = {}
    for at, each in enumerate(found):
        entry = each.entry
        if entry and entry.role in ("cycle", "change") and entry.change in changes:
            change = told.setdefault(("change", entry.change), changes[entry.change])
            if entry.role == "cycle":
                told["change", entry.change] = change._replace(lines=(*change.lines, entry.item.text))
        else:
            told[at] = each
    return list(told.values())


def _level(each: Annotation) -> str:
    """A new include is a warning, since it is what the rules are about."""
    item = each.entry and each.entry.item
    is_new_include = isinstance(item, Cause) and words.kind_of(item) == ("include", "added")
    return each.level if each.level != "note" else "warning" if is_new_include else "notice"


def _is_on_edited_line(each: Annotation) -> bool:
    """Whether the pull request's own diff is likely to show it."""
    if not (each.entry and each.entry.item.location and each.spot.line and each.spot.line == each.shown.line):
        return False
    return words.in_source(each.entry.item) != words.IN_SOURCE["earlier"]


def _commands(level: str, found: Sequence[Annotation], room: int) -> Iterator[str]:
    if level == "notice":
        found = sorted(found, key=_is_on_edited_line, reverse=True)
    rest = found[room:]
    for at, each in enumerate(found[:room], 1):
        more = f"... and {len(rest):,} more, listed in the log." if rest and at == room else ""
        yield command(level, *each.lines, more, title=each.kind.title, spot=each.spot)
    for each in rest:
        yield f"{words.sign(each.entry) if each.entry else '!'} {words.printable('; '.join(each.lines))}\n"


def _closing(level: str, report: Report) -> str:
    """The verdict, with all that has no place of its own. Empty where the other annotations say everything."""
    layout = map_words.layout(report.maps)
    warnings = (f"Warning: {each}" for each in words.other_warnings(report))
    remarks = annotations.remarks(report, verbose=False)
    said = [*warnings, *remarks, *([f"Layout: {layout}."] if layout else []), *report.notes]
    had_input = headline.compared_anything(report) or report.errors or report.from_sources
    if said or level != "notice" or report.changed_pages or not had_input:
        return command(level, headline.line(report), *said)
    return ""


def render(
    report: Report, locate: Locate, *, fail_on: Collection[str] = (), spent: int = 0, verbose: bool = False
) -> str:
    """The annotations, and then the log. `spent` counts the warnings that the step has already printed."""
    found = _with_cycles(annotations.collect(report, locate, fail_on, verbose=verbose))
    closing = "warning" if report.left_out or report.unchecked else "notice"
    rooms = {"error": PER_LEVEL, "warning": PER_LEVEL - spent, "notice": PER_LEVEL}
    rooms[closing] -= 1
    commands: list[str] = []
    for level, room in rooms.items():
        commands += _commands(level, [each for each in found if _level(each) == level], room)
    log = annotations.remarks(report, verbose=True) if verbose else []
    log += [words.why(each, report) for each in report.chains]
    plain = (words.line_start(words.printable(line)) + "\n" for line in (*log, headline.line(report)))
    return "".join((*commands, _closing(closing, report), *plain))
