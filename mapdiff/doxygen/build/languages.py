"""The languages that Doxygen reads, by the suffixes of their files."""

from mapdiff.inputs.revision import suffix

_C_FAMILY = ".c .cc .cp .cpp .cxx .c++ .cppm .ccm .cxxm .ixx .cu .h .hh .hpp .hxx .h++ .cuh .m .mm"
_C_FRAGMENTS = ".inl .ipp .i++ .tpp .tcc .txx .inc"
_PREPROCESSED = ".cs .idl .ice .f .for .f90 .f95 .f03 .f08 .vhd .vhdl"
_UNPREPROCESSED = ".java .py .pyw .php .d"

C_SUFFIXES = frozenset(f"{_C_FAMILY} {_C_FRAGMENTS}".split())
"""Files whose `#include` lines are compared."""
UNPREPROCESSED_SUFFIXES = frozenset(_UNPREPROCESSED.split())
"""Files in which Doxygen follows no `#include` and expands no macro."""
_SUFFIXES = C_SUFFIXES | UNPREPROCESSED_SUFFIXES | frozenset(_PREPROCESSED.split())


def is_source(path: str) -> bool:
    return suffix(path) in _SUFFIXES


def is_c(path: str) -> bool:
    return suffix(path) in C_SUFFIXES
