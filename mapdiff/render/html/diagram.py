"""What a change's own small picture holds. It needs no map. diagram.js draws it."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from mapdiff.render import effects
from mapdiff.report.basics import Ref
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cycle, Reach, Violation, if_clause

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

    link: Arrow | None
    names: tuple[str, ...]
    style: str = ""
    caption: str = ""
    more: int = 0
    """How many more there are than `names` holds."""
    address: str = ""
    """Of the page that lists them all."""


class Figure(NamedTuple):
    caption: str
    ranks: tuple[tuple[Step, ...], ...]
    """From top to bottom."""
    loop: Arrow | None = None
    """From the last rank back to the first."""
    conditions: str = ""


def _link(relation: str, state: str = "", *, past: bool = False) -> Arrow:
    return Arrow(effects.verb(relation, past=past), KINDS.get(relation, ""), state)


def _end(link: Arrow | None, ref: Ref, state: str = "") -> Step:
    return Step(link, (ref.text,), f"end {state}".strip())


def _group(link: Arrow | None, refs: Sequence[Ref], style: str) -> Step:
    return Step(link, tuple(ref.text for ref in sorted(refs, key=lambda ref: not ref.name)), style)


def _reached_by(reach: Reach, source: Ref, address: str) -> Step | None:
    """The files that gained or lost the header, other than the edited one, which has its own box."""
    others = [ref for ref in reach.files if not _is_same(ref, source)]
    if not others:
        return None
    unlisted = max(0, (reach.gained + reach.lost or sum(reach.always)) - len(reach.files))
    return _group(None, others, "")._replace(caption=effects.reach(reach), more=unlisted, address=address)


def _with_reach(cause: Cause, first: Ref, address: str, style: str = "") -> list[tuple[Step, ...]]:
    """The first box of a cause, under the files that reach a header through it."""
    files = _reached_by(cause.reach[0], first, address) if cause.reach else None
    if not files:
        return [(_end(None, first, style),)]
    return [(files,), (_end(Arrow("through", "include", indirect=True), first, style),)]


def _dependency(cause: Cause, source: Ref, address: str) -> Figure:
    link = _link(cause.relation, cause.change)
    when = "now" if cause.change == "added" else "no longer"
    condition = ", under an #if" if cause.conditional else ""
    link = link._replace(word=f"{when} {link.word}{condition}")
    ranks = [*_with_reach(cause, source, address), (_end(link, cause.target, cause.change),)]
    if cause.brought:
        word = "brings" if cause.change == "added" else "takes with it"
        ranks.append((_group(Arrow(word, indirect=True), cause.brought, cause.change),))
    return Figure("", tuple(ranks))


def _new_or_deleted(cause: Cause, address: str) -> Figure:
    targets: dict[str, list[Ref]] = {}
    for relation, target in effects.own_dependencies(cause):
        targets.setdefault(relation, []).append(target)
    past = cause.change == "removed"
    branches = tuple(_group(_link(relation, cause.change, past=past), refs, "") for relation, refs in targets.items())
    return Figure("", (*_with_reach(cause, cause.target, address, cause.change), *filter(None, [branches])))


def of_change(change: Cause | Finding, address: str) -> list[Figure]:
    """A change's figure, unless one box would be all. `address` lists the files that gained or lost its header."""
    if isinstance(change, Cause):
        figure = _dependency(change, change.source, address) if change.source else _new_or_deleted(change, address)
        return [figure] if len(figure.ranks) > 1 or change.maps else []
    old, new = change.old, change.new
    if old and new and change.aspect == "renamed":
        return [Figure("", ((_end(None, old),), (_end(Arrow("renamed to", state="altered"), new, "altered"),)))]
    is_only_in_maps = change.maps and not change.values
    return (
        [Figure("", ((_end(None, new or old or Ref(None, None, change.text), change.change),),))]
        if is_only_in_maps
        else []
    )


def _is_same(one: Ref, other: Ref | None) -> bool:
    return other is not None and (one.text == other.text or (one.href is not None and one.href == other.href))


def _chain(caption: str, path: Sequence[Ref], relation: str, changed: int | None, state: str) -> Figure:
    """`changed` is the place in the path of the first end of the edge that came or went."""
    ends = () if changed is None else (changed, changed + 1)
    links = [None, *(_link(relation, state if at == changed else "") for at in range(len(path) - 1))]
    ranks = ((Step(links[at], (ref.text,), "end" if at in ends else ""),) for at, ref in enumerate(path))
    return Figure(caption, tuple(ranks))


def _closed(caption: str, path: Sequence[Ref], relation: str, state: str) -> Figure:
    """A cycle starts with the edge that came or went, which for a file that includes itself is the way back."""
    way_back = _link(relation, state if len(path) == 1 else "")
    return _chain(caption, path, relation, 0 if state else None, state)._replace(loop=way_back)


def of_cycle(cycle: Cycle, *, is_change: bool) -> Figure:
    """Marks the include that closed or broke it, unless the report is of one revision."""
    caption, state = ("The new cycle", "cycle") if cycle.change == "added" else ("The cycle that is broken", "removed")
    figure = _closed(caption if is_change else "The cycle", cycle.path, cycle.relation, state if is_change else "")
    return figure._replace(conditions=if_clause(cycle.conditions))


def of_violation(violation: Violation, cause: Cause | None, state: str) -> Figure:
    """`state` marks the include that made or mended it, and is empty in a report of one revision."""
    caption = f'{"Was against" if state == "removed" else "Against"} the rule "{violation.rule}"'
    if violation.cycle:
        figure = _closed(caption, violation.path, violation.cycle, state)
    else:
        edges = enumerate(itertools.pairwise(violation.path))
        own = (
            at for at, (one, other) in edges if cause and _is_same(one, cause.source) and _is_same(other, cause.target)
        )
        figure = _chain(caption, violation.path, "includes", next(own, None), state)
    return figure._replace(conditions=if_clause(violation.conditions))
