"""The wording that several kinds of rule share."""

import os
from collections.abc import Sequence

from mapdiff.options import Rule
from mapdiff.report.basics import Change, Ref
from mapdiff.report.impact import Violation

_UNITS = {"files": "include", "directories": "directory", "modules": "module", "components": "component"}


def cycle(kind: str, path: Sequence[Ref], exact: bool = True) -> str:
    units = " → ".join(each.text for each in (*path, path[0]))
    return f"{_UNITS[kind]} cycle{'' if exact else ', likely'}: {units}"


def named(rule: Rule) -> str:
    return f'rule "{rule.name}"'


def with_rule(rule: Rule, violation: Violation) -> Violation:
    """Gives a violation its rule's level, and ends its text with the rule's message."""
    text = f"{violation.text} — {rule.message}" if rule.message else violation.text
    return violation._replace(text=text, level=rule.level)


def after_moves(moves: Sequence[tuple[str, str]], change: Change) -> str:
    """An ending for a violation that came or went without an edit to its include."""
    became = " and ".join(f"{old} became {new}" for old, new in moves)
    return f" ({'since' if change == 'added' else 'until'} {became})" if moves else ""


def no_evidence(rule: Rule) -> str:
    return (
        f"{named(rule)} cannot be checked without the include graphs of both revisions; "
        f"compare the sources with --build, or leave out the rules with --config {os.devnull}"
    )


def unchecked(rule: Rule, reason: str) -> str:
    return f"{named(rule)} could not be checked: {reason}"
