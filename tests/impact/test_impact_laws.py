"""Reach, cycles and rules agree with their definitions, worked out by brute force on small random projects."""

import posixpath
import random
from itertools import pairwise

import pytest

from mapdiff.options import Rule
from tests.graphs import Graph, changes, edges, impact

SEEDS = range(200)


def revisions(seed):
    """Two graphs with new, deleted and moved files, and often with cycles."""
    rng = random.Random(seed)
    files = [f"f{number}" for number in range(rng.randint(2, 12))]
    density = rng.choice((0.06, 0.12, 0.25))
    pairs = [(a, b) for a in files for b in (*files, "<x>", "<y>") if a < b or b[0] == "<" or rng.random() < 0.4]
    old = {pair for pair in pairs if rng.random() < density}
    new = old ^ set(rng.sample(pairs, min(len(pairs), rng.choice((0, 1, 2, 4, 9)))))
    paths = {file: f"{rng.choice('abcd')}/{file}" for file in files}
    moved = paths | {file: f"{rng.choice('abcd')}/{file}" for file in files if rng.random() < 0.07}
    for side, side_paths in (old, paths), (new, moved):
        absent = {file for file in files[1:] if rng.random() < 0.07}
        kept = sorted(pair for pair in side if absent.isdisjoint(pair))
        yield Graph({file: [b for a, b in kept if a == file] for file in files if file not in absent}, side_paths)


def distances(links, start):
    found = {start: 0}
    while further := {b: found[a] + 1 for a, b in links if a in found and b not in found}:
        found |= further
    return found


def reached(links, files):
    return {(file, each) for file in files for each in distances(links, file) if each != file}


def gained(before, after):
    both = before.project.keys() & after.project.keys()
    return reached(edges(after.project), both) - reached(edges(before.project), both)


def keys(path):
    return [each.name for each in path]


def check_cycles(found, links, new_links):
    """One for each group with a new link, through such a link, and as short as any."""
    shortest = {}
    for a, b in new_links:
        if a != b and a in (back := distances(links, b)):
            group = frozenset(each for each in back if b in distances(links, each))
            shortest[group] = min(shortest.get(group, 99), back[a] + 1)
    assert len(found) == len(shortest)
    for path in (keys(each.path) for each in found):
        assert tuple(path[:2]) in new_links and set(pairwise([*path, path[0]])) <= set(links)
        assert shortest.pop(next(group for group in shortest if path[0] in group)) == len(path)


def directory_links(graph, links):
    folders = {file: posixpath.dirname(graph.path(file)) for file in graph.project}
    return {(folders[a], folders[b]) for a, b in links if b in folders and folders[a] != folders[b]}


def same_directories(old, new):
    return len({frozenset(graph.path(file)[0] for file in graph.project) for graph in (old, new)}) == 1


def test_reach_and_chains():
    for seed in SEEDS:
        old, new = revisions(seed)
        result, sides = impact(old, new, why="*"), {"added": (old, new), "removed": (new, old)}
        plus, minus = ([header for _, header in gained(*pair)] for pair in sides.values())
        wanted = {(header, plus.count(header), minus.count(header)) for header in plus + minus}
        assert sorted((each.header.name, each.gained, each.lost) for each in result.reach) == sorted(wanted), seed
        for change, (before, after) in sides.items():
            chains, links = [keys(each.path) for each in result.chains if each.change == change], edges(after.project)
            assert sorted((chain[0], chain[-1]) for chain in chains) == sorted(gained(before, after)), seed
            for chain in chains:
                assert set(pairwise(chain)) <= set(links) and len(chain) - 1 == distances(links, chain[0])[chain[-1]]


def test_credit():
    for seed in SEEDS:
        old, new = revisions(seed)
        result, credited = impact(old, new), []
        for change, source, target, cause, _ in changes(old.project, new.project):
            before, after = (old, new) if change == "added" else (new, old)
            pairs, links = gained(before, after), edges(after.project)
            listed = result.reach_by_cause.get(cause, ())
            assert [each.header.name for each in listed[:1]] == [target] * ((source, target) in pairs), seed
            for each in listed:
                header = each.header.name
                files = {a for a, b in pairs if b == header and (a, target) in pairs and source in distances(links, a)}
                assert each.gained + each.lost == len(files) and header in distances(links, target), seed
                assert each.files[0].name == source and set(keys(each.files)) <= files, seed
                credited.append((each, {(change, file, header) for file in files}))
        for each, pairs in credited:
            assert each.shared == sum(sum(pair in other for _, other in credited) > 1 for pair in pairs), seed


def test_cycles():
    for seed in SEEDS:
        old, new = revisions(seed)
        result = impact(old, new)
        for change, before, after in ("added", old, new), ("removed", new, old):
            links, known = edges(after.project), edges(before.project)
            found = [each for each in result.cycles if each.change == change]
            added = set(links) - set(known)
            check_cycles([each for each in found if each.relation == "includes"], links, added)
            if same_directories(old, new):
                made = directory_links(after, added) - directory_links(before, known)
                check_cycles(
                    [each for each in found if each.relation == "depends"], directory_links(after, links), made
                )


def judged(graph, allow):
    return [(a, b) for a, b in edges(graph.project) if not (allow and graph.path(a)[0] + graph.path(b)[0] == "cb")]


@pytest.mark.parametrize("allow", [(), (("c/*", "b/*"),)])
def test_cycle_rules(allow):
    for seed in SEEDS:
        old, new = revisions(seed)
        known, links = judged(old, allow), judged(new, allow)
        check_cycles(impact(old, new, Rule("", cycles="files", allow=allow)).violations, links, set(links) - set(known))
        if same_directories(old, new):
            found = impact(old, new, Rule("", cycles="directories", allow=allow)).violations
            between = directory_links(new, links)
            check_cycles(found, between, between - directory_links(old, known))


@pytest.mark.parametrize("indirect", [False, True])
@pytest.mark.parametrize("allow", [(), (("c/*", "b/*"),)])
@pytest.mark.parametrize(
    ("rule", "banned"),
    [
        (Rule("", sources=("c/*", "d/*"), forbid=("b/*", "<x>")), lambda a, b: a[0] in "cd" and b[:2] in ("b/", "<x")),
        (Rule("", forbid=("b/*",)), lambda a, b: b[0] == "b"),
        (Rule("", layers=(("a/*",), ("b/*",), ("c/*",))), lambda a, b: a[0] + b[0] in ("ba", "ca", "cb")),
    ],
)
def test_bans(rule, banned, allow, indirect):
    def broken(graph, far):
        pairs = reached(judged(graph, allow), graph.project) if far else judged(graph, allow)
        return {(a, b) for a, b in pairs if a != b and banned(graph.path(a), graph.path(b))}

    for seed in SEEDS:
        old, new = revisions(seed)
        near, far = (broken(new, far) - broken(old, far) for far in (False, indirect))
        chains = [
            keys(each.path) for each in impact(old, new, rule._replace(allow=allow, indirect=indirect)).violations
        ]
        for chain in chains:
            assert set(pairwise(chain)) <= set(judged(new, allow)) and len(set(chain)) == len(chain), seed
            assert tuple(chain) in near or (chain[0], chain[-1]) in far, seed
        assert near <= set(map(tuple, chains)) and bool(chains) == bool(near | far), seed
