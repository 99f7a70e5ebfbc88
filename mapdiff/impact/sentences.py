"""The wording of cycles, violations and warnings."""

import os
from collections.abc import Sequence

from mapdiff.impact.graph import Breach
from mapdiff.options import Rule
from mapdiff.report.basics import Change, Ref
from mapdiff.report.impact import Include, Violation, if_clause

WHICHEVER_FIT = ", and likewise with each other file that the include fits"
_UNITS = {"files": "include", "directories": "directory", "modules": "module", "components": "component"}


def cycle(kind: str, path: Sequence[Ref], exact: bool = True) -> str:
    units = " → ".join(each.text for each in (*path, path[0]))
    return f"{_UNITS[kind]} cycle{'' if exact else ', likely'}: {units}"


def was_conditional(conditions: Sequence[str]) -> str:
    return " (only in other builds before)" if conditions else " (in every build now, and only in some before)"


def by_includes(includes: Sequence[Include]) -> str:
    """An ending that names the include to blame, and then those that lead back."""
    (file, header, _), *way_back = includes
    back = ", ".join(f"{source.text} → {target.text}" for source, target, _ in way_back)
    return f", as {file.text} includes {header.text} (back by {back})"


def named(rule: Rule) -> str:
    return f'rule "{rule.name}"'


def with_rule(rule: Rule, violation: Violation) -> Violation:
    """Gives a violation its rule's level, and ends its text with the rule's message."""
    text = f"{violation.text} — {rule.message}" if rule.message else violation.text
    return violation._replace(text=text, level=rule.level)


def forbidden_chain(paths: Sequence[str]) -> str:
    first, *between, last = paths
    return f"{first} must not reach {last}: {' → '.join(paths)}" if between else f"{first} must not include {last}"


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


def not_read(path: str) -> str:
    return (
        f"{path} could not be read, so its includes are not known; make it text, or allow the include that leads there"
    )


def may_be_broken(breach: Breach) -> str:
    way_out = "set include-path, or correct input, under [build]"
    return f"it may be broken ({breach.text}{if_clause(breach.conditions)}); {way_out}"


def incomplete(rule: Rule) -> str:
    return f"{named(rule)} was checked on incomplete evidence, so it may miss a violation or take an old one for new"


def _in_any(revisions: int) -> str:
    return " in either revision" if revisions > 1 else ""


def unmatched_pattern(rule: Rule, pattern: str, lacks_brackets: bool, revisions: int) -> str:
    hint = f'; for the external header, write "<{pattern}>"' if lacks_brackets else ""
    return f'{named(rule)}: "{pattern}" matches nothing{_in_any(revisions)}{hint}'


def emptied_pattern(rule: Rule, pattern: str, moves: Sequence[tuple[str, str]]) -> str:
    why = after_moves(moves, "added")
    return f'{named(rule)}: "{pattern}" matches nothing any more{why}, so it checks nothing from now on'


def own_header_in_brackets(rule: Rule, pattern: str) -> str:
    name = pattern.strip("<>")
    return f'{named(rule)}: "{pattern}" matches only external headers; for the project\'s own, write "{name}"'


def stale_exception(rule: Rule, pair: tuple[str, str]) -> str:
    return f'{named(rule)}: ["{pair[0]}", "{pair[1]}"] in allow excuses nothing; remove it, or it will hide a violation'


def one_directory(rule: Rule) -> str:
    return f"{named(rule)} can find nothing, since the input shows all files in one directory"


def no_header(name: str, revisions: int) -> str:
    return f'--why: "{name}" matches no header{_in_any(revisions)}'


def no_chains(name: str, revisions: int, exact: bool) -> str:
    verb = "gained or lost" if revisions > 1 else "reaches"
    return f'--why: no file {verb} "{name}"' + ("" if exact else ", as far as the incomplete evidence shows")
