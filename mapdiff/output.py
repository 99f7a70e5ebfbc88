"""How a command reports and ends: no traceback, no half-written file, and one meaning for each exit status."""

import contextlib
import os
import stat
import sys
import time
from collections.abc import Callable
from typing import TextIO

from mapdiff.errors import MapdiffError
from mapdiff.render.words import printable
from mapdiff.report import Report
from mapdiff.sources.files import cause

SUCCESS, CHANGED, TROUBLE, INTERRUPTED = 0, 1, 2, 130


def wants_colour(*, paged: bool = False) -> bool:
    terminal = paged or (bool(sys.stdout) and sys.stdout.isatty())
    return terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _write(stream: TextIO, text: str, encoding: str) -> None:
    """Past Python's buffers, so that a failure surfaces here and not again at exit."""
    if not encoding.lower().startswith("utf"):
        text = text.replace("→", "->").replace("…", "...")
    stream.flush()
    data = memoryview(text.encode(encoding, "backslashreplace"))
    raw = getattr(stream.buffer, "raw", stream.buffer)
    while data:
        data = data[raw.write(data) or 0 :]


def say(text: str, *, utf8: bool = False) -> None:
    """Writes to standard output. A reader that has gone away, as `head` does, is no fault."""
    try:
        if sys.stdout:
            _write(sys.stdout, text, "utf-8" if utf8 else sys.stdout.encoding)
    except BrokenPipeError:
        pass
    except OSError as error:
        raise MapdiffError(f"standard output: {cause(error)}") from None


def _to_stderr(text: str) -> None:
    with contextlib.suppress(OSError):
        if sys.stderr:
            _write(sys.stderr, text, sys.stderr.encoding)


def complain(message: str) -> None:
    _to_stderr(f"mapdiff: {printable(message)}\n")


def status(report: Report, fail_on: str | None) -> int:
    return TROUBLE if report.errors else CHANGED if report.fails(fail_on) else SUCCESS


def guarded(work: Callable[[], int], tell: Callable[[str], None] = complain) -> int:
    """The work's exit status. Trouble becomes one line, which goes to `tell`."""
    try:
        return work()
    except MapdiffError as error:
        tell(str(error))
    except OSError as error:
        tell(f"{error.filename}: {cause(error)}" if error.filename else cause(error))
    except MemoryError:
        tell("out of memory")
    except KeyboardInterrupt:
        return INTERRUPTED
    return TROUBLE


def give_up_on_stdout(error: OSError) -> None:
    """Also keeps Python from failing on the same buffered text at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    complain(f"standard output: {cause(error)}")


def write_file(path: str, text: str) -> None:
    """Replaces the file in one step, so that a failure leaves the previous one whole."""
    data = text.encode("utf-8", "backslashreplace")
    target = os.path.realpath(path)
    scratch = f"{target}.{os.getpid()}.tmp"
    try:
        mode = os.stat(path).st_mode if os.path.exists(path) else None
        if mode is not None and not stat.S_ISREG(mode):  # A device or a pipe cannot be replaced.
            with open(path, "wb") as file:
                file.write(data)
            return
        try:
            with open(scratch, "xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if mode is not None:
                os.chmod(scratch, stat.S_IMODE(mode))
            os.replace(scratch, target)
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(scratch)
    except OSError as error:
        raise MapdiffError(f"{path}: {cause(error)}") from None


class ProgressLine:
    """A counter on a terminal's standard error, which appears only once a run has proved to be long."""

    def __init__(self) -> None:
        self._next = time.monotonic() + 0.5
        self._shown = False

    def __call__(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() >= self._next:
            self._next, self._shown = time.monotonic() + 0.1, True
            _to_stderr(f"\r{stage} maps: {done:,} of {total:,}\x1b[K")

    def clear(self) -> None:
        if self._shown:
            _to_stderr("\r\x1b[K")
