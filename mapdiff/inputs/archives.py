"""Zip and tar files, in which CI artifacts come. mapdiff does not open them, and says what to do."""

from mapdiff.errors import MapdiffError

HEAD_BYTES = 512
SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".7z")
_SIGNATURES = (
    (0, (b"PK\x03\x04", b"PK\x05\x06"), "a zip archive"),
    (257, (b"ustar\x00", b"ustar  \x00"), "a tar archive"),
    (0, (b"7z\xbc\xaf\x27\x1c",), "a 7z archive"),
    (0, (b"\x1f\x8b",), "compressed with gzip"),
    (4, (b"1AY&SY",), "compressed with bzip2"),
    (0, (b"\xfd7zXZ\x00",), "compressed with xz"),
    (0, (b"\x28\xb5\x2f\xfd",), "compressed with zstd"),
)


def refuse_archive(head: bytes) -> None:
    """`head` is the start of a file."""
    for offset, signatures, what in _SIGNATURES:
        if head.startswith(signatures, offset):
            raise MapdiffError(f"{what}; unpack it first, and give mapdiff the folders or files that it holds")
