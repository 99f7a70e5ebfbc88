"""The parts of the page that can be read without its script: the list of changes, the notes and the summary."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from mapdiff.render import outline, summary, words
from mapdiff.render.html.entries import Entry
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.changes import Cause

_TONES = {"!": "violation"} | {sign: change for change, sign in words.SIGNS.items()}


def text(plain: str) -> str:
    return escape(words.printable(plain))


def _breakable(plain: str) -> str:
    """Lets a long name wrap after `::`."""
    return text(plain).replace("::", "::<wbr>")


def _row(entry: Entry) -> str:
    item = entry.item
    about = " · ".join(filter(None, (words.where(item), *words.consequences(item)[:1], words.map_count(item))))
    return (
        f'<li><a href="#{entry.address}" class="{entry.state}" tabindex="-1"><b>{words.sign(item)}</b> '
        f"<span>{_breakable(item.text)}</span> <small>{_breakable(about)}</small></a></li>\n"
    )


def _groups(entries: Iterable[Entry], *, long: bool) -> Iterator[str]:
    for name, group in itertools.groupby(entries, lambda each: each.group if long else ""):
        rows = [_row(each) for each in group]
        heading = f"<h3>{text(name)}</h3>" if name and len(rows) > 1 else ""
        yield f"<div>{heading}<ol>\n{''.join(rows)}</ol></div>\n"


def changes(report: Report, entries: Sequence[Entry]) -> str:
    """A short report of one section has no headings."""
    long = outline.is_long(report)
    titled = long or len({each.section for each in entries}) > 1
    parts = ['<a id="to-summary" href="#summary" tabindex="-1">Summary</a>\n'] * (long or bool(report.chains))
    for title, section in itertools.groupby(entries, lambda each: each.section):
        parts += "<section>", f"<h2>{title}</h2>" * titled, *_groups(section, long=long), "</section>\n"
    return "".join(parts)


def notes(report: Report) -> list[str]:
    """As list items, the warnings first."""
    layout = words.layout(report.maps)
    plain = [*(f"Note: {each}" for each in report.notes), *[f"Layout: {layout}"] * bool(layout)]
    return [
        *(f'<li class="warning">Warning: {text(each)}</li>\n' for each in report.warnings),
        *(f"<li>{text(each)}</li>\n" for each in plain),
    ]


def _line(line: summary.Line, address: str = "") -> str:
    sign = f'<b class="{_TONES[line.sign]}">{line.sign}</b>' if line.sign else ""
    said = f'<a href="#{address}">{text(line.text)}</a>' if address else text(line.text)
    where = f" <code>{text(line.where)}</code>" if line.where else ""
    return f"<li>{sign}{said}{where}</li>\n"


def _block(title: str, items: Sequence[str], *, folded: bool = False) -> str:
    if not items:
        return ""
    body = f"<ul>\n{''.join(items)}</ul>"
    return f"<details><summary>{text(title)}</summary>{body}</details>\n" if folded else f"<h3>{text(title)}</h3>{body}"


def _reach(report: Report, entries: Sequence[Entry]) -> dict[str, str]:
    """Each change in reach as a sentence, with the address of the first include that has a part in it."""
    causes = {
        (reach.header.text, reach.gained > 0): entry.address
        for entry in reversed(entries)
        if isinstance(entry.item, Cause)
        for reach in entry.item.reach
    }
    return {
        sentence: causes.get((reach.header.text, half.gained > 0), "")
        for reach in report.reach
        for half in (reach._replace(lost=0), reach._replace(gained=0))
        for sentence in words.reach_by_count([half])
    }


def _address_of(line: summary.Line, addresses: dict[str, str]) -> str:
    """A line of the summary starts with a section's title, an entry's text or the sentence on one header's reach."""
    return addresses.get(max(filter(line.text.startswith, addresses), key=len, default=""), "")


def overview(report: Report, entries: Sequence[Entry]) -> str:
    """The text report's summary, with each line a link to the entry that it tells of, and then the longer lists."""
    reach = _reach(report, entries)
    addresses = {start: each.address for each in reversed(entries) for start in (each.section, each.item.text)} | reach
    parts = [f"<p>{text(words.verdict(report))}</p>\n"]
    for block in summary.blocks(report):
        parts.append(_block(block.title, [_line(line, _address_of(line, addresses)) for line in block.lines]))
    chains = [_line(summary.Line(words.SIGNS[each.change], words.chain(each))) for each in report.chains]
    all_reach = [_line(summary.Line("", sentence), address) for sentence, address in reach.items()]
    set_aside = [_line(summary.Line("", sentence)) for sentence in report.set_aside]
    parts += (
        _block("Why", chains),
        _block("Notes", notes(report)),
        _block(f"All changes in reach ({len(reach):,})", all_reach, folded=True),
        _block(f"{plural(len(set_aside), 'difference')} put down to the generator", set_aside, folded=True),
    )
    return "".join(parts)
