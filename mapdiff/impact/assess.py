"""The way into this stage."""

from collections.abc import Iterator, Sequence

from mapdiff.impact import cycles, reach, sentences
from mapdiff.impact import rules as checking
from mapdiff.impact.graph import ChangedInclude, Impact, IncludeGraph
from mapdiff.impact.patterns import exists
from mapdiff.impact.revision import Direction, Revision
from mapdiff.impact.why import chains, name_test
from mapdiff.options import Rule
from mapdiff.report.basics import Change
from mapdiff.report.impact import Cycle


def assess(
    old: IncludeGraph, new: IncludeGraph, changed: Sequence[ChangedInclude], *, rules: Sequence[Rule], why: str | None
) -> Impact:
    """The two graphs differ exactly by `changed`. Raises MapdiffError for a rule that they cannot check."""
    rules = [rule for rule in rules if not rule.max_cost]
    if not rules and why is None and all(include.cause is None for include in changed):
        return Impact()
    before, after = Revision(old), Revision(new)
    forwards, backwards = _direction("added", before, after, changed), _direction("removed", after, before, changed)
    # A graph's `is_exact` covers every answer so far, so what reads least is worked out first.
    gains, losses = reach.Gains(forwards), reach.Gains(backwards)
    exact = forwards.is_exact()
    overall, by_cause = reach.overall(gains, losses, exact), reach.by_cause(gains, losses, exact)
    found_cycles = [*_cycles(forwards), *_cycles(backwards)]
    violations = [each for rule in rules for each in checking.violations(rule, forwards)]
    warnings = [each for rule in rules for each in checking.warnings(rule, forwards)]
    found_chains = [] if why is None else [*chains(gains, why), *chains(losses, why)]
    if why is not None and not found_chains:
        known = any(exists(name_test(why), (after, before), external) for external in (False, True))
        warnings.append(sentences.no_chains(why, known, forwards.is_exact()))
    return Impact(overall, by_cause, found_cycles, violations, found_chains, warnings)


def _direction(change: Change, before: Revision, after: Revision, changed: Sequence[ChangedInclude]) -> Direction:
    added = {(include.source, include.target): include for include in changed if include.change == change}
    return Direction(change, before, after, dict(sorted(added.items())))


def _cycles(direction: Direction) -> Iterator[Cycle]:
    for of_files, search in (True, cycles.among_files), (False, cycles.among_directories):
        for path, edge in search(direction, direction.reported()):
            text = sentences.cycle(direction.change, of_files, path, direction.is_exact())
            include = direction.added[edge]
            yield Cycle(
                direction.change, "includes" if of_files else "depends", path, text, include.location, include.cause
            )
