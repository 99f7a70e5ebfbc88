"""The git program: single commands, and one long-lived process that serves blobs."""

import contextlib
import os
import subprocess
from types import TracebackType
from typing import Self

from mapdiff import limits
from mapdiff.errors import MapdiffError


class Repository:
    """The repository around a directory. Use it as a context manager, which ends the blob process."""

    def __init__(self, directory: str = ".") -> None:
        self._directory = directory
        self._batch: subprocess.Popen[bytes] | None = None
        self._usable: bool | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, at: TracebackType | None) -> None:
        self._stop()

    def _stop(self) -> None:
        if self._batch:
            with contextlib.suppress(OSError), self._batch as batch:
                batch.kill()
            self._batch = None

    def _start(self, *arguments: str, stderr: int) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen(
                ["git", "-C", self._directory, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr
            )
        except OSError as error:
            raise MapdiffError(f"cannot run git ({error.strerror}); is it installed and on PATH?") from None

    def run(self, *arguments: str, statuses: tuple[int, ...] = (0,)) -> str:
        """The output of a git command, less its last newline. A failure raises with git's own first line."""
        with self._start(*arguments, stderr=subprocess.PIPE) as process:
            output, complaint = process.communicate()
        if process.returncode not in statuses:
            first = os.fsdecode(complaint).strip().partition("\n")[0]
            raise MapdiffError("git: " + (first.removeprefix("fatal: ") or f"{arguments[0]} failed"))
        return os.fsdecode(output).removesuffix("\n")

    def commit(self, revision: str) -> str | None:
        """The id of the commit that a revision names, if it names one."""
        try:
            return self.run("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        except MapdiffError:
            return None

    def is_shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository") == "true"

    def blob(self, name: str) -> bytes | None:
        """The blob with this hexadecimal id, whole or abbreviated, or None where the repository has none."""
        self._batch = batch = self._batch or self._start("cat-file", "--batch", stderr=subprocess.DEVNULL)
        assert batch.stdin and batch.stdout
        try:
            batch.stdin.write(name.encode() + b"\n")
            batch.stdin.flush()
        except BrokenPipeError:
            return None
        header = batch.stdout.readline().split()
        if len(header) != 3:
            return None
        size = int(header[2])
        if size > limits.MAX_FILE_BYTES:
            self._stop()
            raise limits.too_large()
        data = batch.stdout.read(size + 1)
        return data[:-1] if header[1] == b"blob" and len(data) > size else None

    def blob_if_any(self, name: str) -> bytes | None:
        """As `blob`, for a caller that can do without git or a repository."""
        if self._usable is None:
            try:
                self._usable = bool(self.run("rev-parse", "--git-dir"))
            except MapdiffError:
                self._usable = False
        return self.blob(name) if self._usable else None
