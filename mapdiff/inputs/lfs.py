"""Git LFS keeps a short pointer in git, and the file's content in a store of its own."""

import re

from mapdiff.errors import MapdiffError

_START = b"version https://git-lfs"


def is_pointer(data: bytes) -> bool:
    return data.startswith(_START)


def place_in_store(pointer: bytes) -> str:
    """The path of the content, below the store's folder."""
    found = re.search(rb"^oid sha256:([0-9a-f]{64})\r?$", pointer, re.MULTILINE)
    if not found:
        raise MapdiffError("a damaged Git LFS pointer, not the file itself")
    name = found[1].decode()
    return f"objects/{name[:2]}/{name[2:4]}/{name}"
