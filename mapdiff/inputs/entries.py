"""Cuts a stream of patch text into one entry per file, and reads each entry's header.

unidiff reads the hunks (see hunks.py). It is not given the whole patch, because it holds all of it in memory,
lets one bad entry spoil the rest, and finds no files, without complaint, in coloured or CRLF text.
"""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

import webencodings

from mapdiff import limits
from mapdiff.errors import MapdiffError
from mapdiff.inputs import archives, paste
from mapdiff.inputs.reading import as_text
from mapdiff.inputs.revision import has_docs_suffix, suffix

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_HUNK = re.compile(r"@@ -\d{1,18}(?:,(\d{1,18}))? \+\d{1,18}(?:,(\d{1,18}))? @@")
_INDEX = re.compile(r"index ([0-9a-f]{4,64})\.\.([0-9a-f]{4,64})(?: (\d+))?")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_TIMESTAMP = re.compile(r"\t.*| +\d{4}-\d\d-\d\d \d\d:.*")
_HEADER_WORDS = ("index ", "old mode ", "new mode ", "new file ", "deleted file ", "similarity ", "dissimilarity ")
_PAGE_LINE = re.compile(
    r'(?im)^[-+ ][ \t]*<(?:!doctype html|html\b|map\b|area\b|div class="|tr class="|tr id="row_|code>#\s*include)'
)
_SUBMODULE_LOG = re.compile(r"Submodule (.+) (?:[0-9a-f]+\.\.\.?[0-9a-f]+\b.*|contains \w+ content)")
# What diff -r says in place of a file's hunks.
_LEFT_OUT = re.compile(r"Only in (.+): (.+\.(?i:map))|(?:Binary files|Symbolic links) .+ and (.+\.(?i:map)) differ")
_ONE_SIDED = re.compile(r"Only in (.+?)/?: ([^./]+)")
_NULL = "/dev/null"
_SPOOL_BATCH = 1 << 20


class Entry:
    """What a patch says of one file. The hunks lie in the spool, from `start` to `end`."""

    def __init__(self, header: str = "") -> None:
        self.header = header
        self.names = ["", ""]
        self.exact = False
        """The names came from rename lines, which carry no prefix."""
        self.exists = [True, True]
        self.blobs: tuple[str, str] | None = None
        self.copy = self.link = self.submodule = self.crlf = self.coloured = False
        self.looks_like_page = False
        self.fault = ""
        self.start = self.end = 0

    @property
    def is_file(self) -> bool:
        return not self.link and not self.submodule

    @property
    def has_docs_suffix(self) -> bool:
        return any(map(has_docs_suffix, self.names))

    def read_header_line(self, line: str) -> bool:
        """Takes in a line of git's extended header; False if it is none."""
        if found := re.match(r"(rename|copy) (from|to) (.*)", line):
            self.names[found[2] == "to"] = _unquote(found[3])
            self.exact, self.copy = True, found[1] == "copy"
        elif line.startswith(("Binary files ", "GIT binary patch")):
            self.fault = "the patch holds it as binary data; make the patch with git diff --text"
        elif line.startswith(_HEADER_WORDS):
            if found := _INDEX.match(line):
                self.blobs = found[1], found[2]
            self.link |= line.endswith(" 120000")
            self.submodule |= line.endswith(" 160000")
            self.exists[0] &= not line.startswith("new file ")
            self.exists[1] &= not line.startswith("deleted file ")
        else:
            return False
        return True

    def read_file_lines(self, old: str, new: str) -> None:
        """Takes in what follows `--- ` and `+++ `."""
        for side, text in enumerate((old, new)):
            name = _unquote(_TIMESTAMP.sub("", text))
            # diff -N dates a missing file at the epoch, in local time.
            if name == _NULL or re.search(r"\s(1970-01-01|1969-12-31) \d\d:\d\d:00(\.0+)? |\t\(nonexistent\)", text):
                self.exists[side] = False
            if name != _NULL and not self.exact:
                self.names[side] = name


def _unquote(name: str) -> str:
    if not re.fullmatch(_QUOTED, name):
        return name
    escape = rb'\\(?:[0-3][0-7]{2}|[abtnvfr"\\])'
    return as_text(re.sub(escape, lambda found: codecs.escape_decode(found[0])[0], _encode(name[1:-1])))


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _git_entry(header: str) -> Entry:
    """Splits `a/x y b/x y` at the space that leaves both halves the longest common ending."""
    entry = Entry(header)
    if found := re.fullmatch(f'({_QUOTED}|[^"]+) ({_QUOTED})|({_QUOTED}) ([^"]+)', header):
        entry.names = [_unquote(name) for name in found.groups() if name]
    elif cuts := [space.start() for space in re.finditer(" ", header[:4096])]:
        cut = max(cuts, key=lambda at: len(os.path.commonprefix([header[:at][::-1], header[:at:-1]])))
        entry.names = [header[:cut], header[cut + 1 :]]
    return entry


def decoded_lines(stream: IO[bytes]) -> Iterator[str]:
    """Lines without their newline. Bytes that are not UTF-8 survive, so that a side can be written back exactly."""
    decoder = webencodings.IncrementalDecoder("utf-8", "surrogateescape")
    pending = ""
    head = stream.read(1 << 20)
    archives.refuse_archive(head)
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
        self.entries: list[Entry] = []
        self.one_sided: list[str] = []
        """What diff -r found in one directory only, and may be a folder, since its name has no suffix."""
        self.opening = ""
        """The start of the text outside any entry, for saying what the input is if it is no patch."""
        self._spool = spool
        self._entry: Entry | None = None
        self._in_header = False
        self._old_name: str | None = None

    def feed(self, lines: Iterable[str]) -> None:
        source = iter(lines)
        for first in source:
            raw: str | None = first
            while raw is not None:
                raw = self._take(raw, source)
        self._close()

    def docs_entries(self) -> list[Entry]:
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
                entry.fault = "the patch has no hunk for it; it may be cut off"
            self.entries.append(entry)
        self._entry, self._in_header = None, False

    def _open(self, entry: Entry) -> Entry:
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
        elif paste.is_flattened(line):
            self.feed(paste.unflatten(line))
        elif line.startswith("diff --git "):
            self._open(_git_entry(line[11:]))
        elif line.startswith(("diff --cc ", "diff --combined ")):
            entry = self._open(Entry())
            entry.names, entry.exact = [_unquote(line.split(" ", 2)[2])] * 2, True
            entry.fault = "a combined merge diff, which has no single old side; use git diff MERGE^1 MERGE"
        elif line.startswith("--- "):
            self._old_name = line[4:]
        elif line.startswith("+++ ") and old_name is not None:
            if not (entry and self._in_header):
                entry = self._open(Entry())
            entry.read_file_lines(old_name, line[4:])
            entry.crlf, entry.coloured = plain.endswith("\r"), plain != raw
            if not entry.header and not entry.exact:
                entry.fault = "the patch has no hunk for it; it may be cut off"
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
            entry = self._open(Entry())
            entry.names, entry.exact = [found[3] or f"{found[1]}/{found[2]}"] * 2, True
            entry.fault = "the patch names it but does not hold it; make the patch with diff -ruNa"
            self._close()
        elif found := _SUBMODULE_LOG.fullmatch(line):
            entry = self._open(Entry())
            entry.names, entry.exact, entry.submodule = [found[1]] * 2, True, True
            self._close()
        elif found := _ONE_SIDED.fullmatch(line):
            self.one_sided.append(f"{found[1]}/{found[2]}")
            self._close()
        elif line.strip() and not self._in_header:
            self._close()

    def _hunk(self, entry: Entry, header: re.Match[str], source: Iterator[str]) -> str | None:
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

    def _write(self, entry: Entry, lines: list[str]) -> None:
        if entry.end - entry.start > 2 * limits.MAX_FILE_BYTES:
            entry.fault = str(limits.too_large())
        elif lines:
            text = "\n".join(lines) + "\n"
            if not entry.looks_like_page and not entry.has_docs_suffix:
                entry.looks_like_page = bool(_PAGE_LINE.search(text))
            self._spool.write(_encode(text))
            entry.end = self._spool.tell()
