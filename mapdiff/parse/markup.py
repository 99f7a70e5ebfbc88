"""Text and markup, read the same way everywhere."""

from typing import Any

import webencodings
from lxml import etree

Tag = tuple[str, dict[str, str]]


class _Tags(list[Tag]):
    """A parser target. Collecting start tags takes half the time of building a tree and walking it."""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.append((tag, attributes))

    def close(self) -> None:
        pass


def _parse(text: str, target: Any = None) -> Any:
    """The HTML parser forgives what real maps hold (a bare &, an unclosed <area>) and expands no declared entity."""
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True, target=target)
    return etree.fromstring(text.encode(), parser) if text and not text.isspace() else None


def decode(data: bytes) -> str:
    return webencodings.decode(data, webencodings.UTF8)[0]


def start_tags(text: str) -> list[Tag]:
    tags = _Tags()
    _parse(text, tags)
    return tags


def parse_html(text: str) -> etree._Element:
    root: etree._Element | None = _parse(text)
    return etree.Element("html") if root is None else root


def text_of(element: etree._Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)
