"""A diff that a web page flattened onto one line."""

import re

_ENTRY = re.compile(r" (?=diff --git )")
_HEADER = re.compile(
    r" (?=index [0-9a-f]+\.\.|--- |\+\+\+ |(?:new|deleted) file mode |(?:old|new) mode "
    r"|similarity index |rename (?:from|to) )"
)
_HUNK = re.compile(r" (@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@)")
# Every line of a map starts with one of three tags. A page may have folded a context line's own space away.
_LINE = re.compile(r" ([-+ ]?)(?=</?(?:area|map)\b)| (?=\\ No newline)", re.IGNORECASE)
_END = re.compile(r"(?<=>)[^<>]*$")


def is_flattened(line: str) -> bool:
    return line.startswith(("diff --git ", "--- ")) and " +++ " in line and " @@ -" in line


def unflatten(line: str) -> list[str]:
    """The diff's lines. Only a map's lines can be told apart again, so other files keep just their headers."""
    lines: list[str] = []
    for entry in _ENTRY.split(line.rstrip()):
        header, *hunks = _HUNK.split(entry)
        lines += _HEADER.split(header)
        if not re.search(r"\.(map|cmapx)\b", header, re.IGNORECASE):
            continue
        for start, body in zip(hunks[::2], hunks[1::2], strict=True):
            lines.append(start)
            pieces = _LINE.split(body)
            for sign, text in zip(pieces[1::2], pieces[2::2], strict=True):
                lines.append(text if sign is None else (sign or " ") + _END.sub("", text))
    return lines
