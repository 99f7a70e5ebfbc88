"""Cost on random graphs, with cycles and included sources, against plain walks."""

import random

import pytest

from mapdiff.graphs import walk
from tests.graphs import edges
from tests.impact.cost.weighed import SYSTEM, SYSTEM_LINES, Sized, of_change, of_revision

pytestmark = pytest.mark.usefixtures("_made_up_compiler")
SEEDS = range(300)


def random_graph(rng):
    files = [f"{number}{rng.choice(['.h', '.h', '.cpp', '.c'])}" for number in range(rng.randint(2, 14))]
    project = {}
    for number, file in enumerate(files):
        choices = [*(files if rng.random() < 0.25 else files[number + 1 :]), "<map>", "<set>", "<base>", "<absent>"]
        project[file] = rng.sample(choices, rng.randint(0, 4))
    return Sized(project, {file: rng.randint(1, 300) for file in files})


def edited(graph, rng):
    project = {file: [each for each in found if rng.random() < 0.85] for file, found in graph.project.items()}
    for file in rng.sample(sorted(project), 2):
        project[file] = sorted({*project[file], rng.choice([*project, "<map>"])})
    project["new.cpp"] = [rng.choice(sorted(project))]
    return Sized(project, graph.sizes | {rng.choice(sorted(project)): 77})


def read(graph, source, start=None):
    """The lines of each file that a source reads, or reads from `start` on."""
    system = {"<base>": ["/base"]} | ({} if source.endswith(".c") else {"<map>": ["/map"], "<set>": ["/set"]})
    steps = graph.project | system | SYSTEM
    files = walk([start or source], lambda file: steps.get(file, ())) if source in graph.project else ()
    return {file: graph.lines(file) if file in graph.project else SYSTEM_LINES.get(file, 0) for file in files}


def costs(graph):
    return {file: sum(read(graph, file).values()) for file in graph.project if graph.is_source(file)}


def test_each_cut_saves_what_removing_the_include_saves():
    for seed in SEEDS:
        graph = random_graph(random.Random(seed))
        total, expected = sum(costs(graph).values()), {}
        for file, header in edges(graph.project):
            without = graph.project | {file: [each for each in graph.project[file] if each != header]}
            if saved := total - sum(costs(Sized(without, graph.sizes)).values()):
                expected[file, header] = saved
        weighed = of_revision(graph)
        assert weighed.cost.new == total, seed
        assert {(cut.source.name, cut.target.name): cut.cost for cut in weighed.cuts} == expected, seed
        assert [cut.cost for cut in weighed.cuts] == sorted(expected.values(), reverse=True), seed


def test_a_header_costs_what_it_brings_to_each_source_that_reads_it():
    for seed in SEEDS:
        graph, expected = random_graph(random.Random(seed)), {}
        for header in {header for _, header in edges(graph.project) if not graph.is_source(header)}:
            brought = [sum(read(graph, each, header).values()) for each in costs(graph) if header in read(graph, each)]
            if sum(brought):
                expected[header] = (len(brought), sum(brought))
        found = {each.header.name: (each.sources, each.cost) for each in of_revision(graph).headers}
        assert found == expected, seed


def test_a_change_adds_and_removes_what_each_source_gains_and_loses():
    for seed in SEEDS:
        old = random_graph(rng := random.Random(seed))
        new = edited(old, rng)
        steps = [lines - costs(old).get(source, 0) for source, lines in costs(new).items()]
        (forwards, weights), (backwards, undone) = of_change(old, new), of_change(new, old)
        added, removed = sum(max(step, 0) for step in steps), sum(max(-step, 0) for step in steps)
        assert forwards.cost[:4] == (added, removed, sum(costs(old).values()), sum(costs(new).values())), seed
        assert (backwards.cost.added, backwards.cost.removed, undone) == (removed, added, weights), seed


def test_the_only_new_include_weighs_all_that_the_change_adds():
    for seed in SEEDS:
        new = random_graph(rng := random.Random(seed))
        for file, header in rng.sample(edges(new.project), min(2, len(edges(new.project)))):
            old = Sized(new.project | {file: [each for each in new.project[file] if each != header]}, new.sizes)
            weighed, weights = of_change(old, new)
            assert weights[f"{file} {header}"].lines == weighed.cost.added, seed
