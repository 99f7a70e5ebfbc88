"""Cuts a stream of patch text at its headers, into one entry for each file.

unidiff reads the hunks (see patch.py). It is not given the whole patch, because it holds all of it in memory,
lets one bad entry spoil the rest, and finds no files, without complaint, in coloured or CRLF text.
Here a line is kept with the newline before it, for which a regular expression can search quickly.
"""

import codecs
import os
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

import webencodings

from mapdiff import limits
from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import as_text, refuse_archive
from mapdiff.inputs.revision import has_docs_suffix, suffix

BINARY = "the patch holds it as binary data; make the patch with git diff --text"
NOT_HELD = "the patch names it but does not hold it; make the patch with diff -ruNa"
_CHUNK = 1 << 20
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_DOCS_NAME = r".+\.(?i:map|html)"
_IN_HEADER = r"(?:index|old|new|deleted|(?:dis)?similarity|rename|copy|Binary|GIT|---|\+\+\+) "
# A removed and an added line can look like the --- and +++ lines too, but hardly before a hunk or with such a name.
_HEADER = re.compile(
    rf"\n(diff --(?:git|cc|combined) .*(?:\n{_IN_HEADER}.*)*|--- .*\n\+\+\+ (?:.*(?=\n@@ -)|{_DOCS_NAME}.*)"
    rf"|Only in .+: (?:{_DOCS_NAME}|[^./\n]+)[ \r]*$|(?:Binary files|Symbolic links) {_DOCS_NAME} differ"
    r"|Submodule .+ (?:[0-9a-f]+\.\.\.?[0-9a-f]+\b.*|contains \w+ content))",
    re.MULTILINE,
)
_LAST_LINE_OUTSIDE_HEADER = re.compile(rf"(?s:.*)\n(?!{_IN_HEADER}|@@ )(?=.*\n)")
_PAGE_LINE = re.compile(
    r'(?i)\n[-+ ][ \t]*<(?:!doctype html|html\b|map\b|area\b|div class="|tr class="|tr id="row_|code>#\s*include)'
)
_NOT_PATCHES = (
    (r"\A\nmapdiff \S", "the output of mapdiff's git driver; give git diff the option --no-ext-diff"),
    (r"^\*{15}\r?$", "a context diff; make a unified one with diff -u"),
    (r"^\d+(,\d+)?[acd]\d+(,\d+)?\r?$", "a diff in the old default form; make a unified one with diff -u"),
    (r"^\W*@@ -\d", "holds hunks that follow no --- and +++ lines; it may be quoted, indented or cut off"),
    (r"(?i)<(map|area)\b|^base referer", "one map, not a patch; give two to compare: mapdiff OLD NEW"),
    (r"^Only in .+: ", "names files that are on one side only, but holds none; make it with diff -ruNa"),
    (r"^version https://git-lfs", "a Git LFS pointer; fetch the file with git lfs pull"),
    (r"\x00", "binary data, not a patch"),
    (r"\S", "not a unified diff"),
)
# Where the lines began in a diff that a web page flattened.
_FLAT_HEADER = re.compile(
    r" (?=index [0-9a-f]+\.\.|--- |\+\+\+ |(?:new|deleted) file mode |(?:old|new) mode "
    r"|similarity index |rename (?:from|to) )"
)
# Every line of a map starts with one of three tags. A page may have folded a context line's own space away.
_FLAT_LINE = re.compile(r" ([-+ ]?)(?=</?(?:area|map)\b)| (?=\\ No newline)", re.IGNORECASE)


class PatchEntry:
    """What a patch says of one file. Its hunks wait in a spool that all entries share."""

    def __init__(self, header: str, spool: IO[bytes], *, has_hunks: bool) -> None:
        self.names, self.exists = ["", ""], [True, True]
        self.exact = False
        """The names carry no prefix, as in rename lines."""
        self.kind = "file"
        """Or a link, a submodule, or a folder that diff -r found on one side only."""
        self.blobs: tuple[str, str] | None = None
        self.fault = ""
        self.copy = self.looks_like_page = False
        self.has_hunks, self.crlf = has_hunks, header.endswith("\r")
        self._spool, self._start, self._size = spool, spool.tell(), 0
        for line in header.split("\n"):
            self._read_header_line(line.rstrip(" \r"))
        if not (has_hunks or self.fault) and ((self.blobs and all(self.exists)) or "\n+++ " in header):
            self.fault = "the patch has no hunk for it; it may be cut off"

    def name(self, age: Age) -> str:
        """The file's name on this side or, if it is not there, on the other."""
        return self.names[age if self.exists[age] else age.other]

    def _read_header_line(self, line: str) -> None:
        if line.startswith("diff --git "):
            self.names = _git_names(line.removeprefix("diff --git "))
        elif found := re.match(r"diff --\w+ (.*)", line):
            self.names, self.exact = [_unquote(found[1])] * 2, True
            self.fault = "a combined merge diff, which has no single old side; use git diff MERGE^1 MERGE"
        elif line.startswith(("--- ", "+++ ")):
            age = OLD if line[0] == "-" else NEW
            name = _unquote(re.sub(r"\t.*| +\d{4}-\d\d-\d\d \d\d:.*", "", line[4:]))
            # diff -N dates a missing file at the epoch, in local time.
            is_missing = re.search(r"\s(1970-01-01|1969-12-31) \d\d:\d\d:00(\.0+)? |\t\(nonexistent\)", line)
            self.exists[age] &= name != "/dev/null" and not is_missing
            if name != "/dev/null" and not self.exact:
                self.names[age] = name
        elif found := re.match(r"(rename|copy) (from|to) (.*)", line):
            self.names[NEW if found[2] == "to" else OLD] = _unquote(found[3])
            self.exact, self.copy = True, found[1] == "copy"
        elif line.startswith(("Binary ", "GIT ")) and any(self.names):
            self.fault = self.fault or BINARY
        elif found := re.match(r"Submodule (.+) (?:[0-9a-f]+\.\.|contains)", line):
            self.names, self.exact, self.kind = [found[1]] * 2, True, "submodule"
        elif found := re.match(r"Only in (.+?)/?: (.+)|.+ and (.+) differ", line):  # diff -r, in place of hunks.
            name = found[3] or f"{found[1]}/{found[2]}"
            self.names, self.exact, self.kind = [name] * 2, True, "file" if has_docs_suffix(name) else "folder"
            self.fault = NOT_HELD
        else:
            if found := re.match(r"index ([0-9a-f]{4,64})\.\.([0-9a-f]{4,64})", line):
                self.blobs = found[1], found[2]
            self.kind = {" 120000": "link", " 160000": "submodule"}.get(line[-7:], self.kind)
            for age, words in zip(AGES, ("new file ", "deleted file "), strict=True):
                self.exists[age] &= not line.startswith(words)

    def add(self, text: str) -> None:
        """Spools more of what follows the header."""
        if self._size > 2 * limits.MAX_FILE_BYTES:
            self.fault = str(limits.too_large())
        elif self.has_hunks:
            if not self.looks_like_page and not any(map(has_docs_suffix, self.names)):
                self.looks_like_page = bool(_PAGE_LINE.search(text))
            lines = text.replace("\r\n", "\n").removesuffix("\r") if self.crlf else text
            self._size += self._spool.write(lines.encode("utf-8", "surrogateescape"))

    def body(self) -> bytes:
        self._spool.seek(self._start)
        return self._spool.read(self._size)


def _unquote(name: str) -> str:
    if not re.fullmatch(_QUOTED, name):
        return name
    escape = rb'\\(?:[0-3][0-7]{2}|[abtnvfr"\\])'
    data = name[1:-1].encode("utf-8", "surrogateescape")
    return as_text(re.sub(escape, lambda found: codecs.escape_decode(found[0])[0], data))


def _git_names(both: str) -> list[str]:
    """Splits `a/x y b/x y` at the space that leaves both halves the longest common ending."""
    if found := re.fullmatch(f'({_QUOTED}|[^"]+) ({_QUOTED})|({_QUOTED}) ([^"]+)', both):
        return [_unquote(name) for name in found.groups() if name]
    cuts = [space.start() for space in re.finditer(" ", both[:4096])] or [0]
    cut = max(cuts, key=lambda at: len(os.path.commonprefix([both[:at][::-1], both[:at:-1]])))
    return [both[:cut], both[cut + 1 :]]


def _unflattened(found: re.Match[str]) -> str:
    """A flattened diff's lines. Only a map's can be told apart again, so other files keep just their headers."""
    if " +++ " not in found[0]:
        return found[0]
    lines = [""]
    for entry in re.split(r" (?=diff --git )", found[0].strip()):
        header, *hunks = re.split(r" (@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@)", entry)
        lines += _FLAT_HEADER.split(header)
        if not re.search(r"\.(map|cmapx)\b", header, re.IGNORECASE):
            continue
        for start, body in zip(hunks[::2], hunks[1::2], strict=True):
            lines.append(start)
            pieces = _FLAT_LINE.split(body)
            for sign, text in zip(pieces[1::2], pieces[2::2], strict=True):
                lines.append(text if sign is None else (sign or " ") + re.sub(r"(?<=>)[^<>]*$", "", text))
    return "\n".join(lines)


def _blocks(stream: IO[bytes]) -> Iterator[str]:
    """The text without colours, in blocks that cut no header. Bytes that are not UTF-8 survive, for `--split`."""
    refuse_archive(head := stream.read(_CHUNK))
    chunks, pending = chain([head], iter(lambda: stream.read(_CHUNK), b"")), "\n"
    try:
        for text in webencodings.iter_decode(chunks, "utf-8", "surrogateescape")[0]:
            pending += text
            if "\n\x1b[" in pending:
                pending = re.sub(r"\x1b\[[0-9;]*[mK]", "", pending)
            cut = found.end() - 1 if (found := _LAST_LINE_OUTSIDE_HEADER.match(pending)) else 0
            if len(pending) - cut > limits.MAX_FILE_BYTES:
                if "\0" in text:
                    raise MapdiffError("binary data, not a patch")
                cut = len(pending)
            yield pending[:cut]
            pending = pending[cut:]
    except UnicodeError:
        raise MapdiffError("starts as UTF-16 but is not; it may be cut off") from None
    yield pending.removesuffix("\n")


def read_entries(stream: IO[bytes], spool: IO[bytes]) -> list[PatchEntry]:
    """Reads a patch to its end, and spools its hunks. Raises for text that is no patch, and says what it is."""
    entries: list[PatchEntry] = []
    opening = ""
    for block in _blocks(stream):
        opening += block[: 4096 - len(opening)]
        lines = block.replace("\r", "\n") if "\r@@ -" in block and "\n@@ -" not in block else block
        parts = _HEADER.split(re.sub(r"\n(?:diff --git|---) .* @@ -.*", _unflattened, lines))
        for header, text in zip(["", *parts[1::2]], parts[::2], strict=True):
            if header:
                entries.append(PatchEntry(header, spool, has_hunks=text.startswith("\n@@ -")))
            if entries:
                entries[-1].add(text)
    if all(entry.kind == "folder" for entry in entries):
        for sign, reason in _NOT_PATCHES:
            if re.search(sign, opening, re.MULTILINE):
                raise MapdiffError(reason)
    return entries


def docs_entries(entries: list[PatchEntry]) -> list[PatchEntry]:
    """The entries that may be of docs. Doxygen's pages can have any suffix, and then all have the same."""
    page_suffixes = {suffix(name) for entry in entries if entry.looks_like_page for name in entry.names}
    files = (entry for entry in entries if entry.kind == "file")
    return [
        each for each in files if any(has_docs_suffix(name) or suffix(name) in page_suffixes for name in each.names)
    ]
