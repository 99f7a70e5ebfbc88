"""The Python interface: one function for each source."""

import io
import os
from collections.abc import Sequence
from typing import IO

from mapdiff.config import load
from mapdiff.errors import MapdiffError
from mapdiff.inputs.modes import open_commits, open_paths
from mapdiff.inputs.open import open_patch
from mapdiff.options import Options
from mapdiff.pipeline import compare
from mapdiff.report import Report

__all__ = ["MapdiffError", "Report", "compare_git", "compare_patch", "compare_paths"]

Path = str | os.PathLike[str]
Texts = Sequence[str]


def _listed(texts: Texts) -> Texts:
    """A bare string is one item, not a sequence of letters."""
    return [texts] if isinstance(texts, str) else list(texts)


def _options(
    config: Path | None, exclude: Texts | None, kinds: Texts | None, ignore: Texts | None, why: str | None
) -> Options:
    """No config file is searched for, so that a call gives the same report in any working folder."""
    exclude, kinds, ignore = (None if each is None else _listed(each) for each in (exclude, kinds, ignore))
    path = None if config is None else os.fspath(config)
    return load(path, search=False, exclude=exclude, kinds=kinds, ignore=ignore).options._replace(why=why)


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
) -> Report:
    """Compares two maps, two pages or two directories. With `build`, two folders of sources."""
    options = _options(config, exclude, kinds, ignore, why)
    with open_paths(os.fspath(old), os.fspath(new), options, build=build) as revisions:
        return compare(revisions, options)


def compare_patch(
    patch: Path | IO[bytes],
    *,
    repository: Path = ".",
    config: Path | None = None,
    exclude: Texts | None = None,
    kinds: Texts | None = None,
    ignore: Texts | None = None,
    why: str | None = None,
) -> Report:
    """Compares the two sides of a unified diff, given by its path or as a binary stream."""
    if isinstance(patch, io.TextIOBase):
        raise MapdiffError('the patch is a text stream; open it with "rb"')
    options = _options(config, exclude, kinds, ignore, why)
    with open_patch(os.fspath(patch) if isinstance(patch, os.PathLike) else patch, os.fspath(repository)) as revisions:
        return compare(revisions, options)


def compare_git(
    span: str,
    paths: Texts = (),
    *,
    repository: Path = ".",
    build: bool = False,
    staged: bool = False,
    config: Path | None = None,
    exclude: Texts | None = None,
    kinds: Texts | None = None,
    ignore: Texts | None = None,
    why: str | None = None,
) -> Report:
    """Compares `A..B`, `A...B`, or `A` with the working tree or the index. With `build`, their sources."""
    options = _options(config, exclude, kinds, ignore, why)
    directory = os.fspath(repository)
    with open_commits(span, _listed(paths), options, build=build, directory=directory, staged=staged) as revisions:
        return compare(revisions, options)
