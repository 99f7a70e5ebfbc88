"""The ways into the stages. `docs.py` and `sources.py` run them in order, and no stage changes what another made.

Each is imported where it begins, since a run needs only one of them, and imports are much of a short run.
"""

from mapdiff.inputs.revision import Revisions, SourcePair
from mapdiff.options import Options
from mapdiff.report import Report
from mapdiff.report.impact import Debt


def compare(revisions: Revisions, options: Options) -> Report:
    """Compares two revisions of docs."""
    from mapdiff.pipeline.docs import compare_docs

    return compare_docs(revisions, options)


def compare_sources(pair: SourcePair, options: Options) -> Report:
    """Compares two revisions of sources."""
    from mapdiff.cpp.touched import touches_sources
    from mapdiff.project.suffixes import is_code

    with_classes = options.wants_classes_or_calls
    if not (options.why or (with_classes and any(map(is_code, pair.changed()))) or touches_sources(pair)):
        debts = tuple(Debt(rule.name, None) for rule in options.rules)  # Counting them would take reading every file.
        return Report(notes=pair.notes, debts=debts, from_sources=True)
    from mapdiff.pipeline.sources import compare_code, compare_includes

    return (compare_code if with_classes else compare_includes)(pair, options)


def survey(pair: SourcePair, name: str, options: Options) -> Report:
    """Reports on the new revision's sources alone. `name` is what the user called it."""
    from mapdiff.pipeline.sources import survey_sources

    return survey_sources(pair, name, options)
