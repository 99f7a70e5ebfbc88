"""Tells from a project's Doxyfile which sources pass through a program before Doxygen reads them."""

import fnmatch
import re
from collections.abc import Iterator

from mapdiff.cpp.lexer import splice
from mapdiff.inputs.reading import as_text
from mapdiff.inputs.revision import SourceTree

_DOXYFILE = re.compile(r"(?i)(?:doxyfile[^/]*|doxygen?[^/]*\.(?:cfg|conf|config|ini)|\.doxy(?:gen)?)(?:\.in)?$")
_SETTING = re.compile(
    r"^[ \t]*(INPUT_FILTER|FILTER_PATTERNS|FILTER_SOURCE_PATTERNS|FILTER_SOURCE_FILES)[ \t]*\+?=(.*)", re.M
)


def _settings(tree: SourceTree) -> Iterator[tuple[str, str]]:
    """From the Doxyfiles that are nearest to the top. Deeper ones are likely those of bundled libraries."""
    paths = [path for path in tree.paths() if "oxy" in path.lower() and _DOXYFILE.search(path)]
    deepest = max(min((path.count("/") for path in paths), default=0), 1)
    for _, data in tree.read_all(path for path in paths if path.count("/") <= deepest):
        if isinstance(data, bytes):
            found = _SETTING.findall(splice(as_text(data).replace("\r\n", "\n")))
            yield from ((key, value) for key, text in found if (value := text.replace('"', " ").strip()))


class Filters:
    def __init__(self, tree: SourceTree) -> None:
        self._patterns: list[str] = []
        self._changes_listings = False
        for key, value in _settings(tree):
            if key == "FILTER_SOURCE_FILES":
                self._changes_listings |= value.upper() == "YES"
            else:
                self._patterns += ["*"] if key == "INPUT_FILTER" else re.findall(r"([^\s=]+)=", value)

    def may_change(self, path: str, *, listing: bool) -> bool:
        """Whether a filter may explain that the file's listing, or else its page, differs from it."""
        is_filtered = any(fnmatch.fnmatch(f"/{path}", f"*{pattern}") for pattern in self._patterns)
        return is_filtered and (self._changes_listings or not listing)
