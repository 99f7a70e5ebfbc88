"""The Python interface: one function for each source."""

import os
from collections.abc import Sequence
from typing import IO

from mapdiff.errors import MapdiffError
from mapdiff.options import Options
from mapdiff.pipeline import compare
from mapdiff.report import Report
from mapdiff.sources.files import from_disk
from mapdiff.sources.open import open_git, open_patch

__all__ = ["MapdiffError", "Report", "compare_git", "compare_patch", "compare_paths"]

Path = str | os.PathLike[str]
Texts = Sequence[str]


def _listed(texts: Texts) -> Texts:
    """A bare string is one item, not a sequence of letters."""
    return [texts] if isinstance(texts, str) else texts


def _options(exclude: Texts, kinds: Texts, ignore: Texts) -> Options:
    return Options(_listed(exclude), _listed(kinds), _listed(ignore))


def compare_paths(old: Path, new: Path, *, exclude: Texts = (), kinds: Texts = (), ignore: Texts = ()) -> Report:
    """Compares two maps, two pages or two directories."""
    return compare(from_disk(os.fspath(old), os.fspath(new)), _options(exclude, kinds, ignore))


def compare_patch(
    patch: Path | IO[bytes], *, repository: Path = ".", exclude: Texts = (), kinds: Texts = (), ignore: Texts = ()
) -> Report:
    """Compares the two sides of a unified diff, given by its path or as a binary stream."""
    with open_patch(os.fspath(patch) if isinstance(patch, os.PathLike) else patch, os.fspath(repository)) as revisions:
        return compare(revisions, _options(exclude, kinds, ignore))


def compare_git(
    span: str, paths: Texts = (), *, repository: Path = ".", exclude: Texts = (), kinds: Texts = (), ignore: Texts = ()
) -> Report:
    """Compares `A..B`, `A...B`, or `A` with the working tree."""
    with open_git(span, _listed(paths), os.fspath(repository)) as revisions:
        return compare(revisions, _options(exclude, kinds, ignore))
