"""Exits with 0 if the Action is asked for no classes and no calls, and so need not install Doxygen."""

import sys

from mapdiff import output
from mapdiff.integrations import step

_FROM_INCLUDES = {"include", "included-by", "directory"}


def _status() -> int:
    kinds = step.settings().options.kinds
    return 0 if kinds and set(kinds) <= _FROM_INCLUDES else 1


if __name__ == "__main__":
    sys.exit(output.guarded(_status))
