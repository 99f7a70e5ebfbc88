"""Text and markup, read the same way everywhere."""

import threading
from typing import Any

import webencodings
from lxml import etree

Tag = tuple[str, dict[str, str]]


class _Tags:
    """A parser target. Collecting start tags takes half the time of building a tree and walking it."""

    def __init__(self) -> None:
        self._found: list[Tag] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._found.append((tag, attributes))

    def close(self) -> list[Tag]:
        found, self._found = self._found, []
        return found


class _Parsers(threading.local):
    """The HTML parser forgives what real maps hold (a bare &, an unclosed <area>) and expands no declared entity."""

    def __init__(self) -> None:
        targets: tuple[Any, Any] = _Tags(), None
        self.tags, self.tree = (
            etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True, target=target) for target in targets
        )


_PARSERS = _Parsers()


def _parse(text: str, parser: Any) -> Any:
    # libxml2 2.11, which lxml's wheels for Windows hold, silently drops all that follows a NUL in a tag.
    return etree.fromstring(text.replace("\0", "\ufffd").encode(), parser) if text and not text.isspace() else None


def decode(data: bytes) -> str:
    return webencodings.decode(data, webencodings.UTF8)[0]


def start_tags(text: str) -> list[Tag]:
    return _parse(text, _PARSERS.tags) or []


def parse_html(text: str) -> etree._Element:
    root: etree._Element | None = _parse(text, _PARSERS.tree)
    return etree.Element("html") if root is None else root


def text_of(element: etree._Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def words(element: etree._Element) -> str:
    """Gives its text on one line."""
    return " ".join(text_of(element).split())


def classes_of(element: etree._Element) -> list[str]:
    return element.get("class", "").split()


def with_class(root: etree._Element, tag: str, name: str) -> list[etree._Element]:
    return [each for each in root.iter(tag) if name in classes_of(each)]
