"""Whether a file's listing, or the list of includes on its page, agrees with the text of its source."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest

from mapdiff.cpp.conditions import ALWAYS
from mapdiff.cpp.endings import may_name
from mapdiff.cpp.lexer import blank, comments, directives
from mapdiff.cpp.outline import IncludeLine
from mapdiff.cpp.preprocess import include_lines
from mapdiff.cpp.suffixes import is_c_like
from mapdiff.cpp.system_headers import is_system_header

Lines = list[tuple[int, str]]
_NOT_COMPARED = re.compile(r"[^!-~]+")
"""White space, which TAB_SIZE changes, and all beyond ASCII, which depends on INPUT_ENCODING."""
_COMMENTED_AS_C = (".java", ".cs", ".js")
_HIDING = re.compile(r"[\\@](end)?cond\b")


def _squeezed(code: str) -> Iterator[tuple[int, str]]:
    lines = enumerate(code.split("\n"), 1)
    return ((number, text) for number, line in lines if (text := _NOT_COMPARED.sub("", line)))


def _with_raw_strings(text: str) -> str:
    """Takes out the comments, and what Doxygen may take for one inside a raw string."""
    ends = [0, *(at for comment in comments(text) for at in comment.span()), len(text)]
    parts = (text[start:end] for start, end in pairwise(ends))
    code = "".join("\n" * part.count("\n") if number % 2 else part for number, part in enumerate(parts))
    return re.sub("//.*", "", code)


def _as_decoded(listed: Lines, written: Lines, lines: list[str]) -> Lines:
    """Compares a garbled line only up to its first bad byte: in Shift-JIS or GBK, half a character can be ASCII."""
    garbled = {at: text for at, text in written if "\ufffd" in lines[at - 1]}
    starts = {at: _NOT_COMPARED.sub("", blank(lines[at - 1].partition("\ufffd")[0])) for at in garbled}
    return [(at, garbled[at] if at in garbled and text.startswith(starts[at]) else text) for at, text in listed]


def _first_difference(listed: Lines, written: Lines) -> int | None:
    if "".join(text for _, text in listed) == "".join(text for _, text in written):
        return None
    end = written[-1][0] if written else 1, ""
    return next(ours[0] for theirs, ours in zip_longest(listed, written, fillvalue=end) if theirs[1] != ours[1])


def _numbered_comments(source: str) -> Iterator[tuple[int, str]]:
    line, counted = 1, 0
    for comment in comments(source):
        line, counted = line + source.count("\n", counted, comment.start()), comment.start()
        yield line, comment[0]


def _without_comment_text(listed: Lines, source: str) -> Lines:
    """Drops the rest of each `/*` comment that holds a `///`, which Doxygen lists as if it were code."""
    in_comments = {
        first + offset: _NOT_COMPARED.sub("", line)
        for first, comment in _numbered_comments(source)
        if "///" in comment or "//!" in comment
        for offset, line in enumerate(comment.split("\n")[1:], 1)
    }
    return [(number, text) for number, text in listed if text not in in_comments.get(number, "")]


def first_line_that_differs(listing: str, source: str, name: str) -> int | None:
    """The source's first line whose code is not as listed. None if they agree. `name` tells the language.

    Comments and layout do not count, since Doxygen strips some comments from a listing.
    """
    lines = source.split("\n")
    listed, written = list(_squeezed(blank(listing))), list(_squeezed(blank(source)))
    if not (is_c_like(name) or name.lower().endswith(_COMMENTED_AS_C)):
        # The lexer does not know this language's comments, so only what is listed can be looked for.
        by_number = dict(written)
        return next((min(at, len(lines)) for at, text in listed if text not in by_number.get(at, "")), None)
    if "\ufffd" in source:
        listed = _as_decoded(listed, written, lines)
    elif listed == written and 'R"' in source and "/*" not in _with_raw_strings(source):
        return _first_difference(*(list(_squeezed(_with_raw_strings(text))) for text in (listing, source)))
    return _first_difference(_without_comment_text(listed, source) if listed != written else listed, written)


def first_line_that_moved(listing: str, source: str) -> int | None:
    """For a listing that agrees: the source's first line of code that has another number there."""
    listed = dict(_squeezed(blank(listing)))
    return next((at for at, text in _squeezed(blank(source)) if listed.get(at) != text), None)


def _is_among(spelling: str, others: Iterable[str]) -> bool:
    """Tells whether another spelling names this header, which Doxygen lists once. `time.h` is not `sys/time.h`."""
    alike = (other for other in others if may_name(spelling, other))
    return any(other == spelling or not (is_system_header(spelling) or is_system_header(other)) for other in alike)


def hidden_lines(source: str) -> list[range]:
    r"""What stands between `\cond` and `\endcond`."""
    hidden, starts = [], []
    for line, comment in _numbered_comments(source) if _HIDING.search(source) else ():
        for is_end in _HIDING.findall(comment):
            if not is_end:
                starts.append(line)
            elif starts:
                hidden.append(range(starts.pop(), line + 1))
    return hidden + [range(start, len(source)) for start in starts]


def unlisted_includes(listed: Iterable[str], source: str) -> list[IncludeLine]:
    """The source's includes that Doxygen would have put on the file's page, and that are not there.

    It skips the branches that its own macros rule out, and sees only a plain `#include` with a header's name.
    """
    spellings = set(listed)
    certain = (each for each in include_lines(source) if each.ways == ALWAYS and each.spelling not in spellings)
    missing = [each for each in certain if not _is_among(each.spelling, spellings)]
    if not missing:
        return []
    lines, hidden = source.split("\n"), hidden_lines(source)
    seen = (each for each in missing if not any(each.line in section for section in hidden))
    return [each for each in seen if re.match(rf"\s*#\s*include\s*{re.escape(each.written)}", lines[each.line - 1])]


def unwritten_includes(listed: Iterable[str], source: str) -> list[str]:
    """The includes on a file's page that its source does not have. Any may be one that a macro names."""
    written = {each.spelling for each in include_lines(source)}
    extra = [each for each in listed if each not in written and not _is_among(each, written)]
    by_macro = (each.word == "#include" and each.rest[:1] not in '"<' for each in directives(source))
    return [] if extra and any(by_macro) else extra
