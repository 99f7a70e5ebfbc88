"""Reads one file from disk, and knows the kinds of file that stand in for the real ones."""

import contextlib
import os
import sys
from collections.abc import Iterator

from mapdiff import limits
from mapdiff.errors import MapdiffError

_CHUNK = 1 << 20
_ARCHIVES = (
    (0, (b"PK\x03\x04", b"PK\x05\x06"), "a zip archive"),
    (257, (b"ustar\x00", b"ustar  \x00"), "a tar archive"),
    (0, (b"7z\xbc\xaf\x27\x1c",), "a 7z archive"),
    (0, (b"\x1f\x8b",), "compressed with gzip"),
    (4, (b"1AY&SY",), "compressed with bzip2"),
    (0, (b"\xfd7zXZ\x00",), "compressed with xz"),
    (0, (b"\x28\xb5\x2f\xfd",), "compressed with zstd"),
)


def reason(error: OSError) -> str:
    """Says what went wrong in the C library's words, where Windows would give its own."""
    return (os.strerror(error.errno) if error.errno else str(error)).lower()


@contextlib.contextmanager
def os_errors() -> Iterator[None]:
    """Turns an OSError into a MapdiffError."""
    try:
        yield
    except OSError as error:
        raise MapdiffError(reason(error)) from None


def as_text(data: bytes) -> str:
    """A path, or git's output. Unlike `os.fsdecode` it accepts any bytes on Windows too."""
    return data.decode(sys.getfilesystemencoding(), "surrogateescape")


def is_lfs_pointer(data: bytes) -> bool:
    """Whether it is the short text that Git LFS keeps in a file's place, while the content is in its own store."""
    return data.startswith(b"version https://git-lfs")


def refuse_archive(head: bytes) -> None:
    """Raises if a file's first 512 bytes or more are those of an archive. CI artifacts come packed."""
    for offset, signatures, what in _ARCHIVES:
        if head.startswith(signatures, offset):
            raise MapdiffError(f"{what}; unpack it first, and give mapdiff the folders or files that it holds")


def read_file(path: str) -> bytes:
    """Reads a file or a pipe, up to the size limit."""
    with os_errors(), open(path, "rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        chunks: list[bytes] = []
        total = 0
        while max(size, total) <= limits.MAX_FILE_BYTES:
            chunk = file.read(size + 1 if size else _CHUNK)
            if not chunk:
                return b"".join(chunks)
            chunks.append(chunk)
            total += len(chunk)
    raise limits.too_large()


def real_place(path: str) -> str:
    """The absolute path, with links followed in its folders but not in its last part."""
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)


def is_inside(root: str, path: str) -> bool:
    """Whether the path is `root` or lies below it, once all symbolic links are followed."""
    return os.path.join(os.path.realpath(path), "").startswith(os.path.join(os.path.realpath(root), ""))


def read_inside(root: str, path: str) -> bytes:
    """Reads a regular file, following symbolic links only while they stay below `root`."""
    with os_errors():
        real = os.path.realpath(os.path.join(root, path), strict=True)
    if not is_inside(root, real):
        raise MapdiffError("a symbolic link that leads out of the compared directory")
    if not os.path.isfile(real):
        raise MapdiffError("not a regular file")
    return read_file(real)
