"""Cuts each documentation comment down to its brief description, which is all that a report shows of it."""

import re

_DOC_COMMENT = re.compile(r"/(?:\*[*!](?![*/<])(?s:.*?)(?:\*/|\Z)|/[/!](?![/<]).*(?:\n[ \t]*//[/!].*)*)")
_MARGIN = re.compile(r"\n[ \t]*(?:\*+|//[/!]+)?")
_NOT_ABOUT_CODE = re.compile(r"[@\\](?:file|dir|(?:def|addto|weak)group|(?:main)?page|name|example|[{}])(?!\w)")
_BRIEF = re.compile(r"[@\\](?:brief|short)\b")
_INLINE_COMMAND = re.compile(r"[@\\](?:[abcenp]|em|ref)\b")
_END = re.compile(r"\.\s|\n\s*\n|[@\\][a-z]{2}")


def with_brief_comments(text: str) -> str:
    """Each comment still ends on the line on which it did."""
    return _DOC_COMMENT.sub(_shortened, text)


def _shortened(comment: re.Match[str]) -> str:
    text, start, is_block = comment[0], comment.start(), comment[0].startswith("/*")
    before = comment.string[max(0, start - 200) : start].rpartition("\n")[2]
    # After code on its line, it may be part of a string. A line comment with `*/` may end a block comment around it.
    if before.strip() or is_block != ("*/" in text):
        return text
    brief, line_ends = _brief(text[3:-2] if is_block else text[3:]), "\n" * text.count("\n")
    if is_block:
        return f"/** {brief}{line_ends} */" if brief else f"/* {line_ends} */"
    return f"{line_ends}/// {brief}" if brief else line_ends


def _brief(text: str) -> str:
    if _NOT_ABOUT_CODE.search(text):
        return ""
    if brief := _BRIEF.search(text):
        text = text[brief.end() :]
    text = _INLINE_COMMAND.sub("", _MARGIN.sub("\n", text)).strip()
    end = _END.search(text)
    return " ".join(text[: end.start() + end[0].startswith(".") if end else None].split()).rstrip("\\")
