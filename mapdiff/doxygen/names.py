"""Doxygen's file names, and the links made of them."""

import functools
import re
from typing import NamedTuple

from mapdiff.cpp.suffixes import PROSE_SUFFIXES
from mapdiff.inputs.revision import has_page_suffix

_CHARACTERS = {
    "_": "_",
    **dict(zip("123456789", ":/<>*&|.!", strict=True)),
    **dict(zip(("0" + code for code in "0123456789abcdefghijkl"), ", {}?^%()+=$\\@][#\"~';`", strict=True)),
}
_CODES = {character: "_" + code for code, character in _CHARACTERS.items()}
# `_x86` is a capital X, so `_xNN` counts as a byte only where it starts a UTF-8 sequence.
_CODE = re.compile(r"_(x(?:[CD]\w|E\w_x[89AB]\w|F[0-4](?:_x[89AB]\w){2})_x[89AB]\w|0[0-9a-lA-D]|[_1-9a-z])")
_COMPOUND = re.compile(r"(class|struct|union|interface|protocol|category|exception|namespace|concept|group_)(.+)")
_INDEXES = ("classes", "namespaces", "concepts", "interfaces", "structs", "exceptions")
CUT_LENGTH = 128
"""A name this long is its first 96 characters and the MD5 of the whole."""


class Link(NamedTuple):
    """Where the docs describe something."""

    href: str
    """Relative to the HTML root, without `$` or a tag file's path."""
    key: str | None
    """The same for one thing under every naming setting. None for a SHORT_NAMES counter, which identifies nothing."""
    name: str | None
    stem: str = ""
    """The page's name without directory, `_source` or extension."""
    anchor: str = ""
    external: bool = False


def _decode(found: re.Match[str]) -> str:
    code = found[1]
    if len(code) > 2:
        try:
            return bytes.fromhex(code[1:].replace("_x", "")).decode()
        except ValueError:
            return "X" + unmangle(code[1:])
    return _CHARACTERS.get(code.lower()) or code.upper()


def unmangle(text: str) -> str:
    """Decodes a page's name. Under either CASE_SENSE_NAMES an underscore is doubled, so `_a` can only be a capital."""
    return _CODE.sub(_decode, text)


def mangle(text: str, *, keep_case: bool) -> str:
    def encode(character: str) -> str:
        if not character.isascii():
            return "".join(f"_x{byte:02X}" for byte in character.encode())
        return "_" + character.lower() if character.isupper() and not keep_case else _CODES.get(character, character)

    return "".join(map(encode, text))


def counter(stem: str) -> int | None:
    return int(stem[1:]) if 6 <= len(stem) <= 9 and stem[0] == "a" and stem[1:].isdecimal() else None


def is_file_name(name: str) -> bool:
    return "<" not in name and "::" not in name and bool(re.search(r"\.(?:[a-z][a-z0-9+]{0,5}|[HCF]\d*)$", name))


def is_directory_page(stem: str) -> bool:
    return stem.startswith("dir_") and len(stem) == 36 and stem[4:].isalnum()


def _subject(stem: str) -> tuple[str | None, str | None]:
    """The key and the name of what a page is about."""
    if counter(stem) is not None:
        return None, None
    if is_directory_page(stem):
        return stem, None
    cut = len(stem) == CUT_LENGTH
    name = unmangle(stem[:96].removesuffix("_0").removesuffix("_") if cut else stem)
    if not is_file_name(name) and (compound := _COMPOUND.fullmatch(name)):
        name = compound[2]
    return (stem, name + "…") if cut else (name, name)


@functools.lru_cache(maxsize=1 << 17)
def doxygen_link(href: str) -> Link:
    tag_file, _, href = href.rpartition("$")
    while href.startswith("../"):
        href = href[3:]
    page, _, anchor = href.partition("#")
    while has_page_suffix(page):  # Doxygen 1.9.1 can write `.html.html`.
        page = page.rpartition(".")[0]
    stem = page.rpartition("/")[2]
    external = bool(tag_file) or "://" in href
    if not has_page_suffix(href.partition("#")[0]):
        stem = stem.partition(".")[0] or stem
    if stem.endswith(("_source", "-source")) and (not _COMPOUND.match(stem) or is_file_name(unmangle(stem[:-7]))):
        stem = stem[:-7]
    key, name = _subject(stem)
    if external and page.count("/") and not re.search(r"(^|/)d[0-9a-f]/d[0-9a-f]{2}/[^/]*$", page):
        key, name = page, stem if "_8" not in stem and not _COMPOUND.match(stem) else name
    if anchor:
        key, name = key and f"{key}#{anchor}", None
    return Link(href, key, name, stem, anchor, external)


def plain_link(href: str) -> Link:
    """A link that some other program wrote. Sphinx names a class in the fragment."""
    return Link(href, href, href.partition("#")[2] or None)


def page_noun(link: Link) -> str | None:
    """file, class, namespace or group, going by the page's name. None for an index, a list of members or prose."""
    if is_file_name(link.name or "") and not link.stem.endswith(("-members", "-example")):
        return None if (link.name or "").lower().endswith(PROSE_SUFFIXES) else "file"
    found = _COMPOUND.match(link.stem)
    if not found or link.stem.endswith("-members") or link.stem.startswith("namespacemembers") or link.stem in _INDEXES:
        return None
    return {"namespace": "namespace", "group_": "group"}.get(found[1], "class")


def page_name(link: Link) -> str | None:
    """The file, class or namespace whose page the link points into."""
    return _subject(link.stem)[1] if link.stem else None


def site_root(path: str) -> str:
    """The HTML root above a file, with its closing slash."""
    folder = path[: path.rfind("/") + 1]
    return folder[:-7] if folder[-7:-6] == "d" and re.search(r"(?:^|/)d[0-9a-f]/d[0-9a-f]{2}/$", folder) else folder


def subdirectory(stem: str, sample: str) -> str:
    """Where CREATE_SUBDIRS puts a file. `sample` is another file's path, which shows the setting in use."""
    import hashlib

    def place(name: str, level: int) -> str:
        digest = hashlib.md5(name.encode("utf-8", "replace"), usedforsecurity=False).digest()
        return f"d{digest[14] & 15:x}/d{digest[15] & ((1 << level) - 1):02x}/"

    folder, _, name = sample[len(site_root(sample)) :].rpartition("/")
    if not folder:
        return ""
    levels = (level for level in range(8, -1, -1) if place(name.rpartition(".")[0], level) == folder + "/")
    return place(stem, next(levels, 8))


def is_doxyfile(path: str) -> bool:
    pattern = r"(?:doxyfile[^/]*|doxy[^/]*\.(?:cfg|conf|config|ini)|\.doxy\w*)(?:\.in)?$"
    return "doxy" in path.lower() and bool(re.search(pattern, path.lower()))
