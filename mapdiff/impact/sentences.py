"""The wording that several kinds of rule share."""

import os
from collections.abc import Sequence

from mapdiff.impact.graph import Caveat
from mapdiff.options import Rule
from mapdiff.report.basics import Change
from mapdiff.report.impact import Violation, if_clause


def named(rule: Rule) -> str:
    return f'rule "{rule.name}"'


def with_rule(rule: Rule, violation: Violation) -> Violation:
    """Gives a violation its rule's name, level and message."""
    text = f"{named(rule)}: {violation.text}" + (f" — {rule.message}" if rule.message else "")
    return violation._replace(rule=rule.name, text=text, level=rule.level)


def in_builds(conditions: Sequence[str], *, was_in_others: bool) -> str:
    """An ending that says which builds have a violation."""
    earlier = "only in other builds before" if conditions else "in every build now, and only in some before"
    return if_clause(conditions) + f" ({earlier})" * was_in_others


def after_moves(moves: Sequence[tuple[str, str]], change: Change) -> str:
    """An ending for a violation that came or went without an edit to its include."""
    became = " and ".join(f"{old} became {new}" for old, new in moves)
    return f" ({'since' if change == 'added' else 'until'} {became})" if moves else ""


def no_evidence(rule: Rule) -> str:
    return (
        f"{named(rule)} cannot be checked without the include graphs of both revisions; "
        f"compare the sources with --build, or leave out the rules with --config {os.devnull}"
    )


def unchecked(rule: Rule, reason: str) -> Caveat:
    return Caveat(f"{named(rule)} could not be checked: {reason}", unchecked=rule.name * (rule.level == "error"))
