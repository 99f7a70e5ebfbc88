"""Exits with 0 if the Action is asked for no classes and no calls, and so need not install Doxygen."""

import sys

from mapdiff import output
from mapdiff.integrations import step

if __name__ == "__main__":
    sys.exit(output.guarded(lambda: int(step.settings().options.wants_code)))
