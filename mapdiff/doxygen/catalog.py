"""What the index pages list: every file with its path, and every class and namespace with its full name."""

import functools
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from mapdiff.doxygen import names
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.pages import PageReader

if TYPE_CHECKING:
    from mapdiff.doxygen.parse.index import IndexRow


class Item(NamedTuple):
    noun: str
    """file, directory, class or namespace."""
    name: str
    """For a file, as Doxygen names its page: with folders only where another file has the same name."""
    path: str
    link: Link


def _full_names(rows: "list[IndexRow]", separator: str) -> Iterator[tuple["IndexRow", str]]:
    found: list[str] = []
    for row in rows:
        found.append(row.label if row.parent < 0 else found[row.parent] + separator + row.label)
        yield row, found[-1]


def short_names(paths: Iterable[str]) -> dict[str, str]:
    """For each path its base name or, where several have one base name, what follows the folders that they share."""
    by_name = defaultdict(list)
    for path in paths:
        by_name[path.rpartition("/")[2]].append(path)
    shared = {name: os.path.commonprefix(alike).rfind("/") + 1 for name, alike in by_name.items()}
    return {path: path[shared[name] :] for name, alike in by_name.items() for path in alike}


class Catalog:
    """Each table is by the name of the page, and is empty where the index is missing."""

    def __init__(self, pages: PageReader) -> None:
        self._pages = pages

    @functools.cached_property
    def files(self) -> dict[str, Item]:
        """The files and the directories."""
        rows = _full_names(self._pages.index("files") or [], "/")
        linked = [(names.doxygen_link(row.href), path) for row, path in rows if row.href]
        short = short_names(path for link, path in linked if not names.is_directory_page(link.stem))
        return {
            link.stem: Item("file", short[path], path, link) if path in short else Item("directory", path, path, link)
            for link, path in linked
        }

    def _scopes(self, index: str, noun: str) -> dict[str, Item]:
        found = {}
        for row, name in _full_names(self._pages.index(index) or [], "::"):
            link = names.doxygen_link(row.href)
            if link.stem and not link.external and not link.anchor:
                namespace = row.icon in ("N", "M") or link.stem.startswith("namespace")
                found[link.stem] = Item(
                    "class" if row.icon == "C" else "namespace" if namespace else noun, name, "", link
                )
        return found

    @functools.cached_property
    def classes(self) -> dict[str, Item]:
        """The classes, and the namespaces that hold them."""
        return self._scopes("annotated", "class")

    @functools.cached_property
    def _namespaces(self) -> dict[str, Item]:
        return self._scopes("namespaces", "namespace")

    def item(self, stem: str) -> Item | None:
        return self.files.get(stem) or self.classes.get(stem) or self._namespaces.get(stem)
