"""Finds what a page, a picture or a script refers to. It parses no markup, so that a whole site can be read quickly."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from mapdiff.inputs.reading import as_text

_ATTRIBUTE = re.compile(rb"""=\s*+["']?([^"'\s<>=#?.]*+\.[^"'\s<>=#?]*+)""")
_EMBEDDING = [re.compile(name + _ATTRIBUTE.pattern) for name in (b"src", b"data")]
_STRING = re.compile(rb"""["']([^"'\s<>=#?.]*+\.[^"'\s<>=#?]*+)""")
_MARKDOWN = re.compile(rb"](?:\(|: *)([^\s()#?]++)")
_GRAPH_WITH_MAP = re.compile(rb'<img src="([^"]+)\.\w+"[^<>]*usemap=[^<>]*></div>\s*<map[^<>]*>((?:\s*<area[^<>]*>)*)')
_TREE_PARTS = re.compile(rb"var NAVTREEINDEX\s*=\s*\[([^]]*)")
_SEARCH_TABLE = re.compile(r"var indexSection(sWithContent|Names)\s*=\s*\{(.*?)\};", re.DOTALL)
_SEARCH_ROW = re.compile(r'(\d+):\s*"((?:[^"\\]|\\.)*)"')


def _numbered_scripts(script: bytes) -> Iterator[str]:
    """The parts of the tree view and of the search index, whose names a script puts together when it runs."""
    if tree := _TREE_PARTS.search(script):
        yield from (f"navtreeindex{number}.js" for number in range(tree[1].count(b",") + 1))
    if b"indexSectionsWithContent" in script:
        text = script.decode(errors="replace")
        tables = {name: dict(_SEARCH_ROW.findall(rows)) for name, rows in _SEARCH_TABLE.findall(text)}
        for row, section in tables.get("Names", {}).items():
            letters = tables.get("sWithContent", {}).get(row, "")
            # Until about 1.8.5 the row is a mask of character codes.
            is_mask = len(letters) > 100 and not letters.strip("01")
            numbers = [at for at, letter in enumerate(letters) if letter == "1" or not is_mask]
            yield from (f"{section}_{number:x}.js" for number in numbers)


def _resolved(path: str, links: Iterable[str]) -> set[str]:
    folder = path[: path.rfind("/") + 1]
    plain = (unquote(link, errors="surrogateescape") if "%" in link else link for link in links if "://" not in link)
    return {posixpath.normpath(folder + link) if "./" in link else folder + link for link in plain}


def links_in(path: str, data: bytes) -> set[str]:
    """The paths that the file at this path may lead to. Some are no links at all, and lead to no file."""
    if path.endswith(".js"):
        # The tree view's index has an entry for the list of pages even where there is no such list.
        strings = {
            each for each in _STRING.findall(data) if not ("navtreeindex" in path and each.startswith(b"pages."))
        }
        return _resolved(path, [*map(as_text, strings), *_numbered_scripts(data)])
    in_markdown = _MARKDOWN.findall(data) if path.endswith(".md") else ()
    return _resolved(path, map(as_text, {*_ATTRIBUTE.findall(data), *in_markdown}))


def embedded_in(path: str, page: bytes) -> set[str]:
    """As `links_in`, for the pictures, frames and scripts alone. It takes a tenth of the time."""
    return _resolved(path, (as_text(link) for pattern in _EMBEDDING for link in pattern.findall(page)))


def copied_maps(path: str, page: bytes) -> Iterator[tuple[str, bytes]]:
    """For each picture with a map: the path of its `.map` file, and the page's copy of its areas."""
    for graph, areas in _GRAPH_WITH_MAP.findall(page):
        yield from ((each, areas) for each in _resolved(path, [as_text(graph) + ".map"]))
