"""Takes the `#if`s out of a file, so that the code of all its branches can be read as one text."""

import re
from typing import NamedTuple

from mapdiff.cpp.expressions import UNKNOWN, Macros, ways_to
from mapdiff.project.conditions import ALWAYS

DIRECTIVE = re.compile(r"^[^\S\n]*+#[^\S\n]*+(\w*+)((?>(?:.*\\\n)*).*)", re.MULTILINE)
"""For a text from `lexer.masked`. The groups are the directive's word and the rest of it."""
_TESTS = {"if": "{}", "ifdef": "defined {}", "ifndef": "!defined {}"}
_LATER_TESTS = {"elif": "{}", "elifdef": "defined {}", "elifndef": "!defined {}", "else": "1"}


class _Branch(NamedTuple):
    test: str
    pieces: list[str]


def spaces(text: str) -> str:
    """As long as the text, and with its line breaks."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def without_directives(masked: str) -> str:
    return DIRECTIVE.sub(lambda found: spaces(found[0]), masked)


def side_by_side(masked: str, macros: Macros = lambda _: UNKNOWN) -> str:
    """Puts spaces for each `#if`, and for each branch that `macros` rule out or that cannot stand beside the first."""
    blocks = [[_Branch("1", [])]]
    position = 0
    for found in DIRECTIVE.finditer(masked):
        word, rest = found[1], found[2].replace("\\\n", " ")
        if word not in _TESTS and not (blocks[1:] and (word in _LATER_TESTS or word == "endif")):
            continue
        blocks[-1][-1].pieces.append(masked[position : found.start()] + spaces(found[0]))
        position = found.end()
        if word in _TESTS:
            blocks.append([_Branch(_TESTS[word].format(rest), [])])
        elif word in _LATER_TESTS:
            blocks[-1].append(_Branch(_LATER_TESTS[word].format(rest), []))
        else:
            text = _joined(blocks.pop(), macros)
            blocks[-1][-1].pieces.append(text)
    return "".join(_joined(block, macros) for block in blocks) + masked[position:]


def _joined(block: list[_Branch], macros: Macros) -> str:
    texts = ["".join(branch.pieces) for branch in block]
    kept = []
    for at, branch in enumerate(block):
        if ways := ways_to(True, branch.test, macros):
            kept.append(at)
        if ways == ALWAYS:
            break
    if kept[1:] and not all(_is_whole(texts[at]) for at in kept):
        del kept[1:]
    return "".join(text if at in kept else spaces(text) for at, text in enumerate(texts))


def _is_whole(branch: str) -> bool:
    """Whether it is only whole declarations or statements, and not, say, one of two heads for the same body."""
    code = without_directives(branch).strip()
    is_balanced = code.count("{") == code.count("}") and code.count("(") == code.count(")")
    return is_balanced and (code[-1:] in ("", ";", "}") or bool(re.search(r"\n\s*[A-Z_]+(\(.*\))?$", code[-200:])))
