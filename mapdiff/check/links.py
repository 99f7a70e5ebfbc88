"""Finds the files that a page, a picture, a script or a Markdown file refers to."""

import functools
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from lxml import etree

from mapdiff.doxygen.parse.markup import decode, parse_html

_ADDRESSES = [
    etree.XPath(f"//@{name}", smart_strings=False) for name in ("href", "src", "data", "srcset", "action", "poster")
]
_SCRIPTS = etree.XPath("//script/text()", smart_strings=False)
_REDIRECTS = etree.XPath("//meta/@content", smart_strings=False)
_BREAKS_LINKS = re.compile('["#]')
_SOURCE = re.compile(rb'src="([^"]*)"')
_MARKDOWN = re.compile(r"](?:\(|: *)([^\s()]++)")
_TREE_PARTS = re.compile(r"var NAVTREEINDEX\s*=\s*\[([^]]*)")
_SEARCH_TABLE = re.compile(r"var indexSection(sWithContent|Names)\s*=\s*\{(.*?)\};", re.DOTALL)
_SEARCH_ROW = re.compile(r'(\d+):\s*"((?:[^"\\]|\\.)*)"')


def loosely(path: str) -> str:
    """Returns what is equal for a link and the file that it leads to.

    On Windows and macOS, a file whose name changed in case alone keeps its old name. And under ALLOW_UNICODE_NAMES
    Doxygen writes names that are not UTF-8.
    """
    return (path if path.isascii() else os.fsencode(path).decode(errors="replace")).lower()


def breaks_links(path: str) -> bool:
    """Tells whether the file's name has a character that older Doxygens leave bare, so that no link leads to it."""
    return bool(_BREAKS_LINKS.search(path, path.rfind("/") + 1))


def _numbered_scripts(script: str) -> Iterator[str]:
    """Names the parts of the tree view and of the search index, as a script does when it runs."""
    if tree := _TREE_PARTS.search(script):
        yield from (f"navtreeindex{number}.js" for number in range(tree[1].count(",") + 1))
    tables = {name: dict(_SEARCH_ROW.findall(rows)) for name, rows in _SEARCH_TABLE.findall(script)}
    for row, section in tables.get("Names", {}).items():
        letters = tables.get("sWithContent", {}).get(row, "")
        # Until about 1.8.5 the row is a mask of character codes.
        is_mask = len(letters) > 100 and not letters.strip("01")
        numbers = [at for at, letter in enumerate(letters) if letter == "1" or not is_mask]
        yield from (f"{section}_{number:x}.js" for number in numbers)


def _in_script(script: str) -> list[str]:
    """Takes whatever stands between two quotes of one kind for a link, if it may be a file's name."""
    strings = {each for quote in "\"'" for each in script.split(quote) if "." in each[1:] and "\n" not in each}
    return [*strings, *_numbered_scripts(script)]


def _in_markup(text: str) -> Iterator[str]:
    root = parse_html(text.replace(" xlink:href=", " href="))
    for search in _ADDRESSES:
        yield from search(root)
    yield from _in_script("\n".join(_SCRIPTS(root)))
    yield from (each.partition("=")[2].strip("'\" ") for each in _REDIRECTS(root))


def resolved(path: str, links: Iterable[str]) -> set[str]:
    """Turns the links in the file at `path` into paths."""
    folder = path[: path.rfind("/") + 1]
    local = {link.partition("#")[0].partition("?")[0].strip() for link in links if "://" not in link}
    return {posixpath.normpath(folder + unquote(link)) if "./" in link else folder + unquote(link) for link in local}


@functools.lru_cache(maxsize=16)  # Most indexes are the same in both revisions.
def links_in(path: str, data: bytes) -> set[str]:
    """Returns the paths that the file may lead to. Some are no links at all, and lead to no file."""
    text = decode(data)
    if path.endswith(".js"):
        # The tree view's index has an entry for the list of pages even where there is no such list.
        found = (each for each in _in_script(text) if not ("navtreeindex" in path and each.startswith("pages.")))
        return resolved(path, found)
    return resolved(path, {*_in_markup(text), *(_MARKDOWN.findall(text) if path.endswith(".md") else ())})


def plainly_shown(path: str, page: bytes) -> set[str]:
    """Returns most pictures of a page without parsing it, which is enough to prove that a graph is in use."""
    return resolved(path, map(decode, _SOURCE.findall(page)))
