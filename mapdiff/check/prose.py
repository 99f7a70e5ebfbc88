"""Tells which words of a comment or a Markdown file a page must show, whatever Doxygen makes of the markup."""

import re
from typing import NamedTuple

from mapdiff.declarations.model import Declaration
from mapdiff.doxygen.entries.text import DIAGRAM

_PLAIN_COMMAND = re.compile(
    "[abcenp]|em|li|arg|brief|short|details|t?param|returns?|result|retval|throws?|exception|note|remarks?|warning|par"
    "|attention|important|pre|post|invariant|see|sa|since|authors?|version|date|copyright|(?:end)?parblock"
)
"""Its text is always shown, and it adds no more than a heading."""
_MARKUP = re.compile(
    r"""(?sx)
      <!--.*?(?:-->|\Z) | !\[[^][]*](?:\([^()]*\)(?:\{[^{}]*})?)?
    | @f[$[({].*?(?:@f[]$)}]|\Z) | \$\$.*?\$\$ | \$[^$\n]{1,200}\$
    | @(?P<block>internal|if|cond|\w+only|dot|msc)(?:not)?\b.*?(?:@end(?P=block)\b|\Z)
    | @startuml.*?(?:@enduml|\Z) | <(?P<tag>script|style)\b.*?(?:</(?P=tag)>|\Z)
    | (?:(?P<fence>```+|~~~+)|@code\b|@verbatim\b)[\w{}.+]* (?P<code>.*?) (?:(?P=fence)|@endcode|@endverbatim|\Z)
    | @(?:ref|subpage|anchor|link|(?:sub)*section|(?:sub)*paragraph|page)\s+[^\s(]+(?:\([^()]*\))?
    | ]\([^()]*\) | ]\ ?\[[^][]*] | \[[^][\n]*]:\ *\S+(?:\ +"[^"]*")? | \[(?:TOC|![A-Z]+)] | \Anotitle | \$\(\w+\)
    | &\#?\w+; | (?<!\w):[\w+-]+: | (?<!\S)[^\s\ufffd]*+\ufffd\S* | (?<![\w.+-])[\w.+-]++@\w+\.[\w.]+
    | @(?P<command>[a-zA-Z]+)(?:\s*\[(?!(?:in|out|in,\s*out)])[\w, ]*])?
    | (?P<paragraph>\n[ \t]*\n)
    | \[[ xX]] | \{[#:][^{}]*} | (?<!\w)\w+://\S+ | </?\w[^<>]*> | \((?:[cCrR]|tm|TM)\) | (?<![\w.])\d+[.)](?=\s)
    | [.?!:](?=\s)
    """
)
"""What a page may show otherwise or not at all, and the ends of sentences."""
_WORD = re.compile(r"[0-9a-z]+|[^\W_]")
"""Beyond ASCII each character counts as one, since Chinese has no spaces."""
_NOT_WRITTEN = re.compile(
    rf" \(\w+://\S*\)| \[\S+\.(?:png|jpe?g|gif|svg)\S*]| {re.escape(DIAGRAM)}"
    r"|</?(?:tt|strong|em)>|&[lr][sd]quo;|\.nosp@m\."
)
"""On a page: the targets of links and pictures, markup that some versions leave in a heading, and a spam trap."""


class Run(NamedTuple):
    """Words that stand together in a text, and so on its page."""

    text: str
    letters: str
    lines_before: int
    is_certain: bool
    """Otherwise it is code, whose comments Doxygen may strip, or it may be the argument of an unknown command."""


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def letters_of(text: str) -> str:
    """Returns what neither punctuation nor markup inside a word changes."""
    return "".join(words_of(text))


def phrases_of(text: str) -> set[tuple[str, str, str]]:
    words = words_of(text)
    return set(zip(words, words[1:], words[2:], strict=False))


def page_text(entry: Declaration) -> str:
    """Returns an entry's text, with its title if the author gave one."""
    return _NOT_WRITTEN.sub("", f"{entry.name if entry.what in ('page', 'group') else ''} {entry.comment}")


def runs_of(written: Declaration) -> list[Run]:
    """Cuts a comment or a guide at its markup."""
    text = re.sub(r"\\(?=[a-z])", "@", written.comment or "") + "\n\n"
    runs, is_certain, start, line = [], True, 0, 0
    for markup in _MARKUP.finditer(text):
        plain, command = text[start : markup.start()], markup["command"] or ""
        if letters := letters_of(plain):
            runs.append(Run(plain, letters, line + plain.count("\n") - plain.lstrip().count("\n"), is_certain))
        if letters := letters_of(markup["code"] or ""):
            runs.append(Run(markup["code"], letters, line, is_certain=False))
        line, start = line + text.count("\n", start, markup.end()), markup.end()
        if command and not _PLAIN_COMMAND.fullmatch(command):
            is_certain = False
        elif markup["paragraph"] or len(command) > len("em"):  # The commands within a paragraph have short names.
            is_certain = True
    return runs
