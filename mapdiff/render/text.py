"""For people at a terminal: real changes first, layout in one line."""

from collections.abc import Iterable, Iterator, Sequence

from mapdiff.render import effects, headline, lines, map_words, outline, words
from mapdiff.render.lines import Blocks, Line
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


def _all(style: str, texts: Iterable[str]) -> list[StyledLine]:
    return [(style, text) for text in texts]


def _indented(found: Iterable[StyledLine]) -> list[StyledLine]:
    return [(style, text and f"  {text}") for style, text in found]


def _width(texts: Iterable[str]) -> int:
    """Sizes a column. A text that is much longer than most sticks out, and does not push the others along."""
    lengths = sorted(len(text) for text in texts if text)
    most = min(_COLUMN, lengths[(len(lengths) - 1) // 2] + _MOST_PADDING) if lengths else 0
    return max((length for length in lengths if length <= most), default=0)


def _listed(listed: Sequence[Line], report: Report, *, verbose: bool = False) -> Iterator[StyledLine]:
    """Sets the lines in columns, each with what goes below it."""
    rows = [(line, line.sentence(verbose=verbose), line.where) for line in listed]
    width = _width(sentence for line, sentence, where in rows if where or line.about)
    where_width = _width(where for _, _, where in rows)
    digits = len(f"{max((line.figure for line in listed), default=0):,}")
    for line, sentence, where in rows:
        item, below = line.item, line.below
        # After a sentence that sticks out, there is nothing to line up with.
        columns = [sentence.ljust(width), where.ljust(where_width if len(sentence) <= width else 0), line.about]
        if len(rows) == 1 and isinstance(item, Cause) and not item.brought and below == [effects.reach_of(item)]:
            columns, below = [*columns, *below], ()  # The commonest commit, one include of a plain header, is one line.
        start = f"{words.SIGNS[line.state]} " if line.state else f"{line.figure:{digits},}  " if line.figure else ""
        yield line.state, start + words.joined(*columns, by="    ").rstrip()
        yield from (("", f"    {text}") for text in below)
        if verbose and not report.single and isinstance(item, Cause | Finding):
            yield from (("quiet", f"    in {path}") for path in item.maps)


def _summary(found: Blocks, report: Report, *, verbose: bool) -> Iterator[StyledLine]:
    yield "bold", headline.line(report)
    yield from _all("", headline.standing(report, verbose=verbose))
    for title, listed in found.items():
        yield "bold", title
        yield from _indented(_listed(listed, report))


def _sections(found: Blocks, report: Report, *, verbose: bool) -> Iterator[StyledLine]:
    """A short report is one list, in which each line speaks for itself."""
    shown, is_long = outline.whole(found, report, verbose=verbose), lines.is_long(report)
    together = [line for section in shown.values() for line in section]
    if not (is_long or lines.BREAKING in found or (len(together) > _MOST_WITHOUT_TITLES and len(shown) > 1)):
        yield from _listed(together, report, verbose=verbose)
        return
    for title, section in shown.items():
        is_counted = is_long and title in lines.MINOR and len(found) > 1 and not verbose
        yield "bold", f"{title} ({len(found.get(title, section)):,})" + (": --verbose lists them" if is_counted else "")
        yield from _listed([] if is_counted else section, report, verbose=verbose)
        yield "", ""


def _closing(report: Report, *, verbose: bool) -> Iterator[StyledLine]:
    """The totals and notes below the changes. The warnings are not among them, since they go to standard error."""
    if verbose:
        yield from (("", f"in all, {each}") for each in effects.reach_sentences(report.reach, None))
    elif not lines.is_long(report):
        yield from _all("", effects.joint_reach(report))
    yield from _all("", headline.notes(report, "why"))
    yield from _all("quiet", headline.notes(report, "layout", "note", *(["set aside"] if verbose else [])))
    if not lines.is_long(report):
        yield from _all("", headline.standing(report, verbose=verbose))


def _single(found: Blocks, report: Report, *, verbose: bool) -> Iterator[StyledLine]:
    diff = report.maps[0]
    yield "bold", map_words.heading(diff)
    yield from _indented(_sections(found, report, verbose=verbose))
    if not report.real_changes:
        seen = " in the part that the patch holds" if diff.partial else ""
        yield "", f"  no {'change' if diff.status == 'same' else 'real change'}{seen}"
    for how, nodes in ("let in", diff.added), ("pushed out", diff.removed):
        if capped := [node.ref for node in nodes if node.capped]:
            yield "quiet", f"  {how}: {words.names(capped)}"
    yield from _indented(_closing(report, verbose=verbose))
    if verbose:
        yield from map_words.details(diff)


def _tree(found: Blocks, report: Report, *, verbose: bool) -> Iterator[StyledLine]:
    for diff in report.maps if verbose else ():
        if diff.status != "error":
            renamed = f" (was {diff.old_path})" if diff.old_path not in (None, diff.path) else ""
            yield "bold", f"{diff.path}{renamed}: {diff.status}, {map_words.heading(diff)}"
            yield from map_words.details(diff)
    yield from _sections(found, report, verbose=verbose)
    yield from _closing(report, verbose=verbose)
    yield "bold", headline.line(report)


def styled(style: str, text: str, *, colour: bool) -> str:
    return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m\n" if colour and style else text + "\n"


def printed(found: Iterable[StyledLine], *, colour: bool) -> str:
    return "".join(styled(style, words.line_start(words.printable(text)), colour=colour) for style, text in found)


def render(report: Report, *, verbose: bool = False, colour: bool = False, summary: bool = False) -> str:
    """The report as lines for a terminal. With `summary`, the summary alone."""
    if report.at or summary:
        found, closing = outline.on_one_screen(report, headline.notes(report, "note"), verbose=verbose)
        why = _all("", headline.notes(report, "why"))
        return printed([*_summary(found, report, verbose=verbose), *_all("quiet", closing), *why], colour=colour)
    found, opening = lines.sections(report, verbose=verbose), []
    if lines.is_long(report):
        opening = [*_summary(outline.opening(found, report), report, verbose=verbose), ("", "")]
    body = (_single if report.single and report.maps else _tree)(found, report, verbose=verbose)
    return printed([*opening, *body], colour=colour)
