"""For people at a terminal: real changes first, layout in one line."""

from collections.abc import Iterable, Iterator, Sequence

from mapdiff.render import blocks, effects, headline, map_words, outline, words
from mapdiff.render import summary as summaries
from mapdiff.render.blocks import Block, Line
from mapdiff.report import Report
from mapdiff.report.changes import Cause, Finding

_GREEN, _RED, _YELLOW = "32", "31", "33"
_COLOURS = {
    **dict.fromkeys(("added", "mended"), _GREEN),
    **dict.fromkeys(("removed", "error", "violation"), _RED),
    **dict.fromkeys(("altered", "warning", "cycle"), _YELLOW),
    "quiet": "2",
    "bold": "1",
}
_COLUMN, _MOST_PADDING = 72, 24
_MOST_WITHOUT_TITLES = 8

StyledLine = tuple[str, str]
"""A style, which may be empty, and the text."""


def _width(texts: Iterable[str]) -> int:
    """Of a column. A text that is much longer than most sticks out, and does not push the others along."""
    lengths = sorted(len(text) for text in texts if text)
    most = min(_COLUMN, lengths[(len(lengths) - 1) // 2] + _MOST_PADDING) if lengths else 0
    return max((length for length in lengths if length <= most), default=0)


def _listed(lines: Sequence[Line], report: Report, *, verbose: bool = False) -> Iterator[StyledLine]:
    """Sets the lines in columns, each with what goes below it."""
    sentences = [words.sentence(line.text, line.values, verbose=verbose) for line in lines]
    width = _width(sentence for sentence, line in zip(sentences, lines, strict=True) if line.where or line.about)
    where_width = _width(line.where for line in lines)
    digits = max((len(f"{line.figure:,}") for line in lines if line.figure is not None), default=0)
    for sentence, (_, where, entry, about, below, figure) in zip(sentences, lines, strict=True):
        item = entry and entry.item
        # After a sentence that sticks out, there is nothing to line up with.
        columns = [sentence.ljust(width), where.ljust(where_width if len(sentence) <= width else 0), about]
        if len(lines) == 1 and isinstance(item, Cause) and not item.brought and below == (effects.reach_of(item),):
            columns, below = [*columns, *below], ()  # The commonest commit, one include of a plain header, is one line.
        start = f"{words.sign(entry)} " if entry else "" if figure is None else f"{figure:{digits},}  "
        yield words.state(entry) if entry else "", start + "    ".join(filter(None, columns)).rstrip()
        yield from (("", f"    {text}") for text in below)
        if verbose and not report.single and isinstance(item, Cause | Finding):
            yield from (("quiet", f"    in {path}") for path in item.maps)


def _sections(report: Report, *, verbose: bool) -> Iterator[StyledLine]:
    """A short report is one list, in which each line speaks for itself."""
    found, is_long = blocks.of_change(report, verbose=verbose), outline.is_long(report)
    lines = [line for block in found for line in block.lines]
    has_breaking = any(block.title == outline.BREAKING for block in found)
    if not (is_long or has_breaking or (len(lines) > _MOST_WITHOUT_TITLES and len(found) > 1)):
        yield from _listed(lines, report, verbose=verbose)
        return
    for block in found:
        if is_long and block.title in outline.MINOR and len(found) > 1 and not verbose:
            yield "bold", f"{block.title} ({block.total:,}): --verbose lists them"
        else:
            yield "bold", f"{block.title} ({block.total:,})"
            yield from _listed(block.lines, report, verbose=verbose)
        yield "", ""


def _standing(report: Report, *, verbose: bool) -> Iterator[StyledLine]:
    return (("", line) for line in headline.standing(report, verbose=verbose))


def _overview(report: Report, found: Iterable[Block], *, verbose: bool) -> Iterator[StyledLine]:
    yield "bold", headline.line(report)
    yield from _standing(report, verbose=verbose)
    for block in found:
        yield "bold", block.title
        yield from _indented(_listed(block.lines, report))


def _screen(report: Report, *, verbose: bool) -> Iterator[StyledLine]:
    found, closing = summaries.on_one_screen(report, _notes(report), verbose=verbose)
    yield from _overview(report, found, verbose=verbose)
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
    if layout := map_words.layout(report.maps):
        yield "quiet", f"layout: {layout}"
    yield from (("quiet", note) for note in _notes(report))
    if verbose:
        yield from (("quiet", f"set aside: {each}") for each in report.set_aside)
    if not outline.is_long(report):
        yield from _standing(report, verbose=verbose)


def _indented(lines: Iterable[StyledLine]) -> Iterator[StyledLine]:
    return ((style, text and f"  {text}") for style, text in lines)


def _single(report: Report, *, verbose: bool) -> Iterator[StyledLine]:
    diff = report.maps[0]
    yield "bold", map_words.heading(diff)
    yield from _indented(_sections(report, verbose=verbose))
    if not report.real_changes:
        seen = " in the part that the patch holds" if diff.partial else ""
        yield "", f"  no {'change' if diff.status == 'same' else 'real change'}{seen}"
    for sign, nodes in ("+", diff.added), ("-", diff.removed):
        if capped := [node.ref for node in nodes if node.capped]:
            yield "quiet", f"  {'let in' if sign == '+' else 'pushed out'}: {words.names(capped)}"
    yield from _indented(_closing(report, verbose=verbose))
    if verbose:
        yield from map_words.details(diff)


def _tree(report: Report, *, verbose: bool) -> Iterator[StyledLine]:
    for diff in report.maps if verbose else ():
        if diff.status != "error":
            renamed = f" (was {diff.old_path})" if diff.old_path not in (None, diff.path) else ""
            yield "bold", f"{diff.path}{renamed}: {diff.status}, {map_words.heading(diff)}"
            yield from map_words.details(diff)
    yield from _sections(report, verbose=verbose)
    yield from _closing(report, verbose=verbose)
    yield "bold", headline.line(report)


def styled(style: str, text: str, *, colour: bool) -> str:
    return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m\n" if colour and style else text + "\n"


def printed(lines: Iterable[StyledLine], *, colour: bool) -> str:
    return "".join(styled(style, words.line_start(words.printable(text)), colour=colour) for style, text in lines)


def render(report: Report, *, verbose: bool = False, colour: bool = False, summary: bool = False) -> str:
    """The report as lines for a terminal. With `summary`, the summary alone."""
    if report.at or summary:
        return printed(_screen(report, verbose=verbose), colour=colour)
    opening: list[StyledLine] = []
    if outline.is_long(report):
        opening = [*_overview(report, summaries.opening(report), verbose=verbose), ("", "")]
    body = (_single if report.single and report.maps else _tree)(report, verbose=verbose)
    return printed([*opening, *body], colour=colour)
