"""Parts of sentences, and what keeps text from the input harmless in a terminal or a log."""

import unicodedata
from collections.abc import Iterable, Sequence

from mapdiff.report.basics import Location, Ref, plural

SIGNS = {"added": "+", "removed": "-", "altered": "~", "violation": "!", "warning": "!", "cycle": "!", "mended": "-"}
FEW = 4
"""How many names a sentence lists, unless all are asked for."""


class CodeLine(str):
    """A line that is source code, and no sentence."""


def _visible(char: str) -> str:
    """An escape for controls, invisible characters and the stand-ins for bytes that are not UTF-8. Spaces stay."""
    return char if char.isprintable() or unicodedata.category(char) == "Zs" else char.encode("unicode_escape").decode()


def printable(text: str) -> str:
    """One line that neither a terminal nor a CI runner will act on. GitHub obeys `##[` anywhere in a line."""
    if not text.isprintable():
        text = "".join(map(_visible, text))
    return text.replace("##[", "##\\[")


def clipped(text: str, most: int) -> str:
    """Printable, and no longer than this."""
    text = printable(text)
    return text if len(text) <= most else text[: most - 1] + "…"


def line_start(text: str) -> str:
    """For printable text that begins a line, where GitHub also obeys `::`."""
    return text.replace("::", "\\::", 1) if text.lstrip().startswith("::") else text


def joined(*parts: str | None, by: str = ", ") -> str:
    """The parts that are not empty."""
    return by.join(filter(None, parts))


def aside(*parts: str, by: str = ", ") -> str:
    """In brackets, to end a sentence with. Empty if all parts are."""
    return f" ({joined(*parts, by=by)})" if any(parts) else ""


def tally(counts: Iterable[tuple[int, str]], noun: str) -> str:
    """As in `129 nodes moved, 52 renumbered`. A count of nought is left out."""
    parts: list[str] = []
    for count, word in counts:
        if count:
            parts.append(f"{count:,} {word}" if parts else f"{plural(count, noun)} {word}")
    return ", ".join(parts)


def names(refs: Sequence[Ref], most: int | None = FEW, *, count_rest: bool = True) -> str:
    """As in `a.h, b.h and 3 more`. Unnamed ones come last."""
    named = [ref.text for ref in refs if ref.name][:most]
    rest = len(refs) - len(named)
    if not named:
        return refs[0].text if rest == 1 else plural(rest, "unnamed node")
    others = f"{rest:,} {'unnamed' if most is None else 'more'}" if count_rest else "more"
    return ", ".join(named) + (f" and {others}" if rest else "")


def path_and_line(location: Location | None, beside: str = "") -> str:
    """In the form that editors and terminals make a link of. Empty if it would add nothing to the text `beside` it."""
    if location and location.line:
        return f"{location.path}:{location.line}"
    return location.path if location and location.path not in beside else ""
