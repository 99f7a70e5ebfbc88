"""A small change as a Mermaid flowchart, which GitHub and GitLab draw from a Markdown code block."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from mapdiff.render import effects, words
from mapdiff.report import Report
from mapdiff.report.basics import Ref
from mapdiff.report.changes import Cause

_MOST_ARROWS = 15
_LABEL = 100
_ARROWS = {"added": "==>", "removed": "-.->", "": "-->"}
_COLOURS = {"added": "#2da44e", "removed": "#cf222e"}
# Mermaid reads HTML, Markdown, icons and formulas in a label. Punctuation inside a word starts none of them.
# It also takes any line that holds `direction TB` for that statement, even within quotes.
_NOT_PLAIN = re.compile(r"(?<=www)\.|(?<=direction) |(?<![^\W_])[._/-]|[._/-](?![^\W_])|[^\w ./-]")

_Box = tuple[str, str]
"""Its text, and what sets it apart from others with that text."""


class _Arrow(NamedTuple):
    source: Ref
    target: Ref
    change: str
    """Empty for an arrow that only gives the context."""
    label: str = ""


def _quoted(text: str) -> str:
    return '"' + _NOT_PLAIN.sub(lambda found: f"#{ord(found[0])};", words.clipped(text, _LABEL)) + '"'


def _edits(cause: Cause) -> Iterator[_Arrow]:
    marks = (" (likely)" if cause.certainty == "likely" else "") + (" (conditional)" if cause.conditional else "")
    ends = [(cause.relation, cause.target)] if cause.source else effects.own_dependencies(cause)
    for relation, target in ends:
        label = f"{effects.WHEN[cause.change]} {effects.verb(relation)}{marks}"
        yield _Arrow(cause.source or cause.target, target, cause.change, label)


def _context(report: Report) -> Iterator[_Arrow]:
    """The includes that, with the changed ones, make a violation or a cycle."""
    rings = [each.path for each in report.cycles if each.relation == "includes"]
    rings += (each.path for each in report.violations if each.cycle == "includes")
    chains = [each.path for each in report.violations if not each.cycle]
    for path in [(*ring, ring[0]) for ring in rings] + chains:
        yield from (_Arrow(source, target, "") for source, target in pairwise(path))


def _boxes(arrow: _Arrow) -> tuple[_Box, _Box]:
    """Two headers without a name read alike, but may not be the same, so each includer gets its own."""
    return (arrow.source.text, ""), (arrow.target.text, "" if arrow.target.name else arrow.source.text)


def diagram(report: Report) -> str:
    """A fenced block. Empty where one line says as much, or there is too much to take in at a glance."""
    arrows = [arrow for cause in report.causes if cause.noun != "function" for arrow in _edits(cause)]
    drawn = set(map(_boxes, arrows))
    arrows += {_boxes(arrow): arrow for arrow in _context(report) if _boxes(arrow) not in drawn}.values()
    if not 1 < len(arrows) <= _MOST_ARROWS:
        return ""
    boxes = dict.fromkeys(box for arrow in arrows for box in _boxes(arrow))
    ids = {box: f"n{number}" for number, box in enumerate(boxes)}
    lines = [f"{name}[{_quoted(text)}]" for (text, _), name in ids.items()]
    for arrow in arrows:
        source, target = _boxes(arrow)
        label = arrow.label and f"|{_quoted(arrow.label)}|"
        lines.append(f"{ids[source]} {_ARROWS[arrow.change]}{label} {ids[target]}")
    lines += (f"linkStyle {at} stroke:{_COLOURS[each.change]}" for at, each in enumerate(arrows) if each.change)
    return "\n```mermaid\nflowchart LR\n" + "".join(f"  {line}\n" for line in lines) + "```\n"
