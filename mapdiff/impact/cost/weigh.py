"""The ways into this stage: the cost of a change, and that of one revision."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mapdiff.cpp.compiler import Answer, ask_compiler
from mapdiff.cpp.compiler_output import Language
from mapdiff.impact.cost import budget, change, revision
from mapdiff.impact.cost.build import Build, Headers, union
from mapdiff.impact.cost.graph import CompiledGraph
from mapdiff.impact.graph import ChangedInclude
from mapdiff.impact.sentences import with_rule
from mapdiff.impact.walks import walk
from mapdiff.options import Options, Progress, Rule
from mapdiff.report.cost import Cost, Cut, HeaderCost, Weight
from mapdiff.report.impact import Violation

_NO_SOURCES = "cost is worked out from the sources, so it needs --build or --at"


class Weighed(NamedTuple):
    cost: Cost | None = None
    weights: Mapping[int, Weight] = {}
    """By the cause's index."""
    headers: Sequence[HeaderCost] = ()
    cuts: Sequence[Cut] = ()
    violations: Sequence[Violation] = ()
    unchecked: Sequence[str] = ()
    """The names of the budgets that would fail the change if exceeded, and could not be checked."""
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()


def weigh_change(
    old: CompiledGraph,
    new: CompiledGraph,
    changed: Sequence[ChangedInclude],
    options: Options,
    checkouts: Sequence[str],
) -> Weighed:
    """Weighs the change and its includes, and checks the budgets. No compiler inside `checkouts` is run."""
    progress = options.progress or _no_progress
    answer, pairs = _builds([old, new], checkouts, progress)
    costs = [each for before, after in pairs for each in change.source_costs(before, after)]
    weights: dict[int, Weight] = {each.cause: Weight(0, 0, True) for each in changed if each.cause is not None}
    for before, after in pairs:
        for cause, (sources, lines, exact) in change.weights(before, after, changed, progress):
            known = weights[cause]
            weights[cause] = Weight(known.sources + sources, known.lines + lines, known.exact and exact)
    missing = _not_weighed([build for pair in pairs for build in pair])
    cost = Cost(
        added=sum(max(each.new - each.old, 0) for each in costs),
        removed=sum(max(each.old - each.new, 0) for each in costs),
        old=sum(each.old for each in costs),
        new=sum(each.new for each in costs),
        exact=not missing and old.is_exact() and new.is_exact(),
        sources=sum(each.old != each.new for each in costs),
        compiler=answer.compiler,
    )
    verdicts = [(rule, budget.check(rule.max_cost, costs, answer.failure)) for rule in options.rules if rule.max_cost]
    weighed = Weighed(cost, weights, notes=_notes(len(costs), missing, answer))
    return _with_verdicts(weighed, verdicts, _heaviest(changed, weights))


def weigh_revision(graph: CompiledGraph, options: Options, checkouts: Sequence[str]) -> Weighed:
    """The cost, the costliest headers and the best cuts. A budget is for a change, so none is checked."""
    progress = options.progress or _no_progress
    answer, each_language = _builds([graph], checkouts, progress)
    builds = [build for (build,) in each_language]
    costs = [build.cost(source) for build in builds for source in build.counted]
    missing = _not_weighed(builds)
    return Weighed(
        Cost(0, 0, sum(costs), sum(costs), not missing and graph.is_exact(), len(costs), answer.compiler),
        headers=revision.header_costs(graph, builds),
        cuts=revision.best_cuts(graph, builds, progress),
        notes=_notes(len(costs), missing, answer),
    )


def unweighed(options: Options) -> Weighed:
    """For input without sources. Says that the cost that was asked for cannot be given."""
    verdicts = [(rule, budget.Unchecked(_NO_SOURCES)) for rule in options.rules if rule.max_cost]
    if options.cost and not verdicts:
        return Weighed(warnings=[f"nothing was weighed: {_NO_SOURCES}"])
    return _with_verdicts(Weighed(), verdicts, None)


def _no_progress(stage: str, done: int, total: int) -> None:
    pass


def _builds(
    graphs: Sequence[CompiledGraph], checkouts: Sequence[str], progress: Progress
) -> tuple[Answer, list[list[Build]]]:
    """The compiler's answer, and for each language that has sources, its build of each graph."""
    sources = {language: [_sources(graph, language) for graph in graphs] for language in Language}
    sources = {language: of_graphs for language, of_graphs in sources.items() if any(of_graphs)}
    wanted = {
        language: {name for graph, files in zip(graphs, of_graphs, strict=True) for name in _external(graph, files)}
        for language, of_graphs in sources.items()
    }
    progress("asking the compiler", 0, 1)
    answer = ask_compiler(wanted, checkouts)
    builds = []
    for done, (language, of_graphs) in enumerate(sources.items()):
        progress("weighing sources", done, len(sources))
        headers = Headers(answer.libraries.get(language))
        builds.append([Build(graph, files, headers) for graph, files in zip(graphs, of_graphs, strict=True)])
    return answer, builds


def _sources(graph: CompiledGraph, language: Language) -> list[str]:
    return sorted(file for file in graph.files() if graph.is_source(file) and Language.of(graph.path(file)) is language)


def _external(graph: CompiledGraph, sources: Sequence[str]) -> list[str]:
    """The names of the external headers that these sources may read, without their brackets."""
    files = walk(sources, lambda file: graph.includes(file) if graph.has(file) else ())
    return [file[1:-1] for file in files if not graph.has(file)]


def _not_weighed(builds: Sequence[Build]) -> set[str]:
    return {
        header
        for build in builds
        for header in build.unweighed_names(union(map(build.reads.__getitem__, build.counted)))
    }


def _notes(sources: int, missing: set[str], answer: Answer) -> list[str]:
    if not sources:
        return ["Cost is the lines that source files read, and there is no source file here."]
    if not missing:
        return []
    why = answer.failure or "the compiler could not read them"
    return [f"The cost is a lower bound. Not weighed, since {why}: {budget.listed(missing, 10)}."]


def _heaviest(changed: Sequence[ChangedInclude], weights: Mapping[int, Weight]) -> ChangedInclude | None:
    """The new include that adds most, if any adds lines."""
    lines = {each: weights[each.cause].lines for each in changed if each.change == "added" and each.cause is not None}
    return max(filter(lines.__getitem__, lines), key=lines.__getitem__, default=None)


def _with_verdicts(
    weighed: Weighed,
    verdicts: Sequence[tuple[Rule, budget.Exceeded | budget.Unchecked | None]],
    heaviest: ChangedInclude | None,
) -> Weighed:
    violations, unchecked, warnings = [], [], []
    location, cause = (heaviest.location, heaviest.cause) if heaviest else (None, None)
    for rule, verdict in verdicts:
        if isinstance(verdict, budget.Exceeded):
            text = f'rule "{rule.name}": {verdict.by}'
            violations.append(with_rule(rule, Violation(rule.name, (), text, location, cause)))
        elif isinstance(verdict, budget.Unchecked):
            warnings.append(f'rule "{rule.name}" could not be checked: {verdict.reason}')
            unchecked += [rule.name] * (rule.level == "error")
    return weighed._replace(violations=violations, unchecked=unchecked, warnings=warnings)
