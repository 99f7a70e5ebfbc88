"""What mapdiff can be asked to look at, and which requests fit each kind."""

import os
from collections.abc import Sequence
from typing import IO, NamedTuple

from mapdiff.config import Request
from mapdiff.errors import MapdiffError


class TwoPaths(NamedTuple):
    """Two files or two folders."""

    old: str
    new: str
    build: bool = False


class Patch(NamedTuple):
    patch: str | IO[bytes]
    directory: str = "."
    """A repository around it completes the files that the patch holds in part."""


class Commits(NamedTuple):
    """A range as `--git` takes it."""

    span: str
    pathspecs: Sequence[str] = ()
    build: bool = False
    staged: bool = False
    directory: str = "."
    parents: Sequence[str] = ()
    """More commits that the new side builds on. A violation counts only if it is new against each of them too."""
    pushed: bool = False
    """The new side's own config counts, as for what is staged, and not the one on disk."""
    doxyfile: str | None = None
    """The docs are built with this file, whose path starts at `directory`."""


class OneRevision(NamedTuple):
    """The sources of a commit, or with the name `.` those of the working tree."""

    name: str
    pathspecs: Sequence[str] = ()
    directory: str = "."


Subject = TwoPaths | Patch | Commits | OneRevision


def _why_no_docs_check(subject: Subject) -> str:
    if isinstance(subject, Patch):
        return "needs all of the docs, and a patch holds only what changed; use --git RANGE, or two folders"
    if isinstance(subject, OneRevision) or subject.build:
        return "needs docs, and so does not go with --build or --at"
    if isinstance(subject, Commits) and subject.doxyfile:
        return "is for docs that were built earlier, and so does not go with --doxyfile"
    if isinstance(subject, TwoPaths) and os.path.isfile(subject.new):
        return "needs all of the docs; give two folders, not two files"
    return ""


def why_never_met(subject: Subject, fail_on: str) -> str:
    """The end of a sentence on why this value of `--fail-on` means nothing for the subject. Empty if it does apply."""
    if fail_on == "warning" and not (isinstance(subject, Commits) and subject.doxyfile):
        return "needs Doxygen's warnings; use --git RANGE --doxyfile FILE"
    if fail_on in ("added", "change", "breaking") and isinstance(subject, OneRevision):
        return "needs two revisions; --at takes --fail-on rule"
    return _why_no_docs_check(subject) if fail_on == "stale" else ""


def check_request(subject: Subject, request: Request) -> None:
    """Refuses what the caller asked for and cannot have."""
    if isinstance(subject, Commits) and subject.staged and (".." in subject.span or subject.span.endswith("^!")):
        raise MapdiffError(f"{subject.span}: what is staged is compared with one revision, not with a range")
    builds_docs = isinstance(subject, Commits) and subject.doxyfile is not None
    is_of_sources = isinstance(subject, OneRevision) or (not isinstance(subject, Patch) and subject.build)
    if builds_docs and (is_of_sources or request.sources or request.sources_in):
        raise MapdiffError("--doxyfile builds docs from the commits, and so does not go with --build or --sources")
    if request.options.check_docs and (reason := _why_no_docs_check(subject)):
        raise MapdiffError(f"--check-docs {reason}")
    if is_of_sources and (request.sources or request.sources_in):
        raise MapdiffError("--sources and --sources-in are for docs, and so do not go with --build or --at")
    if request.sources is not None and len(request.sources) != 2:
        raise MapdiffError("sources takes two revisions or folders, the old and the new")
    for value in request.fail_on or ():
        if reason := why_never_met(subject, value):
            raise MapdiffError(f"--fail-on {value} {reason}")
