"""What a patch's header lines say of one file."""

import codecs
import os
import re

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.inputs.reading import as_text
from mapdiff.inputs.revision import has_docs_suffix

_INDEX = re.compile(r"index ([0-9a-f]{4,64})\.\.([0-9a-f]{4,64})(?: (\d+))?")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_TIMESTAMP = re.compile(r"\t.*| +\d{4}-\d\d-\d\d \d\d:.*")
_HEADER_WORDS = ("index ", "old mode ", "new mode ", "new file ", "deleted file ", "similarity ", "dissimilarity ")
_NULL = "/dev/null"
BINARY = "the patch holds it as binary data; make the patch with git diff --text"


class PatchEntry:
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

    def name(self, age: Age) -> str:
        """The file's name on this side or, if it is not there, on the other."""
        return self.names[age if self.exists[age] else age.other]

    def read_header_line(self, line: str) -> bool:
        """Takes in a line of git's extended header; False if it is none."""
        if found := re.match(r"(rename|copy) (from|to) (.*)", line):
            self.names[NEW if found[2] == "to" else OLD] = unquote(found[3])
            self.exact, self.copy = True, found[1] == "copy"
        elif line.startswith(("Binary files ", "GIT binary patch")):
            self.fault = BINARY
        elif line.startswith(_HEADER_WORDS):
            if found := _INDEX.match(line):
                self.blobs = found[1], found[2]
            self.link |= line.endswith(" 120000")
            self.submodule |= line.endswith(" 160000")
            self.exists[OLD] &= not line.startswith("new file ")
            self.exists[NEW] &= not line.startswith("deleted file ")
        else:
            return False
        return True

    def read_file_lines(self, old: str, new: str) -> None:
        """Takes in what follows `--- ` and `+++ `."""
        for age, text in zip(AGES, (old, new), strict=True):
            name = unquote(_TIMESTAMP.sub("", text))
            # diff -N dates a missing file at the epoch, in local time.
            if name == _NULL or re.search(r"\s(1970-01-01|1969-12-31) \d\d:\d\d:00(\.0+)? |\t\(nonexistent\)", text):
                self.exists[age] = False
            if name != _NULL and not self.exact:
                self.names[age] = name


def unquote(name: str) -> str:
    if not re.fullmatch(_QUOTED, name):
        return name
    escape = rb'\\(?:[0-3][0-7]{2}|[abtnvfr"\\])'
    data = name[1:-1].encode("utf-8", "surrogateescape")
    return as_text(re.sub(escape, lambda found: codecs.escape_decode(found[0])[0], data))


def named_entry(name: str) -> PatchEntry:
    """For a file that the patch names once, without a prefix."""
    entry = PatchEntry()
    entry.names, entry.exact = [name, name], True
    return entry


def git_entry(header: str) -> PatchEntry:
    """Splits `a/x y b/x y` at the space that leaves both halves the longest common ending."""
    entry = PatchEntry(header)
    if found := re.fullmatch(f'({_QUOTED}|[^"]+) ({_QUOTED})|({_QUOTED}) ([^"]+)', header):
        entry.names = [unquote(name) for name in found.groups() if name]
    elif cuts := [space.start() for space in re.finditer(" ", header[:4096])]:
        cut = max(cuts, key=lambda at: len(os.path.commonprefix([header[:at][::-1], header[:at:-1]])))
        entry.names = [header[:cut], header[cut + 1 :]]
    return entry
