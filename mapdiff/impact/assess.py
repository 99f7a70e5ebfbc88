"""The ways into this stage: `assess` for a change, and `survey` for one revision."""

from collections.abc import Collection, Sequence

from mapdiff.impact.cycles import all_cycles, changed_cycles
from mapdiff.impact.graph import ChangedInclude, Direction, Impact, IncludeGraph, SearchGraph
from mapdiff.impact.reach import AllGains, no_answer, overall_reach, reach_by_cause, why_at, why_gained, with_chains
from mapdiff.options import Options, matcher, with_progress
from mapdiff.report.basics import Change


def assess(
    old: IncludeGraph,
    new: IncludeGraph,
    changed: Sequence[ChangedInclude],
    options: Options,
    *,
    shape: bool = False,
    submodules: Collection[str] = (),
) -> Impact:
    """The reach, cycles and violations that follow from `changed`, which is all that the two graphs differ by.

    `submodules` are the paths of those that changed.
    """
    why, progress = options.why, options.progress
    if not options.rules and why is None and not shape and not any(include.is_reported for include in changed):
        return Impact()
    before, after = SearchGraph(old), SearchGraph(new)
    both = _direction("added", before, after, changed), _direction("removed", after, before, changed)
    # A graph's `is_exact` covers every answer so far, so what reads least is worked out first.
    gains = [AllGains(each) for each in with_progress("following includes", both, progress)]
    exact = both[0].is_exact()
    overall = overall_reach(*gains, exact=exact)
    impact = Impact(
        list(with_chains(overall, gains, progress) if options.is_for_html else overall.values()),
        reach_by_cause(gains, exact=exact),
        [cycle for each in with_progress("finding cycles", both, progress) for cycle in changed_cycles(each)],
        chains=[] if why is None else [chain for each in gains for chain in why_gained(each, why)],
    )
    is_excluded = matcher([*options.exclude, *options.build.exclude])
    kept = sorted(path for path in submodules if not is_excluded(f"{path}/*"))
    return _with_rules(impact, both, options, kept, shape=shape)


def survey(graph: IncludeGraph, options: Options) -> Impact:
    """All violations, rule by rule, and all cycles."""
    only = SearchGraph(graph)
    chains = [] if options.why is None else why_at(only, options.why)
    same = Direction("added", only, only, {})
    impact = Impact(cycles=list(all_cycles(only, options.progress)), chains=chains)
    return _with_rules(impact, (same, same), options, (), shape=options.is_for_html)


def _direction(change: Change, before: SearchGraph, after: SearchGraph, changed: Sequence[ChangedInclude]) -> Direction:
    added = {(include.source, include.target): include for include in changed if include.change == change}
    return Direction(change, before, after, dict(sorted(added.items())))


def _with_rules(
    impact: Impact, both: Sequence[Direction], options: Options, submodules: Sequence[str], *, shape: bool
) -> Impact:
    """Adds what takes reading every file's includes: the rules, the shape, and why `--why` has no answer."""
    if not options.rules and options.why is None and not shape:
        return impact
    from mapdiff.impact.rules.check import check_rule
    from mapdiff.impact.shape import shape_of

    (forwards, backwards), rules = both, with_progress("checking rules", options.rules, options.progress)
    checked = [check_rule(rule, forwards, backwards, submodules) for rule in rules]
    warnings = [each for found in checked for each in found.warnings]
    if options.why is not None and not impact.chains:
        warnings.append(no_answer(options.why, forwards))
    return impact._replace(
        violations=[each for found in checked for each in found.violations],
        fixed=[each for found in checked for each in found.fixed],
        debts=[found.debt for found in checked],
        warnings=warnings,
        shape=shape_of(forwards, backwards, options.rules, checked) if shape else None,
    )
