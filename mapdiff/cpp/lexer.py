"""Tells the code of C and C++ from its comments and strings, as the standard does, and finds the directives.

Each kind of token has one pattern here, and nothing else in mapdiff decides what a comment is.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import webencodings

from mapdiff.errors import MapdiffError


def _any(pattern: str) -> str:
    """As many as there are, and none given back. Before Python 3.11.5, `(?:...)*+` can match wrongly."""
    return f"(?>(?:{pattern})*)"


_BLOCK_COMMENT = r"/\*" + _any(r"[^*]++|\*(?!/)") + r"(?>\*/|\Z)"
_LINE_COMMENT = r"//[^\n]*+" + _any(r"(?<=\\)\n[^\n]*+")
_COMMENT = f"{_BLOCK_COMMENT}|{_LINE_COMMENT}"
# Right after a word or a literal, an R only goes on with that.
_RAW_PREFIXES = (rf"""(?<={prefix}")(?<![\w'"]{prefix}")""" for prefix in ("R", "[uUL]R", "u8R"))
_AFTER_RAW_PREFIX = f"""(?<=R")(?:{"|".join(_RAW_PREFIXES)})"""
_RAW_STRING = rf'"{_AFTER_RAW_PREFIX}(?P<mark>[^\s()\\]{{0,16}})\((?s:.*?)(?:\)(?P=mark)"|\Z)'
_DIGIT_SEPARATOR = r"'(?<=[0-9a-fA-F]')(?=[0-9a-fA-F](?!'(?!\w)))"
# A quote that is not closed ends with its line.
_STRING = "|".join(quote + _any(rf"[^{quote}\\\n]++|\\(?s:.)") + f"{quote}?" for quote in "\"'")
_GAP = r"[^\S\n]*+" + _any(_BLOCK_COMMENT + r"[^\S\n]*+")
_HEADER_NAME = r'<[^>\n]{0,1000}+>|"[^"\n]*+"'
_INCLUDE_WORD = r"(?:include_next|include|import)\b"
_MODULE_LINE = rf"(?:export[ \t]++)?(?:import|module)\b{_GAP}(?:[\w.: \t]++|{_HEADER_NAME}){_GAP}[;\[]"

_PLAIN = r"""[^\n/"']*+"""
_REST_OF_LINE = _PLAIN + _any(f"(?:{_COMMENT}|/|{_RAW_STRING}|{_DIGIT_SEPARATOR}|{_STRING}){_PLAIN}")
_OTHER_LINE = rf"{_GAP}(?!#|%:|{_MODULE_LINE}){_REST_OF_LINE.replace('mark', 'skipped')}\n"
_NEXT_DIRECTIVE = re.compile(
    rf"{_any(_OTHER_LINE)}{_GAP}(?P<start>(?:#|%:){_GAP}|(?={_MODULE_LINE})(?:export[ \t]++)?)"
    rf"(?:(?P<include>{_INCLUDE_WORD}){_GAP}(?P<header>{_HEADER_NAME})|(?P<word>\w*+))"
    rf"(?P<rest>{_REST_OF_LINE})\n?"
)
# Each choice starts with a plain character, which lets the search skip all others quickly.
_TOKEN = re.compile(
    rf"#{_GAP}{_INCLUDE_WORD}{_GAP}(?:{_HEADER_NAME})|{_COMMENT}|{_RAW_STRING}|{_DIGIT_SEPARATOR}|{_STRING}"
)
_COMMENT_IN_INCLUDE = rf"{_HEADER_NAME}|{_BLOCK_COMMENT}"
_CONTINUATION = re.compile(r"\\[ \t]*+\n")
_CONTINUED_LINES = re.compile(_CONTINUATION.pattern + _any(r"[^\n]*" + _CONTINUATION.pattern) + r"[^\n]*+")
_MAY_INCLUDE = re.compile(r"#\s*+(?:include|import|/\*)")
_MAY_INCLUDE_OR_DEFINE = re.compile(r"#\s*+(?:include|import|/\*|\w*define|undef|pragma\s+(?:once|pop_macro))")
_MAY_NAME_MODULE = re.compile(r"(?:import|module)\b[ \t]*+[\w:<\"/][^\n;]{0,1000}+;")
_HALF_A_CHARACTER = r'(?<=[^\0-\x7f])\\(?=[ \t]*+[\r\n]|"(?:[,;)}]*+[ \t]*+[\r\n]|\)[,;]|, *+"))'
"""In Shift-JIS, Big5 and GBK, the second byte of a character can be that of a backslash."""
_LFS_POINTER = "version https://git-lfs.github.com/spec/"


class Directive(NamedTuple):
    line: int
    word: str
    """As `#if` or `#include`. C++20's `import`, `module` and `export module` have no `#`."""
    rest: str
    """Without comments. A header's name keeps its quotes or angle brackets."""


def decode(data: bytes) -> str:
    """A source file's text, with line feeds only. It is UTF-8, unless a byte order mark says UTF-16."""
    text: str = webencodings.decode(data, webencodings.UTF8)[0]
    if "\0" in text:
        # A compiler skips a stray NUL. Binary files, and UTF-16 without its mark, have many.
        if text.count("\0") * 100 > len(text) + 100:
            raise MapdiffError("not text in UTF-8, or in UTF-16 with a byte order mark")
        text = text.replace("\0", " ")
    if text.startswith(_LFS_POINTER):
        raise MapdiffError("a Git LFS pointer, not the source itself")
    if "\ufffd" in text:
        # The encoding is not known, so such a backslash must not hide the next line, or the end of a string.
        text = re.sub(_HALF_A_CHARACTER, "\ufffd", text)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def splice(text: str) -> str:
    """Joins each continued line to the next. Empty lines follow it, so that later lines keep their numbers."""
    return _CONTINUED_LINES.sub(lambda lines: _CONTINUATION.sub("", lines[0]) + _line_ends(lines[0]), text)


def blank(text: str) -> str:
    """Puts a space for each comment, and empties each raw string. All that is left stays on its line."""

    def blanked(found: re.Match[str]) -> str:
        token = found[0]
        if token[0] == "#":
            return re.sub(_COMMENT_IN_INCLUDE, blanked, token) if "/*" in token else token
        if token[0] == "/":
            return " " + _line_ends(token)
        return '""' + _line_ends(token) if found.re is _TOKEN and found["mark"] is not None else token

    return _TOKEN.sub(blanked, text)


def masked(text: str) -> str:
    """Puts spaces for each comment and for what each string holds. All that is left keeps its offset and its line."""

    def mask(found: re.Match[str]) -> str:
        token = found[0]
        if token[0] == "#" or len(token) == 1:
            return token
        spaces = "\n".join(" " * len(line) for line in token.split("\n"))
        return spaces if token[0] == "/" else token[0] + spaces[1:-1] + ("\n" if token[-1] == "\n" else token[0])

    return _TOKEN.sub(mask, text)


def comments(text: str) -> Iterator[re.Match[str]]:
    """Each comment, but those inside an `#include`."""
    return (found for found in _TOKEN.finditer(text) if found[0][0] == "/")


def directives(text: str, *, with_macros: bool = True) -> Iterator[Directive]:
    """In order, up to the last include or, `with_macros`, the last directive that includes or changes a macro."""
    text = splice(text)
    last = _last_of_interest(text, _MAY_INCLUDE_OR_DEFINE if with_macros else _MAY_INCLUDE)
    position = counted = 0
    line = 1
    while position <= last and (found := _NEXT_DIRECTIVE.match(text, position)):
        start, position = found.start("start"), found.end()
        line, counted = line + text.count("\n", counted, start), start
        lead, include, header, word, rest = found.group("start", "include", "header", "word", "rest")
        sign = "#" if lead[:1] in ("#", "%") else "export " if lead and word == "module" else ""
        if include:
            yield Directive(line, sign + include, header)
        else:
            yield Directive(line, sign + word, (blank(rest) if "/" in rest else rest).strip())


def _last_of_interest(text: str, wanted: re.Pattern[str]) -> int:
    """A position after which no wanted directive starts. Most of a file lies beyond it, and need not be lexed."""
    last = text.rfind("#")
    while last >= 0 and not wanted.match(text, last):
        last = text.rfind("#", 0, last)
    last = max(last, text.rfind("%:"))
    for word in "import", "module":
        at = text.rfind(word, last + 1)
        while at >= 0 and not _MAY_NAME_MODULE.match(text, at):
            at = text.rfind(word, last + 1, at)
        last = max(last, at)
    return last


def _line_ends(text: str) -> str:
    return "\n" * text.count("\n")
