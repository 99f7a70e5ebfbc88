"""The ways into this stage: the cost of a change, with its budgets, or of one revision, and what each leaves open."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from mapdiff.cpp.expressions import names_in
from mapdiff.cpp.graph import SourceGraph
from mapdiff.graphs import Reached, union
from mapdiff.impact.cost import revision
from mapdiff.impact.cost.build import Build, Compilation, Portion
from mapdiff.impact.cost.change import Pairs, SourceCost, gained, source_costs, weights
from mapdiff.impact.graph import Caveat, ChangedInclude, unchecked
from mapdiff.impact.patterns import path_test
from mapdiff.impact.routes import Routes, file_of
from mapdiff.impact.rules.check import with_rule
from mapdiff.options import Budget, Options, Rule
from mapdiff.report.basics import plural
from mapdiff.report.impact import Cost, Cut, HeaderCost, PlacedInclude, Violation, Weight

_ONLY_DOCS = "cost is worked out from the sources, so it needs --build or --at"
_NOTABLE_SHARE = 0.05


class Weighed(NamedTuple):
    cost: Cost | None = None
    notes: Sequence[str] = ()
    weights: Mapping[int, Weight] = {}
    """By the cause's index."""
    violations: Sequence[Violation] = ()
    warnings: Sequence[Caveat] = ()
    headers: Sequence[HeaderCost] = ()
    cuts: Sequence[Cut] = ()


def weigh_change(
    old: SourceGraph, new: SourceGraph, changed: Sequence[ChangedInclude], options: Options, checkouts: Sequence[str]
) -> Weighed:
    """Weighs the change and its includes, and checks the budgets. No compiler inside `checkouts` is run."""
    compilation = Compilation([old, new], changed, checkouts, options.progress)
    answer, pairs = compilation.answer, _builds_for(changed, compilation)
    costs, by_cause = list(source_costs(pairs)), weights(pairs, changed, options.progress)
    differences = [gained(*ends) for pair in pairs for ends in (pair, pair[::-1])]
    everything = [build.whole() for pair in pairs for build in pair]
    missing = list(dict.fromkeys(_not_weighed(differences) + _not_weighed(everything)))
    cost = Cost(
        added=sum(max(each.new - each.old, 0) for each in costs),
        removed=sum(max(each.old - each.new, 0) for each in costs),
        old=sum(each.old for each in costs),
        new=sum(each.new for each in costs),
        exact=not missing,
        sources=sum(each.old != each.new for each in costs),
        compiler=answer.compiler,
        may_be_less=any(each.is_blurred for each in costs) or compilation.may_read_less(everything),
    )
    # Where no source gains or loses a header, those that were not weighed are as they were.
    told = missing if any(any(read.values()) for _, read in differences) else []
    said = _on_weights(told, answer.failure, has_sources=bool(costs)) + _on_left_out(differences)
    said += _on_conditions(differences, "the headers' lines that came or went")
    found = {rule: _check_budget(rule, rule.max_cost, costs, answer.failure) for rule in options.rules if rule.max_cost}
    broken = [_blamed(rule, each, pairs, changed, by_cause) for rule, each in found.items() if isinstance(each, str)]
    return Weighed(cost, said, by_cause, broken, [each for each in found.values() if isinstance(each, Caveat)])


def weigh_revision(graph: SourceGraph, options: Options, checkouts: Sequence[str]) -> Weighed:
    """The cost, the costliest headers and the best cuts. A budget is for a change, so none is checked."""
    compilation = Compilation([graph], (), checkouts, options.progress)
    answer, builds = compilation.answer, [build for (build,) in compilation.builds()]
    everything = [build.whole() for build in builds]
    costs = [build.cost(source) for build, read in everything for source in read]
    missing = _not_weighed(everything)
    said = _on_weights(missing, answer.failure, has_sources=bool(costs))
    said += _on_options(graph, builds, compilation.options) + _on_conditions(everything, "the headers' lines")
    total, may_be_less = sum(costs), compilation.may_read_less(everything)
    cost = Cost(0, 0, total, total, not missing, len(costs), answer.compiler, may_be_less)
    headers, cuts = revision.header_costs(graph, builds), revision.best_cuts(graph, builds, options.progress)
    return Weighed(cost, said, headers=headers, cuts=cuts)


def unweighed(options: Options) -> Weighed:
    """For input without sources. Says that the cost that was asked for cannot be given."""
    budgets = [unchecked(rule, _ONLY_DOCS) for rule in options.rules if rule.max_cost]
    return Weighed(warnings=budgets or [Caveat(f"nothing was weighed: {_ONLY_DOCS}")])


def _builds_for(changed: Sequence[ChangedInclude], compilation: Compilation) -> Pairs:
    """The builds to weigh. Options are undefined, unless that hides a changed include from the budgets."""

    def is_taken(include: ChangedInclude, pairs: Pairs) -> bool:
        """Whether either revision reads it, since an include with another condition is both removed and added."""
        return any(build.steps(include.source, include.target) for pair in pairs for build in pair)

    plain = compilation.builds()
    skipped = [each for each in changed if each.is_reported and not is_taken(each, plain)]
    if not (skipped and compilation.options):
        return plain
    opened = compilation.builds(options_open=True)
    # Open options can also hide what a plain build gains.
    growth, open_growth = (sum(each.new - each.old for each in source_costs(pairs)) for pairs in (plain, opened))
    hides_growth = growth > max(open_growth, 0)
    return opened if not hides_growth and any(is_taken(each, opened) for each in skipped) else plain


def _check_budget(rule: Rule, budget: Budget, costs: Sequence[SourceCost], failure: str) -> str | Caveat | None:
    """By how much a `max-cost` rule is broken, or why it cannot be checked. `failure` is the compiler's."""

    def open_by(verb: str, headers: Iterable[str]) -> Caveat:
        way_out = 'install it, rule out its #if with undefined under [build], or give the rule level = "warning"'
        why = f"and {failure}" if failure else f"which could not be weighed; {way_out}"
        return unchecked(rule, f"the change {verb} {_listed(sorted(headers))}, {why}")

    binds = path_test(rule.sources)
    if not (costs := [each for each in costs if binds(each.source)]):
        where = "that from matches" if rule.sources else "to compile"
        return unchecked(rule, f"there is no source file {where}, and cost is what source files read")
    old, added = sum(each.old for each in costs), sum(each.new - each.old for each in costs)
    old_is_exact = all(each.old_is_exact for each in costs)
    unweighed_gains = {header for each in costs for header in each.gained_unweighed}
    if added <= (old * budget.amount / 100 if budget.is_percent else budget.amount):
        return open_by("adds", unweighed_gains) if unweighed_gains else None
    if lost := {header for each in costs for header in each.lost_unweighed}:
        return open_by("removes", lost)
    figure = f"the change adds {plural(added, 'weighed line' if unweighed_gains else 'line')}"
    if not budget.is_percent:
        return f"{figure}, and the budget is {budget.amount:,.0f}"
    # External headers are nearly all of the cost, so a share of the rest means nothing.
    if failure and not old_is_exact:
        return unchecked(rule, f"{figure}, but the old total is not known, since {failure}")
    whole = f"{old:,}" if old_is_exact else f"the {old:,} that were weighed"
    return f"{figure} to {whole}, and the budget is {budget.amount:g}%"


def _blamed(
    rule: Rule, text: str, pairs: Pairs, changed: Sequence[ChangedInclude], by_cause: Mapping[int, Weight]
) -> Violation:
    """A violation that points at what adds most lines: a new include, or a file that grew."""
    graph = pairs[0][-1].graph
    lines = {each: by_cause[each.cause].lines for each in changed if each.change == "added" and each.cause is not None}
    heavy = sorted(filter(lines.get, lines), key=lambda each: -lines[each])
    found = [(lines[each], each.location, each.cause) for each in heavy[:1]]
    for old, new in pairs:
        grown = ((file, more) for file in new.nodes if (more := new.graph.lines(file) - old.graph.lines(file)) > 0)
        found += (
            (more * (new.readers_of(file) & new.counted).bit_count(), graph.location(file, ""), None)
            for file, more in grown
        )
    _, location, cause = max(found, key=lambda each: each[0], default=(0, None, None))
    includes = tuple(PlacedInclude(graph.ref(each.source), graph.ref(each.target), each.location) for each in heavy)
    return with_rule(rule, Violation("", (), text, location, cause, includes=includes))


def _listed(names: Sequence[str], most: int = 5) -> str:
    """As in `<a>, <b> and 3 more`."""
    *first, last = names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most:,} more"]
    return f"{', '.join(first)} and {last}" if first else last


def _not_weighed(parts: Sequence[Portion]) -> list[str]:
    """The headers that have no weight, first those that most sources read."""
    names = (name for build, read in parts for files in read.values() for name in build.unweighed_names(files))
    return _ranked(Counter(names))


def _on_weights(missing: Sequence[str], failure: str, *, has_sources: bool) -> list[str]:
    """Names the headers that were not weighed. `failure` is why the compiler gave no answer, if it gave none."""
    if not has_sources:
        return ["Cost is the lines that source files read, and there is no source file here."]
    why = failure or "they are missing or cannot be read"
    return [f"Not weighed, since {why}: {_listed(missing)}."] if missing else []


def _on_left_out(parts: Sequence[Portion]) -> list[str]:
    """Reach counts only the reported sources, so this tells why cost counts more."""
    sources = {each for build, read in parts for each in read if read[each] and not build.graph.is_reported(each)}
    text = f"The cost also counts {plural(len(sources), 'source')} outside the report, for reading headers inside it."
    return [text] if sources else []


def _on_options(graph: SourceGraph, builds: Sequence[Build], options: Collection[str]) -> list[str]:
    """Names the options that keep an include of the graph from being read, first those that do so for most sources."""
    sources: Counter[str] = Counter()
    for build in builds if options else ():
        for file, nodes in build.nodes.items():
            skipped = set(graph.includes(file)) - {file_of(each) for node in nodes for each in build.routes.step(node)}
            terms = (term for header in skipped for way in graph.ways(file, header) for term in way)
            for option in {name for term in terms for name in names_in(term.text)}.intersection(options):
                sources[option] += (build.readers_of(file) & build.counted).bit_count()
    names = _ranked(sources)
    return [f"Taken as undefined, until predefined under [build] sets them: {_listed(names, 3)}."] if names else []


def _on_conditions(parts: Sequence[Portion], whole: str) -> list[str]:
    """A note if open conditions bring a notable share of these lines. `whole` says which lines they are."""
    total = conditional = 0
    by_condition: Counter[str] = Counter()
    for build, read in parts:
        always = Reached(Routes(build.includes, build.graph.ways, build.graph.passages, only_sure=True).step, build.own)
        doubtful = {each: left for each, files in read.items() if files and (left := files & ~always.by(each))}
        total += sum(map(build.lines, read.values()))
        conditional += sum(map(build.lines, doubtful.values()))
        # Roughly how many of these lines each condition brings. An include goes under the outermost of its conditions.
        sources, files = build.numbering.where(doubtful.__contains__), union(doubtful.values())
        for node in (node for node in build.reads if files and build.readers[node] & sources):
            for header in build.routes.step(node):
                for outermost in build.routes.conditions((file_of(node), file_of(header)))[:1]:
                    brought = build.reads[header] & files & ~always.by(file_of(node))
                    by_condition[outermost] += (build.readers[node] & sources).bit_count() * build.lines(brought)
    if conditional <= _NOTABLE_SHARE * total:
        return []
    return [
        f"{conditional / total:.0%} of {whole} are read only under conditions, such as "
        f"{_listed(_ranked(by_condition)[:3])}. "
        "All their branches count, until predefined or undefined under [build] decides them."
    ]


def _ranked(counts: Counter[str]) -> list[str]:
    return sorted(+counts, key=lambda name: (-counts[name], name))
