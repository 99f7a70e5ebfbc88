"""Finds the documentation comments of a file, and reduces each to its words."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mapdiff.cpp import lexer
from mapdiff.report.basics import What

_OPENING = re.compile(r"(?:/\*[*!](?![*/])|/\*!|//[/!](?!/))(<?)")
_LINE_START = re.compile(r"^[ \t]*+(?://[/!]<?|\*++(?!\w))", re.MULTILINE)
_COMMAND = re.compile(r"(?<![\w\\`])(?<!\b[A-Z]:)\\(?=[a-z]+(?![a-z\d])|[{}])")
"""The backslash of a command, as against one in a path of Windows, in a code span or in a character's code."""
_RULE = re.compile(r"[-=*/]{4,}")
_HIDDEN = re.compile(r"@cond\b.*?(?:@endcond\b|\Z)", re.DOTALL)
_UNSEEN = re.compile(r"@(?:brief|short|details|endcond|[{}])(?!\w)|@ingroup\b[^\n@]*+")
"""Commands that put no word on a page."""
_About = What | Literal["neighbour", "members"]
_ABOUT: dict[str, _About] = {"fn": "function", "var": "variable", "def": "macro", "typedef": "alias", "enum": "enum"}
_ABOUT |= {"class": "class", "struct": "class", "union": "class", "namespace": "namespace", "concept": "concept"}
_ABOUT |= {"file": "file", "mainpage": "page", "page": "page", "defgroup": "group", "addtogroup": "group"}
_ABOUT |= {"name": "members", "dir": "page", "example": "page", "weakgroup": "group"}
_SUBJECT = re.compile(rf"@({'|'.join(_ABOUT)})\b(?:\{{\w*}})?[ \t]*+([^\n@]*+)")
_NAMING_LINE = re.compile(r"\s*+[@\\](?:class|struct|union|enum|def|fn|var|typedef)\b")
_WITHOUT_TITLE = frozenset(("file", "namespace", "class", "struct", "union", "enum", "def", "concept"))

MEMBER_GROUP = "@name"
"""The name of all groups of members in a scope, since they have only titles, and those are part of their text."""
_IMPLIED_NAMES = {"mainpage": "index ", "name": f"{MEMBER_GROUP} "}


class Comment(NamedTuple):
    start: int
    lines: Sequence[str]
    words: str
    is_trailing: bool
    """It is about what precedes it, as `///<` is."""
    about: _About = "neighbour"
    """A command such as `@class` or `@page` makes it about the thing that it names."""
    name: str = ""
    """For a declaration, with any scope."""

    @property
    def names_declaration(self) -> bool:
        return self.about not in ("neighbour", "members", "file", "page", "group")


def doc_comments(text: str) -> list[Comment]:
    """Gives them in order. Lines of `///` that follow each other are one comment."""
    runs: list[tuple[int, bool, list[str]]] = []
    end = -1
    for found in lexer.comments(text) if _OPENING.search(text) else ():
        if not (opening := _OPENING.match(found[0])):
            continue
        content, is_line = found[0][opening.end() :], found[0][1] == "/"
        is_trailing, gap = bool(opening[1]), text[end : found.start()]
        if is_line and end >= 0 and gap.isspace() and gap.count("\n") == 1 and (runs[-1][1] or not is_trailing):
            runs[-1][2].append(content)
        else:
            unframed = content if is_line else _LINE_START.sub("", content.removesuffix("*/").rstrip("*"))
            runs.append((found.start(), is_trailing, [unframed]))
        end = found.end() if is_line else -1
    return [
        _comment(offset, lines, is_trailing)
        for start, is_trailing, run in runs
        for offset, lines in _by_subject(text, start, "\n".join(run).split("\n"))
    ]


def _by_subject(text: str, start: int, lines: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Cuts a comment before each further line that names a declaration, and gives each part's offset."""
    part: list[str] = []
    offset, has_subject = start, False
    for line in lines:
        if _NAMING_LINE.match(line):
            if has_subject:
                yield start, part
                start, part = offset, []
            has_subject = True
        part.append(line)
        offset = text.find("\n", offset) + 1
    yield start, part


def _comment(start: int, lines: Sequence[str], is_trailing: bool) -> Comment:
    content = _HIDDEN.sub(" ", _COMMAND.sub("@", "\n".join(lines)))
    if not (subject := _SUBJECT.search(content)):
        return Comment(start, lines, _words(content), is_trailing)
    command, rest = subject[1], subject[2].strip()
    if command in ("fn", "var", "typedef"):
        name, title = "".join(re.findall(r"[\w:~]+", rest.partition("(")[0])[-1:]), ""
    else:
        name, _, title = (_IMPLIED_NAMES.get(command, "") + rest).partition(" ")
        name = name or (f"@{command}" if _ABOUT[command] == "page" else "")  # As `@dir` alone is about its own folder.
    is_header = command in _WITHOUT_TITLE and re.fullmatch(r"\S+\.h\w*(?:\s+\S+\.h\w*>?\"?)?", title.strip())
    words = _words(f"{content[: subject.start()]} {'' if is_header else title} {content[subject.end() :]}")
    return Comment(start, lines, words, is_trailing, _ABOUT[command], name.partition("(")[0])


def _words(content: str) -> str:
    return " ".join(_RULE.sub(" ", _UNSEEN.sub(" ", content)).split())
