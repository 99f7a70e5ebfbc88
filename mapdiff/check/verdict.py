"""`--check-docs`: which of the new revision's docs are stale, and what earlier builds left among them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, islice

from mapdiff.age import NEW
from mapdiff.check.leftovers import find_leftovers
from mapdiff.check.output import Output, by_root
from mapdiff.check.site import Outcome, SiteCheck, Unchecked
from mapdiff.check.sources import origin_for
from mapdiff.doxygen import kinds
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import Revisions, some
from mapdiff.options import Options, matcher
from mapdiff.report import Report
from mapdiff.report.docs import DocsCheck, SiteVerdict, StaleFile
from mapdiff.report.maps import MapDiff

_RELEASE = re.compile(r"(?:^|/)[^/]*\d+\.(?:\d+|x)[^/]*/|(?:^|/)v\d+/")


def _is_by_doxygen(output: Output) -> bool:
    """Other generators, which read Doxygen's XML, name their pages as it does."""
    sample = islice((path for path in output.pages if kinds.is_doxygen_page(kinds.stem_of(path))), 10)
    try:
        return any(output.page(path).version for path in sample)
    except MapdiffError:
        return True  # The check itself reports the cause.


def _one_for_each_file(stale: Iterable[StaleFile]) -> tuple[StaleFile, ...]:
    """A file can be stale in several docs folders."""
    found: dict[str, StaleFile] = {}
    for each in stale:
        earlier = found.get(each.path)
        found[each.path] = earlier._replace(text=f"{earlier.text}; {each.text}") if earlier else each
    return tuple(found[path] for path in sorted(found))


class _Check:
    """`docs` is the verdict. `errors` has the cause for each file that could not be read."""

    def __init__(self, revisions: Revisions, options: Options) -> None:
        self.notes: list[str] = []
        self.errors: dict[str, str] = {}
        self._revisions, self._is_excluded = revisions, matcher(options.exclude)
        self._progress = options.progress or (lambda _work, _done, _total: None)
        self._prefix = revisions.new_prefix()
        outputs = self._outputs()
        self._has_several = len(outputs) > 1
        leftovers = self._leftovers(outputs)
        by_site = {each: self._outcomes(each, leftovers) for each in self._without_earlier_releases(outputs)}
        outcomes = [each for found in by_site.values() for each in found]
        unchecked = {each.path: each for each in outcomes if isinstance(each, Unchecked)}
        self._tell_of(sorted(unchecked.values()))
        listed = {path for path in leftovers if not self._is_excluded(path)}
        self.docs = DocsCheck(
            _one_for_each_file(each for each in outcomes if isinstance(each, StaleFile)),
            tuple(sorted(self._prefix + path for path in listed)),
            len({each.path for each in outcomes if not isinstance(each, Unchecked)}),
            len(unchecked),
            tuple(self._verdict(output, found) for output, found in by_site.items()),
        )

    def _shown(self, output: Output) -> str:
        return self._prefix + output.root or "./"

    def _verdict(self, output: Output, outcomes: Sequence[Outcome]) -> SiteVerdict:
        counts = Counter(map(type, outcomes))
        return SiteVerdict(self._shown(output), counts[StaleFile], len(outcomes) - counts[Unchecked], counts[Unchecked])

    def _outputs(self) -> list[Output]:
        new = self._revisions.new
        folders = (Output(new, root, paths) for root, paths in sorted(by_root(new).items()))
        found = list(filter(_is_by_doxygen, folders))
        if not found:
            self.errors[self._prefix or "./"] = "no docs to check: the new revision has no pages that Doxygen wrote"
        return [each for each in found if not all(map(self._is_excluded, each.pages))]

    def _leftovers(self, outputs: Sequence[Output]) -> set[str]:
        try:
            if self._revisions.unreadable:
                raise MapdiffError("{}: {}".format(*self._revisions.unreadable[0]))
            if bare := some([self._shown(each) for each in outputs if not each.has_contents()]):
                self.notes.append(f"leftovers were not looked for in {bare}, as Doxygen's index pages are missing")
            done, total = count(), sum(len(each.paths) for each in outputs)
            return find_leftovers(
                self._revisions.new, outputs, lambda: self._progress("following links", min(next(done), total), total)
            )
        except MapdiffError as error:
            self.errors[self._shown(outputs[0]) if outputs else "./"] = f"leftovers were not looked for: {error}"
            return set()

    def _without_earlier_releases(self, outputs: Sequence[Output]) -> list[Output]:
        """A folder such as `docs/1.4/` is kept as it was, so it counts only if this change writes to it."""
        releases = (each for each in outputs if self._has_several and _RELEASE.search(each.root))
        if earlier := [each for each in releases if not each.is_changed(self._revisions)]:
            folders = some([self._shown(each) for each in earlier])
            self.notes.append(f"not held against the sources: {folders}, named for a release and not changed here")
        return [each for each in outputs if each not in earlier]

    def _outcomes(self, output: Output, leftovers: set[str]) -> list[Outcome]:
        folder, origin = self._shown(output), origin_for(output, self._revisions)
        check = origin and SiteCheck(output, leftovers, self._revisions, origin)
        found = check.outcomes(lambda done, total: self._progress("checking the docs", done, total)) if check else []
        if not found:
            missing = self._revisions.missing_commit(NEW, output.root)
            advice = f"fetch {missing}, which their commit names" if missing else "name them with --sources"
            self.notes.append(f"no sources were found for the docs in {folder}, so they may be stale; {advice}")
        # Docs that are built into INPUT describe the scripts of the build before.
        found = [each for each in found if not (each.path.startswith(folder) and each.path.endswith(".js"))]
        return [
            each._replace(text=f"{each.text} (in {folder})")
            if isinstance(each, StaleFile) and self._has_several
            else each
            for each in found
            if not self._is_excluded(each.path)
        ]

    def _tell_of(self, unchecked: Sequence[Unchecked]) -> None:
        by_reason = defaultdict(list)
        for path, reason, is_error in unchecked:
            if is_error:
                self.errors[path] = f"not held against its docs: {reason}"
            else:
                by_reason[reason].append(path)
        self.notes += (f"not held against the docs: {some(paths)} ({reason})" for reason, paths in by_reason.items())


def with_docs_check(report: Report, revisions: Revisions, options: Options) -> Report:
    """`revisions` must still have their leftovers."""
    check = _Check(revisions, options)
    errors = (MapDiff(path, path, "error", file=path, error=cause) for path, cause in check.errors.items())
    return report._replace(docs=check.docs, maps=(*report.maps, *errors), notes=(*report.notes, *check.notes))
