"""`--check-docs`: which of the new revision's docs are stale, and what earlier builds left among them."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice

from mapdiff.age import NEW
from mapdiff.check.built import BuiltFolder, by_root
from mapdiff.check.leftovers import find_leftovers
from mapdiff.check.links import Links
from mapdiff.check.site import Grade, Graded, SiteCheck
from mapdiff.doxygen import kinds
from mapdiff.errors import MapdiffError
from mapdiff.grouping import collect
from mapdiff.inputs.revision import Origin, Revisions, some
from mapdiff.options import Options, matcher
from mapdiff.report import DocsCheck, Report, SiteVerdict, StaleFile
from mapdiff.report.maps import MapDiff

_CHECKED = Grade.MATCH, Grade.STALE
_NOTED = Grade.NOT_SHOWN, Grade.UNCHECKED
_RELEASE = re.compile(r"(?:^|/)[^/]*\d+\.(?:\d+|x)[^/]*/|(?:^|/)v\d+/")


def _is_by_doxygen(folder: BuiltFolder) -> bool:
    """Other generators, which read Doxygen's XML, name their pages as it does."""
    sample = islice((path for path in folder.pages if kinds.is_doxygen_page(kinds.stem_of(path))), 10)
    try:
        return any(map(folder.version, sample))
    except MapdiffError:
        return True  # The check itself reports the cause.


def _counts(grades: Sequence[Graded]) -> tuple[int, int, int]:
    """Counts the files that are stale, that were checked, and that could not be."""
    checked = {each.path for each in grades if each.grade in _CHECKED}
    unchecked = {each.path for each in grades if each.grade not in _CHECKED}
    return sum(each.grade is Grade.STALE for each in grades), len(checked), len(unchecked)


class DocsChecker:
    def __init__(self, revisions: Revisions, options: Options) -> None:
        """`revisions` must still have their leftovers."""
        self._notes: list[str] = []
        self._errors: dict[str, str] = {}
        self._revisions, self._is_excluded, self._links = revisions, matcher(options.exclude), Links(revisions.new)
        self._progress = options.progress
        self._prefix = revisions.new_prefix()
        every = (BuiltFolder(self._links, root, paths) for root, paths in sorted(by_root(revisions.new).items()))
        if not (found := list(filter(_is_by_doxygen, every))):
            self._errors[self._prefix or "./"] = "no docs to check: the new revision has no pages that Doxygen wrote"
        selected = [each for each in found if not all(map(self._is_excluded, each.pages))]
        self._folders = {self._prefix + each.root or "./": each for each in selected}
        self._has_several = len(selected) > 1

    def _leftovers(self) -> set[str]:
        folders = list(self._folders.values())
        done, total = count(), sum(len(each.paths) for each in folders)
        try:
            if self._revisions.unreadable:
                raise MapdiffError("{}: {}".format(*self._revisions.unreadable[0]))
            if bare := some([name for name, each in self._folders.items() if not each.has_contents()]):
                self._notes.append(f"leftovers were not looked for in {bare}, as Doxygen's index pages are missing")
            return find_leftovers(
                self._links, folders, lambda: self._progress("following links", min(next(done), total), total)
            )
        except MapdiffError as error:
            self._errors[next(iter(self._folders), "./")] = f"leftovers were not looked for: {error}"
            return set()

    def _grades(self, name: str, leftovers: set[str]) -> Iterator[Graded]:
        """Holds a site against the sources that the user or a deploy message names, or else those beside it."""
        revisions, folder = self._revisions, self._folders[name]
        named = [each for each in revisions.built_from(NEW, folder.root)[:1] if each.is_named]
        origin = named[0] if named else (beside := revisions.sources[NEW]) and Origin(beside, ".")
        found = SiteCheck(folder, leftovers, revisions, origin).grades(self._progress) if origin else []
        if not found:
            missing = revisions.missing_commit(NEW, folder.root)
            advice = f"fetch {missing}, which their commit names" if missing else "name them with --sources"
            self._notes.append(f"no sources were found for the docs in {name}, so they may be stale; {advice}")
        for each in found:
            # Docs that are built into INPUT describe the scripts of the build before.
            if not (self._is_excluded(each.path) or (each.path.startswith(name) and each.path.endswith(".js"))):
                names_site = each.grade is Grade.STALE and self._has_several
                yield each._replace(text=f"{each.text} (in {name})") if names_site else each

    def added_to(self, report: Report) -> Report:
        leftovers = self._leftovers()
        releases = [name for name, each in self._folders.items() if _RELEASE.search(each.root) and self._has_several]
        if kept := [name for name in releases if not self._folders[name].is_changed(self._revisions)]:
            self._notes.append(f"not held against the sources: {some(kept)}, named for a release and not changed here")
        by_site = {name: list(self._grades(name, leftovers)) for name in self._folders if name not in kept}
        grades = sorted(chain(*by_site.values()), key=lambda each: each.path)
        reasons = collect((each.text, each.path) for each in grades if each.grade in _NOTED)
        self._notes += (f"not held against the docs: {some(set(paths))} ({text})" for text, paths in reasons.items())
        unreadable = (each for each in grades if each.grade is Grade.UNREADABLE)
        self._errors |= {each.path: f"not held against its docs: {each.text}" for each in unreadable}
        stale = collect((each.path, each) for each in grades if each.grade is Grade.STALE).items()
        docs = DocsCheck(
            tuple(StaleFile(path, "; ".join(each.text for each in found), found[0].line) for path, found in stale),
            tuple(sorted(self._prefix + path for path in leftovers if not self._is_excluded(path))),
            *_counts(grades)[1:],
            tuple(SiteVerdict(name, *_counts(found)) for name, found in by_site.items()),
        )
        errors = (MapDiff(path, path, "error", file=path, error=cause) for path, cause in self._errors.items())
        return report._replace(docs=docs, maps=(*report.maps, *errors), notes=(*report.notes, *self._notes))
