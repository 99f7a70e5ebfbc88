"""Makes a source file safe and plain for Doxygen. Each declaration stays on its line.

Doxygen obeys what it reads: `#include` and comment commands such as `\\verbinclude` open any file, and `\\cond` or
`\\class` hide or invent code. A macro can put a command together, and each release has new ones. So the guards here
take away the characters that start a command, and do not depend on telling code from comments as Doxygen does.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

import webencodings

_OBJECTIVE_C_WORDS = "interface implementation protocol end property class public protected private optional required"
OBJECTIVE_C_WORDS = frozenset(_OBJECTIVE_C_WORDS.split())
_OBJECTIVE_C = re.compile(r"\n@(?:interface|implementation|protocol)\b")
_AT_SIGN = re.compile(rf"@(?!(?:{'|'.join(sorted(OBJECTIVE_C_WORDS))})\b)")

_CONTINUED = re.compile(r"\\\n(?:.*\\\n)*.*")
_ESCAPED_QUOTE = re.compile(r"""\\[\\"']""")
# In a macro, Doxygen takes the one in 0xFF'FF for an opening quote, and loses the rest of the file.
_DIGIT_SEPARATOR = re.compile(r"'(?<=[0-9A-Fa-f]')(?=[0-9A-Fa-f]{2})")
# Doxygen 1.18 skips what follows a second one.
_PRAGMA_ONCE = re.compile(r"#[ \t]*pragma[ \t]+once\b")
_VERBATIM_STRING = re.compile(r'@\$?"(?:[^"]|"")*+"')
_COMMAND = re.compile(r"[@\\][a-z]")
_INCLUDE_WORD = re.compile(r"""i(?:nclude|mport)(?=[ \t"<])""")
_INCLUDE = re.compile(r"""#[ \t]*(?:include|import)\f[ \t]*(["<])([^">\n]+)[">]""")
_COMMENT = re.compile(r"""("[^"\n]*+"|'.')|//.*|/\*(?s:.*?)(?:\*/|\Z)""")
_DIRECTIVE = re.compile(r"\n[ \t]*+#.*")
_WORD_END = "\f"
"""White space to a compiler. Doxygen leaves it out of its XML, and obeys no directive whose name it follows."""

_DOC_COMMENT = re.compile(r"/(?:\*[*!](?!/)(?s:.*?)(?:\*/|\Z)|/[/!].*(?:\n[ \t]*//[/!].*)*)")
_NOT_ABOUT_CODE = re.compile(r"[@\\](?:file|dir|(?:def|addto|weak)group|(?:main)?page|name|example|[{}])(?!\w)")
_BRIEF = re.compile(r"[@\\](?:brief|short)\b")
_INLINE_COMMAND = re.compile(r"[@\\](?:[abcenp]|em|ref)\b")
_OTHER_COMMAND = re.compile(r"[@\\][a-z]{2}")
_WORD = re.compile(r"[^\s/*!<]+")

_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"
_THREAD_ANNOTATION = re.compile(
    r"(?<=[ \t\n)])[A-Z_]*(?:GUARDED_BY|ACQUIRED_BEFORE|ACQUIRED_AFTER|LOCKS_REQUIRED|LOCKS_EXCLUDED|LOCK_FUNCTION)"
    rf" ?{_ARGUMENTS}"
)
_THREAD_WORDS = ("GUARDED_BY", "ACQUIRED_", "LOCKS_", "LOCK_FUNCTION")
_ATTRIBUTE = rf"(?:(?:[A-Z][A-Z0-9_]+|__attribute__|__declspec)(?: ?{_ARGUMENTS})?\s+)"
_CLASS_HEAD = re.compile(rf"(class|struct)[ \t]+({_ATTRIBUTE}{{1,4}})(?=(?!final\b)\w+\s*(?:final\s*)?(:|\{{))")
_EXPORT = re.compile(r"\(|(?:API|EXPORTS?|DLL|PUBLIC|VISIBLE)\s")


class Include(NamedTuple):
    spelling: str
    quoted: bool
    line: int


def decode(data: bytes) -> str:
    """Doxygen itself would decode UTF-16, end a line at a CR and drop a NUL, and so read what no guard had seen."""
    text = webencodings.decode(data, webencodings.UTF8)[0]
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")


def guard_without_macros(text: str) -> str:
    """For a language without macros, where `@` and `\\` are syntax. Doxygen has no command in capitals."""
    return _COMMAND.sub(lambda start: start[0].upper(), _DOC_COMMENT.sub(_description_only, text))


def guard_with_macros(text: str, *, verbatim_strings: bool = False) -> str:
    """For a language with macros. No `@` or `\\` is left, but the result is safe only after `replace_includes`."""
    if verbatim_strings:
        text = _VERBATIM_STRING.sub(lambda string: '""' + _line_ends(string[0]), text)
    text = _DOC_COMMENT.sub(_description_only, text)
    text = _CONTINUED.sub(lambda lines: lines[0].replace("\\\n", "") + _line_ends(lines[0]), text)
    text = _ESCAPED_QUOTE.sub("  ", text).replace("\\", " ")
    text = _without_attributes(_PRAGMA_ONCE.sub("", _DIGIT_SEPARATOR.sub("", text)))
    if is_objective_c(text):
        # Its keywords keep their `@`, so it gets no macros, which could turn a keyword into a command.
        return _AT_SIGN.sub(" ", text).replace("define", "define" + _WORD_END)
    return text.replace("@", " ")


def replace_includes(text: str, name_for: Callable[[Include], str]) -> str:
    """Makes each plain `#include` name a file of our choice. All else that Doxygen could take for one is made void."""
    text = _INCLUDE_WORD.sub(lambda word: word[0] + _WORD_END, text)
    line, counted = 1, 0

    def replace(found: re.Match[str]) -> str:
        nonlocal line, counted
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        include = Include(found[2], quoted=found[1] == '"', line=line)
        return f"#include <{name_for(include)}>"

    return _INCLUDE.sub(replace, text)


def directives(text: str) -> str:
    """Only the preprocessor's lines, without comments."""
    return "".join(_DIRECTIVE.findall("\n" + _COMMENT.sub(lambda found: found[1] or " ", text))) + "\n"


def is_objective_c(text: str) -> bool:
    return bool(_OBJECTIVE_C.search("\n" + text))


def _description_only(comment: re.Match[str]) -> str:
    """Blanks the words around the brief description. All that ends a comment or a string stays, in case it is none."""
    text = comment[0]
    if "@" not in text and "\\" not in text:
        return text
    if _NOT_ABOUT_CODE.search(text):
        return _blank(text)
    brief = _BRIEF.search(text)
    before, text = (text[: brief.start()], text[brief.end() :]) if brief else ("", text)
    text = _INLINE_COMMAND.sub("", text)
    command = _OTHER_COMMAND.search(text)
    end = command.start() if command else len(text)
    return _blank(before) + text[:end] + _blank(text[end:])


def _blank(text: str) -> str:
    return _WORD.sub("", text)


def _without_attributes(text: str) -> str:
    """Doxygen looks for calls in the text before macros are expanded, and the project may not define these at all.

    It would lose `class DEPRECATED(2) Log {`, and take `Log log GUARDED_BY(mutex);` for a function.
    """

    def class_head(head: re.Match[str]) -> str:
        keyword, attributes, following = head.groups()
        may_be_variable = keyword == "struct" and following == "{" and not _EXPORT.search(attributes)  # struct RGB red{
        return head[0] if may_be_variable else f"{keyword} {_line_ends(attributes)}"

    def annotation(found: re.Match[str]) -> str:
        line = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        return found[0] if line.lstrip().startswith("#") else _line_ends(found[0])

    if any(word in text for word in _THREAD_WORDS):
        text = _THREAD_ANNOTATION.sub(annotation, text)
    return _CLASS_HEAD.sub(class_head, text)


def _line_ends(text: str) -> str:
    return "\n" * text.count("\n")
