"""The ways into the stages. `docs.py` and `sources.py` run them in order, and no stage changes what another made.

Each is imported where it begins, since a run needs only one of them, and imports are much of a short run.
"""

from mapdiff.cpp.suffixes import is_c, is_other_language, touches_sources
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import Revisions, SourcePair, some
from mapdiff.options import Options
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.impact import Debt


def compare(revisions: Revisions, options: Options) -> Report:
    """Compares two revisions of docs. Only their check sees what earlier builds have left over."""
    from mapdiff.pipeline.docs import compare_docs

    shown = revisions
    if revisions.are_trees:
        from mapdiff.check.hiding import without_leftovers

        shown = without_leftovers(revisions)
    report = compare_docs(shown, options)
    if options.check_docs:
        from mapdiff.check.verdict import DocsChecker

        report = DocsChecker(revisions, options).added_to(report)
    return report


def compare_sources(pair: SourcePair, options: Options) -> Report:
    """Compares two revisions of sources."""
    pair = pair._replace(notes=(*pair.notes, *_about_other_languages(pair, options)))
    if not (options.why or (options.rules and pair.submodules) or touches_sources(pair, by_lines=options.cost)):
        debts = tuple(Debt(rule.name, None) for rule in options.rules)  # Counting them would take reading every file.
        return Report(notes=pair.notes, debts=debts, from_sources=True)
    from mapdiff.pipeline.sources import compare_changed_sources

    return compare_changed_sources(pair, options)


def _about_other_languages(pair: SourcePair, options: Options) -> list[str]:
    """Counts their changed files in a note, and refuses a project that has nothing else."""
    changed = pair.changed
    others = [path for path in changed if is_other_language(path) or path.endswith((".m", ".mm", ".dox"))]
    others = list(filter(pair.is_selected, others))
    has_c = any(map(is_c, changed)) or any(is_c(path) for tree in (pair.new, pair.old) for path in tree.paths())
    if not has_c and (others or pair.old.paths()):  # A project's first commit may have no code yet.
        raise MapdiffError(
            "--build reads C and C++, and this project has none; "
            "use --doxyfile FILE in its place, or compare two folders of Doxygen's XML"
        )
    if not others or not options.wants_code:
        return []
    count = plural(len(others), "changed file")
    return [f"{count} in other languages not compared, which takes --doxyfile: {some(others)}"]
