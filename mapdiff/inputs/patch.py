"""Opens the two sides of a unified diff: rebuilds each file from its hunks, and completes it from git if it can."""

import contextlib
import dataclasses
import functools
import hashlib
import io
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from typing import IO

from unidiff.errors import UnidiffParseError
from unidiff.patch import Hunk, PatchSet

from mapdiff import limits
from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.errors import MapdiffError, within
from mapdiff.inputs.patch_entries import BINARY, NOT_HELD, PatchEntry, docs_entries, read_entries
from mapdiff.inputs.reading import is_lfs_pointer, os_errors, read_inside
from mapdiff.inputs.repository import Repository
from mapdiff.inputs.revision import Content, Revision, Revisions, has_page_suffix, not_entered, some
from mapdiff.inputs.surrounding import SurroundingCheckout

Series = tuple[PatchEntry, ...]
"""The entries for one file, oldest first. A patch of several commits can hold more than one."""


@dataclasses.dataclass(slots=True)
class _SharedLine:
    """One line, shared by every version that has it, so that a later patch's context fills in the first version."""

    text: str | None = None


def _hunks(text: bytes) -> list[Hunk]:
    """The hunks at the start of what follows a header. The rest may be a mail's signature, or the next message."""
    whole = text.decode("utf-8", "surrogateescape")
    body = re.split(r"\n[^-+ \\@\r\n]", whole, maxsplit=1)[0]
    try:
        hunks = list(PatchSet(f"--- a\n+++ b{body}\n")[0])
    except (UnidiffParseError, ValueError) as error:
        if "Unexpected hunk" not in str(error):
            raise MapdiffError("its hunk in the patch is cut off, or is not in unified form") from None
        hunks = []
    rest = f"{whole}\n".split("\n", sum(len(hunk) + 1 for hunk in hunks) + 1)[-1]
    if not hunks or re.search(r"(?m)\A[-+ ][ \t]*<|^@@ -\d", rest):
        raise MapdiffError("the patch has more lines for it than its hunk header counts")
    return hunks


def _rows(hunk: Hunk) -> list[tuple[str, str]]:
    """Each line's sign and text, with `\\ No newline` applied to the line before it."""
    rows: list[tuple[str, str]] = []
    for line in hunk:
        if line.line_type in ("+", "-", " "):
            rows.append((line.line_type, line.value))
        elif line.line_type and rows:
            rows[-1] = rows[-1][0], rows[-1][1].removesuffix("\n")
    return rows


def _apply(first: list[_SharedLine], current: list[_SharedLine], hunks: list[Hunk]) -> list[_SharedLine]:
    """The next version after `current`. Lines past the known end are added to `first` as well."""
    result: list[_SharedLine] = []
    at = 0
    for hunk in hunks:
        start = hunk.source_start - bool(hunk.source_length)
        if start < at or start + hunk.source_length > limits.MAX_LINES:
            raise MapdiffError("its hunks in the patch overlap, or their line numbers are out of range")
        unseen = [_SharedLine() for _ in range(start + hunk.source_length - len(current))]
        first += unseen
        current += unseen
        result += current[at:start]
        at = start
        for sign, text in _rows(hunk):
            if sign == "+":
                result.append(_SharedLine(text))
                continue
            line = current[at]
            if line.text is not None and line.text.rstrip() != text.rstrip():
                raise MapdiffError("its patches do not follow on from each other; give a series oldest first")
            line.text = text
            at += 1
            if sign != "-":
                result.append(line)
    return result + current[at:]


def _is_blob(data: bytes, name: str) -> bool:
    stored = b"blob %d\0%b" % (len(data), data)
    return any(
        hashlib.new(kind, stored, usedforsecurity=False).hexdigest().startswith(name) for kind in ("sha1", "sha256")
    )


def _reaches_end(hunk: Hunk) -> bool:
    """Whether the hunk ends where the file does. Only there does it have less context after than before."""
    signs = "".join(line.line_type for line in hunk)
    before, after = len(signs) - len(signs.lstrip(" ")), len(signs) - len(signs.rstrip(" "))
    return after < before or signs.endswith("\\")


def _fill(side: list[_SharedLine], other: list[_SharedLine], data: bytes) -> bool:
    """Fills in the lines that the patch left out, on both sides, from all of one. False if they disagree."""
    texts = [line.decode("utf-8", "surrogateescape") for line in io.BytesIO(data)]
    if len(side) > len(texts) or any(line.text not in (None, text) for line, text in zip(side, texts, strict=False)):
        return False
    rest = [_SharedLine() for _ in texts[len(side) :]]
    side += rest
    other += rest
    for line, text in zip(side, texts, strict=True):
        line.text = text
    return True


def _rebuild(
    series: Series, blobs: tuple[str, str] | None, *, whole: bool, known: Sequence[bytes | None] = (None, None)
) -> tuple[Content, Content]:
    """The file before and after the hunks. `whole`: an entry made or deleted it. `known`: a side from git."""
    first: list[_SharedLine] = []
    current: list[_SharedLine] = []
    for hunks in (_hunks(body) for entry in series if (body := entry.body())):
        current = _apply(first, current, hunks)
        whole = whole or _reaches_end(hunks[-1])
    for side, other, data in (first, current, known[OLD]), (current, first, known[NEW]):
        whole |= bool(data and _fill(side, other, data))
    sides = [
        "".join(line.text or "\n" for line in side).encode("utf-8", "surrogateescape") for side in (first, current)
    ]
    if max(map(len, sides)) > limits.MAX_FILE_BYTES:
        raise limits.too_large()
    if blobs and all(map(_is_blob, sides, blobs)):
        whole = True
    elif any(line.text is None for line in first):
        whole = False
    elif not whole:
        whole = all(side.rstrip().lower().endswith((b"</map>", b"</html>", b"</svg>")) for side in sides)
    return Content(sides[OLD], not whole), Content(sides[NEW], not whole)


def _prefixes(old: str, new: str) -> tuple[str, str] | None:
    """What is left of two names without the directories and file name that they end in alike."""
    shared = os.path.commonprefix([re.split("[/:]", name)[::-1] for name in (old, new)])
    size = len("/".join(shared))
    return (old[:-size], new[:-size]) if size else None


def _strip_prefixes(entries: list[PatchEntry]) -> None:
    """Removes `a/` and `b/` or whatever stands for them, and the names of two directories that were compared."""
    found = set(filter(None, (_prefixes(*entry.names) for entry in entries if not entry.exact)))
    # git diff --no-index names a new or deleted file by one directory on both sides, so take the longest first.
    known = sorted({prefix for pair in found for prefix in pair}, key=len, reverse=True)
    usual = ("a/", "b/") if not found else ()
    # Its rename lines have no a/ and b/, but still have the directories.
    directories = [prefix.partition("/")[2] for prefix in known if re.match(r"[a-z12]/.", prefix)]
    known = sorted({*known, *(f"{letter}/{name}" for name in directories for letter in "ab")}, key=len, reverse=True)
    for entry in entries:
        if all(entry.exists) and not entry.exact and (pair := _prefixes(*entry.names)):
            entry.names = [name[len(prefix) :] for name, prefix in zip(entry.names, pair, strict=True)]
            continue
        for age, name in zip(AGES, entry.names, strict=True):
            choices = directories if entry.exact else [*known, *usual]
            entry.names[age] = name.removeprefix(next((each for each in choices if name.startswith(each)), ""))


def _continues(earlier: PatchEntry, later: PatchEntry) -> bool | None:
    """Whether one entry starts from the blob that the other ends with. None where they name no blobs."""
    if not earlier.blobs or not later.blobs:
        return None
    return earlier.blobs[NEW].startswith(later.blobs[OLD]) or later.blobs[OLD].startswith(earlier.blobs[NEW])


def _all_series(entries: list[PatchEntry]) -> list[Series]:
    """Chains the entries that continue one file, in a series (oldest first) or a log (newest first)."""
    chains: list[list[PatchEntry]] = []
    by_end: dict[str, list[PatchEntry]] = {}
    by_start: dict[str, list[PatchEntry]] = {}
    for entry in entries:
        old, new = map(entry.name, AGES)
        before, after = by_end.get(old), by_start.get(new)
        follows = _continues(before[-1], entry) if before else False
        if after and not follows and _continues(entry, after[0]):
            by_start.pop(new).insert(0, entry)
            by_start[old] = after
            continue
        # One commit may rename A to B and B to C, which is no chain; only the blobs can show that a rename is one.
        if before and not entry.copy and (follows or not before[-1].exact or (follows is None and not entry.exact)):
            by_end.pop(old).append(entry)
        else:
            chains.append(before := [entry])
            by_start[old] = before
        by_end[new] = before
    return [tuple(chain) for chain in chains]


def _page_on_disk(directory: str, name: str, blob: str) -> bytes | None:
    """The page that `git diff --no-index` read, if it is still below `directory` and has the blob's hash."""
    with contextlib.suppress(MapdiffError, ValueError):
        if has_page_suffix(name) and len(blob) > 6:
            return data if _is_blob(data := read_inside(directory, name.removeprefix("b/")), blob) else None
    return None


def _contents(series: Series, read_blob: Callable[[str], bytes | None]) -> tuple[Content, Content]:
    """The file before and after a series. Its blobs stand in for binary data, and for lines that the hunks omit."""
    indexed = [entry.blobs for entry in series if entry.blobs]
    blobs = (indexed[0][OLD], indexed[-1][NEW]) if indexed else None
    fault = next((entry.fault for entry in series if entry.fault), "")
    sides = None if fault else _rebuild(series, blobs, whole=not all(all(entry.exists) for entry in series))
    if blobs and (sides[OLD].partial if sides else fault == BINARY):
        old, new = (read_blob(name) if name.strip("0") else b"" for name in blobs)
        if old is not None and new is not None:
            return Content(old), Content(new)
        if sides and (old or new):
            return _rebuild(series, blobs, whole=False, known=(old, new))
    if not sides:
        raise MapdiffError(fault)
    return sides


def _notes(entries: list[PatchEntry]) -> tuple[str, ...]:
    kinds = "submodule", "link", "folder"
    submodules, links, folders = ({entry.name(NEW) for entry in entries if entry.kind == kind} for kind in kinds)
    unheld = f"not compared: {some(folders)}, which the patch names but does not hold; make it with diff -ruNa"
    return not_entered(submodules, links) + ((unheld,) if folders else ())


def _revisions(entries: list[PatchEntry], repository: Repository) -> Revisions:
    docs = docs_entries(entries)
    full_names = {entry.blobs[NEW]: entry.names[NEW] for entry in docs if entry.blobs}
    _strip_prefixes([*docs, *(entry for entry in entries if entry.kind in ("link", "submodule"))])
    all_series = _all_series(docs)
    old = {each[0].names[OLD]: each for each in all_series if each[0].exists[OLD] and not each[0].copy}
    new = {each[-1].names[NEW]: each for each in all_series if each[-1].exists[NEW]}
    renames = {path: series[-1].names[NEW] for path, series in old.items() if series[-1].exists[NEW]}
    has_git = functools.cache(lambda: repository.ask("rev-parse", "--git-dir"))

    def read_blob(blob: str) -> bytes | None:
        found = repository.blobs.find(blob) if has_git() else None
        return _page_on_disk(repository.directory, full_names.get(blob, ""), blob) if found is None else found

    contents = functools.lru_cache(maxsize=8)(lambda series: _contents(series, read_blob))

    def differs(path: str) -> bool:
        return old[path] != new[path] or any(entry.fault or entry.has_hunks for entry in old[path])

    def read(series: Series, age: Age) -> Content:
        if is_lfs_pointer((content := contents(series)[age]).data):
            raise MapdiffError("the patch holds only its Git LFS pointer; compare the commits with --git")
        return content

    before = Revision(old.keys(), lambda path: read(old[path], OLD))
    after = Revision(new.keys(), lambda path: read(new[path], NEW))
    others, notes = tuple(sorted(entry.name(NEW) for entry in set(entries).difference(docs))), _notes(entries)
    unreadable = tuple((entry.name(NEW), NOT_HELD) for entry in docs if entry.fault == NOT_HELD)
    return Revisions(
        before, after, differs, renames=renames, whole=False, unreadable=unreadable, others=others, notes=notes
    )


@contextlib.contextmanager
def open_patch(patch: str | IO[bytes], directory: str = ".") -> Iterator[Revisions]:
    """Opens a path or a stream. What is in `directory`, or its repository, completes the files held in part."""
    with contextlib.ExitStack() as stack:
        repository = stack.enter_context(Repository(directory))
        spool = stack.enter_context(tempfile.SpooledTemporaryFile(max_size=16 << 20))
        with within(patch if isinstance(patch, str) else "standard input"), os_errors():
            stream = stack.enter_context(open(patch, "rb")) if isinstance(patch, str) else patch
            entries = read_entries(stream, spool)
        yield _revisions(entries, repository)._replace(sources=(None, SurroundingCheckout(directory)))
