"""What kind a file is, mostly by its name: its language, whether it is compiled, and whether it may be included."""

import re
from collections.abc import Iterable

from mapdiff.grouping import word_set
from mapdiff.inputs.revision import SourcePair, SourceTree, suffix

_COMPILED = word_set(".c .cc .cp .cpp .cxx .c++ .cppm .ccm .cxxm .c++m .ixx .mpp .cu .hip .m .mm .ino")
C_SUFFIXES = _COMPILED | word_set(".h .hh .hp .hpp .hxx .h++ .cuh .inl .ipp .i++ .tpp .tcc .txx .inc")
_READ = C_SUFFIXES | word_set(".y .yy .l .pch")
"""Grammars, scanners and prefix headers hold includes too."""
_ASSEMBLY = (".S", ".sx")
"""It goes through the preprocessor. With a small `.s` it does not."""
LANGUAGE_MACROS = ("__cplusplus", "__OBJC__", "__ASSEMBLER__")

_INTERFACES = word_set(".idl .ice")
_OTHER_LANGUAGES = _INTERFACES | word_set(".cs .f .for .f90 .f95 .f03 .f08 .vhd .vhdl .java .php .d .py .pyw")
_CODE = C_SUFFIXES | _OTHER_LANGUAGES
PROSE_SUFFIXES = (".md", ".markdown", ".dox", ".txt", ".doc")
"""Doxygen makes pages of these."""

_WITHOUT_INCLUDES = _OTHER_LANGUAGES - _INTERFACES | {".js", *PROSE_SUFFIXES}
_NEVER_INCLUDED = word_set("""
    .md .markdown .rst .adoc .tex .dox .1 .3 .html .htm .xhtml .css .js .ts .map .md5 .dot .svg .png .jpg .jpeg .gif
    .ico .pdf .zip .gz .xz .json .yml .yaml .toml .xml .ui .po .lock .sh .bat .ps1 .py .pl .rb .php .java .cs .go .rs
    .cmake .mk .am .ac .m4 .bazel .bzl .sln .vcxproj .gitignore .gitattributes .patch
""")
_NEVER_INCLUDED_NAMES = word_set("CMakeLists.txt Makefile BUILD BUCK README LICENSE COPYING AUTHORS NEWS")
_TEMPLATE = (
    r"(.+\.(?:h|hh|hpp|hxx))(?:\.cmake\.in|\.in\.cmake|\.in|\.cmake|\.cmakein|\.meson|\.template|\.tmpl|\.generic)"
    r"|(.+)\.in(\.h|\.hpp)|(.+\.h)in"
)
_DIRECTIVE = rb"""#\s*(?:(?:include|import)\w*\s*["<A-Z_]|define\s|undef\s)|\bimport\s+["<]"""


def is_compiled(path: str | None) -> bool:
    """Whether it is a source, as against a header."""
    return path is not None and (suffix(path) in _COMPILED or path.endswith(_ASSEMBLY))


def language_macros(source: str) -> dict[str, bool]:
    """For each of `LANGUAGE_MACROS`, whether a compiler defines it for this source."""
    is_assembly = source.endswith(_ASSEMBLY)
    is_cplusplus = not (is_assembly or source.endswith((".c", ".m")))
    is_objective = source.endswith((".m", ".mm"))
    return dict(zip(LANGUAGE_MACROS, (is_cplusplus, is_objective, is_assembly), strict=True))


def is_c(path: str) -> bool:
    """Whether the name alone is reason to read the file's includes. Any other file is read if something includes it."""
    ending = suffix(path)
    if ending == ".in" and is_compiled(path.removesuffix(".in")):
        return True
    return ending in _READ or path.endswith(_ASSEMBLY) or made_from(path) is not None


def is_other_language(path: str) -> bool:
    """Whether it is in a language that Doxygen reads, other than C, C++ and Objective-C."""
    return suffix(path) in _OTHER_LANGUAGES


def is_code(path: str) -> bool:
    """Whether it is in any language that Doxygen reads. A site's own scripts are not."""
    return suffix(path) in _CODE


def is_c_like(path: str) -> bool:
    """Whether a documented file has `#include` lines and braces. A header need not have a suffix."""
    return suffix(path) not in _WITHOUT_INCLUDES


def may_be_included(path: str) -> bool:
    """Whether a change to it is worth reading. It is not for prose, pictures, build files and other languages."""
    return is_c(path) or not (suffix(path) in _NEVER_INCLUDED or path.rpartition("/")[2] in _NEVER_INCLUDED_NAMES)


def made_from(path: str) -> str | None:
    """The header that a build makes from this template, as `config.h` from `config.h.in`."""
    found = re.fullmatch(_TEMPLATE, path) if ".h" in path else None
    return "".join(filter(None, found.groups())) if found else None


def touches_sources(pair: SourcePair, *, by_lines: bool = False) -> bool:
    """Tells quickly whether a change can matter to any include or, `by_lines`, to the cost.

    A file that is not named as C counts if it has a directive, or if an include may now find or miss it.
    """
    paths = [path for path in pair.changed if may_be_included(path)]
    if not paths or by_lines or any(map(is_c, paths)):
        return bool(paths)
    trees = pair.old, pair.new
    lacking = [path for path in paths if not all(path in tree.paths() for tree in trees)]
    if any(suffix(path) not in ("", ".txt") or any(path in tree.links() for tree in trees) for path in lacking):
        return True
    return any(_have_directive(tree, paths) for tree in trees)


def _have_directive(tree: SourceTree, paths: Iterable[str]) -> bool:
    """Whether one of the files has a directive, or cannot be read. Without its NULs, UTF-16 matches too."""
    contents = tree.read_all(path for path in paths if path in tree.paths())
    return any(not isinstance(data, bytes) or re.search(_DIRECTIVE, data.replace(b"\0", b"")) for _, data in contents)
