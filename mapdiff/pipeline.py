"""The stages of a comparison, in order. Each takes what the one before it made, and changes none of that."""

from mapdiff.assemble.report import assemble
from mapdiff.inputs.revision import Revisions
from mapdiff.maps.explain.projects import DocsProjects
from mapdiff.maps.explain.site import explain
from mapdiff.maps.match.compare import compare_maps, is_one_pair
from mapdiff.maps.read.inventory import Inventory
from mapdiff.maps.read.sites import find_sites
from mapdiff.options import Options
from mapdiff.report import Report


def compare(revisions: Revisions, options: Options) -> Report:
    inventory = Inventory(revisions, options)
    sites = find_sites(inventory)
    compared = compare_maps(inventory, sites.pairs, options.progress)
    edited = [explain(DocsProjects(each), directories_asked="directory" in options.kinds) for each in compared]
    pairs = sum(len(each.pairs) for each in compared)
    patch_of_one = not revisions.whole and not inventory.errors and not inventory.same
    single = pairs == 1 and (is_one_pair(inventory) or patch_of_one)
    return assemble(edited, sites, inventory, options, single=single)
