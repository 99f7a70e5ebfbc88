"""What a change's own small picture holds. It needs no map. diagram.js draws it."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from mapdiff.grouping import collect
from mapdiff.render import effects
from mapdiff.render.html.reach_lists import ReachLists
from mapdiff.render.lines import Line
from mapdiff.report import Report
from mapdiff.report.basics import WHEN, Ref, verb
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cycle, Violation, if_clause

KINDS = {"includes": "include", "inherits": "base", "uses": "member", "calls": "call", "instantiates": "instance"}
"""What the page calls an edge of each relation. Each kind has an arrowhead of its own."""


class Arrow(NamedTuple):
    """An arrow down from the rank above."""

    word: str
    kind: str = ""
    state: str = ""
    indirect: bool = False
    """It stands for a way of any length."""


class Step(NamedTuple):
    """One box, or a group of boxes, with the arrow that leads to it."""

    arrow: Arrow | None
    names: Sequence[str]
    style: str = ""
    caption: str = ""
    more: int = 0
    """How many more there are than `names` holds."""
    address: str = ""
    """Of the page that lists them all."""


class Figure(NamedTuple):
    caption: str
    ranks: Sequence[Sequence[Step]]
    """From top to bottom."""
    loop: Arrow | None = None
    """From the last rank back to the first."""
    conditions: str = ""


def _arrow(relation: str, state: str = "", *, past: bool = False) -> Arrow:
    return Arrow(verb(relation, past=past), KINDS.get(relation, ""), state)


def _end(arrow: Arrow | None, ref: Ref, state: str = "") -> list[Step]:
    """A rank that holds one end of the change."""
    return [Step(arrow, [ref.text], f"end {state}".strip())]


def _names(refs: Sequence[Ref]) -> list[str]:
    return [ref.text for ref in sorted(refs, key=lambda ref: not ref.name)]


def _is_same(one: Ref, other: Ref | None) -> bool:
    return other is not None and (one.text == other.text or (one.href is not None and one.href == other.href))


def _start(line: Line, cause: Cause, reach_lists: ReachLists) -> list[list[Step]]:
    """The edited thing, under the other files that gained or lost its first header through it."""
    edited, state = (cause.source, "") if cause.source else (cause.target, cause.change)
    for reach in cause.reach[:1]:
        others = _names([ref for ref in reach.files if not _is_same(ref, edited)])
        for tally in effects.tallies(reach) if others else ():
            caption, address = effects.reach_sentences([reach])[0], reach_lists.address(tally, reach.header, line)
            files = Step(None, others, "", caption, max(0, tally.files - len(reach.files)), address)
            return [[files], _end(Arrow("through", "include", indirect=True), edited, state)]
    return [_end(None, edited, state)]


def _of_cause(line: Line, cause: Cause, reach_lists: ReachLists) -> list[list[Step]]:
    ranks, change = _start(line, cause, reach_lists), cause.change
    if cause.source:
        arrow = _arrow(cause.relation, change)
        word = f"{WHEN[change]} {arrow.word}{', under an #if' if cause.conditional else ''}"
        ranks.append(_end(arrow._replace(word=word), cause.target, change))
        last = [Step(Arrow(effects.BRINGS[change], indirect=True), _names(cause.brought), change)]
    else:
        targets = collect(cause.dependencies).items()
        last = [Step(_arrow(relation, change, past=change == "removed"), _names(refs)) for relation, refs in targets]
    return [*ranks, last] if cause.brought else ranks


def of_change(line: Line, change: Cause | Finding, reach_lists: ReachLists) -> list[Figure]:
    """A change's figure, unless one box would be all and no map shows it."""
    if isinstance(change, Cause):
        ranks = _of_cause(line, change, reach_lists)
    elif change.old and change.new and change.aspect == "renamed":
        ranks = [_end(None, change.old), _end(Arrow("renamed to", state="altered"), change.new, "altered")]
    elif change.values:
        return []
    else:
        ranks = [_end(None, change.new or change.old or Ref(None, None, change.text), change.change)]
    return [Figure("", ranks)] if len(ranks) > 1 or change.maps else []


def of_chain(line: Line, report: Report) -> list[Figure]:
    """The figure of a cycle or a violation. In a change, the include that made or ended it is marked."""
    item = line.item
    if not (isinstance(item, Violation | Cycle) and item.path):
        return []
    state = "" if report.at else {"mended": "removed", "cycle": "cycle"}.get(line.state, "violation")
    if isinstance(item, Cycle):
        caption = {"": "The cycle", "cycle": "The new cycle", "removed": "The cycle that is broken"}[state]
    else:
        caption = f'{"Was against" if state == "removed" else "Against"} the rule "{item.rule}"'
    # A cycle starts with the edge that came or went, which for a file that includes itself is the way back.
    loop = item.relation if isinstance(item, Cycle) else item.cycle
    changed = 0 if loop and state else None
    if not loop and item.cause is not None:
        cause, edges = report.causes[item.cause], enumerate(itertools.pairwise(item.path))
        changed = next((at for at, (a, b) in edges if _is_same(a, cause.source) and _is_same(b, cause.target)), None)
    arrows = [None, *(_arrow(loop or "includes", state if at == changed else "") for at in range(len(item.path) - 1))]
    steps = (Step(arrows[at], [ref.text], "end" if changed in (at, at - 1) else "") for at, ref in enumerate(item.path))
    way_back = _arrow(loop, state if len(item.path) == 1 else "") if loop else None
    return [Figure(caption, [[step] for step in steps], way_back, if_clause(item.conditions))]
