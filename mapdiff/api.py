"""The Python interface: one function for each kind of input."""

import io
import os
from collections.abc import Sequence
from typing import IO, TypeVar

from mapdiff import gate
from mapdiff.config import Request
from mapdiff.errors import MapdiffError
from mapdiff.options import Options
from mapdiff.report import Report

__all__ = ["MapdiffError", "Report", "compare_git", "compare_patch", "compare_paths", "survey"]

Path = str | os.PathLike[str]
Texts = Sequence[str]
_Item = TypeVar("_Item")


def _listed(texts: Sequence[_Item]) -> Sequence[_Item | str]:
    """A bare string is one item, not a sequence of letters."""
    return [texts] if isinstance(texts, str) else list(texts)


def _text(path: Path | None) -> str | None:
    return None if path is None else os.fspath(path)


def _report(
    subject: gate.Subject,
    config: Path | None,
    exclude: Texts | None,
    kinds: Texts | None,
    ignore: Texts | None,
    options: Options,
    sources: Sequence[Path] | None = None,
    sources_in: Path | None = None,
) -> Report:
    """No config file is searched for, so that a call gives the same report in any working folder."""
    exclude, kinds, ignore = (None if each is None else _listed(each) for each in (exclude, kinds, ignore))
    request = Request(
        _text(config),
        exclude=exclude,
        kinds=kinds,
        ignore=ignore,
        options=options,
        sources=None if sources is None else [os.fspath(each) for each in _listed(sources)],
        sources_in=_text(sources_in),
    )
    report = gate.run(subject, request).report
    if report.from_sources or report.shows_declarations or report.maps or report.same or report.entities:
        return report
    return report._replace(notes=(*report.notes, "no docs to compare; for the sources, pass build=True"))


def compare_paths(
    old: Path,
    new: Path,
    *,
    build: bool = False,
    config: Path | None = None,
    exclude: Texts | None = None,
    kinds: Texts | None = None,
    ignore: Texts | None = None,
    why: str | None = None,
    cost: bool = False,
    check_docs: bool = False,
    sources: tuple[Path, Path] | None = None,
    sources_in: Path | None = None,
) -> Report:
    """Compares two maps, two pages or two directories. With `build`, two folders of sources."""
    subject = gate.Paths(os.fspath(old), os.fspath(new), build)
    options = Options(why=why, cost=cost, check_docs=check_docs)
    return _report(subject, config, exclude, kinds, ignore, options, sources, sources_in)


def compare_patch(
    patch: Path | IO[bytes],
    *,
    repository: Path = ".",
    config: Path | None = None,
    exclude: Texts | None = None,
    kinds: Texts | None = None,
    ignore: Texts | None = None,
    why: str | None = None,
    sources: tuple[Path, Path] | None = None,
    sources_in: Path | None = None,
) -> Report:
    """Compares the two sides of a unified diff, given by its path or as a binary stream."""
    if isinstance(patch, io.TextIOBase):
        raise MapdiffError('the patch is a text stream; open it with "rb"')
    if isinstance(patch, bytes | bytearray) or (isinstance(patch, str) and "\n" in patch):
        raise MapdiffError("give the patch's path or a binary stream, such as io.BytesIO(data), and not its content")
    subject = gate.Patch(os.fspath(patch) if isinstance(patch, os.PathLike) else patch, os.fspath(repository))
    return _report(subject, config, exclude, kinds, ignore, Options(why=why), sources, sources_in)


def compare_git(
    span: str,
    paths: Texts = (),
    *,
    repository: Path = ".",
    build: bool = False,
    staged: bool = False,
    doxyfile: Path | None = None,
    config: Path | None = None,
    exclude: Texts | None = None,
    kinds: Texts | None = None,
    ignore: Texts | None = None,
    why: str | None = None,
    cost: bool = False,
    check_docs: bool = False,
    sources: tuple[Path, Path] | None = None,
    sources_in: Path | None = None,
) -> Report:
    """Compares `A..B`, `A...B`, or `A` with the working tree or the index.

    With `build` it compares their sources, and with `doxyfile` the docs that it builds from them.
    """
    subject = gate.Commits(span, _listed(paths), build, staged, os.fspath(repository), doxyfile=_text(doxyfile))
    options = Options(why=why, cost=cost, check_docs=check_docs)
    return _report(subject, config, exclude, kinds, ignore, options, sources, sources_in)


def survey(
    revision: str = ".",
    paths: Texts = (),
    *,
    repository: Path = ".",
    config: Path | None = None,
    exclude: Texts | None = None,
    ignore: Texts | None = None,
    why: str | None = None,
) -> Report:
    """The violations, cycles and costs in the sources of one revision. `.` is the working tree."""
    subject = gate.OneRevision(revision, _listed(paths), os.fspath(repository))
    return _report(subject, config, exclude, None, ignore, Options(why=why))
