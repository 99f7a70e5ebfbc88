"""Makes a range of commits, or one revision, ready to be compared."""

import contextlib
import os
from collections.abc import Iterator

from mapdiff import config, pipeline
from mapdiff.config import Request
from mapdiff.errors import MapdiffError
from mapdiff.gate.case import Case, ConfigEdit
from mapdiff.gate.stored_config import StoredConfigs
from mapdiff.gate.subjects import Commits, OneRevision
from mapdiff.inputs import ranges
from mapdiff.inputs.git import from_git, git_sources
from mapdiff.inputs.origins import Origins
from mapdiff.inputs.repository import Repository
from mapdiff.options import Options
from mapdiff.report import Report


def _compare_once(
    repository: Repository, subject: Commits, commits: ranges.Range, request: Request, options: Options
) -> Report:
    if subject.build:
        pair = git_sources(repository, commits, subject.pathspecs, staged=subject.staged)
        return pipeline.compare_sources(pair, options)
    revisions = from_git(repository, commits, subject.pathspecs, staged=subject.staged)
    with Origins(repository, request.sources, request.sources_in) as origins:
        return pipeline.compare(origins.of_commits(revisions, commits), options)


def _compare(
    repository: Repository, subject: Commits, commits: ranges.Range, request: Request, options: Options
) -> Report:
    """Only what is new against every parent is a violation."""
    report = _compare_once(repository, subject, commits, request, options)
    if not report.violations:
        return report
    from mapdiff.gate import violations

    for_rules = violations.only_for_rules(options, sources=subject.build)
    for parent in dict.fromkeys([*subject.parents, *ranges.being_merged(repository, commits)]):
        if report.violations and parent != commits.old:
            other = _compare_once(repository, subject, commits._replace(old=parent), request, for_rules)
            if not other.errors:  # A file that could not be read may hide a violation.
                report = violations.without_inherited(report, other.violations, parent)
    return report


def _commits_case(repository: Repository, subject: Commits, request: Request) -> Case:
    commits = ranges.resolve(repository, subject.span)
    if any(commits.folders) and subject.pathspecs:
        raise MapdiffError(f"{subject.span} names the folders to compare, so no path may follow; use --exclude")
    stored = StoredConfigs(repository, request)
    is_on_disk = not (commits.new or subject.staged)
    old = stored.find(commits.old) if commits.old else None
    new = None if is_on_disk else stored.find(commits.new)

    def compare(options: Options) -> Report:
        return _compare(repository, subject, commits, request, options)

    if not (old or new):  # A config that git does not track is the user's own, and counts for what is staged too.
        return Case(compare, config.load(request))
    if subject.staged or subject.pushed:
        used = stored.read(new, "staged" if subject.staged else "pushed")
    elif not (used := config.load(request)).path:
        used = stored.outside_sparse_checkout()

    def edit() -> ConfigEdit | None:
        if old == new:
            return None
        before = stored.read(old, "old") if old else stored.before_renaming(commits)
        return before, used if is_on_disk else stored.read(new, "new")

    return Case(compare, used, edit)


def _survey(repository: Repository, subject: OneRevision, options: Options) -> Report:
    """The revision is the new side of a pair whose old side is empty."""
    if subject.name == "." and not (config.repository_top(subject.directory) or "GIT_DIR" in os.environ):
        from mapdiff.inputs.sources import source_folder

        pair = source_folder(subject.directory, subject.pathspecs, options)
    else:
        commit = None if subject.name == "." else ranges.resolve_one(repository, subject.name)
        pair = git_sources(repository, ranges.Range(None, commit), subject.pathspecs)
    return pipeline.survey(pair, subject.name, options)


@contextlib.contextmanager
def open_case(subject: Commits | OneRevision, request: Request) -> Iterator[Case]:
    with Repository(subject.directory) as repository:
        if isinstance(subject, Commits):
            yield _commits_case(repository, subject, request)
        else:
            yield Case(lambda options: _survey(repository, subject, options), config.load(request))
