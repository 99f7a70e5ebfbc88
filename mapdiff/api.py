"""The Python interface: one function for each kind of input."""

import io
import os
from collections.abc import Sequence
from typing import IO, TypedDict, Unpack

from mapdiff import gate
from mapdiff.config import Request
from mapdiff.errors import MapdiffError
from mapdiff.options import Options
from mapdiff.report import Report

Path = str | os.PathLike[str]


class Flags(TypedDict, total=False):
    """The keywords that all functions take. Each means what the command's flag of that name does."""

    config: Path | None
    exclude: Sequence[str] | None
    kinds: Sequence[str] | None
    ignore: Sequence[str] | None
    why: str | None
    cost: bool
    check_docs: bool
    sources: tuple[Path, Path] | None
    sources_in: Path | None


def _listed(items: Sequence[Path] | None) -> list[str] | None:
    """The items as strings. A bare string is one item, not a sequence of letters."""
    return None if items is None else [items] if isinstance(items, str) else [os.fspath(each) for each in items]


def _text(path: Path | None) -> str | None:
    return None if path is None else os.fspath(path)


def _report(subject: gate.Subject, flags: Flags) -> Report:
    """Runs a comparison. No config file is searched for, so a call gives the same report in any working folder."""
    if unknown := flags.keys() - Flags.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    request = Request(
        _text(flags.get("config")),
        exclude=_listed(flags.get("exclude")),
        kinds=_listed(flags.get("kinds")),
        ignore=_listed(flags.get("ignore")),
        options=Options(why=flags.get("why"), cost=flags.get("cost", False), check_docs=flags.get("check_docs", False)),
        sources=_listed(flags.get("sources")),
        sources_in=_text(flags.get("sources_in")),
    )
    report = gate.run(subject, request).report
    if report.has_declarations or report.maps or report.same or report.entities:
        return report
    note = "no docs to compare; for the sources, pass build=True to compare_git or compare_paths"
    return report._replace(notes=(*report.notes, note))


def compare_paths(old: Path, new: Path, *, build: bool = False, **flags: Unpack[Flags]) -> Report:
    """Compares two maps, two pages or two directories. With `build`, two folders of sources."""
    return _report(gate.TwoPaths(os.fspath(old), os.fspath(new), build), flags)


def compare_patch(patch: Path | IO[bytes], *, repository: Path = ".", **flags: Unpack[Flags]) -> Report:
    """Compares the two sides of a unified diff, given by its path or as a binary stream."""
    if isinstance(patch, io.TextIOBase):
        raise MapdiffError('the patch is a text stream; open it with "rb"')
    if isinstance(patch, bytes | bytearray) or (isinstance(patch, str) and "\n" in patch):
        raise MapdiffError("give the patch's path or a binary stream, such as io.BytesIO(data), and not its content")
    subject = gate.Patch(os.fspath(patch) if isinstance(patch, os.PathLike) else patch, os.fspath(repository))
    return _report(subject, flags)


def compare_git(
    span: str,
    paths: Sequence[str] = (),
    *,
    repository: Path = ".",
    build: bool = False,
    staged: bool = False,
    doxyfile: Path | None = None,
    **flags: Unpack[Flags],
) -> Report:
    """Compares `A..B`, `A...B`, or `A` with the working tree or the index.

    With `build` it compares their sources, and with `doxyfile` the docs that it builds from them.
    """
    subject = gate.Commits(span, _listed(paths) or (), build, staged, os.fspath(repository), doxyfile=_text(doxyfile))
    return _report(subject, flags)


def survey(revision: str = ".", paths: Sequence[str] = (), *, repository: Path = ".", **flags: Unpack[Flags]) -> Report:
    """The violations, cycles and costs in the sources of one revision. `.` is the working tree."""
    return _report(gate.OneRevision(revision, _listed(paths) or (), os.fspath(repository)), flags)
