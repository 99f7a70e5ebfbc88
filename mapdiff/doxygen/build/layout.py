"""The folder in which Doxygen runs, and the names by which its XML knows the files there."""

import hashlib
import os
import re
from urllib.parse import quote

from mapdiff.inputs.revision import suffix

INPUT = "input"
"""The copies of the files to build."""
HEADERS = "headers"
"""What those copies include. See copy.py."""
XML = "xml"

_PLAIN = re.compile(r"(?:[\w+-][\w+.-]{0,199}(?:/|\Z))+", re.ASCII)
_STUB = re.compile(r"[0-9a-f]{16}-line-(\d{1,9})")


def copy_name(path: str) -> str:
    """The path with nothing in it that Doxygen or a file system could take for more than a name, such as `..`."""
    return path if _PLAIN.fullmatch(path) else "/".join(map(_plain_part, path.split("/")))


def _plain_part(name: str) -> str:
    plain = "%" * (name[:1] in ("", ".")) + quote(name, safe="+", errors="surrogateescape")
    return plain if len(plain) <= 200 else f"{plain[:150]}%{file_key(name)}{quote(suffix(name)[:8], errors='replace')}"


def file_key(path: str) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]


def stub_name(key: str, line: int) -> str:
    return f"{key}-line-{line}"


def stub_line(name: str) -> int | None:
    """The line of the `#include` that a stub stands for."""
    found = _STUB.fullmatch(name)
    return int(found[1]) if found else None
