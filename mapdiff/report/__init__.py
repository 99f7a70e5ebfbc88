"""The result of a comparison. Renderers see nothing else."""

from typing import NamedTuple

from mapdiff.errors import MapdiffError
from mapdiff.report.basics import Location
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Chain, Cost, Cut, Cycle, Debt, HeaderCost, Reach, Shape, Violation
from mapdiff.report.maps import MapDiff


class DoxygenWarning(NamedTuple):
    text: str
    location: Location | None


class StaleFile(NamedTuple):
    path: str
    """Of the source file, from the top of the repository."""
    text: str
    """How its docs differ from it."""
    line: int | None = None


class SiteVerdict(NamedTuple):
    """How many source files of one docs folder are stale, were checked, and could not be."""

    path: str
    stale: int
    checked: int
    unchecked: int


class DocsCheck(NamedTuple):
    """How the new revision's docs stand to its sources."""

    stale: tuple[StaleFile, ...]
    leftovers: tuple[str, ...]
    """The paths of what an earlier build wrote, and nothing uses."""
    checked: int
    """How many source files were held against their docs. 0 where there are no sources, and so no verdict."""
    unchecked: int = 0
    """How many more have docs, but could not be found, read or judged. A note or a warning names them."""
    sites: tuple[SiteVerdict, ...] = ()
    """Each docs folder but those of earlier releases."""


class Report(NamedTuple):
    maps: tuple[MapDiff, ...] = ()
    """By path. Maps that are the same, under the same name, are only counted."""
    causes: tuple[Cause, ...] = ()
    """The widest first."""
    findings: tuple[Finding, ...] = ()
    notes: tuple[str, ...] = ()
    """Sentences on what is no change to the code, and on what could not be seen."""
    same: int = 0
    skipped: int = 0
    """Files named like maps that are something else."""
    single: bool = False
    """The input was one pair of maps."""
    reach: tuple[Reach, ...] = ()
    """The greatest first."""
    cycles: tuple[Cycle, ...] = ()
    violations: tuple[Violation, ...] = ()
    chains: tuple[Chain, ...] = ()
    """The answer to `--why`."""
    warnings: tuple[str, ...] = ()
    """About the options, such as a pattern in a rule that matches nothing."""
    set_aside: tuple[str, ...] = ()
    """Differences that are put down to the generator and not to the code, each as a sentence."""
    entities: int = 0
    """How many files, classes and functions were compared without a map, from XML or from pages."""
    fixed: tuple[Violation, ...] = ()
    """Violations of the old revision that are gone."""
    debts: tuple[Debt, ...] = ()
    """One for each rule."""
    excused: tuple[Violation, ...] = ()
    """What would be a new violation, had the change not edited the config too."""
    docs: DocsCheck | None = None
    changed_pages: int = 0
    """How many pages differ in more than their date, layout, tooltips, and links in or into code."""
    cost: Cost | None = None
    at: str | None = None
    """Set where the report is of this one revision, and not of a change."""
    headers: tuple[HeaderCost, ...] = ()
    """Of one revision, the costliest first."""
    cuts: tuple[Cut, ...] = ()
    """Of one revision, the greatest saving first."""
    from_sources: bool = False
    """The sources were compared, and no docs."""
    shape: Shape | None = None
    """All includes between the project's files. Only the HTML report asks for it."""
    left_out: tuple[str, ...] = ()
    """What was asked for and could not be compared, such as `some pages`."""
    unchecked: tuple[str, ...] = ()
    """The names of the rules that would fail a run, and could not be checked. Each also has a warning."""
    built_from: tuple[str | None, str | None] = (None, None)
    """The commit or folder that was read as the sources of each side's docs."""
    doxygen_warnings: tuple[DoxygenWarning, ...] = ()
    """The new ones, where mapdiff built the docs."""
    built_docs: bool = False
    """mapdiff built the docs itself, so no map or page of this report is a file in the repository."""
    shows_declarations: bool = False
    """The docs have pages or XML. Maps alone, or no docs at all, say nothing of what may break others' code."""
    omits_declarations: bool = False
    """The chosen kinds leave out changes to declarations."""

    @property
    def changes(self) -> tuple[Cause | Finding, ...]:
        return (*self.causes, *self.findings)

    @property
    def real_changes(self) -> int:
        return len(self.causes) + len(self.findings)

    @property
    def has_declarations(self) -> bool:
        """Whether declarations were compared, in sources or in docs."""
        return self.from_sources or self.shows_declarations

    @property
    def errors(self) -> tuple[MapDiff, ...]:
        return tuple(each for each in self.maps if each.status == "error")

    def meets(self, on: str | None) -> bool:
        """Whether what was found meets this value of `--fail-on`. A change that cannot be judged counts as breaking."""
        found = {
            "rule": (each.level == "error" for each in self.violations),
            "stale": (self.docs.stale, self.docs.leftovers) if self.docs else (),
            "breaking": (each.breaking is not False for each in self.changes),
            "warning": self.doxygen_warnings,
        }
        return any(found.get(on or "", (on in ("change", each.change) for each in self.changes)))

    def fails(self, on: str | None) -> bool:
        """Whether a gate with this `--fail-on` fails: because it is met, or because not all that it covers was seen."""
        if on not in ("rule", "stale", "breaking", "warning", "change", "added", "removed", "altered", "never", None):
            raise MapdiffError(f'fails() takes "rule", "stale", "breaking", "warning", "added" or "change", not {on!r}')
        if on == "breaking" and not (self.has_declarations or self.meets(on)):
            raise MapdiffError('fails("breaking") needs pages, XML or sources; pass build=True or doxyfile=FILE')
        if on == "warning" and not self.built_docs:
            raise MapdiffError('fails("warning") needs a build of the docs; pass doxyfile=FILE')
        if on == "stale":
            if self.docs is None:
                raise MapdiffError('fails("stale") needs a check of the docs; pass check_docs=True')
            has_gap = not (self.docs.checked and all(site.checked for site in self.docs.sites))
        elif on == "rule":
            has_gap = bool(self.unchecked)
        else:
            has_gap = on != "warning" and (bool(self.left_out) or (on == "breaking" and self.omits_declarations))
        return on not in ("never", None) and (self.meets(on) or has_gap or bool(self.errors))
