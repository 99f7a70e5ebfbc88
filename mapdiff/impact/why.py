"""The answer to `--why`: how each file that gained or lost a header gets there."""

from collections.abc import Callable, Iterator

from mapdiff.impact.reach import Gains
from mapdiff.impact.walks import Paths, reverse, walk
from mapdiff.options import matcher
from mapdiff.report.impact import Chain


def name_test(name: str) -> Callable[[str], bool]:
    """A test for a path. The name may be spelled as in an `#include` line, or bare."""
    matches = matcher([name.strip().strip('<>"')])
    return lambda path: bool(path) and matches(path.strip("<>"))


def chains(gains: Gains, name: str) -> Iterator[Chain]:
    """For each header of that name, the shortest chains first."""
    change, before, after, added = gains.direction
    is_named = name_test(name)
    for header in sorted(gains.headers(added), key=after.path):
        if is_named(after.path(header)) or (before.has(header) and is_named(before.path(header))):
            files = gains.files(header)
            # The includers of an external header are costly to ask for, and these includes are already read.
            paths = Paths(header, reverse(walk(files, after.includes), after.includes))
            for path in sorted(map(paths.to, files), key=lambda path: (len(path), after.path(path[-1]))):
                yield Chain(change, tuple(map(after.ref, reversed(path))))
