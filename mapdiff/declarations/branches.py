"""Finds a file's directives, and the ways in which all branches of its `#if`s can be read.

`lexer.directives` cannot serve here: it gives lines and not offsets, and stops at the last include or macro.
"""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mapdiff.cpp.expressions import UNKNOWN, MacroState, ways_to

Span = tuple[int, int]
Known = Mapping[str, MacroState]
"""The macros that are the same in every build."""

_MOST_READINGS = 8
_DIRECTIVE = re.compile(r"\n[^\S\n]*+#[^\S\n]*+(\w*+)(?>(?:[^\n]*\\[ \t]*\n)*)[^\n]*+")
_LOGICAL_LINE = re.compile(r"(?>(?:[^\n]*\\[ \t]*\n)*)[^\n]*+")
_NAME = re.compile(r"\s*+(\w++)")
_FIRST_TESTS = {"if": "{}", "ifdef": "defined {}", "ifndef": "!defined {}"}
_TESTS = {**_FIRST_TESTS, "elif": "{}", "elifdef": "defined {}", "elifndef": "!defined {}", "else": "1"}
_ENDS_IN_MACRO = r"(?:^|[\s;}])[A-Z][A-Z0-9_]+(?:\([^;{}]*\))?$"


class DirectiveSpan(NamedTuple):
    start: int
    end: int
    word: str
    rest: str
    """What follows the word, masked."""
    macro: str
    """The name in a `#define` or an `#undef`."""
    definition: str | None
    """What follows that name in a `#define`, as it is written."""


def directives(masked: str, text: str) -> Iterator[DirectiveSpan]:
    """Finds them in a text from `lexer.masked`. Only the text itself has the backslashes inside a macro's comment."""
    # A pattern that starts with a line break is found much faster than one that starts with `^`.
    for found in _DIRECTIVE.finditer(f"\n{masked}"):
        if line := _LOGICAL_LINE.match(text, found.end(1) - 1):
            word, start, end = found[1], line.start(), max(found.end() - 1, line.end())
            name = _NAME.match(masked, start, end) if word in ("define", "undef") else None
            definition = text[name.end() : end] if name and word == "define" else None
            yield DirectiveSpan(found.start(), end, word, masked[start:end], name[1] if name else "", definition)


def blanked(text: str, spans: Sequence[Span]) -> str:
    """Puts spaces over each span, but keeps its line breaks."""
    kept: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if end > position:
            start = max(start, position)
            kept += text[position:start], "\n".join(" " * len(line) for line in text[start:end].split("\n"))
            position = end
    return "".join(kept) + text[position:]


def readings(code: str, found: Sequence[DirectiveSpan], known: Known) -> Iterator[list[Span]]:
    """Gives the spans to skip, once for each time that the file must be read. `code` has the directives blanked.

    Branches of whole declarations are read side by side. Others, such as two heads for one body, are read in turn.
    """
    dead: list[Span] = []
    in_turn: list[list[Span]] = []
    for block in _blocks(found):
        live: list[Span] = []
        is_settled = False
        for test, span in block:
            may_hold, may_fail = (ways_to(way, test, lambda name: known.get(name, UNKNOWN)) for way in (True, False))
            (live if may_hold and not is_settled else dead).append(span)
            is_settled = is_settled or not may_fail
        if len(live) > 1 and not _stand_side_by_side(code, live, block[0][1][0]):
            in_turn.append(live)
    for turn in range(min(_MOST_READINGS, max(map(len, in_turn), default=1))):
        yield dead + [span for live in in_turn for span in live if span != live[min(turn, len(live) - 1)]]


def _blocks(found: Sequence[DirectiveSpan]) -> Iterator[list[tuple[str, Span]]]:
    """Gives each `#if` as its branches, with their tests."""
    opened: list[list[DirectiveSpan]] = []
    for directive in found:
        if directive.word in _FIRST_TESTS:
            opened.append([directive])
        elif opened and directive.word in _TESTS:
            opened[-1].append(directive)
        elif opened and directive.word == "endif":
            starts = opened.pop()
            tests = [_TESTS[each.word].format(each.rest).replace("\\\n", " ") for each in starts]
            spans = [(each.end, after.start) for each, after in itertools.pairwise([*starts, directive])]
            yield list(zip(tests, spans, strict=True))


def _stand_side_by_side(code: str, live: Sequence[Span], start: int) -> bool:
    """Tells whether the `#if` at `start` stands between two statements, and each live branch holds whole ones."""
    texts = [code[start:end] for start, end in live]
    are_balanced = all(each.count("{") == each.count("}") and each.count("(") == each.count(")") for each in texts)
    ends = (each.rstrip()[-200:] for each in (code[max(0, start - 1000) : start], *texts))
    return are_balanced and all(
        each[-1:] in ("", ";", "{", "}", ":") or re.search(_ENDS_IN_MACRO, each) for each in ends
    )
