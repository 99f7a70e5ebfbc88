"""Every count of files that the page gives leads to a list of just so many."""

from mapdiff.render import effects
from mapdiff.render.html.reach_lists import ReachLists
from mapdiff.render.lines import Line
from tests.graphs import impact
from tests.impact.test_impact_laws import SEEDS, revisions
from tests.reports import report


def test_each_total_and_each_part_has_all_of_its_files():
    for seed in SEEDS:
        found = impact(*revisions(seed), chains=True)
        lists = ReachLists(report(reach=found.reach))
        by_address = {f"{each.address}/": each for each in lists.all}
        for each in lists.all:
            files = {chain.path[0] for part in each.parts.values() for chain in part}
            assert len(files) == each.tally.files, seed
        for cause, reaches in found.reach_by_cause.items():
            for tally, group in effects.reach_groups(reaches):
                addresses = [lists.address(tally, each.header, Line("", change=cause)) for each in group]
                assert {len(by_address[each].parts[cause]) for each in addresses} == {tally.files}, seed
