"""What a change's own small picture holds. It needs no map. diagram.js draws it."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from mapdiff.render import words
from mapdiff.report.basics import Ref
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cycle, Reach, Violation

KINDS = {"includes": "include", "inherits": "base", "uses": "member", "calls": "call", "instantiates": "instance"}
"""What the page calls an edge of each relation. Each kind has an arrowhead of its own."""
_MOST_NAMES = 8


class Link(NamedTuple):
    """An arrow down from the rank above."""

    word: str
    kind: str = ""
    state: str = ""
    indirect: bool = False
    """It stands for a way of any length."""


class Branch(NamedTuple):
    """One box, or a group of boxes, with the arrow that leads to it."""

    link: Link | None
    names: tuple[str, ...]
    style: str = ""
    caption: str = ""
    more: int = 0


class Figure(NamedTuple):
    caption: str
    ranks: tuple[tuple[Branch, ...], ...]
    """From top to bottom."""
    loop: Link | None = None
    """From the last rank back to the first."""


def _link(relation: str, state: str = "", *, past: bool = False) -> Link:
    return Link(words.verb(relation, past=past), KINDS.get(relation, ""), state)


def _end(link: Link | None, ref: Ref, state: str = "") -> Branch:
    return Branch(link, (ref.text,), f"end {state}".strip())


def _group(link: Link | None, refs: Sequence[Ref], style: str) -> Branch:
    names = [ref.text for ref in sorted(refs, key=lambda ref: not ref.name)][:_MOST_NAMES]
    return Branch(link, tuple(names), style, more=len(refs) - len(names))


def _reached_by(reach: Reach, source: Ref) -> Branch | None:
    """The files that gained or lost the header, other than the edited one, which has its own box."""
    others = [ref for ref in reach.files if not _is_same(ref, source)]
    if not others:
        return None
    group = _group(None, others, "")
    unlisted = max(0, reach.gained + reach.lost - len(reach.files))
    return group._replace(caption=words.reach(reach), more=group.more + unlisted)


def _with_reach(cause: Cause, first: Ref, style: str = "") -> list[tuple[Branch, ...]]:
    """The first box of a cause, under the files that reach a header through it."""
    files = _reached_by(cause.reach[0], first) if cause.reach else None
    if not files:
        return [(_end(None, first, style),)]
    return [(files,), (_end(Link("through", "include", indirect=True), first, style),)]


def _dependency(cause: Cause, source: Ref) -> Figure:
    link = _link(cause.relation, cause.change)
    when, condition = "now" if cause.change == "added" else "no longer", ", under an #if" * cause.conditional
    link = link._replace(word=f"{when} {link.word}{condition}")
    ranks = [*_with_reach(cause, source), (_end(link, cause.target, cause.change),)]
    if cause.brought:
        word = "brings" if cause.change == "added" else "takes with it"
        ranks.append((_group(Link(word, indirect=True), cause.brought, cause.change),))
    return Figure("", tuple(ranks))


def _new_or_deleted(cause: Cause) -> Figure:
    targets: dict[str, list[Ref]] = {}
    for relation, target in words.own_dependencies(cause):
        targets.setdefault(relation, []).append(target)
    past = words.is_removal(cause)
    branches = tuple(_group(_link(relation, cause.change, past=past), refs, "") for relation, refs in targets.items())
    return Figure("", (*_with_reach(cause, cause.target, cause.change), *filter(None, [branches])))


def _finding(finding: Finding) -> Figure:
    old, new = finding.old, finding.new
    if old and new and old.text != new.text:
        link = Link("renamed to" if finding.aspect == "renamed" else "is now", state="altered")
        return Figure("", ((_end(None, old),), (_end(link, new, "altered"),)))
    ref = new or old or Ref(None, None, finding.text)
    return Figure("", ((_end(None, ref, finding.change),),))


def of_change(change: Cause | Finding) -> Figure:
    if isinstance(change, Finding):
        return _finding(change)
    return _dependency(change, change.source) if change.source else _new_or_deleted(change)


def _is_same(one: Ref, other: Ref | None) -> bool:
    return other is not None and (one.text == other.text or (one.href is not None and one.href == other.href))


def _chain(caption: str, path: Sequence[Ref], relation: str, changed: int | None, state: str) -> Figure:
    """`changed` is the place in the path of the first end of the edge that came or went."""
    ends = () if changed is None else (changed, changed + 1)
    links = [None, *(_link(relation, state * (at == changed)) for at in range(len(path) - 1))]
    ranks = ((Branch(links[at], (ref.text,), "end" * (at in ends)),) for at, ref in enumerate(path))
    return Figure(caption, tuple(ranks))


def _closed(caption: str, path: Sequence[Ref], relation: str, state: str) -> Figure:
    """A cycle starts with the edge that came or went, which for a file that includes itself is the way back."""
    return _chain(caption, path, relation, 0, state)._replace(loop=_link(relation, state * (len(path) == 1)))


def of_cycle(cycle: Cycle) -> Figure:
    caption = "The new cycle" if cycle.change == "added" else "The cycle that is broken"
    return _closed(caption, cycle.path, cycle.relation, cycle.change)


def of_violation(violation: Violation, cause: Cause | None) -> Figure:
    caption = f'Against the rule "{violation.rule}"'
    if violation.cycle:
        return _closed(caption, violation.path, violation.cycle, "added")
    edges = enumerate(itertools.pairwise(violation.path))
    new = (at for at, (one, other) in edges if cause and _is_same(one, cause.source) and _is_same(other, cause.target))
    return _chain(caption, violation.path, "includes", next(new, None), "added")
