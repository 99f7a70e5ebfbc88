"""`--check-docs`: which of the new revision's docs are stale, and what earlier builds left among them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice

from mapdiff.age import NEW
from mapdiff.doxygen import kinds
from mapdiff.doxygen.check.leftovers import find_leftovers
from mapdiff.doxygen.check.output import Output, by_root
from mapdiff.doxygen.check.sources import CheckedSources
from mapdiff.doxygen.check.stale import Outcome, SiteCheck, Unchecked
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import Revisions, some
from mapdiff.options import Options, matcher
from mapdiff.report import Report
from mapdiff.report.docs import DocsCheck, StaleFile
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
        self._revisions, self._progress, self._is_excluded = revisions, options.progress, matcher(options.exclude)
        self._prefix = revisions.new_prefix()
        outputs = self._outputs()
        leftovers = self._leftovers(outputs)
        outcomes = [each for each in self._outcomes(outputs, leftovers) if not self._is_excluded(each.path)]
        stale = _one_for_each_file(each for each in outcomes if isinstance(each, StaleFile))
        checked = {each.path for each in outcomes if not isinstance(each, Unchecked)}
        unchecked = {each.path: each for each in outcomes if isinstance(each, Unchecked)}
        self._tell_of(sorted(unchecked.values()))
        listed = tuple(sorted(self._prefix + path for path in leftovers if not self._is_excluded(path)))
        self.docs = DocsCheck(stale, listed, len(checked), len(unchecked))

    def _ticker(self, work: str, total: int) -> Callable[[], None]:
        done, progress = count(), self._progress
        return lambda: progress(work, min(next(done), total), total) if progress else None

    def _shown(self, output: Output) -> str:
        return self._prefix + output.root or "./"

    def _outputs(self) -> list[Output]:
        new = self._revisions.new
        folders = (Output(new, root, paths) for root, paths in sorted(by_root(new).items()))
        found = list(filter(_is_by_doxygen, folders))
        if not found:
            self.errors[self._prefix or "./"] = "no docs to check: the new revision has no pages that Doxygen wrote"
        return [each for each in found if not all(map(self._is_excluded, each.pages))]

    def _leftovers(self, outputs: Sequence[Output]) -> set[str]:
        new = self._revisions.new
        try:
            if self._revisions.unreadable:
                raise MapdiffError("{}: {}".format(*self._revisions.unreadable[0]))
            if bare := [self._shown(each) for each in outputs if not each.has_contents()]:
                self.notes.append(
                    f"leftovers were not looked for in {some(bare)}, as Doxygen's index pages are missing"
                )
            total = sum(len(each.paths) for each in outputs)
            return find_leftovers(new, outputs, self._ticker("following links", total))
        except MapdiffError as error:
            self.errors[self._shown(outputs[0]) if outputs else "./"] = f"leftovers were not looked for: {error}"
            return set()

    def _is_of_an_earlier_release(self, output: Output) -> bool:
        """A folder such as `docs/1.4/` is kept as it was, so it counts only if this change writes to it."""
        return bool(_RELEASE.search(output.root)) and not output.is_changed(self._revisions)

    def _outcomes(self, outputs: Sequence[Output], leftovers: set[str]) -> Iterator[Outcome]:
        earlier = [each for each in outputs if outputs[1:] and self._is_of_an_earlier_release(each)]
        if earlier:
            folders = some([self._shown(each) for each in earlier])
            self.notes.append(f"not held against the sources: {folders}, named for a release and not changed here")
        tree = self._revisions.sources[NEW]
        sources = tree and CheckedSources(tree)
        without_sources = []
        for output in (each for each in outputs if each not in earlier):
            check = sources and SiteCheck(output, leftovers, sources, self._revisions)
            if not check or not any(path for _, _, path in check.found):
                without_sources.append(self._shown(output))
                continue
            for done, outcome in enumerate(check.outcomes()):
                if self._progress:
                    self._progress("checking the docs", min(done, len(check.found)), len(check.found))
                if isinstance(outcome, StaleFile) and outputs[1:]:
                    outcome = outcome._replace(text=f"{outcome.text} (in {self._shown(output)})")
                # Docs that are built into INPUT describe the scripts of the build before.
                if not (output.root and outcome.path.startswith(self._shown(output)) and outcome.path.endswith(".js")):
                    yield outcome
        if without_sources:
            self.notes.append(f"no sources were found for the docs in {some(without_sources)}, so they may be stale")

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
    return report._replace(
        docs=check.docs,
        maps=(*report.maps, *errors),
        notes=(*report.notes, *check.notes),
    )
