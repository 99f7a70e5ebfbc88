"""How the page's data is kept small: each text is stored once, and the large parts are deflated."""

import base64
import json
import zlib
from collections.abc import Iterable, Sequence
from typing import Any


class TextTable(dict[str, int]):
    """Numbers each text when it is first looked up."""

    def __missing__(self, text: str) -> int:
        return self.setdefault(text, len(self))

    def numbered(self, value: object) -> Any:
        """The value with each text in it, however deep in lists and tuples, replaced by its number."""
        if isinstance(value, str):
            return self[value]
        return [self.numbered(each) for each in value] if isinstance(value, list | tuple) else value

    def numbered_fields(self, **fields: object) -> dict[str, object]:
        """An empty field is left out, since a report can have thousands of entries."""
        return {name: self.numbered(value) for name, value in fields.items() if value}


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def deflated(value: object) -> str:
    return base64.b64encode(zlib.compress(compact(value).encode())).decode()


def columns(rows: Iterable[Sequence[object]]) -> list[tuple[object, ...]]:
    """Like values deflate better side by side."""
    return list(zip(*rows, strict=True))
