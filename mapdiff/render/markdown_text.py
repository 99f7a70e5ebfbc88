"""Text within one line of GitHub's Markdown, where a name from the input stays text."""

import re
from collections.abc import Sequence

from mapdiff.render import difference, words
from mapdiff.render.outline import Item
from mapdiff.report.changes import Finding

_LONGEST = 400
_PLAIN_WORD = re.compile(r"[→—]|\(?(?:[+-]?\d[\d,.]*%?|[^\W_]+(?:['-][^\W\d_]+)*'?)\)?[,;.:]?")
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


def prose(text: str) -> str:
    """A sentence with all but its plain words in code spans, which also sets off the names of files."""
    pieces, parts, start = words.clipped(text, _LONGEST).split(), [], 0
    while start < len(pieces):
        plain = _PLAIN_WORD.fullmatch(pieces[start])
        end = start + 1 if plain else _name_end(pieces, start)
        run = " ".join(pieces[start:end])
        parts.append(run if plain else _set_off(run))
        start = end
    return " ".join(parts)


def path(text: str) -> str:
    return code(words.clipped(text, _LONGEST))


def where(text: str) -> str:
    """For what `words.where` gives."""
    place = text.removesuffix(" (old)")
    return place and path(place) + text[len(place) :]


def _piece(piece: difference.Piece) -> str:
    """The blanks around it stay outside the code span, which would drop them."""
    text = words.printable(piece.text)
    core = text.strip()
    return text.replace(core, _TAGS[piece.change].format(code(core)), 1) if core else text


def sentence(item: Item) -> str:
    """As `words.sentence`, with a difference struck out and underlined."""
    if isinstance(item, Finding) and (values := difference.values(item)):
        return f"{prose(difference.title(item))}: {''.join(map(_piece, difference.pieces(*values)))}"
    return prose(words.sentence(item))
