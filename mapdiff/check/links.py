"""Finds the files that a page, a picture, a script or a Markdown file refers to."""

import functools
import os
import posixpath
import re
from collections.abc import Iterable, Iterator

from lxml import etree

from mapdiff.doxygen.pages import is_cut_off
from mapdiff.doxygen.parse.markup import decode, parse_html
from mapdiff.errors import MapdiffError, within
from mapdiff.inputs.revision import Revision, suffix

VERSION = re.compile(rb'Doxygen (\d+\.\d[^\s"<>]*)(?: \([^()<>]*\))?(?: -->|")')
"""Doxygen's mark: in the comment that follows any header, or in the standard header's `generator`."""
_ADDRESSES = [
    etree.XPath(f"//@{name}", smart_strings=False) for name in ("href", "src", "data", "srcset", "action", "poster")
]
_SCRIPTS = etree.XPath("//script/text()", smart_strings=False)
_REDIRECTS = etree.XPath("//meta/@content", smart_strings=False)
_MARKDOWN = re.compile(r"](?:\(|: *)([^\s()]++)")
_TREE_PARTS = re.compile(r"var NAVTREEINDEX\s*=\s*\[([^]]*)")
_SEARCH_TABLE = re.compile(r"var indexSection(sWithContent|Names)\s*=\s*\{(.*?)\};", re.DOTALL)
_SEARCH_ROW = re.compile(r'(\d+):\s*"((?:[^"\\]|\\.)*)"')


def breaks_links(path: str) -> bool:
    """Tells whether the file's name has a character that older Doxygens leave bare, so that no link leads to it."""
    name = path.rpartition("/")[2]
    return '"' in name or "#" in name


def resolved(path: str, links: Iterable[str]) -> set[str]:
    """Turns the links in the file at `path` into paths."""
    folder = path[: path.rfind("/") + 1]
    local = {link.partition("#")[0].partition("?")[0].strip() for link in links if "://" not in link}
    if any("%" in link for link in local):
        from urllib.parse import unquote

        local = set(map(unquote, local))
    return {posixpath.normpath(folder + link) if "./" in link else folder + link for link in local}


def _in_script(script: str) -> Iterator[str]:
    """Yields each string that may be a file's name, and the numbered parts of the tree view and the search index."""
    yield from (each for quote in "\"'" for each in script.split(quote) if "." in each[1:] and "\n" not in each)
    if tree := _TREE_PARTS.search(script):
        yield from (f"navtreeindex{number}.js" for number in range(tree[1].count(",") + 1))
    tables = {name: dict(_SEARCH_ROW.findall(rows)) for name, rows in _SEARCH_TABLE.findall(script)}
    for row, section in tables.get("Names", {}).items():
        letters = tables.get("sWithContent", {}).get(row, "")
        yield from (f"{section}_{number:x}.js" for number in range(len(letters)))


@functools.lru_cache(maxsize=16)  # Most indexes are the same in both revisions.
def _links_in(path: str, data: bytes) -> set[str]:
    text = decode(data)
    if path.endswith(".js"):
        # The tree view's index has an entry for the list of pages even where there is no such list.
        found = [each for each in _in_script(text) if not ("navtreeindex" in path and each.startswith("pages."))]
    else:
        root = parse_html(text.replace(" xlink:href=", " href="))
        found = [link for search in _ADDRESSES for link in search(root)]
        found += _in_script("\n".join(_SCRIPTS(root)))
        found += (each.partition("=")[2].strip("'\" ") for each in _REDIRECTS(root))
        found += _MARKDOWN.findall(text) if path.endswith(".md") else ()
    return resolved(path, found)


def _loosely(path: str) -> str:
    """A file renamed in case alone may keep its old name, and ALLOW_UNICODE_NAMES gives names that are not UTF-8."""
    return (path if path.isascii() else os.fsencode(path).decode(errors="replace")).lower()


class Links:
    """Reads the files of one revision. Raises MapdiffError for one that cannot be read, or has lost its end."""

    def __init__(self, revision: Revision) -> None:
        self.revision = revision
        self.read = functools.lru_cache(maxsize=16)(self._read)
        self.of = functools.lru_cache(maxsize=4096)(self._of)
        self._by_loose_path = functools.cache(self._loosely_named)
        self.met_placeholder = False
        """Where Graphviz fails, Doxygen leaves comments on the pages in place of the graphs that it has drawn."""

    def _read(self, path: str) -> bytes:
        with within(path):
            data = self.revision.read(path).data
            is_unclosed = b"</html" not in data[-4096:] and not path.endswith((".js", ".svg", ".md"))
            if is_unclosed and VERSION.search(data) and is_cut_off(decode(data)):
                raise MapdiffError("the page is cut off")
        self.met_placeholder |= b"<!-- SVG 0 -->" in data
        return data

    def _loosely_named(self, ending: str) -> dict[str, str]:
        return {_loosely(path): path for path in self.revision.with_suffix(ending)}

    def _of(self, path: str) -> set[str]:
        """Returns the paths that the file may lead to. Some lead to no file."""
        has, links = self.revision.has, _links_in(path, self.read(path))
        return {link if has(link) else self._by_loose_path(suffix(link)).get(_loosely(link), link) for link in links}
