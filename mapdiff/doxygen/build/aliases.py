"""Harmless names that Doxygen is given in place of paths and of an author's words."""

import hashlib
import html
import re
from collections.abc import Iterable
from urllib.parse import quote

from mapdiff.inputs.revision import suffix
from mapdiff.project.suffixes import is_code

_PLAIN_NAME = re.compile(r"[\w+-][\w+.-]{0,199}", re.ASCII)
_ALIAS = re.compile(rb"mapdiff[0-9a-f]{16}")
_NOT_IN_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")
FILE_MARK = "_mapdiff_in_"
"""With a file's digest, it follows the name of a class that another file has too."""
_MARKS = re.compile(rf"{FILE_MARK}[0-9a-f]{{16}}")


def unmarked(text: str) -> str:
    return _MARKS.sub("", text) if FILE_MARK in text else text


def digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:16]


class Aliases:
    """Words that go through Doxygen as one identifier each, and so come out just as they were written."""

    def __init__(self) -> None:
        self._words: dict[bytes, bytes] = {}

    def of(self, words: str, *, salt: str = "") -> str:
        """The same words get another alias with another `salt`."""
        alias = f"mapdiff{digest(words + salt)}"
        self._words[alias.encode()] = html.escape(_NOT_IN_XML.sub(" ", words)).encode()
        return alias

    def restore(self, xml: bytes) -> bytes:
        return _ALIAS.sub(lambda found: self._words.get(found[0], found[0]), xml)


def copy_names(paths: Iterable[str]) -> dict[str, str]:
    """For each path, one with nothing that Doxygen or a file system could take for more than a name, such as `..`.

    No two differ only in letter case, and no two folders do, since many file systems would take them for one.
    """
    names, spellings = {}, dict[str, str]()
    for path in sorted(paths):
        name = ""
        for part in path.split("/"):
            plain = part if _PLAIN_NAME.fullmatch(part) else _plain_part(part)
            if spellings.setdefault(f"{name}/{plain}".lower(), plain) != plain:
                plain = f"%{digest(plain)}{plain}"
            name += f"/{plain}"
        names[path] = name[1:] if is_code(path) else f"{name[1:]}%.h"  # Doxygen goes by the suffix.
    return names


def _plain_part(name: str) -> str:
    plain = "%" * (name[:1] in ("", ".")) + quote(name, safe="+", errors="surrogateescape")
    return plain if len(plain) <= 200 else f"{plain[:150]}%{digest(name)}{quote(suffix(name)[:8], errors='replace')}"
