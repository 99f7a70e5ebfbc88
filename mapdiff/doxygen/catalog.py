"""What the index pages list: each file with its path, each class and namespace with its full name, and the bases."""

import functools
import os
from collections.abc import Iterable
from typing import NamedTuple

from mapdiff.doxygen import names
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.pages import PageReader
from mapdiff.doxygen.parse.markup import parse_html, with_class, words
from mapdiff.grouping import collect


class Item(NamedTuple):
    noun: str
    """file, directory, class or namespace."""
    name: str
    """For a file, as Doxygen names its page: with folders only where another file has the same name."""
    path: str
    link: Link


class _Row(NamedTuple):
    labels: tuple[str, ...]
    """From the top of the tree down to this row."""
    link: Link
    """For a file with no page, it leads to the listing."""
    icon: str
    """`N` for a namespace and `C` for a class, from Doxygen 1.8.7."""


def _read_index(content: str) -> list[_Row] | None:
    """Gives the rows that have a link. None before Doxygen 1.8.1, which wrote these pages in another form."""
    rows, labels = [], dict[str, tuple[str, ...]]()
    for row in parse_html(content).iter("tr"):
        # The id is the way down the tree, as in `row_0_2_1_`.
        place, cell = row.get("id", "").rstrip("_"), row.find("td")
        if cell is None or not place.startswith("row_"):
            continue
        if texts := list(filter(None, map(words, cell.iter("a", "b")))):
            labels[place] = (*labels.get(place.rpartition("_")[0], ()), texts[-1])
            if hrefs := [href for link in cell.iter("a") if (href := link.get("href"))]:
                icon = next(map(words, with_class(cell, "span", "icon")), "")
                rows.append(_Row(labels[place], names.doxygen_link(hrefs[-1]), icon))
    return rows if labels else None


def _short_names(paths: Iterable[str]) -> dict[str, str]:
    """Gives each path its base name or, where several have one base name, what follows the folders that they share."""
    by_name = collect((path.rpartition("/")[2], path) for path in paths)
    shared = {name: os.path.commonprefix(alike).rfind("/") + 1 for name, alike in by_name.items()}
    return {path: path[shared[name] :] for name, alike in by_name.items() for path in alike}


class Catalog:
    """Each table is by the name of the page, and is empty where the index is missing."""

    def __init__(self, pages: PageReader) -> None:
        self._pages = pages

    def _rows(self, index: str) -> list[_Row] | None:
        """Reads an index, but not a part of one, since its rows depend on those above them."""
        path = self._pages.path_of(Link(f"{index}.html", None, None, index))
        return self._pages.parse(path, _read_index) if path and not self._pages.header(path).partial else None

    @functools.cached_property
    def files(self) -> dict[str, Item]:
        """The files and the directories."""
        linked = [(row.link, "/".join(row.labels)) for row in self._rows("files") or ()]
        short = _short_names(path for link, path in linked if not names.is_directory_page(link.stem))
        return {
            link.stem: Item("file", short[path], path, link) if path in short else Item("directory", path, path, link)
            for link, path in linked
        }

    def _scopes(self, index: str, noun: str) -> dict[str, Item]:
        found = {}
        for labels, link, icon in self._rows(index) or ():
            if link.stem and not link.external and not link.anchor:
                is_namespace = icon in ("N", "M") or link.stem.startswith("namespace")
                own_noun = "class" if icon == "C" else "namespace" if is_namespace else noun
                found[link.stem] = Item(own_noun, "::".join(labels), "", link)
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

    @functools.cached_property
    def bases(self) -> dict[str, set[tuple[str, ...]]] | None:
        """The label of each base, with that of the class's row below it. None if the hierarchy cannot be read."""
        rows = self._rows("hierarchy")
        if rows is None and "hierarchy" in self._pages.paths:
            return None
        found = collect((row.link.stem, row.labels[-2:]) for row in rows or () if len(row.labels) > 1)
        return {stem: set(each) for stem, each in found.items()}
