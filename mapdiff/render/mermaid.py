"""A small change as a Mermaid flowchart, which GitHub and GitLab draw from a Markdown code block."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mapdiff.render import effects, words
from mapdiff.report import Report
from mapdiff.report.basics import Ref

_MOST_ARROWS = 15
_LABEL = 100
_ARROWS = {"added": "==>", "removed": "-.->", "": "-->"}
_COLOURS = {"added": "#2da44e", "removed": "#cf222e"}
# Mermaid reads HTML, Markdown, icons and formulas in a label. Punctuation inside a word starts none of them.
# It also takes any line that holds `direction TB` for that statement, even within quotes.
_NOT_PLAIN = re.compile(r"(?<=www)\.|(?<=direction) |(?<![^\W_])[._/-]|[._/-](?![^\W_])|[^\w ./-]")

_Box = tuple[str, str]
"""Its text, and what sets it apart from others with that text."""


def _quoted(text: str) -> str:
    return '"' + _NOT_PLAIN.sub(lambda found: f"#{ord(found[0])};", words.clipped(text, _LABEL)) + '"'


def _boxes(source: Ref, target: Ref) -> tuple[_Box, _Box]:
    """Two headers without a name read alike, but may not be the same, so each includer gets its own."""
    return (source.text, ""), (target.text, "" if target.name else source.text)


def _edits(report: Report) -> Iterator[tuple[tuple[_Box, _Box], str, str]]:
    """Gives the ends, the change and the label of an arrow for each changed dependency other than a call."""
    for cause in (each for each in report.causes if each.noun != "function"):
        marks = (" (likely)" if cause.certainty == "likely" else "") + (" (conditional)" if cause.conditional else "")
        for relation, target in [(cause.relation, cause.target)] if cause.source else effects.own_dependencies(cause):
            label = _quoted(f"{effects.WHEN[cause.change]} {effects.verb(relation)}{marks}")
            yield _boxes(cause.source or cause.target, target), cause.change, f"|{label}|"


def diagram(report: Report) -> str:
    """A fenced block. Empty where one line says as much, or there is too much to take in at a glance."""
    arrows = list(_edits(report))
    # The includes that, with the changed ones, make a violation or a cycle.
    paths = [(*each.path, each.path[0]) for each in report.cycles if each.relation == "includes"]
    paths += ((*each.path, each.path[0]) for each in report.violations if each.cycle == "includes")
    paths += (each.path for each in report.violations if not each.cycle)
    context = dict.fromkeys(_boxes(*ends) for path in paths for ends in pairwise(path))
    arrows += [(ends, "", "") for ends in context if all(ends != edited for edited, _, _ in arrows)]
    if not 1 < len(arrows) <= _MOST_ARROWS:
        return ""
    ids = {box: f"n{at}" for at, box in enumerate(dict.fromkeys(box for ends, _, _ in arrows for box in ends))}
    lines = [f"{name}[{_quoted(text)}]" for (text, _), name in ids.items()]
    lines += (f"{ids[source]} {_ARROWS[change]}{label} {ids[target]}" for (source, target), change, label in arrows)
    lines += (f"linkStyle {at} stroke:{_COLOURS[change]}" for at, (_, change, _) in enumerate(arrows) if change)
    return "\n```mermaid\nflowchart LR\n" + "".join(f"  {line}\n" for line in lines) + "```\n"
