"""The words for one entry of a report, as plain text that each format must still escape."""

import unicodedata
from collections.abc import Iterable, Sequence

from mapdiff.render.outline import Item, ReportEntry, is_text, subject
from mapdiff.report import Report
from mapdiff.report.basics import Location, Ref, plural
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Chain, Cycle, Violation, if_clause

SIGNS = {"added": "+", "removed": "-", "altered": "~"}
IN_SOURCE = {"now": "edited in the source", "earlier": "catching up with the source", "absent": "not in the source"}
BREAKING = "This may break code that uses the project."
FEW = 4
"""How many names a sentence lists, unless all are asked for."""
_DEPENDENCIES = {"includes": "include", "inherits": "base", "uses": "use", "calls": "call", "links": "link"}
_PLURALS = {"class": "classes", "directory": "directories", "dependency": "dependencies", "alias": "aliases"}
_PREFIXES = {"excused": "excused: ", "mended": "mended: ", "warning": "Doxygen: ", "stale": "stale docs: "}
_SIGNS_OF_STATES = {**SIGNS, "violation": "!", "warning": "!", "cycle": "!", "mended": "-"}
_LONG_NAME = 100
"""Two names that are longer than this are hard to compare by eye."""


class CodeLine(str):
    """A line that is source code, and no sentence."""

    __slots__ = ()


def _visible(char: str) -> str:
    """An escape for controls, invisible characters and the stand-ins for bytes that are not UTF-8. Spaces stay."""
    return char if char.isprintable() or unicodedata.category(char) == "Zs" else char.encode("unicode_escape").decode()


def printable(text: str) -> str:
    """One line that neither a terminal nor a CI runner will act on. GitHub obeys `##[` anywhere in a line."""
    if not text.isprintable():
        text = "".join(map(_visible, text))
    return text.replace("##[", "##\\[")


def clipped(text: str, most: int) -> str:
    """Printable, and no longer than this."""
    text = printable(text)
    return text if len(text) <= most else text[: most - 1] + "…"


def line_start(text: str) -> str:
    """For printable text that begins a line, where GitHub also obeys `::`."""
    return text.replace("::", "\\::", 1) if text.lstrip().startswith("::") else text


def aside(text: str) -> str:
    """In brackets, to end a sentence with. Empty for an empty text."""
    return f" ({text})" if text else ""


def at_least(figure: str, *, exact: bool) -> str:
    return figure if exact else f"at least {figure}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {_PLURALS[noun]}" if count != 1 and noun in _PLURALS else plural(count, noun)


def tally(counts: Iterable[tuple[int, str]], noun: str) -> str:
    """As in `129 nodes moved, 52 renumbered`. A count of nought is left out."""
    found = [(count, word) for count, word in counts if count]
    return ", ".join(
        f"{f'{count:,}' if at else _counted(count, noun)} {word}" for at, (count, word) in enumerate(found)
    )


def names(refs: Sequence[Ref], most: int | None = FEW, *, count_rest: bool = True) -> str:
    """As in `a.h, b.h and 3 more`. Unnamed ones come last."""
    named = [ref.text for ref in refs if ref.name][:most]
    rest = len(refs) - len(named)
    if not named:
        return refs[0].text if rest == 1 else plural(rest, "unnamed node")
    others = f"{rest:,} {'unnamed' if most is None else 'more'}" if count_rest else "more"
    return ", ".join(named) + (f" and {others}" if rest else "")


def kind_of(change: Cause | Finding) -> tuple[str, str]:
    """What to count a change as: a noun such as `include` or `macro`, and what happened to it."""
    if isinstance(change, Cause):
        return _DEPENDENCIES.get(change.relation, "dependency") if change.source else change.noun, change.change
    if change.aspect == "description":
        old, new = change.values or ("old", "new")
        return "text", "changed" if old and new else "lost" if old else "added"
    if change.aspect in ("signature", "access"):
        return "signature" if change.aspect == "signature" else "access level", "changed"
    noun = change.what or ("item" if change.noun == "node" else change.noun)
    if change.aspect == "renamed":
        return noun, "renamed"
    is_condition = noun == "file" and change.change == "altered"  # An include gained or lost its `#if`.
    return "include" if is_condition else noun, change.change


def state(entry: ReportEntry) -> str:
    """What gives the entry its sign and colour: a change, or `violation`, `warning`, `cycle` or `mended`."""
    item = entry.item
    if isinstance(item, Cause | Finding):
        texts = values(item) or ("old", "new")
        return item.change if all(texts) else "removed" if texts[0] else "added"
    if isinstance(item, Cycle):
        return "cycle" if item.change == "added" else "mended"
    if entry.role == "violation" and isinstance(item, Violation) and item.level == "error":
        return "violation"
    return "mended" if entry.role == "mended" else "warning"


def sign(entry: ReportEntry) -> str:
    return _SIGNS_OF_STATES[state(entry)]


def is_on_old_side(entry: ReportEntry) -> bool:
    """Whether the entry's location is in the old revision."""
    return entry.role == "mended" or (
        isinstance(entry.item, Cause | Finding | Cycle) and entry.item.change == "removed"
    )


def values(item: Item) -> tuple[str, str] | None:
    """The old and the new text whose difference is to be marked. None where the item's sentence says enough."""
    if not isinstance(item, Finding):
        return None
    if item.aspect == "renamed" and item.old and item.new:
        return (item.old.text, item.new.text) if min(len(item.old.text), len(item.new.text)) > _LONG_NAME else None
    if item.aspect == "signature":  # Maps alone give only an anchor.
        return item.values if all(item.values or ()) else None
    return item.values if item.aspect == "description" or _own_title(item) else None


def _own_title(finding: Finding) -> str:
    """The start of a sentence that ends in the marked difference of its values. Empty for any other."""
    if not finding.values or not ("[-" in finding.text or "{+" in finding.text):
        return ""
    return finding.text.rpartition(sentence("", finding.values))[0]


def _title_above_values(finding: Finding, old: str, new: str) -> str:
    name = subject(finding)
    if finding.aspect == "renamed":
        return f"a {finding.what or finding.noun} was renamed"
    if finding.aspect == "signature" and finding.new:  # An overload's own text holds the signature once more.
        return f"{finding.new.name}{'()' if finding.noun == 'function' else ''} has a new signature"
    if finding.aspect != "description":
        return _own_title(finding)
    if finding.what in ("page", "group"):
        name = f"{finding.what} {name}"
    return (
        f"{name} has changed text" if old and new else f"{name} lost its docs" if old else f"{name} is now documented"
    )


def title(entry: ReportEntry) -> str:
    """The entry's sentence, without its `values`."""
    item = entry.item
    if isinstance(item, Finding) and (texts := values(item)):
        return _title_above_values(item, *texts) + ("" if item.proved else " (likely)")
    is_lenient = entry.role == "violation" and state(entry) == "warning"
    return ("warning: " if is_lenient else _PREFIXES.get(entry.role, "")) + item.text


def sentence(title: str, texts: tuple[str, str] | None, *, verbose: bool = False) -> str:
    """A title with the difference of its old and new text, if it has those."""
    if not texts:
        return title
    from mapdiff.report import difference  # One pair of maps seldom needs difflib, and must start quickly.

    return f"{title}: {difference.marked(*texts, verbose=verbose)}"


def in_source(item: Item) -> str:
    """How a change in the docs stands to the sources. Empty where that is not known."""
    return IN_SOURCE[item.in_source] if isinstance(item, Cause | Finding) and item.in_source else ""


def path_and_line(location: Location | None, beside: str = "") -> str:
    """In the form that editors and terminals make a link of. Empty if it would add nothing to the text `beside` it."""
    if not location:
        return ""
    if location.line:
        return f"{location.path}:{location.line}"
    return "" if location.path in beside else location.path


def where(entry: ReportEntry) -> str:
    """As in `src/a.h:3`, or `src/a.h:3 (old)` for a line that is gone."""
    location = entry.item.location
    is_gone = location and location.line and is_on_old_side(entry)
    return path_and_line(location, entry.item.text) + (" (old)" if is_gone else "")


def about(item: Item, but: str = "") -> str:
    """As in `3 maps, edited in the source`: what shows a change, and how it stands to the sources.

    The page is named for a text, which is best read there, and where no line of source is known.
    """
    if not isinstance(item, Cause | Finding):
        return ""
    page = (item.pages[1] or item.pages[0] or "").partition("#")[0] if is_text(item) or not item.location else ""
    maps = plural(len(item.maps), "map") if item.maps else ""
    return ", ".join(each for each in (page or maps, in_source(item)) if each not in ("", but))


def chain(each: Chain) -> str:
    return " → ".join(ref.text for ref in each.path) + if_clause(each.conditions)


def why(each: Chain, report: Report) -> str:
    """One line of the answer to `--why`. In one revision, nothing is gained or lost."""
    return f"why: {chain(each)}" if report.at else f"why: {SIGNS[each.change]} {chain(each)}"


def other_warnings(report: Report) -> list[str]:
    """The warnings, for a format that lists the excused violations itself."""
    return [each for each in report.warnings if not any(violation.text in each for violation in report.excused)]
