"""The Doxyfile that every run gets."""

import re

from mapdiff.doxygen.build.copy import HEADERS, INPUT
from mapdiff.doxygen.build.guards import OBJECTIVE_C_WORDS
from mapdiff.errors import MapdiffError
from mapdiff.options import BuildSettings
from mapdiff.project.suffixes import C_SUFFIXES

XML = "xml"
_ALWAYS_DEFINED = ("__cplusplus=202002L", "__attribute__(x)=", "__declspec(x)=", "_Pragma(x)=", "__pragma(x)=")
_DEFINITION = re.compile(r"([A-Za-z_]\w*)(?:\([\w, .]*\))?(?::?=[^\\@$]*)?", re.ASCII)
_SETTINGS = f"""
INPUT = {INPUT}
STRIP_FROM_PATH = {INPUT}
INCLUDE_PATH = {HEADERS}
RECURSIVE = YES
FILE_PATTERNS = *
EXTENSION_MAPPING = {" ".join(f"{suffix[1:]}=C++" for suffix in sorted(C_SUFFIXES - {".m", ".mm"}))}
MACRO_EXPANSION = YES
LOOKUP_CACHE_SIZE = 2

EXTRACT_ALL = YES
EXTRACT_PRIVATE = YES
EXTRACT_PACKAGE = YES
EXTRACT_STATIC = YES
EXTRACT_LOCAL_METHODS = YES
EXTRACT_ANON_NSPACES = YES
REFERENCES_RELATION = YES

JAVADOC_AUTOBRIEF = YES
QT_AUTOBRIEF = YES
INHERIT_DOCS = NO
MARKDOWN_SUPPORT = NO
AUTOLINK_SUPPORT = NO

GENERATE_XML = YES
XML_OUTPUT = {XML}
XML_PROGRAMLISTING = NO
CASE_SENSE_NAMES = NO
GENERATE_HTML = NO
GENERATE_LATEX = NO
HAVE_DOT = NO
WARNINGS = NO
WARN_IF_UNDOCUMENTED = NO
WARN_IF_DOC_ERROR = NO
"""


def config(settings: BuildSettings) -> str:
    """The whole Doxyfile. The macros are all that it takes from outside."""
    given = set(settings.undefined)
    for definition in settings.predefined:
        found = _DEFINITION.fullmatch(definition)
        if not found or not definition.isprintable():
            raise MapdiffError(
                f"predefined under [build]: {definition!r} is not NAME, NAME=VALUE or NAME(ARGUMENTS)=VALUE "
                "on one line, without \\, @ or $"
            )
        if found[1] in OBJECTIVE_C_WORDS:
            raise MapdiffError(f"predefined under [build]: {found[1]} is a keyword, and cannot be a macro")
        given.add(found[1])
    own = [each for each in _ALWAYS_DEFINED if re.split("[(=]", each)[0] not in given]
    quoted = ('"' + definition.replace('"', '\\"') + '"' for definition in (*own, *settings.predefined))
    return f"{_SETTINGS}PREDEFINED = {' '.join(quoted)}\n"
