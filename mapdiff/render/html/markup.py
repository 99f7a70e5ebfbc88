"""Text as HTML, and the side bar's lists of changes and notes, which can be read without the script."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from mapdiff.render import cost, difference, effects, outline, words
from mapdiff.render.html.entries import Entry
from mapdiff.report import Report
from mapdiff.report.changes import Cause

_LINE_NUMBER = re.compile(r":(\d+)(?: \(old\))?$")
_TAGS = {"": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}


def text(plain: str) -> str:
    return escape(words.printable(plain))


def breakable(plain: str) -> str:
    """Lets a long name wrap after `::`, and a path after a folder."""
    return text(plain).replace("::", "::<wbr>").replace("/", "/<wbr>")


def location(where: str) -> str:
    """Keeps the line number in one piece."""
    return _LINE_NUMBER.sub(r'<data value="\1">\g<0></data>', breakable(where))


def _difference(entry: Entry) -> str:
    if not entry.values:
        return ""
    return f"<q>{''.join(_TAGS[change].format(text(said)) for said, change in difference.pieces(*entry.values))}</q> "


def _row(entry: Entry, report: Report) -> str:
    item = entry.item
    weight = cost.weight(item, report.cost) if isinstance(item, Cause) else ""
    facts = words.in_source(item), weight or next(iter(effects.consequences(item)), ""), words.map_count(item)
    about = location(entry.where), *map(breakable, facts)
    return (
        f'<li><a href="#{entry.address}" class="{entry.state}" tabindex="-1"><b>{entry.sign}</b> '
        f"<span>{breakable(entry.title)}</span> {_difference(entry)}"
        f"<small>{' · '.join(filter(None, about))}</small></a></li>\n"
    )


def _groups(entries: Iterable[Entry], report: Report) -> Iterator[str]:
    long = outline.is_long(report)
    for name, group in itertools.groupby(entries, lambda each: each.group if long else ""):
        rows = [_row(each, report) for each in group]
        heading = f"<h3>{text(name)}</h3>" if name and len(rows) > 1 else ""
        yield f"<div>{heading}<ol>\n{''.join(rows)}</ol></div>\n"


def changes(report: Report, entries: Sequence[Entry], *, with_summary: bool) -> str:
    """A short report of one section has no headings."""
    titled = outline.is_long(report) or len({each.section for each in entries}) > 1
    parts = ['<a id="to-summary" href="#summary" tabindex="-1">Summary</a>\n'] if with_summary else []
    for title, section in itertools.groupby(entries, lambda each: each.section):
        parts += "<section>", f"<h2>{title}</h2>" if titled else "", *_groups(section, report), "</section>\n"
    return "".join(parts)


def notes(report: Report) -> list[str]:
    """As list items, the warnings first."""
    plain = [f"Note: {each}" for each in report.notes]
    if layout := words.layout(report.maps):
        plain.append(f"Layout: {layout}")
    return [
        *(f'<li class="warning">Warning: {text(each)}</li>\n' for each in report.warnings),
        *(f"<li>{text(each)}</li>\n" for each in plain),
    ]
