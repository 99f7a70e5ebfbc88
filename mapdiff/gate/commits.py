"""Compares a range of commits, or surveys one revision, under the config that counts for it."""

import contextlib
import functools
import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff import config, pipeline
from mapdiff.age import NEW, OLD
from mapdiff.config import Request
from mapdiff.config_file import Config, parse
from mapdiff.errors import MapdiffError, within
from mapdiff.gate.subjects import Commits, OneRevision
from mapdiff.gate.verdict import Case, ConfigEdit, only_for_rules, without_inherited
from mapdiff.inputs import ranges
from mapdiff.inputs.git import docs_of_range, is_second_revision, sources_of_range
from mapdiff.inputs.git_files import follow_links
from mapdiff.inputs.on_disk import sources_of_one_folder
from mapdiff.inputs.origins import Origins
from mapdiff.inputs.repository import Repository
from mapdiff.inputs.revision import Revisions
from mapdiff.options import Options, matcher
from mapdiff.report import DoxygenWarning, Report


class _StoredFile(NamedTuple):
    """A config file in git. Two that are equal have the same content."""

    path: str
    """As the user knows it: from the working folder."""
    name: str
    """A blob's id or, in a submodule, `COMMIT:PATH`."""
    submodule: str = ""


class _StoredConfigs:
    """Looks for the config at the places where it is looked for on disk."""

    def __init__(self, repository: Repository, request: Request) -> None:
        self._repository = repository
        inside = {path: repository.from_top(path) for path in config.candidates(request)}
        self._places = {path: place for path, place in inside.items() if place}

    def find(self, commit: str | None) -> _StoredFile | None:
        """The config of a commit or, for None, of the index."""
        for path, inside in self._places.items():
            real, listing = follow_links(self._repository, commit, inside)
            if real in listing.files:
                return _StoredFile(path, listing.files[real])
            for submodule, at in listing.submodules.items():
                if real.startswith(f"{submodule}/"):
                    return _StoredFile(path, f"{at}:{real.removeprefix(f'{submodule}/')}", submodule)
        return None

    def _content(self, found: _StoredFile) -> bytes:
        if not found.submodule:
            return self._repository.blobs.content(found.name)
        # In a hook, the environment may name the outer repository, and only this option outranks it.
        inside = "--git-dir=" + os.path.join(self._repository.top, found.submodule, ".git")
        try:
            return self._repository.output(inside, "cat-file", "blob", found.name)
        except MapdiffError:
            raise MapdiffError(f"this clone of the submodule {found.submodule} lacks {found.name}") from None

    def read(self, found: _StoredFile | None, side: str) -> Config:
        if not found:
            return Config()
        with within(f"{found.path} ({side})"):
            return parse(self._content(found), found.path)

    def outside_sparse_checkout(self) -> Config:
        """The index's config, if only a sparse checkout keeps it from the disk."""
        found = self.find(None)
        state = found and self._repository.run("ls-files", "-t", "--", f":(top,literal){self._places[found.path]}")
        return self.read(found if state and state.startswith("S") else None, "not checked out")


class _Comparer(contextlib.ExitStack):
    """Compares ranges as the subject asks. Docs that it builds are built once, and stay until the block is left."""

    def __init__(self, repository: Repository, subject: Commits, request: Request) -> None:
        super().__init__()
        self._repository, self._subject, self._request = repository, subject, request
        self._built = functools.cache(self._build)

    def _build(self, commits: ranges.Range, doxyfile: str) -> tuple[Revisions, Sequence[DoxygenWarning]]:
        from mapdiff.doxygen.run.build import build_docs

        staged, progress = self._subject.staged, self._request.options.progress
        return self.enter_context(build_docs(self._repository, commits, doxyfile, staged=staged, progress=progress))

    def _compare_once(self, commits: ranges.Range, options: Options) -> Report:
        repository, subject, request = self._repository, self._subject, self._request
        if subject.doxyfile is not None:
            revisions, warnings = self._built(commits, subject.doxyfile)
            is_excluded = matcher([*options.exclude, *options.ignore])
            warnings = tuple(each for each in warnings if not (each.location and is_excluded(each.location.path)))
            return pipeline.compare(revisions, options)._replace(doxygen_warnings=warnings, built_docs=True)
        if subject.build:
            pair = sources_of_range(repository, commits, subject.pathspecs, staged=subject.staged)
            return pipeline.compare_sources(pair, options)
        revisions = docs_of_range(repository, commits, subject.pathspecs, staged=subject.staged)
        with Origins(repository, request.sources, request.sources_in, request.find_commit) as origins:
            return pipeline.compare(origins.of_commits(revisions, commits), options)

    def compare(self, commits: ranges.Range, options: Options) -> Report:
        """Compares the range. In a merge, only what is new against every parent is a violation."""
        report = self._compare_once(commits, options)
        if commits.new and commits.trees[OLD] == commits.trees[NEW]:
            why = "; A...B compares only what B has and A lacks" if "..." in self._subject.span else ""
            report = report._replace(notes=(f"both sides are the commit {commits.new[:12]}{why}", *report.notes))
        if not report.violations:
            return report
        for_rules = only_for_rules(options, sources=self._subject.build)
        for parent in dict.fromkeys([*self._subject.parents, *ranges.being_merged(self._repository, commits)]):
            if report.violations and parent != commits.old:
                other = self._compare_once(commits._replace(old=parent), for_rules)
                if not other.errors:  # A file that could not be read may hide a violation.
                    report = without_inherited(report, other.violations, parent)
        return report


def _check_paths(repository: Repository, subject: Commits, commits: ranges.Range) -> None:
    """Refuses paths that cannot choose among the files of this range."""
    if any(commits.folders) and (subject.pathspecs or subject.doxyfile):
        raise MapdiffError(f"{subject.span} names the folders to compare, and takes no further path and no --doxyfile")
    if not subject.pathspecs:
        return
    first = subject.pathspecs[0]
    if not (commits.new or subject.staged) and is_second_revision(repository, commits, first):
        raise MapdiffError(f"{first}: no such path; to compare two commits, write {subject.span}..{first}")
    if subject.doxyfile is not None:
        raise MapdiffError(f"{first}: with --doxyfile, INPUT chooses the files; use --ignore")


def _commits_case(repository: Repository, subject: Commits, request: Request, comparer: _Comparer) -> Case:
    commits = ranges.resolve(repository, subject.span)
    _check_paths(repository, subject, commits)
    stored = _StoredConfigs(repository, request)
    is_on_disk = not (commits.new or subject.staged)
    old = stored.find(commits.old) if commits.old else None
    new = None if is_on_disk else stored.find(commits.new)
    compare = functools.partial(comparer.compare, commits)
    if not (old or new):  # A config that git does not track is the user's own, and counts for what is staged too.
        return Case(compare, config.load(request))
    if subject.staged or subject.pushed:
        used = stored.read(new, "staged" if subject.staged else "pushed")
    elif not (used := config.load(request)).path:
        used = stored.outside_sparse_checkout()

    def edit() -> ConfigEdit:
        if old == new:
            return used, used
        return stored.read(old, "old"), used if is_on_disk else stored.read(new, "new")

    return Case(compare, used, edit)


@contextlib.contextmanager
def case_in_git(subject: Commits | OneRevision, request: Request) -> Iterator[Case]:
    with Repository(subject.directory) as repository:
        if isinstance(subject, OneRevision):
            yield Case(functools.partial(_survey, repository, subject), config.load(request))
        else:
            with _Comparer(repository, subject, request) as comparer:
                yield _commits_case(repository, subject, request, comparer)


def _survey(repository: Repository, subject: OneRevision, options: Options) -> Report:
    """Reports on one revision, as the new side of a pair whose old side is empty."""
    from mapdiff.pipeline.sources import survey_sources

    if subject.name == "." and not (config.repository_top(subject.directory) or "GIT_DIR" in os.environ):
        pair = sources_of_one_folder(subject.directory, subject.pathspecs, options)
    else:
        commit = None if subject.name == "." else ranges.resolve_one(repository, subject.name)
        pair = sources_of_range(repository, ranges.Range(None, commit), subject.pathspecs)
    return survey_sources(pair, subject.name, options)


def _already_pushed(repository: Repository, new: str, *known: str) -> list[str]:
    """The commits of any remote on which the pushed ones build, as the tip of main after a merge or a rebase."""
    listed = repository.run("rev-list", "--boundary", new, "--not", "--remotes", *known, "--")
    return [line.removeprefix("-") for line in listed.split() if line.startswith("-")]


def hook_subject(commits: Commits) -> Commits:
    """Fills in the range that pre-commit is checking: what is staged or pushed, or the refs of `pre-commit run`."""
    old, new = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if not (branch := os.environ.get("PRE_COMMIT_LOCAL_BRANCH")):
        return commits._replace(span=f"{old}...{new}") if old and new else commits._replace(staged=True)
    repository = Repository()
    if old and new:
        span, parents = f"{old}...{new}", [old, *_already_pushed(repository, new, old)]
    else:  # pre-commit names no refs for a push that holds a first commit.
        span, parents = f"{repository.empty_tree}..{branch}", _already_pushed(repository, branch)
    return commits._replace(span=span, parents=parents, pushed=True)
