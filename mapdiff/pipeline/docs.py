"""Docs: maps are matched, edits are found, the report is put together, and then what follows from them."""

from mapdiff.assemble.docs import assemble_docs
from mapdiff.assemble.worded_docs import WordedDocs
from mapdiff.docs.folder import DocsFolder
from mapdiff.inputs.revision import Revisions
from mapdiff.maps.match.comparison import compare_maps, is_one_pair
from mapdiff.maps.read.inventory import Inventory
from mapdiff.maps.read.sites import find_sites
from mapdiff.options import Options
from mapdiff.report import Report


def compare_docs(revisions: Revisions, options: Options) -> Report:
    inventory = Inventory(revisions, options)
    sites = find_sites(inventory)
    compared = compare_maps(inventory, sites.pairs, options.progress)
    patch_of_one = not revisions.whole and not inventory.errors and not inventory.same
    single = sum(len(each.pairs) for each in compared) == 1 and (is_one_pair(inventory) or patch_of_one)
    docs = [DocsFolder(each, options) for each in compared]
    single = single and not any(each.edits for each in docs)
    # Looking in the checkout starts git, which takes longer than comparing one pair of maps does.
    folders = [WordedDocs(each, options, locating=options.annotating or not single) for each in docs]
    report = assemble_docs(folders, sites, inventory, options, single=single)
    # One map shows too little of the project for reach to mean much, so there it is worked out only if asked for.
    has_includes = any(edit.relation == "includes" for each in docs for edit in each.site.edits)
    if options.rules or options.why or options.cost or (has_includes and not single):
        from mapdiff.pipeline.docs_impact import with_what_follows

        report = with_what_follows(report, folders, revisions, options)
    return report
