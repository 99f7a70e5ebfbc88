"""What a file's name says about it: a compiled source, a header, the template of a header, or none of these."""

import re

from mapdiff.inputs.revision import suffix

_SOURCES = ".c .cc .cp .cpp .cxx .c++ .cppm .ccm .cxxm .c++m .ixx .mpp .cu .hip .m .mm .ino .sx"
_HEADERS = ".h .hh .hp .hpp .hxx .h++ .cuh .inl .ipp .i++ .tpp .tcc .txx .inc"
_OTHER_LANGUAGES = """
    .md .markdown .rst .adoc .tex .dox .1 .3 .html .htm .xhtml .css .js .ts .map .md5 .dot .svg .png .jpg .jpeg .gif
    .ico .pdf .zip .gz .xz .json .yml .yaml .toml .xml .ui .po .lock .sh .bat .ps1 .py .pl .rb .php .java .cs .go .rs
    .cmake .mk .am .ac .m4 .bazel .bzl .sln .vcxproj .gitignore .gitattributes .patch
"""
_OTHER_NAMES = re.compile(r"(?:^|/)(?:CMakeLists\.txt|Makefile|BUILD|BUCK|README|LICENSE|COPYING|AUTHORS|NEWS)$")
_TEMPLATE = re.compile(
    r"(.+\.(?:h|hh|hpp|hxx))(?:\.cmake\.in|\.in\.cmake|\.in|\.cmake|\.cmakein|\.meson|\.template|\.tmpl|\.generic)"
    r"|(.+)\.in(\.h|\.hpp)|(.+\.h)in"
)
_SOURCE_SUFFIXES = frozenset(_SOURCES.split())
_C_SUFFIXES = _SOURCE_SUFFIXES | frozenset(_HEADERS.split())
_OTHER_SUFFIXES = frozenset(_OTHER_LANGUAGES.split())


def is_compiled(path: str) -> bool:
    """Assembly goes through the preprocessor only if its suffix is a capital."""
    return suffix(path) in _SOURCE_SUFFIXES or path.endswith(".S")


def is_c(path: str) -> bool:
    """Whether the name alone is reason to read the file's includes. Any other file is read if something includes it."""
    return suffix(path) in _C_SUFFIXES or path.endswith(".S") or made_from(path) is not None


def may_be_included(path: str) -> bool:
    """False for prose, pictures, build files and other languages, so that a change to them costs no reading."""
    return is_c(path) or not (suffix(path) in _OTHER_SUFFIXES or _OTHER_NAMES.search(path))


def made_from(path: str) -> str | None:
    """The header that a build makes from this template, as `config.h` from `config.h.in`."""
    found = _TEMPLATE.fullmatch(path) if ".h" in path else None
    return "".join(filter(None, found.groups())) if found else None


def folder_prefix(folder: str) -> str:
    """A path of the config as the start of the paths below it: `./src/` gives `src/`, and `.` nothing."""
    return "".join(f"{part}/" for part in folder.replace("\\", "/").split("/") if part not in ("", "."))
