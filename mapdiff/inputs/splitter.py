"""Cuts a stream of patch text into one entry per file.

unidiff reads the hunks (see hunks.py). It is not given the whole patch, because it holds all of it in memory,
lets one bad entry spoil the rest, and finds no files, without complaint, in coloured or CRLF text.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

import webencodings

from mapdiff import limits
from mapdiff.errors import MapdiffError
from mapdiff.inputs.entries import PatchEntry, git_entry, named_entry, unquote
from mapdiff.inputs.reading import refuse_archive
from mapdiff.inputs.revision import suffix

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_HUNK = re.compile(r"@@ -\d{1,18}(?:,(\d{1,18}))? \+\d{1,18}(?:,(\d{1,18}))? @@")
_PAGE_LINE = re.compile(
    r'(?im)^[-+ ][ \t]*<(?:!doctype html|html\b|map\b|area\b|div class="|tr class="|tr id="row_|code>#\s*include)'
)
_SUBMODULE_LOG = re.compile(r"Submodule (.+) (?:[0-9a-f]+\.\.\.?[0-9a-f]+\b.*|contains \w+ content)")
# What diff -r says in place of a file's hunks.
_LEFT_OUT = re.compile(r"Only in (.+): (.+\.(?i:map))|(?:Binary files|Symbolic links) .+ and (.+\.(?i:map)) differ")
_ONE_SIDED = re.compile(r"Only in (.+?)/?: ([^./]+)")
_SPOOL_BATCH = 1 << 20
_NO_HUNK = "the patch has no hunk for it; it may be cut off"
# Where the lines began in a diff that a web page flattened.
_FLAT_ENTRY = re.compile(r" (?=diff --git )")
_FLAT_HEADER = re.compile(
    r" (?=index [0-9a-f]+\.\.|--- |\+\+\+ |(?:new|deleted) file mode |(?:old|new) mode "
    r"|similarity index |rename (?:from|to) )"
)
_FLAT_HUNK = re.compile(r" (@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@)")
# Every line of a map starts with one of three tags. A page may have folded a context line's own space away.
_FLAT_LINE = re.compile(r" ([-+ ]?)(?=</?(?:area|map)\b)| (?=\\ No newline)", re.IGNORECASE)
_FLAT_END = re.compile(r"(?<=>)[^<>]*$")


def _unflatten(line: str) -> list[str]:
    """A flattened diff's lines. Only a map's can be told apart again, so other files keep just their headers."""
    lines: list[str] = []
    for entry in _FLAT_ENTRY.split(line.rstrip()):
        header, *hunks = _FLAT_HUNK.split(entry)
        lines += _FLAT_HEADER.split(header)
        if not re.search(r"\.(map|cmapx)\b", header, re.IGNORECASE):
            continue
        for start, body in zip(hunks[::2], hunks[1::2], strict=True):
            lines.append(start)
            pieces = _FLAT_LINE.split(body)
            for sign, text in zip(pieces[1::2], pieces[2::2], strict=True):
                lines.append(text if sign is None else (sign or " ") + _FLAT_END.sub("", text))
    return lines


def decoded_lines(stream: IO[bytes]) -> Iterator[str]:
    """Lines without their newline. Bytes that are not UTF-8 survive, so that a side can be written back exactly."""
    decoder = webencodings.IncrementalDecoder("utf-8", "surrogateescape")
    pending = ""
    head = stream.read(1 << 20)
    refuse_archive(head)
    try:
        for chunk in chain([head], iter(lambda: stream.read(1 << 20), b""), [b""]) if head else ():
            *lines, rest = decoder.decode(chunk, final=not chunk).split("\n")
            # A line past the limit is cut short, and is still long enough for its file to be refused.
            if len(pending) <= limits.MAX_FILE_BYTES:
                pending += lines[0] if lines else rest
            elif not lines and "\0" in rest:
                raise MapdiffError("binary data, not a patch")
            if lines:
                lines[0], pending = pending, rest
                yield from lines
    except UnicodeError:
        raise MapdiffError("starts as UTF-16 but is not; it may be cut off") from None
    if pending:
        yield pending


class Splitter:
    """Reads a patch once, and spools the hunks of its files."""

    def __init__(self, spool: IO[bytes]) -> None:
        self.entries: list[PatchEntry] = []
        self.one_sided: list[str] = []
        """What diff -r found in one directory only, and may be a folder, since its name has no suffix."""
        self.opening = ""
        """The start of the text outside any entry, for saying what the input is if it is no patch."""
        self._spool = spool
        self._entry: PatchEntry | None = None
        self._in_header = False
        self._old_name: str | None = None

    def feed(self, lines: Iterable[str]) -> None:
        source = iter(lines)
        for first in source:
            raw: str | None = first
            while raw is not None:
                raw = self._take(raw, source)
        self._close()

    def docs_entries(self) -> list[PatchEntry]:
        """The entries that may be of docs. Doxygen's pages can have any suffix, and then all have the same."""
        page_suffixes = {suffix(name) for entry in self.entries if entry.looks_like_page for name in entry.names}
        return [
            entry
            for entry in self.entries
            if entry.is_file and (entry.has_docs_suffix or not page_suffixes.isdisjoint(map(suffix, entry.names)))
        ]

    def _close(self) -> None:
        if entry := self._entry:
            if self._in_header and entry.blobs and all(entry.exists) and not entry.fault:
                entry.fault = _NO_HUNK
            self.entries.append(entry)
        self._entry, self._in_header = None, False

    def _open(self, entry: PatchEntry) -> PatchEntry:
        self._close()
        entry.start = entry.end = self._spool.tell()
        self._entry, self._in_header = entry, True
        return entry

    def _take(self, raw: str, source: Iterator[str]) -> str | None:
        """Handles a line outside any hunk. Returns a line that was read ahead, if any."""
        plain = _COLOUR.sub("", raw) if "\x1b" in raw else raw
        line = plain.rstrip(" \r")
        old_name, self._old_name = self._old_name, None
        entry = self._entry
        if "\r@@ -" in line:  # Saved with bare CR for line ends.
            self.feed(line.split("\r"))
        elif line.startswith(("diff --git ", "--- ")) and " +++ " in line and " @@ -" in line:
            self.feed(_unflatten(line))
        elif line.startswith("diff --git "):
            self._open(git_entry(line[11:]))
        elif line.startswith(("diff --cc ", "diff --combined ")):
            entry = self._open(named_entry(unquote(line.split(" ", 2)[2])))
            entry.fault = "a combined merge diff, which has no single old side; use git diff MERGE^1 MERGE"
        elif line.startswith("--- "):
            self._old_name = line[4:]
        elif line.startswith("+++ ") and old_name is not None:
            if not (entry and self._in_header):
                entry = self._open(PatchEntry())
            entry.read_file_lines(old_name, line[4:])
            entry.crlf, entry.coloured = plain.endswith("\r"), plain != raw
            if not entry.header and not entry.exact:
                entry.fault = _NO_HUNK
        elif entry and (hunk := _HUNK.match(line)):
            if self._in_header and not entry.header:
                entry.fault = ""
            entry.coloured |= plain != raw
            self._in_header = False
            return self._hunk(entry, hunk, source)
        elif not (entry and self._in_header and entry.read_header_line(line)):
            self._stray(line)
        return None

    def _stray(self, line: str) -> None:
        if len(self.opening) < 4096:
            self.opening += line[:4096] + "\n"
        if self._entry and re.match(r"[-+ ]<(area|/?map)\b", line):
            self._entry.fault = self._entry.fault or "the patch has more lines for it than its hunk header counts"
        elif found := _LEFT_OUT.fullmatch(line):
            entry = self._open(named_entry(found[3] or f"{found[1]}/{found[2]}"))
            entry.fault = "the patch names it but does not hold it; make the patch with diff -ruNa"
            self._close()
        elif found := _SUBMODULE_LOG.fullmatch(line):
            self._open(named_entry(found[1])).submodule = True
            self._close()
        elif found := _ONE_SIDED.fullmatch(line):
            self.one_sided.append(f"{found[1]}/{found[2]}")
            self._close()
        elif line.strip() and not self._in_header:
            self._close()

    def _hunk(self, entry: PatchEntry, header: re.Match[str], source: Iterator[str]) -> str | None:
        """Passes over one hunk by its counts, so that no line of a file is taken for a header."""
        old, new = int(header[1] or 1), int(header[2] or 1)
        tidy = entry.coloured or entry.crlf
        kept, size, ahead = [header[0]], 0, None
        for raw in source:
            line = raw
            if tidy:
                line = _COLOUR.sub("", line) if entry.coloured else line
                line = line.removesuffix("\r") if entry.crlf else line
            sign = line[:1]
            if sign == "-" and old:
                old -= 1
            elif sign == "+" and new:
                new -= 1
            elif sign in " \r" and old and new:
                old -= 1
                new -= 1
            elif sign != "\\":
                ahead = raw
                break
            kept.append(line)
            size += len(line) + 8
            if size > _SPOOL_BATCH:
                self._write(entry, kept)
                kept, size = [], 0
        self._write(entry, kept)
        if old or new:
            entry.fault = "its hunk in the patch is cut off, or is not in unified form"
        return ahead

    def _write(self, entry: PatchEntry, lines: list[str]) -> None:
        if entry.end - entry.start > 2 * limits.MAX_FILE_BYTES:
            entry.fault = str(limits.too_large())
        elif lines:
            text = "\n".join(lines) + "\n"
            if not entry.looks_like_page and not entry.has_docs_suffix:
                entry.looks_like_page = bool(_PAGE_LINE.search(text))
            self._spool.write(text.encode("utf-8", "surrogateescape"))
            entry.end = self._spool.tell()
