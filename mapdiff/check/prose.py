"""Tells which words of a comment or a Markdown file a page must show, whatever Doxygen makes of the markup."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from mapdiff.declarations.model import Declaration

_PLAIN_COMMAND = re.compile(
    "[abcenp]|em|li|arg|brief|short|details|t?param|returns?|result|retval|throws?|exception|note|remarks?|warning|par"
    "|attention|important|pre|post|invariant|see|sa|since|authors?|version|date|copyright|(?:end)?parblock"
)
"""Its text is always shown, and it adds no more than a heading."""
_MARKUP = re.compile(
    r"""(?sx)
      (?P<other> <!--.*?(?:-->|\Z) | !\[[^][]*](?:\([^()]*\)(?:\{[^{}]*})?)?
        | @f[$[({].*?(?:@f[]$)}]|\Z) | \$\$.*?\$\$ | \$[^$\n]{1,200}\$
        | @(?P<block>internal|if|cond|\w+only|dot|msc|code|verbatim)(?:not)?\b.*?(?:@end(?P=block)\b|\Z)
        | @startuml.*?(?:@enduml|\Z) | <(?P<tag>script|style)\b.*?(?:</(?P=tag)>|\Z)
        | (?P<fence>```+|~~~+).*?(?:(?P=fence)|\Z)
        | @(?:ref|subpage|anchor|link|(?:sub)*section|(?:sub)*paragraph|page)\s+[^\s(]+(?:\([^()]*\))?
        | ]\([^()]*\) | ]\ ?\[[^][]*] | \[[^][\n]*]:\ *\S+(?:\ +"[^"]*")? | \[(?:TOC|![A-Z]+)] | \$\(\w+\)
        | &\#?\w+; | (?<!\w):[\w+-]+: | (?<!\S)[^\s\ufffd]*+\ufffd\S* | (?<![\w.+-])[\w.+-]++@\w+\.[\w.]+ )
    | @(?P<command>[a-zA-Z]+)(?:\s*\[[\w, ]*])?
    | (?P<paragraph>\n[ \t]*\n)
    | \[[ xX]] | \{[#:][^{}]*} | (?<!\w)\w+://\S+ | </?\w[^<>]*> | \((?:[cCrR]|tm|TM)\) | (?<![\w.])\d+[.)](?=\s)
    | [.?!:](?=\s)
    """
)
_WORD = re.compile(r"[0-9a-z]+|[^\W_]")
"""Beyond ASCII each character counts as one, since Chinese has no spaces."""
_NOT_WRITTEN = re.compile(
    r" \(\w+://\S*\)| \[\S+\.(?:png|jpe?g|gif|svg)\S*]|</?(?:tt|strong|em)>|&[lr][sd]quo;|\.nosp@m\."
)
"""On a page: the targets of links and pictures, markup that some versions leave in a heading, and a spam trap."""
_BETWEEN_WORDS = re.compile(r"[@\\](?:ref \S+ \"|[a-z]+)|</?[a-z][^<>]*>|]\([^()]*\)|]\[[^][]*]|&\w+;")
Phrase = tuple[str, str, str]


class Run(NamedTuple):
    """Words that stand together in a text, and so on its page."""

    text: str
    letters: str
    lines_before: int


class Prose(NamedTuple):
    runs: list[Run]
    markup: set[str]
    """The commands, and the start of all else that is more than plain text."""
    is_plain: bool
    """Whether it lacks all markup that may put other words on the page, such as an alias or `\\copydoc`."""


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def letters_of(text: str) -> str:
    """Returns what neither punctuation nor markup inside a word changes."""
    return "".join(words_of(text))


def phrases_of(text: str) -> Iterator[Phrase]:
    words = words_of(text)
    return zip(words, words[1:], words[2:], strict=False)


def phrases_in(source: str) -> Iterator[Phrase]:
    """Yields each three words that may follow each other on a page, whether or not markup counts as such."""
    yield from phrases_of(source)
    yield from phrases_of(_BETWEEN_WORDS.sub(" ", source))


def page_text(entry: Declaration) -> str:
    """Returns an entry's text, with its title if the author gave one."""
    return _NOT_WRITTEN.sub("", f"{entry.name if entry.what in ('page', 'group') else ''} {entry.comment}")


@functools.lru_cache(maxsize=4096)
def read_prose(text: str) -> Prose:
    text = re.sub(r"\\(?=[a-z])", "@", text) + "\n\n"
    runs, found = [], set()
    is_plain, is_shown, start, line = True, True, 0, 0
    for markup in _MARKUP.finditer(text):
        plain = text[start : markup.start()]
        if is_shown and (letters := letters_of(plain)):
            runs.append(Run(plain, letters, line + plain.count("\n") - plain.lstrip().count("\n")))
        line, start = line + text.count("\n", start, markup.end()), markup.end()
        command = markup["command"]
        found.add(command or (markup["other"] or "")[:4])
        is_unknown = bool(command) and not _PLAIN_COMMAND.fullmatch(command)
        is_plain &= not (is_unknown or markup["other"])
        # An unknown command may take the rest of its paragraph for an argument. Those within one have short names.
        starts_paragraph = markup["paragraph"] or len(command or "") > len("em")
        is_shown = bool(is_shown or starts_paragraph) and not is_unknown
    return Prose(runs, found, is_plain)
