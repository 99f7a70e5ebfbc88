"""A subject that is ready to be compared, and the settings under which it is."""

from collections.abc import Callable
from typing import NamedTuple

from mapdiff import config
from mapdiff.config import Request
from mapdiff.config_file import Config
from mapdiff.gate.subjects import Subject, why_never_met
from mapdiff.options import Options
from mapdiff.report import Report

ConfigEdit = tuple[Config, Config]
"""The config file of the old and of the new side. A side without one has the default Config."""


class Case(NamedTuple):
    compare: Callable[[Options], Report]
    file: Config
    """The config file that counts, as it was read."""
    edit: Callable[[], ConfigEdit | None] = lambda: None
    """None where the sides are known to have the same config. Raises if a side's cannot be read."""


def settings(file: Config, subject: Subject, request: Request) -> Config:
    """The file with the request laid over it, and without the values of `fail-on` that do not apply to the subject."""
    options, fail_on, path = config.overridden(file, request)
    fail_on = [value for value in fail_on if not why_never_met(subject, value)]
    return Config(options._replace(check_docs=options.check_docs or "stale" in fail_on), fail_on, path)
