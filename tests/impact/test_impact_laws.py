"""Reach, cycles and rules agree with their definitions, worked out by brute force on small random projects."""

import os
import posixpath
import random
from itertools import pairwise, product

import pytest

from mapdiff.cpp.conditions import ALWAYS, Term
from mapdiff.options import Rule
from tests.graphs import Graph, changes, edges, impact, state

SEEDS = range(int(os.environ.get("FUZZ_ROUNDS", "160")))
STAYING = {f"{folder}/stays": [] for folder in "abcd"}
"""With these, no move counts as the renaming of a folder."""
MACROS = "X", "Y"
BUILDS = [set(map(Term, MACROS, values)) for values in product((False, True), repeat=2)]


def revisions(seed):
    """Two graphs with new, deleted and moved files, often with cycles, and half of the time with conditions."""
    rng = random.Random(seed)
    files = [f"f{number}" for number in range(rng.randint(2, 12))]
    density = rng.choice((0.06, 0.12, 0.25))
    pairs = [(a, b) for a in files for b in (*files, "<x>", "<y>") if a < b or b[0] == "<" or rng.random() < 0.4]
    old = {pair for pair in pairs if rng.random() < density}
    new = old ^ set(rng.sample(pairs, min(len(pairs), rng.choice((0, 1, 2, 4, 9)))))
    paths = {file: f"{rng.choice('abcd')}/{file}" for file in files}
    moved = paths | {file: f"{rng.choice('abcd')}/{file}" for file in files if rng.random() < 0.07}
    ways = {pair: random_ways(rng) for pair in pairs if seed % 2 and rng.random() < 0.5}
    for side, side_paths in (old, paths), (new, moved):
        absent = {file for file in files[1:] if rng.random() < 0.07}
        kept = sorted(pair for pair in side if absent.isdisjoint(pair))
        includes = {file: [b for a, b in kept if a == file] for file in files if file not in absent}
        yield Graph(includes | STAYING, side_paths, ways=ways)
        ways = {pair: each if rng.random() < 0.9 else random_ways(rng) for pair, each in ways.items()}


def random_ways(rng):
    """The two ways of an include differ in their macro, so they never cover every build."""
    first, second = (Term(macro, rng.random() < 0.5) for macro in rng.sample(MACROS, 2))
    return rng.choice([ALWAYS, ((first,),), ((first,),), ((first, second),), ((first,), (second,))])


def builds(graph, links):
    """The includes that are taken, for each way to set the macros."""
    for terms in BUILDS:
        yield [link for link in links if any(terms >= set(way) for way in graph.ways(*link))]


def always(graph, links):
    return [link for link in links if graph.ways(*link) == ALWAYS]


def distances(links, start):
    found = {start: 0}
    while further := {b: found[a] + 1 for a, b in links if a in found and b not in found}:
        found |= further
    return found


def reached(links, files):
    return {(file, each) for file in files for each in distances(links, file) if each != file}


def maybe_reached(graph, links, files):
    return set().union(*(reached(build, files) for build in builds(graph, links)))


def always_reached(graph, links, files):
    return reached(always(graph, links), files)


def gained(before, after, reach=maybe_reached):
    both = before.project.keys() & after.project.keys()
    return reach(after, edges(after.project), both) - reach(before, edges(before.project), both)


def keys(path):
    return [each.name for each in path]


def check_conditions(graph, links, chain, conditions):
    """Some build meets the conditions, and each one that does takes the chain."""
    taken = zip(BUILDS, builds(graph, links), strict=True)
    meeting = [build for terms, build in taken if set(conditions) <= set(map(str, terms))]
    assert meeting and all(set(pairwise(chain)) <= set(build) for build in meeting)


def on_cycles(links):
    return {(a, b) for a, b in links if a in distances(links, b)}


def check_cycles(found, links, new_links):
    """One for each group with a new link, through such a link, and as short as any."""
    shortest = {}
    for a, b in new_links:
        if a in (back := distances(links, b)):
            group = frozenset(each for each in back if b in distances(links, each))
            shortest[group] = min(shortest.get(group, 99), back[a] + 1)
    assert len(found) == len(shortest)
    for path in (keys(each.path) for each in found):
        assert (*path, *path)[:2] in new_links and set(pairwise([*path, path[0]])) <= set(links)
        assert shortest.pop(next(group for group in shortest if path[0] in group)) == len(path)


def directory_links(graph, links):
    folders = {file: posixpath.dirname(graph.path(file)) for file in graph.project}
    return {(folders[a], folders[b]) for a, b in links if b in folders and folders[a] != folders[b]}


def test_reach_and_chains():
    for seed in SEEDS:
        old, new = revisions(seed)
        result, sides = impact(old, new, why="*", chains=True), {"added": (old, new), "removed": (new, old)}
        lists = [
            [header for _, header in gained(*pair, reach)]
            for reach in (maybe_reached, always_reached)
            for pair in sides.values()
        ]
        wanted = {(header, *(each.count(header) for each in lists)) for headers in lists for header in headers}
        assert sorted((each.header.name, each.gained, each.lost, *each.always) for each in result.reach) == sorted(
            wanted
        ), seed
        assert {chain[:3] for each in result.reach for chain in each.chains} >= {each[:3] for each in result.chains}
        for change, (before, after) in sides.items():
            chains = [(keys(each.path), each.conditions) for each in result.chains if each.change == change]
            pairs = gained(before, after)
            pairs |= {pair for pair in gained(before, after, always_reached) if pair[1] not in {b for _, b in pairs}}
            assert sorted((chain[0], chain[-1]) for chain, _ in chains) == sorted(pairs), seed
            links = edges(after.project)
            for chain, conditions in chains:
                check_conditions(after, links, chain, conditions)
                plain = distances(always(after, links), chain[0]).get(chain[-1])
                least = plain or min(distances(build, chain[0]).get(chain[-1], 99) for build in builds(after, links))
                assert (len(chain) - 1, bool(conditions)) == (least, not plain), seed


def test_credit():
    for seed in SEEDS[::2]:
        old, new = revisions(seed)
        result, credited = impact(old, new, chains=True), []
        for change, source, target, cause, *_ in changes(old, new):
            before, after = (old, new) if change == "added" else (new, old)
            pairs, links = gained(before, after), edges(after.project)
            listed = result.reach_by_cause.get(cause, ())
            assert [each.header.name for each in listed[:1]] == [target] * ((source, target) in pairs), seed
            for each in listed:
                header = each.header.name
                files = {a for a, b in pairs if b == header and (a, target) in pairs and source in distances(links, a)}
                assert each.gained + each.lost == len(files) and header in distances(links, target), seed
                assert each.files[0].name == source and set(keys(each.files)) <= files, seed
                chains = next(total.chains for total in result.reach if total.header == each.header)
                assert {chain.path[0].name for chain in chains if cause in chain.causes} == files, seed
                credited.append((each, {(change, file, header) for file in files}))
        for each, pairs in credited:
            assert each.shared == sum(sum(pair in other for _, other in credited) > 1 for pair in pairs), seed


def test_cycles():
    for seed in SEEDS[::2]:
        old, new = revisions(seed)
        result = impact(old, new)
        for change, before, after in ("added", old, new), ("removed", new, old):
            links, known = edges(after.project), edges(before.project)
            found = [each for each in result.cycles if each.change == change]
            added = set(links) - set(known)
            check_cycles([each for each in found if each.relation == "includes"], links, added)
            made = directory_links(after, added) - directory_links(before, known)
            check_cycles([each for each in found if each.relation == "depends"], directory_links(after, links), made)


def judged(graph, allow):
    return [(a, b) for a, b in edges(graph.project) if not (allow and graph.path(a)[0] + graph.path(b)[0] == "cb")]


@pytest.mark.parametrize("allow", [(), (("c/*", "b/*"),)])
def test_rules_on_cycles_of_files(allow):
    def cyclic(graph, links):
        return set().union(*map(on_cycles, builds(graph, links)))

    for seed in SEEDS:
        old, new = revisions(seed)
        known, links, rule = judged(old, allow), judged(new, allow), Rule("", cycles="files", allow=allow)
        result, standing = impact(old, new, rule), state(new, rule).violations
        rings = [[*keys(each.path), each.path[0].name] for each in (*result.violations, *standing)]
        for ring, each in zip(rings, (*result.violations, *standing), strict=True):
            check_conditions(new, links, ring, each.conditions)
        new_rings, all_rings = rings[: len(result.violations)], rings[len(result.violations) :]
        pairs = zip(builds(old, known), builds(new, links), strict=True)
        fresh = {link for before, after in pairs for link in on_cycles(after).difference(before)}
        assert {link for link in fresh if link not in known} <= {link for ring in new_rings for link in pairwise(ring)}
        assert all(fresh.intersection(pairwise(ring)) for ring in new_rings), seed
        assert bool(new_rings) == bool(fresh), seed
        assert not cyclic(new, set(links) - {tuple(ring[:2]) for ring in all_rings}), seed


@pytest.mark.parametrize("allow", [(), (("c/*", "b/*"),)])
def test_rules_on_cycles_of_directories(allow):
    for seed in SEEDS[::2]:
        old, new = revisions(seed)
        found = impact(old, new, Rule("", cycles="directories", allow=allow)).violations
        made = on_cycles(directory_links(new, judged(new, allow))) - directory_links(old, judged(old, allow))
        rings = [[*keys(each.path), each.path[0].name] for each in found]
        assert {tuple(ring[:2]) for ring in rings} <= made <= {link for ring in rings for link in pairwise(ring)}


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
    def by_build(graph, far):
        for links in builds(graph, judged(graph, allow)):
            pairs = reached(links, graph.project) if far else links
            yield {(a, b) for a, b in pairs if a != b and banned(graph.path(a), graph.path(b))}

    def broken(graph, far):
        return set().union(*by_build(graph, far))

    rule = rule._replace(allow=allow, indirect=indirect)
    for seed in SEEDS[:-60]:
        old, new = revisions(seed)
        near, far = (
            set().union(*map(set.difference, by_build(new, far), by_build(old, far))) for far in (False, indirect)
        )
        result, standing = impact(old, new, rule), state(new, rule).violations
        for found, direct, reaching in (
            (result.violations, near, far),
            (standing, broken(new, False), broken(new, indirect)),
        ):
            chains = [keys(each.path) for each in found]
            for chain, each in zip(chains, found, strict=True):
                check_conditions(new, judged(new, allow), chain, each.conditions)
                assert len(set(chain)) == len(chain), seed
                assert tuple(chain) in direct or (chain[0], chain[-1]) in reaching, seed
            assert direct <= set(map(tuple, chains)) and bool(chains) == bool(direct | reaching), seed
        assert bool(result.fixed) == any(broken(old, far) - broken(new, far) for far in (False, indirect)), seed
        assert impact(new, new, rule).debts[0].remaining == len(standing), seed
        if not indirect:
            assert result.debts[0].remaining == len(standing) - len(result.violations), seed
