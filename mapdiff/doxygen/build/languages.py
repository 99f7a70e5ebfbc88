"""The languages that Doxygen reads, by the suffixes of their files."""

from mapdiff.inputs.revision import suffix

_C_FAMILY = ".c .cc .cp .cpp .cxx .c++ .cppm .ccm .cxxm .c++m .ixx .mpp .cu .hip .ino .m .mm"
_C_HEADERS = ".h .hh .hp .hpp .hxx .h++ .cuh .inl .ipp .i++ .tpp .tcc .txx .inc"

C_SUFFIXES = frozenset(f"{_C_FAMILY} {_C_HEADERS}".split())
LIKE_C = frozenset((".cs", ".idl", ".ice"))
"""These have the comments, strings and macros of C."""
WITH_MACROS = frozenset((".f", ".for", ".f90", ".f95", ".f03", ".f08", ".vhd", ".vhdl"))
"""Doxygen may preprocess these too, but their comments are their own."""
WITH_C_COMMENTS = frozenset((".java", ".php", ".d"))
PYTHON = frozenset((".py", ".pyw"))
OTHER_SUFFIXES = LIKE_C | WITH_MACROS | WITH_C_COMMENTS | PYTHON


def is_source(path: str) -> bool:
    return suffix(path) in C_SUFFIXES or suffix(path) in OTHER_SUFFIXES


def is_c(path: str) -> bool:
    """A header need not have a suffix."""
    return suffix(path) not in OTHER_SUFFIXES
