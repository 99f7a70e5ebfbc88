"""Makes a source file safe for Doxygen. Each declaration stays on its line.

Doxygen obeys what it reads: `#include` and comment commands such as `\\verbinclude` open any file, and `\\cond` or
`\\class` hide or invent code. A macro can put a command together, and each release has new ones. So the guards here
take away the characters that start a command, and do not depend on telling code from comments as Doxygen does.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

import webencodings

from mapdiff.doxygen.build.comments import with_brief_comments
from mapdiff.doxygen.build.stumbles import line_ends, plain_c

_OBJECTIVE_C_WORDS = "interface implementation protocol end property class public protected private optional required"
OBJECTIVE_C_WORDS = frozenset(_OBJECTIVE_C_WORDS.split())
_OBJECTIVE_C = re.compile(r"\n@(?:interface|implementation|protocol)\b")
_AT_SIGN = re.compile(rf"@(?!(?:{'|'.join(sorted(OBJECTIVE_C_WORDS))})\b)")

_CONTINUED = re.compile(r"\\\n(?:.*\\\n)*.*")
_ESCAPED_QUOTE = re.compile(r"""\\[\\"']""")
_VERBATIM_STRING = re.compile(r'@\$?"(?:[^"]|"")*+"')
_COMMAND = re.compile(r"[@\\][a-z]")
_INCLUDE_WORD = re.compile(r"""i(?:nclude_next|nclude|mport)(?=[ \t"<])""")
_INCLUDE = re.compile(r"""#[ \t]*(?:include|include_next|import)\f[ \t]*(["<])([^">\n]+)[">]""")
_INCLUDE_DIRECTIVE = re.compile(r"#[ \t]*(?:include|import)")
_CONDITION = re.compile(r"#[ \t]*(?:if|el|/)")
_GUARD = re.compile(r"#ifndef (\w+)[ \t]*\n#define \1\s")
_COMMENT = re.compile(r"""("[^"\n]*+"|'.')|//.*|/\*(?s:.*?)(?:\*/|\Z)""")
_DIRECTIVE = re.compile(r"\n[ \t]*+#.*")
_WORD_END = "\f"
"""White space to a compiler. Doxygen leaves it out of its XML, and obeys no directive whose name it follows."""


class Include(NamedTuple):
    spelling: str
    quoted: bool
    line: int
    may_be_skipped: bool
    """It comes after an `#if` other than the include guard."""


def decode(data: bytes) -> str:
    """Doxygen itself would decode UTF-16, end a line at a CR and drop a NUL, and so read what no guard had seen."""
    text = webencodings.decode(data, webencodings.UTF8)[0]
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")


def guard_without_macros(text: str) -> str:
    """For a language without macros, where `@` and `\\` are syntax. Doxygen has no command in capitals."""
    text = _COMMAND.sub(lambda start: start[0].upper(), with_brief_comments(text))
    # Doxygen reads no included file in these languages, but would still look whether it exists.
    return _INCLUDE_DIRECTIVE.sub(lambda directive: directive[0] + _WORD_END, text)


def guard_with_macros(text: str, *, verbatim_strings: bool = False) -> str:
    """For a language with macros. No `@` or `\\` is left, but the result is safe only after `replace_includes`."""
    if verbatim_strings:
        text = _VERBATIM_STRING.sub(lambda string: '""' + line_ends(string[0]), text)
    text = with_brief_comments(text)
    text = _CONTINUED.sub(lambda lines: lines[0].replace("\\\n", "") + line_ends(lines[0]), text)
    text = _ESCAPED_QUOTE.sub("  ", text).replace("\\", " ")
    text = plain_c(text)
    if is_objective_c(text):
        # Its keywords keep their `@`, so it gets no macros, which could turn a keyword into a command.
        return _AT_SIGN.sub(" ", text).replace("define", "define" + _WORD_END)
    return text.replace("@", " ")


def replace_includes(text: str, name_for: Callable[[Include], str]) -> str:
    """Makes each plain `#include` name a file of our choice. All else that Doxygen could take for one is made void."""
    text = _INCLUDE_WORD.sub(lambda word: word[0] + _WORD_END, text)
    condition = _CONDITION.search(text)
    if condition and _GUARD.match(text, condition.start()):
        condition = _CONDITION.search(text, condition.end())
    line, counted = 1, 0

    def replace(found: re.Match[str]) -> str:
        nonlocal line, counted
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        may_be_skipped = bool(condition and condition.start() < found.start())
        include = Include(found[2], found[1] == '"', line, may_be_skipped)
        return f"#include <{name_for(include)}>"

    return _INCLUDE.sub(replace, text)


def directives(text: str) -> str:
    """Only the preprocessor's lines, without comments."""
    return "".join(_DIRECTIVE.findall("\n" + _COMMENT.sub(lambda found: found[1] or " ", text))) + "\n"


def is_objective_c(text: str) -> bool:
    return bool(_OBJECTIVE_C.search("\n" + text))
