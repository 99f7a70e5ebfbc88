"""Reads the trees on Doxygen's index pages: of files, of classes by scope, and of classes by base."""

from typing import NamedTuple

from mapdiff.doxygen.parse.markup import parse_html, with_class, words


class IndexRow(NamedTuple):
    parent: int
    """The index of the row that this one is under, or -1."""
    label: str
    href: str
    """For a file with no page, the link to its listing. Empty for what is undocumented."""
    icon: str
    """`N` for a namespace and `C` for a class, from Doxygen 1.8.7."""


def read_index(body: str) -> list[IndexRow]:
    """Empty before Doxygen 1.8.1, which wrote these pages in another form."""
    rows: list[IndexRow] = []
    places: dict[str, int] = {}
    for row in parse_html(body).iter("tr"):
        # The id is the way down the tree, as in `row_0_2_1_`.
        name, cell = row.get("id", "").rstrip("_"), row.find("td")
        if not name.startswith("row_") or cell is None:
            continue
        if named := [each for each in cell.iter("a", "b") if words(each)]:
            hrefs = [href for link in cell.iter("a") if (href := link.get("href"))]
            icon = next(map(words, with_class(cell, "span", "icon")), "")
            parent = places.get(name.rpartition("_")[0], -1)
            rows.append(IndexRow(parent, words(named[-1]), hrefs[-1] if hrefs else "", icon))
            places[name] = len(rows) - 1
    return rows
