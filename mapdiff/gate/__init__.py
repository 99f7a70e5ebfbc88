"""The one way into a comparison, for the command, the Python functions and the Action.

`disk` and `commits` open the inputs and find the config that counts. `verdict` runs the pipeline on them, and judges.
"""

from mapdiff.config import Request
from mapdiff.gate.subjects import Commits, OneRevision, Patch, Subject, TwoPaths, check_request
from mapdiff.gate.verdict import Outcome, judge

__all__ = ["Commits", "OneRevision", "Outcome", "Patch", "Subject", "TwoPaths", "run"]


def run(subject: Subject, request: Request) -> Outcome:
    """Compares and judges. Raises MapdiffError for a request that does not fit the subject, and for bad input."""
    check_request(subject, request)
    if isinstance(subject, TwoPaths | Patch):
        from mapdiff.gate.disk import case_on_disk

        return judge(case_on_disk(subject, request), subject, request)
    from mapdiff.gate.commits import case_in_git

    with case_in_git(subject, request) as case:
        return judge(case, subject, request)
