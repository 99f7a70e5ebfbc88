"""Text and markup, read the same way everywhere."""

import webencodings
from lxml import etree

# The HTML parser forgives what real maps hold (a bare &, an unclosed <area>) and expands no declared entity.
_PARSER = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True, collect_ids=False)


def decode(data: bytes) -> str:
    return webencodings.decode(data, webencodings.UTF8)[0]


def parse_html(text: str) -> etree._Element:
    root: etree._Element | None = etree.fromstring(text.encode(), _PARSER)
    return etree.Element("html") if root is None else root


def text_of(element: etree._Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)
