"""The command `mapdiff`."""

import os
from collections.abc import Sequence

from mapdiff.cli import steps


def main(words: Sequence[str]) -> int:
    # git difftool starts `mapdiff OLD NEW` for each file. That has no flag to parse, and click is slow to import.
    if len(words) == 2 and all(os.path.exists(each) and not each.startswith("-") for each in words):
        return steps.run(steps.Arguments(words))
    from mapdiff.cli.flags import command

    # Left to fetch the words itself, click would expand --exclude "*.md" on Windows.
    return int(command(list(words), prog_name="mapdiff"))
