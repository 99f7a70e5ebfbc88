"""Reads a listing: the page on which Doxygen shows a file's source code, less its documentation comments."""

import re
from typing import NamedTuple

from mapdiff import limits
from mapdiff.doxygen.parse.markup import parse_html, text_of, words
from mapdiff.errors import MapdiffError

_LINE_ANCHOR = re.compile(r"l(\d{5,9})")
_MARK = "\ue000"
"""A private-use character, which marks where each line starts in the page's text."""
_LINE = re.compile(rf"{_MARK}(\d{{1,9}}){_MARK}\s*(?:0*\1)?([^{_MARK}]*)")


class Listing(NamedTuple):
    text: str
    """The code without comments, each line at its own number."""
    links: dict[str, str]
    """For the spelling in an `#include`, the link to that file."""


def read_listing(body: str) -> Listing:
    """Lines are numbered by their anchors, since those of documentation comments are left out."""
    root = parse_html(body)
    fragment = next((each for each in root.iter("div", "pre") if each.get("class") == "fragment"), root)
    # A part of a listing may lack the line that opens a comment, but each line of one is marked.
    for other in [each for each in fragment.iter("div", "span") if each.get("class") in ("ttc", "comment")]:
        if other.tag == "div" or other.find("a[@name]") is None:
            other.clear(keep_tail=True)
    links = {}
    for link in fragment.iter("a"):
        if not (href := link.get("href")):
            if anchor := _LINE_ANCHOR.fullmatch(link.get("id") or link.get("name") or ""):
                link.text = f"{_MARK}{int(anchor[1])}{_MARK}"
        elif "#" not in href and link.get("class") != "line":
            links[words(link)] = href
    lines = {int(number): " ".join(text.split()) for number, text in _LINE.findall(text_of(fragment))}
    if (last := max(lines, default=0)) > limits.MAX_LINES:
        raise MapdiffError(f"more than the limit of {limits.MAX_LINES:,} lines for one file")
    return Listing("\n".join(lines.get(number, "") for number in range(1, last + 1)), links)


def read_listed_directives(body: str) -> Listing:
    """As `read_listing`, but only for the lines that can be directives, which are few."""
    lines = [line for line in body.split("\n") if "preprocessor" in line or "import" in line or "module" in line]
    return read_listing("\n".join(lines) if "preprocessor" in body else body)
