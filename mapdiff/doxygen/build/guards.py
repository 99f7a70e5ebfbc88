"""Makes a source file safe for Doxygen. Each declaration stays on its line.

Doxygen obeys what it reads: `#include` and comment commands such as `\\verbinclude` open any file, and `\\cond` or
`\\class` hide or invent code. A macro can put a command together, and each release has new ones. So the guards here
take away the characters that start a command, and do not depend on telling code from comments as Doxygen does.
"""

import re
from collections.abc import Callable

_OBJECTIVE_C_WORDS = "interface implementation protocol end property class public protected private optional required"
OBJECTIVE_C_WORDS = frozenset(_OBJECTIVE_C_WORDS.split())
_OBJECTIVE_C = re.compile(r"\n@(?:interface|implementation|protocol)\b")
_AT_SIGN = re.compile(rf"@(?!(?:{'|'.join(sorted(OBJECTIVE_C_WORDS))})\b)")
_COMMAND = re.compile(r"[@\\][a-z]")
_INCLUDE_WORD = re.compile(r"""i(?:nclude_next|nclude|mport)(?=[ \t"<])""")
_INCLUDE = re.compile(r"""#[ \t]*(?:include|include_next|import)\f[ \t]*(["<])([^">\n]+)[">]""")
_INCLUDE_DIRECTIVE = re.compile(r"#[ \t]*(?:include|import)")
_WORD_END = "\f"
"""White space to a compiler. Doxygen leaves it out of its XML, and obeys no directive whose name it follows."""

HeaderFinder = Callable[[str, bool], str | None]
"""From an include's spelling, and whether that is in quotes, to the name of a file that we wrote."""


def guard_without_macros(text: str) -> str:
    """For a language without macros, where `@` and `\\` are syntax. Doxygen has no command in capitals."""
    text = _COMMAND.sub(lambda start: start[0].upper(), text)
    # Doxygen reads no included file in these languages, but would still look whether it exists.
    return _INCLUDE_DIRECTIVE.sub(lambda directive: directive[0] + _WORD_END, text)


def guard_with_macros(text: str, find_header: HeaderFinder) -> str:
    """No `@` or `\\` is left. Each plain `#include` names a file of ours, and all else that could be one is void."""
    is_objective_c = _OBJECTIVE_C.search("\n" + text)

    def own_include(found: re.Match[str]) -> str:
        name = find_header(found[2], found[1] == '"')
        return f"#include <{name}>" if name and not is_objective_c else _WORD_END

    # Objective-C's keywords keep their `@`, so it gets no macros, which could turn a keyword into a command.
    text = _AT_SIGN.sub(" ", text).replace("define", "define" + _WORD_END) if is_objective_c else text.replace("@", " ")
    text = text.replace("\\", "/").replace("__has_include", "__has_header")
    return _INCLUDE.sub(own_include, _INCLUDE_WORD.sub(lambda word: word[0] + _WORD_END, text))
