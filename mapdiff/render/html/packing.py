"""How the page's data is kept small: each text is stored once, and the large parts are deflated."""

import base64
import json
import zlib
from collections.abc import Iterable, Sequence


class Texts(dict[str, int]):
    """Numbers each text when it is first looked up."""

    def __missing__(self, text: str) -> int:
        return self.setdefault(text, len(self))

    def numbered(self, texts: Iterable[str | None]) -> list[int]:
        return [self[text or ""] for text in texts]


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def deflated(value: object) -> str:
    return base64.b64encode(zlib.compress(compact(value).encode())).decode()


def columns(rows: Iterable[Sequence[object]]) -> list[tuple[object, ...]]:
    """Like values deflate better side by side."""
    return list(zip(*rows, strict=True))
