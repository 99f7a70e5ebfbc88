"""The wording of cycles, violations and warnings."""

import os
from collections.abc import Sequence

from mapdiff.options import Rule
from mapdiff.report.basics import Change, Ref
from mapdiff.report.impact import Violation


def cycle(change: Change, of_files: bool, path: Sequence[Ref], exact: bool = True) -> str:
    kind = "include cycle" if of_files else "directory cycle"
    ring = " → ".join(each.text for each in (*path, path[0]))
    return f"{'new' if change == 'added' else 'broken'} {kind}{'' if exact else ', likely'}: {ring}"


def _named(rule: Rule) -> str:
    return f'rule "{rule.name}"'


def with_rule(rule: Rule, violation: Violation) -> Violation:
    """Gives a violation its rule's level, and ends its text with the rule's message."""
    return violation._replace(text=violation.text + f" — {rule.message}" * bool(rule.message), level=rule.level)


def forbidden_cycle(rule: Rule, path: Sequence[Ref]) -> str:
    return f"{_named(rule)}: {cycle('added', rule.cycles == 'files', path)}"


def forbidden_chain(rule: Rule, paths: Sequence[str]) -> str:
    first, *between, last = paths
    if between:
        return f"{_named(rule)}: {first} must not reach {last}: {' → '.join(paths)}"
    return f"{_named(rule)}: {first} must not include {last}"


def after_moves(moves: Sequence[tuple[str, str]]) -> str:
    """An ending for a violation that no new include made."""
    return f" (since {' and '.join(f'{old} became {new}' for old, new in moves)})" if moves else ""


def no_evidence(rule: Rule) -> str:
    return (
        f"{_named(rule)} cannot be checked without the include graphs of both revisions; "
        f"compare the sources with --build, or leave out the rules with --config {os.devnull}"
    )


def incomplete(rule: Rule) -> str:
    return f"{_named(rule)} was checked on incomplete evidence, so it may miss a violation or take an old one for new"


def unmatched_pattern(rule: Rule, pattern: str, lacks_brackets: bool) -> str:
    hint = f'; for the external header, write "<{pattern}>"' if lacks_brackets else ""
    return f'{_named(rule)}: "{pattern}" matches nothing in either revision{hint}'


def one_directory(rule: Rule) -> str:
    return f"{_named(rule)} can find nothing, since the input shows all files in one directory"


def no_chains(name: str, exists: bool, exact: bool) -> str:
    if not exists:
        return f'--why: "{name}" matches no header in either revision'
    return f'--why: no file gained or lost "{name}"' + ("" if exact else ", as far as the incomplete evidence shows")
