"""Opens a patch, with the scratch file and the git process that reading it needs."""

import contextlib
import tempfile
from collections.abc import Iterator
from typing import IO

from mapdiff.errors import within
from mapdiff.inputs.patch import from_patch
from mapdiff.inputs.reading import os_errors
from mapdiff.inputs.repository import Repository
from mapdiff.inputs.revision import Revisions
from mapdiff.inputs.surrounding import SurroundingCheckout


@contextlib.contextmanager
def open_patch(patch: str | IO[bytes], directory: str = ".") -> Iterator[Revisions]:
    """`patch` is a path or a stream. A repository around `directory` completes the files that it holds in part."""
    with contextlib.ExitStack() as stack:
        repository = stack.enter_context(Repository(directory))
        spool = stack.enter_context(tempfile.SpooledTemporaryFile(max_size=16 << 20))
        with within(patch if isinstance(patch, str) else "standard input"), os_errors():
            stream = stack.enter_context(open(patch, "rb")) if isinstance(patch, str) else patch
            revisions = from_patch(stream, spool, repository.blobs.find_if_any, repository.blobs.fetch_if_any)
        yield revisions._replace(sources=(None, SurroundingCheckout(directory)))
