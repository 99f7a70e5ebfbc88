"""Tells quickly whether a change can matter to any include. It imports little, since many changes do not."""

import re
from collections.abc import Iterable

from mapdiff.cpp.suffixes import is_c, may_be_included
from mapdiff.inputs.revision import SourcePair, SourceTree, suffix

_DIRECTIVE = re.compile(rb"""#\s*(?:(?:include|import)\w*\s*["<A-Z_]|define\s|undef\s)|\bimport\s+["<]""")


def touches_sources(pair: SourcePair, *, by_lines: bool = False) -> bool:
    """A file of any other name counts if it has a directive, or if an include may now find or miss it.

    `by_lines` is for cost, to which any line of a file that may be included matters.
    """
    paths = [path for path in pair.changed() if may_be_included(path)]
    if not paths or by_lines or any(map(is_c, paths)):
        return bool(paths)
    trees = pair.old, pair.new
    lacking = [path for path in paths if not all(path in tree.paths() for tree in trees)]
    if any(suffix(path) not in ("", ".txt") or any(path in tree.links() for tree in trees) for path in lacking):
        return True
    return any(_have_directive(tree, paths) for tree in trees)


def _have_directive(tree: SourceTree, paths: Iterable[str]) -> bool:
    """A file that cannot be read may have one. Dropping the NULs lets the pattern match UTF-16."""
    contents = tree.read_all(path for path in paths if path in tree.paths())
    return any(not isinstance(data, bytes) or _DIRECTIVE.search(data.replace(b"\0", b"")) for _, data in contents)
