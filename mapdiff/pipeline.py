"""The stages of a run, in order. Each takes what the one before it made, and changes none of that.

A stage is imported where it begins, since most runs need only some of them, and imports are much of a short run.
"""

from mapdiff.age import AGES
from mapdiff.inputs.revision import Revisions, SourcePair
from mapdiff.options import Options
from mapdiff.report import Report


def compare(revisions: Revisions, options: Options) -> Report:
    """Compares two revisions of docs."""
    from mapdiff.assemble.report import assemble
    from mapdiff.maps.explain.projects import DocsProjects
    from mapdiff.maps.explain.site import explain
    from mapdiff.maps.match.compare import compare_maps, is_one_pair
    from mapdiff.maps.read.inventory import Inventory
    from mapdiff.maps.read.sites import find_sites

    inventory = Inventory(revisions, options)
    sites = find_sites(inventory)
    compared = compare_maps(inventory, sites.pairs, options.progress)
    edited = [explain(DocsProjects(each), directories_asked="directory" in options.kinds) for each in compared]
    pairs = sum(len(each.pairs) for each in compared)
    patch_of_one = not revisions.whole and not inventory.errors and not inventory.same
    single = pairs == 1 and (is_one_pair(inventory) or patch_of_one)
    return assemble(edited, sites, inventory, options, single=single)


def compare_sources(pair: SourcePair, options: Options) -> Report:
    """Compares two revisions of sources."""
    from mapdiff.cpp.suffixes import touches_sources

    if not touches_sources(pair.changed()) and not options.why:
        return Report((), (), (), pair.notes, 0, 0, from_sources=True)
    from mapdiff.assemble import sources as assembling
    from mapdiff.assemble.impact import with_cost, with_impact
    from mapdiff.assemble.locations import Locator
    from mapdiff.assemble.selection import WordedEdits, select
    from mapdiff.cpp.read import read_sources
    from mapdiff.cpp.suffixes import is_c
    from mapdiff.edits.find import find_edits
    from mapdiff.impact.assess import assess
    from mapdiff.project.project import Projects

    read = read_sources(pair, options)
    projects = Projects(*([read.evidence[age]] for age in AGES))
    worded = WordedEdits(find_edits(projects), Locator(projects, pair.prefixes))
    changed, weighed = assembling.changed_includes(read, worded), None
    if options.cost:
        from mapdiff.impact.cost.weigh import weigh_change

        weighed = weigh_change(read.graphs[0], read.graphs[1], changed, options, pair.folders)
    selection = select([worded], options, {at: each.lines for at, each in weighed.weights.items()} if weighed else {})
    report = assembling.assemble_sources(read, selection, options)
    changed = assembling.as_selected(changed, worded.positions, options)
    report = with_impact(report, assess(read.graphs[0], read.graphs[1], changed, rules=options.rules, why=options.why))
    report = with_cost(report, weighed, worded.positions) if weighed else report
    files = sum(is_c(path) and read.sources.is_reported(path) for path in pair.new.paths())
    return assembling.with_what_was_read(report, read, files)
