"""The one way into a comparison, for the command, the Python functions and the Action.

It finds the config that counts, opens the inputs and runs the pipeline. It also decides what only a second comparison
can: which violations a merge merely brings along, and which ones an edit of the config excuses.
"""

from mapdiff.config import Request
from mapdiff.gate.subjects import Commits, OneRevision, Patch, Subject, TwoPaths, check_request
from mapdiff.gate.verdict import Outcome

__all__ = ["Commits", "OneRevision", "Outcome", "Patch", "Subject", "TwoPaths", "run"]


def run(subject: Subject, request: Request) -> Outcome:
    """Compares and judges. Raises MapdiffError for a request that does not fit the subject, and for bad input."""
    check_request(subject, request)
    if isinstance(subject, TwoPaths | Patch):
        from mapdiff.gate.disk import judge_on_disk

        return judge_on_disk(subject, request)
    from mapdiff.gate.commits import judge_commits, judge_revision

    return judge_commits(subject, request) if isinstance(subject, Commits) else judge_revision(subject, request)
