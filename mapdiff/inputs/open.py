"""Opens the sources that hold a process or a scratch file while they are read. Each imports only what it needs."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import IO

from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import cause
from mapdiff.inputs.revision import Revisions
from mapdiff.inputs.surrounding import SurroundingCheckout


@contextlib.contextmanager
def open_git(span: str, pathspecs: Sequence[str], directory: str = ".", *, staged: bool = False) -> Iterator[Revisions]:
    from mapdiff.inputs.git import from_git
    from mapdiff.inputs.ranges import resolve
    from mapdiff.inputs.repository import Repository

    with Repository(directory) as repository:
        yield from_git(repository, resolve(repository, span), pathspecs, staged=staged)


@contextlib.contextmanager
def open_patch(patch: str | IO[bytes], directory: str = ".") -> Iterator[Revisions]:
    """`patch` is a path or a stream. A repository around `directory` completes the files that it holds in part."""
    import tempfile

    from mapdiff.inputs.patch import from_patch
    from mapdiff.inputs.repository import Repository

    with contextlib.ExitStack() as stack:
        repository = stack.enter_context(Repository(directory))
        spool = stack.enter_context(tempfile.SpooledTemporaryFile(max_size=16 << 20))
        name = patch if isinstance(patch, str) else "standard input"
        try:
            stream = stack.enter_context(open(patch, "rb")) if isinstance(patch, str) else patch
            revisions = from_patch(stream, spool, repository.blobs.find_if_any, repository.blobs.fetch_if_any)
        except OSError as error:
            raise MapdiffError(f"{name}: {cause(error)}") from None
        except MapdiffError as error:
            raise MapdiffError(f"{name}: {error}") from None
        yield revisions._replace(sources=(None, SurroundingCheckout(directory)))
