"""Cuts each documentation comment down to its brief description, which is all that a report shows of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mapdiff.cpp.lexer import comments
from mapdiff.doxygen.build.aliases import Aliases

_OPENING = re.compile(r"/(?:\*[*!](?![*/])|/[/!](?!/))<?")
_MARGIN = re.compile(r"\n[ \t]*(?:\*+|//[/!]+<?)?")
_NOT_ABOUT_CODE = re.compile(r"[@\\](?:file|dir|(?:def|addto|weak)group|(?:main)?page|name|example|[{}])(?!\w)")
_BRIEF = re.compile(r"[@\\](?:brief|short)\b")
_MARKUP = re.compile(r"[@\\](?:[abcenp]|em|ref)\b|</?(?:p|b|i|em|code|tt|summary)>|\{@\w+\s+([^{}]*)\}")
_END = re.compile(r"\.\s|\n\s*\n|[@\\][a-z]{2}")


class Replacement(NamedTuple):
    """It must keep the number of lines."""

    start: int
    end: int
    text: str


def brief_comments(text: str, aliases: Aliases) -> Iterator[Replacement]:
    for start, end, opening in _doc_comments(text):
        words = text[start + len(opening) : end]
        brief = _brief(words.removesuffix("*/") if opening[1] == "*" else words)
        comment = f"/**{'<' * opening.endswith('<')} {aliases.of(brief)} */" if brief else " "
        yield Replacement(start, end, comment + "\n" * words.count("\n"))


def _doc_comments(text: str) -> list[tuple[int, int, str]]:
    """The start, end and opening mark of each. Line comments in a row are one."""
    found: list[tuple[int, int, str]] = []
    for comment in comments(text):
        if not (opening := _OPENING.match(comment[0])):
            continue
        start, end, mark = found[-1] if found else (0, 0, "")
        if mark[:2] == "//" and mark == opening[0] and text[end : comment.start()].strip(" \t") == "\n":
            found[-1] = start, comment.end(), mark
        else:
            found.append((*comment.span(), opening[0]))
    return found


def _brief(text: str) -> str:
    if _NOT_ABOUT_CODE.search(text):
        return ""
    if brief := _BRIEF.search(text):
        text = text[brief.end() :]
    text = _MARKUP.sub(r"\1", _MARGIN.sub("\n", text)).strip().strip("*").strip()
    end = _END.search(text)
    return " ".join(text[: end.start() + end[0].startswith(".") if end else None].split()).rstrip("\\")
