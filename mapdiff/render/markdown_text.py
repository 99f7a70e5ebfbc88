"""Text within one line of GitHub's Markdown, where a name from the input stays text."""

import re
from collections.abc import Sequence

from mapdiff.render import words
from mapdiff.report import difference

_LONGEST = 400
_PLAIN_WORD = re.compile(r"[→—…,;.:]|\(?(?:[+-]?\d[\d,.]*%?|[^\W_]+(?:['-][^\W\d_]+)*'?)\)?[,;.:]?")
_TAGS = {"": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}


def code(text: str) -> str:
    """Only a code span keeps GitHub from making a mention, a link or an emoji of text; a backslash does not."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if len(fence) > 1 else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _name_end(pieces: Sequence[str], start: int) -> int:
    """A name goes on until its quotes and brackets close, as `f(int a)` does. If they never do, it is one word."""
    quotes = brackets = 0
    for at in range(start, len(pieces)):
        word = pieces[at].lstrip("(") if at == start else pieces[at]
        quotes += word.count('"')
        brackets += word.count("(") + word.count("<") - word.count(")") - word.count(">")
        if quotes % 2 == 0 and brackets <= 0:
            return at + 1
    return start + 1


def _set_off(name: str) -> str:
    """The punctuation of the sentence around it stays outside the code span."""
    bare = name.removesuffix(".").rstrip(",;:") or name
    if bare.endswith(")") and bare.count(")") > bare.count("("):
        bare = bare[:-1] or bare
    return code(bare) + name[len(bare) :]


def _code_end(pieces: Sequence[str], start: int) -> int:
    """Code of several words, such as `N = 1<<3`, goes on up to punctuation, an aside or a plain word."""
    end = _name_end(pieces, start)
    while end < len(pieces) and pieces[end - 1][-1] not in ",;:.":
        if pieces[end - 1] != "=" and (pieces[end].startswith("(") or _PLAIN_WORD.fullmatch(pieces[end])):
            break
        end = _name_end(pieces, end)
    return end


def prose(text: str, most: int = _LONGEST) -> str:
    """A sentence with all but its plain words in code spans, which also sets off the names of files."""
    pieces, parts, start = words.clipped(text, most).split(), [], 0
    while start < len(pieces):
        plain = _PLAIN_WORD.fullmatch(pieces[start])
        end = start + 1 if plain else _code_end(pieces, start)
        run = " ".join(pieces[start:end])
        parts.append(run if plain else _set_off(run))
        start = end
    return " ".join(parts)


def path(text: str) -> str:
    return code(words.clipped(text, _LONGEST))


def where(text: str) -> str:
    """Sets off the place that `words.where` gives as code."""
    place = text.removesuffix(" (old)")
    return place and path(place) + text[len(place) :]


def _piece(piece: difference.Piece, *, is_code: bool) -> str:
    """Marks one piece of a difference. The blanks around it stay outside any code span, which would drop them."""
    text = words.printable(piece.text)
    core = text.strip()
    marked = _TAGS[piece.change].format(code(core) if is_code else prose(core, len(core)))
    return text.replace(core, marked, 1) if core else text


def marked(old: str, new: str, *, is_code: bool, verbose: bool) -> str:
    """The difference of two texts, struck out and underlined."""
    pieces = difference.excerpt(difference.pieces(old, new), verbose=verbose)
    return "".join(_piece(each, is_code=is_code) for each in pieces)
