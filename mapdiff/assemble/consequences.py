"""Runs the `impact` stage on each docs folder that shows includes, and joins the results."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from mapdiff.age import NEW, OLD
from mapdiff.assemble.docs_locations import DocsLocator
from mapdiff.assemble.includes import Includes, RevisionIncludes, adds_conditional
from mapdiff.assemble.selection import WordedEdits
from mapdiff.errors import MapdiffError
from mapdiff.impact import sentences
from mapdiff.impact.assess import assess
from mapdiff.impact.graph import Impact
from mapdiff.inputs.revision import Revisions
from mapdiff.options import Options, Rule
from mapdiff.report.impact import Reach

T = TypeVar("T")


def _once(lists: Iterable[Sequence[T]]) -> list[T]:
    """Two folders can hold the docs of the same code."""
    return list(dict.fromkeys(each for found in lists for each in found))


def _assess(includes: Includes, rules: Sequence[Rule], why: str | None) -> Impact:
    return assess(
        RevisionIncludes(includes, OLD), RevisionIncludes(includes, NEW), includes.changed, rules=rules, why=why
    )


def _of_folder(folder: WordedEdits, options: Options) -> Impact:
    """A conditional include counts for neither reach nor cycles, but a rule forbids it on any platform."""
    locator = folder.locator
    assert isinstance(locator, DocsLocator)
    impact = _assess(Includes(folder, locator, with_unnamed=bool(options.rules)), options.rules, options.why)
    rules = [rule for rule in options.rules if not rule.cycles]
    if rules and any(map(adds_conditional, folder.edits)):
        wider = _assess(Includes(folder, locator, with_unnamed=True, with_conditional=True), rules, None)
        return impact._replace(violations=_once([impact.violations, wider.violations]))
    return impact


def _named(reach: Iterable[Reach]) -> list[Reach]:
    return [each for each in reach if each.header.name]


def _warnings(impacts: Sequence[Impact], revisions: Revisions, options: Options) -> Iterator[str]:
    """A pattern is in order if it matches in one folder, or may match what a patch or a pair of maps does not show."""
    for text in _once(each.warnings for each in impacts):
        if "matches nothing" not in text and "matches no header" not in text:
            yield text
        elif all(text in each.warnings for each in impacts):
            is_part = bool(revisions.named) or not revisions.whole
            if not is_part or text.startswith("--why"):
                yield text + "; --exclude may have left it out" * bool(options.exclude and revisions.built)


def consequences(folders: Sequence[WordedEdits], revisions: Revisions, causes: int, options: Options) -> Impact:
    """`causes` is how many of the report's changes are causes."""

    def cause(change: int | None) -> int | None:
        """An include that came out of an `#if` is a finding."""
        return change if change is not None and change < causes else None

    if options.rules and not folders:
        raise MapdiffError(sentences.no_evidence(options.rules[0]))
    with_includes = [each for each in folders if each.projects.shows("includes")]
    impacts = [_of_folder(folder, options) for folder in with_includes or folders[:1]]
    return Impact(
        sorted(_named(_once(each.reach for each in impacts)), key=lambda each: -each.gained - each.lost),
        {at: tuple(_named(reach)) for each in reversed(impacts) for at, reach in each.reach_by_cause.items()},
        [each._replace(cause=cause(each.cause)) for each in _once(each.cycles for each in impacts)],
        [each._replace(cause=cause(each.cause)) for each in _once(each.violations for each in impacts)],
        _once(each.chains for each in impacts),
        list(_warnings(impacts, revisions, options)),
    )
