"""The one way into a comparison, for the command, the Python functions and the Action.

It finds the config that counts, opens the inputs and runs the pipeline. It also decides what only a second comparison
can: which violations a merge merely brings along, and which ones an edit of the config excuses.
"""

from mapdiff.config import Request
from mapdiff.gate import disk, verdict
from mapdiff.gate.subjects import Commits, OneRevision, Patch, Paths, Subject, check_request
from mapdiff.gate.verdict import Outcome

__all__ = ["Commits", "OneRevision", "Outcome", "Patch", "Paths", "Subject", "run"]


def run(subject: Subject, request: Request) -> Outcome:
    """Raises MapdiffError for a request that does not fit the subject, and for input that cannot be compared."""
    check_request(subject, request)
    if isinstance(subject, Paths):
        return verdict.judge(disk.paths_case(subject, request), subject, request)
    if isinstance(subject, Patch):
        return verdict.judge(disk.patch_case(subject, request), subject, request)
    from mapdiff.gate import commits
    from mapdiff.inputs.repository import Repository

    if isinstance(subject, OneRevision):
        return verdict.judge(commits.revision_case(subject, request), subject, request)
    with Repository(subject.directory) as repository:
        return verdict.judge(commits.commits_case(repository, subject, request), subject, request)
