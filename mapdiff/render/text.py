"""For people at a terminal: real changes first, layout in one line."""

from collections.abc import Iterable, Iterator, Sequence

from mapdiff.render import effects, lists, outline, text_maps, verdict, words
from mapdiff.render import summary as summaries
from mapdiff.render.lists import Block
from mapdiff.render.outline import Item
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.changes import Cause, Finding

_COLOURS = {"added": "32", "removed": "31", "altered": "33", "error": "31", "quiet": "2", "bold": "1"}
_STYLES = {"+": "added", "-": "removed", "~": "altered", "!": "error"}
_COLUMN, _MOST_PADDING = 72, 24
_MOST_WITHOUT_TITLES = 8

StyledLine = tuple[str, str]
"""A style, which may be empty, and the text."""


def _width(texts: Iterable[str]) -> int:
    """Of a column. A text that is much longer than most sticks out, and does not push the others along."""
    lengths = sorted(len(text) for text in texts if text)
    most = min(_COLUMN, lengths[(len(lengths) - 1) // 2] + _MOST_PADDING) if lengths else 0
    return max((length for length in lengths if length <= most), default=0)


def _in_maps(item: Item, report: Report) -> str:
    if report.single and isinstance(item, Cause | Finding):
        return text_maps.area(item.place.id, item.place.line, item.change)
    return words.map_count(item)


def _style(item: Item) -> str:
    return "altered" if words.is_warning(item) else _STYLES[words.sign(item)]


def _items(items: Sequence[Item], report: Report, widths: tuple[int, int], *, verbose: bool) -> Iterator[StyledLine]:
    for item in items:
        sign, below = words.sign(item), effects.consequences(item, report, verbose=verbose)
        about = ", ".join(filter(None, (_in_maps(item, report), words.in_source(item))))
        sentence = words.sentence(item)
        in_line = len(sentence) <= widths[0]  # After one that sticks out, there is nothing to line up with.
        columns = [sentence.ljust(widths[0]), words.where(item).ljust(widths[1] if in_line else 0), about]
        if (
            report.real_changes == 1
            and isinstance(item, Cause)
            and not item.brought
            and below == [effects.reach_of(item)]
        ):
            columns.append(below.pop())  # The commonest commit, one include of a plain header, takes one line.
        yield _style(item), f"{sign} {'    '.join(filter(None, columns))}".rstrip()
        yield from (("", f"    {line}") for line in below)
        if verbose and not report.single and isinstance(item, Cause | Finding):
            yield from (("quiet", f"    in {path}") for path in item.maps)


def _widths(items: Sequence[Item]) -> tuple[int, int]:
    return _width(map(words.sentence, items)), _width(map(words.where, items))


def _sections(report: Report, *, verbose: bool) -> Iterator[StyledLine]:
    sections = outline.sections(report)
    titled = outline.is_long(report) or (outline.size(report) > _MOST_WITHOUT_TITLES and len(sections) > 1)
    shared_widths = _widths([entry.item for section in sections for entry in section.entries])
    for title, entries in sections:
        items = [entry.item for entry in entries]
        described = [outline.subject(item) for item in items if outline.is_description(item)]
        gathered = len(described) > 1 and not verbose
        if gathered:
            items = [item for item in items if not outline.is_description(item)]
        if titled:
            yield "bold", f"{title} ({len(entries):,})"
        yield from _items(items, report, _widths(items) if titled else shared_widths, verbose=verbose)
        if gathered:
            yield "altered", f"~ {plural(len(described), 'description')} changed: {', '.join(described)}"
        if titled:
            yield "", ""
    for block in lists.beside_changes(report, verbose=verbose):
        if titled:
            yield "bold", f"{block.title} ({len(block.lines):,})"
        yield from _listed(block)
        if titled:
            yield "", ""


def _listed(block: Block) -> Iterator[StyledLine]:
    digits = max((len(f"{line.figure:,}") for line in block.lines if line.figure is not None), default=0)
    width = _width(line.text for line in block.lines if line.where)
    for sign, text, where, figure in block.lines:
        start = f"{sign} ".lstrip() if figure is None else f"{figure:{digits},}  "
        style = "added" if block.title == lists.MENDED else _STYLES.get(sign, "")
        yield style, f"{start}{text.ljust(width)}    {where}".rstrip()


def _standing(report: Report) -> Iterator[StyledLine]:
    return (("", line) for line in verdict.standing(report))


def _overview(report: Report, blocks: Iterable[Block]) -> Iterator[StyledLine]:
    yield "bold", verdict.line(report)
    yield from _standing(report)
    for block in blocks:
        yield "bold", block.title
        yield from _indented(_listed(block))


def _screen(report: Report, *, verbose: bool) -> Iterator[StyledLine]:
    blocks, closing = summaries.on_one_screen(report, _notes(report), verbose=verbose)
    yield from _overview(report, blocks)
    yield from (("quiet", line) for line in closing)
    yield from _chains(report)


def _chains(report: Report) -> Iterator[StyledLine]:
    return (("" if report.at else each.change, words.why(each, report)) for each in report.chains)


def _notes(report: Report) -> list[str]:
    """The warnings are not among them, since they go to standard error."""
    return [f"note: {note}" for note in report.notes]


def _closing(report: Report, *, verbose: bool) -> Iterator[StyledLine]:
    if verbose:
        yield from (("", f"in all, {each}") for each in effects.reach_by_count(report.reach, None))
    elif not outline.is_long(report):
        yield from (("", each) for each in effects.joint_reach(report))
    yield from _chains(report)
    if layout := words.layout(report.maps):
        yield "quiet", f"layout: {layout}"
    yield from (("quiet", note) for note in _notes(report))
    if verbose:
        yield from (("quiet", f"set aside: {each}") for each in report.set_aside)
    yield from _standing(report)


def _indented(lines: Iterable[StyledLine]) -> Iterator[StyledLine]:
    return ((style, text and f"  {text}") for style, text in lines)


def _single(report: Report, *, verbose: bool) -> Iterator[StyledLine]:
    diff = report.maps[0]
    yield "bold", words.heading(diff)
    yield from _indented(_sections(report, verbose=verbose))
    if not report.real_changes:
        seen = " in the part that the patch holds" if diff.partial else ""
        yield "", f"  no {'change' if diff.status == 'same' else 'real change'}{seen}"
    for sign, nodes in ("+", diff.added), ("-", diff.removed):
        if capped := [node.ref for node in nodes if node.capped]:
            yield "quiet", f"  {'let in' if sign == '+' else 'pushed out'}: {words.names(capped)}"
    yield from _indented(_closing(report, verbose=verbose))
    if verbose:
        yield from text_maps.details(diff)


def _tree(report: Report, *, verbose: bool) -> Iterator[StyledLine]:
    for diff in report.maps if verbose else ():
        if diff.status != "error":
            renamed = f" (was {diff.old_path})" if diff.old_path not in (None, diff.path) else ""
            yield "bold", f"{diff.path}{renamed}: {diff.status}, {words.heading(diff)}"
            yield from text_maps.details(diff)
    yield from _sections(report, verbose=verbose)
    yield from _closing(report, verbose=verbose)
    yield "bold", verdict.line(report)


def styled(style: str, text: str, *, colour: bool) -> str:
    return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m\n" if colour and style else text + "\n"


def printed(lines: Iterable[StyledLine], *, colour: bool) -> str:
    return "".join(styled(style, words.line_start(words.printable(text)), colour=colour) for style, text in lines)


def render(report: Report, *, verbose: bool = False, colour: bool = False, summary: bool = False) -> str:
    """With `summary`, the summary alone."""
    if report.at or summary:
        return printed(_screen(report, verbose=verbose), colour=colour)
    opening = [*_overview(report, summaries.blocks(report)), ("", "")] if outline.is_long(report) else []
    body = (_single if report.single and report.maps else _tree)(report, verbose=verbose)
    return printed([*opening, *body], colour=colour)
