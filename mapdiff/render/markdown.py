"""For a job summary, a pull request comment or release notes, in GitHub's Markdown. Names from the input stay text."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from mapdiff.render import effects, headline, lines, map_words, outline, words
from mapdiff.render.lines import Blocks, Line
from mapdiff.report import Report, difference
from mapdiff.report.basics import WHEN, Ref, plural, verb

# In bytes, a little under GitHub's limits: it refuses a comment over 65,536 characters and drops a summary over 1 MiB.
COMMENT_BYTES = 65_000
SUMMARY_BYTES = 1_000_000
_MOST_UNFOLDED = 30
_MOST_UNGROUPED = 8
_HEADINGS_BYTES = 3000
"""Kept back for the lists' headings, and for saying what is cut."""
_LONGEST = 400
_PLAIN_WORD = re.compile(r"[→—…,;.:]|\(?(?:[+-]?\d[\d,.]*%?|[^\W_]+(?:['-][^\W\d_]+)*'?)\)?[,;.:]?")
_TAGS = {"": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}
_FOLDED = "\n<details><summary>{}</summary>\n\n{}\n</details>\n"
_MOST_ARROWS = 15
_LONGEST_LABEL = 100
_ARROWS = {"added": "==>", "removed": "-.->", "": "-->"}
_COLOURS = {"added": "#2da44e", "removed": "#cf222e"}
# Mermaid reads HTML, Markdown, icons and formulas in a label. Punctuation inside a word starts none of them.
# It also takes any line that holds `direction TB` for that statement, even within quotes.
_NOT_PLAIN = re.compile(r"(?<=www)\.|(?<=direction) |(?<![^\W_])[._/-]|[._/-](?![^\W_])|[^\w ./-]")

_Node = tuple[str, str]
"""Its text, and what sets it apart from others with that text."""


def _code(text: str) -> str:
    """Only a code span keeps GitHub from making a mention, a link or an emoji of text; a backslash does not."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if len(fence) > 1 else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _name_end(pieces: Sequence[str], start: int) -> int:
    """A name goes on until its quotes and brackets close, as `f(int a)` does. If they never do, it is one word."""
    quotes = brackets = 0
    for at in range(start, len(pieces)):
        word = pieces[at].lstrip("(") if at == start else pieces[at]
        quotes += word.count('"')
        brackets += word.count("(") + word.count("<") - word.count(")") - word.count(">")
        if quotes % 2 == 0 and brackets <= 0:
            return at + 1
    return start + 1


def _set_off(name: str) -> str:
    """The punctuation of the sentence around it stays outside the code span."""
    bare = name.removesuffix(".").rstrip(",;:") or name
    if bare.endswith(")") and bare.count(")") > bare.count("("):
        bare = bare[:-1] or bare
    return _code(bare) + name[len(bare) :]


def _code_end(pieces: Sequence[str], start: int) -> int:
    """Code of several words, such as `N = 1<<3`, goes on up to punctuation, an aside or a plain word."""
    end = _name_end(pieces, start)
    while end < len(pieces) and pieces[end - 1][-1] not in ",;:.":
        if pieces[end - 1] != "=" and (pieces[end].startswith("(") or _PLAIN_WORD.fullmatch(pieces[end])):
            break
        end = _name_end(pieces, end)
    return end


def prose(text: str, most: int = _LONGEST) -> str:
    """A sentence with all but its plain words in code spans, which also sets off the names of files."""
    pieces, parts, start = words.clipped(text, most).split(), [], 0
    while start < len(pieces):
        plain = _PLAIN_WORD.fullmatch(pieces[start])
        end = start + 1 if plain else _code_end(pieces, start)
        run = " ".join(pieces[start:end])
        parts.append(run if plain else _set_off(run))
        start = end
    return " ".join(parts)


def _path(text: str) -> str:
    return _code(words.clipped(text, _LONGEST))


def _piece(piece: difference.Piece, *, is_code: bool) -> str:
    """Strikes out or underlines one piece of a difference. Its blanks stay outside a code span, which drops them."""
    text = words.printable(piece.text)
    core = text.strip()
    marked = _TAGS[piece.change].format(_code(core) if is_code else prose(core, len(core)))
    return text.replace(core, marked, 1) if core else text


class _Room:
    """The bytes that are left. Each list takes what it needs, so what is written last is cut first."""

    def __init__(self, size: int) -> None:
        self.left = size

    def fit(self, rows: Iterable[str], total: int, noun: str = "line", share: int = 1) -> str:
        """Writes as many of `total` rows as fit into that share of the room, and says how many did not."""
        kept, kept_back = [], self.left - self.left // share
        for row in rows:
            if (left := self.left - len(row.encode())) < kept_back:
                break
            kept.append(row)
            self.left = left
        if rest := total - len(kept):
            kept.append(f"\nShortened to fit: `--verbose` lists {plural(rest, f'more {noun}')}.\n")
        return "".join(kept)

    def notes(self, said: Sequence[str], share: int = 4) -> str:
        return self.fit((f"- {prose(text[0].upper() + text[1:])}\n" for text in said), len(said), "note", share)


def _bullet(line: Line, indent: str = "", *, verbose: bool = False) -> str:
    said = prose(line.text)
    if line.values:
        pieces = difference.excerpt(difference.pieces(*line.values), verbose=verbose)
        said += ": " + "".join(_piece(each, is_code=not lines.is_text(line.item)) for each in pieces)
    figure = f"{line.figure:,}" if line.figure and not line.state else ""
    place = words.path_and_line(line.location, line.text)
    where = place and _path(place) + line.where.removeprefix(place)
    said = words.joined(figure, said, where, prose(line.about), by=" · ")
    below = (_path(text) if isinstance(text, words.CodeLine) else prose(text) for text in line.below)
    return f"{indent}- {said}\n" + "".join(f"{indent}  - {text}\n" for text in below)


def _bullets(section: Sequence[Line], *, verbose: bool) -> Iterator[str]:
    """In a long list, the changes to one class or file stand under its name."""
    is_grouped = len(section) > _MOST_UNGROUPED and section[0].role == "change"
    for name, (first, *rest) in groupby(section, lambda line: line.group if is_grouped else ""):
        heading, indent = (f"- **{_path(name)}**\n", "  ") if name and rest else ("", "")
        yield heading + _bullet(first, indent, verbose=verbose)
        yield from (_bullet(line, indent, verbose=verbose) for line in rest)


def _summary(found: Blocks, room: _Room) -> str:
    """One nested list, which needs no blank lines and so is as short as the same in text."""
    return "".join(
        room.fit([f"- **{prose(title)}**\n"], 1) + room.fit((_bullet(line, "  ") for line in listed), len(listed))
        for title, listed in found.items()
    )


def _sections(found: Blocks, report: Report, room: _Room, *, verbose: bool) -> Iterator[str]:
    """What a reviewer must not miss comes first, since the end may be cut. The titles are plain words of our own."""
    errors = list(map(Line, headline.asides(report)["not compared"]))
    why = list(map(Line, headline.notes(report, "why")))
    shown = {"Not compared": errors, **outline.whole(found, report, verbose=verbose), "Why": why}
    for title, section in shown.items():
        rows = room.fit(_bullets(section, verbose=verbose), len(section))
        is_bulky = len(section) > _MOST_UNFOLDED and title not in (*lines.URGENT, lines.DECLARATIONS)
        if not verbose and (is_bulky or (title in lines.MINOR and lines.is_long(report))):
            yield _FOLDED.format(f"{title} ({len(found.get(title, section)):,})", rows)
        elif rows:
            yield f"\n#### {title}\n\n{rows}"


def _maps(report: Report, room: _Room) -> str:
    found = [each for status in map_words.STATUSES for each in report.maps if each.status == status]
    cells = ((_path(each.path), each.status, prose(map_words.summary(each))) for each in found)
    rows = ("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n" for row in cells)
    table = "| Map | Status | What differs |\n|---|---|---|\n" + room.fit(rows, len(found), "map")
    return _FOLDED.format(plural(len(found), "map"), table) if found else ""


def _label(text: str) -> str:
    return '"' + _NOT_PLAIN.sub(lambda found: f"#{ord(found[0])};", words.clipped(text, _LONGEST_LABEL)) + '"'


def _ends(source: Ref, target: Ref) -> tuple[_Node, _Node]:
    """Two headers without a name read alike, but may not be the same, so each includer gets its own."""
    return (source.text, ""), (target.text, "" if target.name else source.text)


def _arrows(report: Report) -> Iterator[tuple[tuple[_Node, _Node], str, str]]:
    """Gives the ends, the change and the label of an arrow for each changed dependency other than a call."""
    for cause in (each for each in report.causes if each.noun != "function"):
        marks = (" (likely)" if cause.certainty == "likely" else "") + (" (conditional)" if cause.conditional else "")
        for relation, target in [(cause.relation, cause.target)] if cause.source else cause.dependencies:
            label = _label(f"{WHEN[cause.change]} {verb(relation)}{marks}")
            yield _ends(cause.source or cause.target, target), cause.change, f"|{label}|"


def _flowchart(report: Report) -> str:
    """A Mermaid block, which GitHub and GitLab draw. Empty where one line says as much, or there is too much."""
    arrows = list(_arrows(report))
    # The includes that, with the changed ones, make a violation or a cycle.
    paths = [(*each.path, each.path[0]) for each in report.cycles if each.relation == "includes"]
    paths += ((*each.path, each.path[0]) for each in report.violations if each.cycle == "includes")
    paths += (each.path for each in report.violations if not each.cycle)
    context = dict.fromkeys(_ends(*ends) for path in paths for ends in pairwise(path))
    arrows += [(ends, "", "") for ends in context if all(ends != edited for edited, _, _ in arrows)]
    if not 1 < len(arrows) <= _MOST_ARROWS:
        return ""
    ids = {box: f"n{at}" for at, box in enumerate(dict.fromkeys(box for ends, _, _ in arrows for box in ends))}
    rows = [f"{name}[{_label(text)}]" for (text, _), name in ids.items()]
    rows += (f"{ids[source]} {_ARROWS[change]}{label} {ids[target]}" for (source, target), change, label in arrows)
    rows += (f"linkStyle {at} stroke:{_COLOURS[change]}" for at, (_, change, _) in enumerate(arrows) if change)
    return "\n```mermaid\nflowchart LR\n" + "".join(f"  {row}\n" for row in rows) + "```\n"


def _screen(report: Report, room: _Room, *, verbose: bool) -> str:
    """What stands under the heading of a summary, or of one revision's report."""
    said = headline.notes(report, "not compared", "warning", "note")
    found, closing = outline.on_one_screen(report, said, verbose=verbose)
    notes = room.notes(closing)
    return _summary(found, room) + room.notes(headline.notes(report, "why"), share=1) + notes


def _body(report: Report, room: _Room, *, verbose: bool) -> str:
    """What stands under the heading of a whole report on a change."""
    found, said = lines.sections(report, verbose=verbose), headline.notes(report, "layout", "warning", "note")
    if lines.is_long(report):
        opening, diagram = _summary(outline.opening(found, report), room), ""
    else:
        opening, diagram, said = "", _flowchart(report), [*effects.joint_reach(report), *said]
    # The notes say what could not be seen, so their room comes first.
    notes = f"\n#### Notes\n\n{room.notes(said)}" if said else ""
    room.left -= len(diagram.encode())
    return "".join([opening, *_sections(found, report, room, verbose=verbose), diagram, notes, _maps(report, room)])


def render(report: Report, *, limit: int = COMMENT_BYTES, summary: bool = False, verbose: bool = False) -> str:
    """The report in at most `limit` bytes, unless `verbose`. With `summary`, the summary alone."""
    title = prose(headline.line(report)) if report.at else headline.line(report)  # Only `at` comes from the input.
    room = _Room(sys.maxsize if verbose else limit - len(title.encode()) - _HEADINGS_BYTES)
    heading = f"### mapdiff: {title}\n" + room.notes(headline.standing(report, verbose=verbose))
    return heading + (_screen if report.at or summary else _body)(report, room, verbose=verbose)
