"""Makes a range of commits, or one revision, ready to be compared."""

import os
from typing import NamedTuple

from mapdiff import config, pipeline
from mapdiff.config import Request
from mapdiff.config_file import Config, parse, within
from mapdiff.gate import violations
from mapdiff.gate.subjects import Commits, OneRevision
from mapdiff.gate.verdict import Case, ConfigEdit
from mapdiff.inputs import ranges
from mapdiff.inputs.git import from_git, git_sources
from mapdiff.inputs.listing import find_blob
from mapdiff.inputs.repository import Repository
from mapdiff.inputs.sources import open_source_revision, source_folder
from mapdiff.options import Options
from mapdiff.report import Report


class _Stored(NamedTuple):
    """A config file in git."""

    path: str
    """As the user knows it: from the working folder."""
    blob: str


class _ConfigFiles:
    """Looks for the config in a commit or the index, at the places where it is looked for on disk."""

    def __init__(self, repository: Repository, request: Request) -> None:
        self._repository = repository
        self._places = {path: inside for path in config.candidates(request) if (inside := self._from_top(path))}

    def _from_top(self, path: str) -> str | None:
        if not self._repository.working_tree:
            return None
        top = os.path.join(self._repository.working_tree, "")
        for place in os.path.abspath(path), config.real_place(path):
            if place.startswith(top):
                return place.removeprefix(top).replace(os.sep, "/")
        return None

    def find(self, commit: str | None) -> _Stored | None:
        """None stands for the index."""
        for path, inside in self._places.items():
            if blob := find_blob(self._repository, commit, inside):
                return _Stored(path, blob)
        return None

    def read(self, stored: _Stored | None, side: str) -> Config:
        if not stored:
            return Config()
        with within(f"{stored.path} ({side})"):
            return parse(self._repository.blobs.content(stored.blob))._replace(path=stored.path)


def commits_case(repository: Repository, subject: Commits, request: Request) -> Case:
    commits = ranges.resolve(repository, subject.span)
    files = _ConfigFiles(repository, request)
    old = files.find(commits.old) if commits.old else None
    is_on_disk = not (commits.new or subject.staged)
    new = None if is_on_disk else files.find(commits.new)
    # A config that git does not track is the user's own, and counts for what is staged too.
    if subject.staged and (old or new):
        used = files.read(new, "staged")
    else:
        used = config.load(request.config, search=request.search)

    def edit() -> ConfigEdit | None:
        if old == new:
            return None
        return ConfigEdit(files.read(old, "old"), used if is_on_disk else files.read(new, "new"))

    return Case(lambda options: _compare(repository, subject, commits, options), used, edit)


def _compare_once(repository: Repository, subject: Commits, commits: ranges.Range, options: Options) -> Report:
    if subject.build:
        pair = git_sources(repository, commits, subject.pathspecs, staged=subject.staged)
        return pipeline.compare_sources(pair, options)
    return pipeline.compare(from_git(repository, commits, subject.pathspecs, staged=subject.staged), options)


def _compare(repository: Repository, subject: Commits, commits: ranges.Range, options: Options) -> Report:
    """Only what is new against every parent is a violation."""
    report = _compare_once(repository, subject, commits, options)
    if not report.violations:
        return report
    for_rules = violations.only_for_rules(options, sources=subject.build)
    for parent in dict.fromkeys([*subject.parents, *ranges.being_merged(repository, commits)]):
        if report.violations and parent != commits.old:
            other = _compare_once(repository, subject, commits._replace(old=parent), for_rules)
            # A file that could not be read may hide a violation, so such a comparison clears none.
            report = report if other.errors else violations.without_inherited(report, other.violations, parent)
    return report


def revision_case(subject: OneRevision, request: Request) -> Case:
    def survey(options: Options) -> Report:
        if subject.name == "." and not (config.repository_top(subject.directory) or "GIT_DIR" in os.environ):
            return pipeline.survey(source_folder(subject.directory, subject.pathspecs, options), ".", options)
        with open_source_revision(subject.name, subject.pathspecs, subject.directory) as pair:
            return pipeline.survey(pair, subject.name, options)

    return Case(survey, config.load(request.config, search=request.search))
