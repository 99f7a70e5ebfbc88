"""Workflow commands for GitHub Actions: one annotation for each entry of a report."""

from collections.abc import Collection, Iterator, Sequence

from mapdiff.grouping import collect
from mapdiff.render import annotations, headline, lines, words
from mapdiff.render.annotations import Annotation, Locate
from mapdiff.report import Report
from mapdiff.report.basics import Location
from mapdiff.report.changes import Cause, Finding

PER_LEVEL = 10
"""The runner keeps this many annotations of each level in a step, and all steps of a composite action are one."""
# The runner cuts a message at 4,096 characters, and the Checks API refuses a title over 255.
_LINE, _TITLE = 1000, 250
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def command(level: str, *message: str, title: str = "mapdiff", place: Location | None = None) -> str:
    properties: dict[str, object] = {"title": words.clipped(title, _TITLE)}
    if place and place.in_repository and words.printable(place.path) == place.path:  # Escaped, it would name no file.
        properties = {"file": place.path, "line": place.line, **properties}
    head = ",".join(f"{name}={str(value).translate(_IN_PROPERTY)}" for name, value in properties.items() if value)
    body = "%0A".join(words.clipped(text, _LINE).replace("%", "%25") for text in message if text)
    return f"::{level} {head}::{body}\n"


def _with_cycles(found: Sequence[Annotation]) -> Iterator[Annotation]:
    """Tells a cycle with the include that made it, which takes the place of its first cycle."""
    untold = {each.line.change: each for each in found if each.line.role == "change"}
    cycles = collect((each.line.change, each.sentence) for each in found if each.line.role == "cycle")
    for each in found:
        if each.line.role not in ("cycle", "change") or each.line.change is None:
            yield each
        elif change := untold.pop(each.line.change, None):
            yield change._replace(message=(*change.message, *cycles.get(each.line.change, ())))


def _level(each: Annotation) -> str:
    """A new include is a warning, since it is what the rules are about."""
    is_new_include = isinstance(each.line.item, Cause) and lines.kind_of(each.line.item) == ("include", "added")
    return each.level if each.level != "note" else "warning" if is_new_include else "notice"


def _is_on_edited_line(each: Annotation) -> bool:
    """Whether the pull request's own diff is likely to show it."""
    item, place = each.line.item, each.place
    if not (item and item.location and place and place.in_repository and place.line):
        return False
    return place.line == item.location.line and not (isinstance(item, Cause | Finding) and item.in_source == "earlier")


def _commands(level: str, found: Sequence[Annotation], room: int) -> Iterator[str]:
    if level == "notice":
        found = sorted(found, key=_is_on_edited_line, reverse=True)
    rest = found[room:]
    for at, each in enumerate(found[:room], 1):
        more = f"... and {len(rest):,} more, listed in the log." if rest and at == room else ""
        yield command(level, *each.message, more, title=each.kind.title, place=each.place)
    for each in rest:
        yield f"{words.SIGNS.get(each.line.state, '!')} {words.printable('; '.join(each.message))}\n"


def _closing(level: str, report: Report) -> str:
    """The verdict, with all that has no place of its own. Empty where the other annotations say everything."""
    remarks = annotations.remarks(report, verbose=False)
    said = [*headline.notes(report, "warning"), *remarks, *headline.notes(report, "layout", "note")]
    had_input = headline.compared_anything(report) or report.errors or report.from_sources
    is_needed = said or level != "notice" or report.changed_pages or not had_input
    return command(level, headline.line(report), *said) if is_needed else ""


def render(
    report: Report, locate: Locate, *, fail_on: Collection[str] = (), spent: int = 0, verbose: bool = False
) -> str:
    """The annotations, and then the log. `spent` counts the warnings that the step has already printed."""
    found = _with_cycles(list(annotations.of_report(report, locate, fail_on, verbose=verbose)))
    by_level = collect((_level(each), each) for each in found)
    closing = "warning" if report.left_out or report.unchecked else "notice"
    rooms = {"error": PER_LEVEL, "warning": PER_LEVEL - spent, "notice": PER_LEVEL}
    rooms[closing] -= 1
    commands = (text for level, room in rooms.items() for text in _commands(level, by_level.get(level, []), room))
    log = annotations.remarks(report, verbose=True) if verbose else []
    log += *headline.notes(report, "why"), headline.line(report)
    plain = (words.line_start(words.printable(text)) + "\n" for text in log)
    return "".join((*commands, _closing(closing, report), *plain))
