"""A command's standard output and error, its report file, its signals and its exit status. It shows no traceback."""

import contextlib
import errno
import os
import signal
import stat
import sys
import time
from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING, TextIO

from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import reason
from mapdiff.render.words import printable

if TYPE_CHECKING:
    from mapdiff.gate import Outcome

SUCCESS, CHANGED, TROUBLE, INTERRUPTED = 0, 1, 2, 130
_COULD_NOT_START = 126, 127
"""A shell's statuses for a program that it cannot run or find."""
_ESCAPE_SEQUENCES = 0x5
"""The console modes ENABLE_PROCESSED_OUTPUT and ENABLE_VIRTUAL_TERMINAL_PROCESSING of Windows."""
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]


def is_terminal(stream: TextIO | None) -> bool:
    """Whether the stream goes to a terminal that follows escape sequences. A Windows console is asked to."""
    if not (stream and stream.isatty()) or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        console, mode = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno())), ctypes.c_ulong()
        windows = ctypes.windll.kernel32
        if not windows.GetConsoleMode(console, ctypes.byref(mode)):  # To `isatty`, NUL is a terminal too.
            return False
        return bool(windows.SetConsoleMode(console, mode.value | _ESCAPE_SEQUENCES))
    return True


def wants_colour(*, paged: bool = False) -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return paged or is_terminal(sys.stdout)


def _encoded(text: str, encoding: str) -> bytes:
    if not encoding.lower().startswith("utf"):
        text = text.replace("→", "->").replace("…", "...")
    return text.encode(encoding, "backslashreplace")


def _write(stream: TextIO, text: str, encoding: str) -> None:
    """Writes past Python's buffers, so that a failure surfaces here and not again at exit."""
    stream.flush()
    data = memoryview(_encoded(text, encoding))
    raw = getattr(stream.buffer, "raw", stream.buffer)
    while data:
        data = data[raw.write(data) or 0 :]


@contextlib.contextmanager
def _writing_to(name: str, *, may_be_pipe: bool = True) -> Iterator[None]:
    """Names the destination in an error. A pipe whose reader has gone away, as `head` does, is no fault."""
    try:
        yield
    except OSError as error:
        is_closed = error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)
        if not (is_closed and may_be_pipe):
            raise MapdiffError(f"{name}: {reason(error)}") from None


def say(text: str, *, utf8: bool = False) -> None:
    if sys.stdout:
        with _writing_to("standard output"):
            _write(sys.stdout, text, "utf-8" if utf8 else sys.stdout.encoding)


def _is_too_tall(text: str) -> bool:
    """Whether the text would scroll out of sight. Some CI runners give a job a terminal, with nobody to press a key."""
    if not is_terminal(sys.stdout) or os.environ.get("CI"):
        return False
    columns, rows = os.get_terminal_size(sys.stdout.fileno())
    return sum(len(line) // (columns or 80) + 1 for line in text.splitlines()) >= (rows or 24)


def page(text: str) -> None:
    """As `say`, but through the user's pager where a terminal is too small for the text."""
    pager = os.environ.get("PAGER", "less" if os.name == "posix" else "")
    if not pager.strip() or not _is_too_tall(text):
        say(text)
        return
    import subprocess

    environment = {"LESS": "FRX", "LV": "-c", **os.environ}  # As git sets them: keep the colours and the screen.
    # Ctrl-C is the pager's to handle. If we left first, it would go on reading the terminal beside the shell.
    with _handling([signal.SIGINT], lambda *_: None):
        done = subprocess.run(pager, shell=True, input=_encoded(text, sys.stdout.encoding), env=environment)
    if done.returncode in _COULD_NOT_START:
        say(text)


def _to_stderr(text: str) -> None:
    with contextlib.suppress(OSError):
        if sys.stderr:
            _write(sys.stderr, text, sys.stderr.encoding)


def complain(message: str) -> None:
    _to_stderr(f"mapdiff: {printable(message)}\n")


def status(outcome: "Outcome") -> int:
    if outcome.report.errors or outcome.is_undecided:
        return TROUBLE
    return CHANGED if any(map(outcome.report.meets, outcome.fail_on)) else SUCCESS


@contextlib.contextmanager
def _handling(numbers: Collection[int], handler: Callable[[int, object], None]) -> Iterator[None]:
    """Handles these signals for a while. One that the caller has switched off, as nohup does, stays off."""
    before = {each: signal.signal(each, handler) for each in numbers if signal.getsignal(each) != signal.SIG_IGN}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def _stop(number: int, _frame: object) -> None:
    """Ends the run with an exception, so that every `finally` removes its child processes and temporary files."""
    for each in _STOP_SIGNALS:  # A second signal, which `timeout` always sends, must not cut the cleaning short.
        signal.signal(each, lambda *_: None)
    raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)


def guarded(work: Callable[[], int], tell: Callable[[str], None] = complain) -> int:
    """The work's exit status. Trouble becomes one line, which goes to `tell`."""
    try:
        with _handling(_STOP_SIGNALS, _stop):
            return work()
    except MapdiffError as error:
        tell(str(error))
    except OSError as error:
        tell(f"{error.filename}: {reason(error)}" if error.filename else reason(error))
    except MemoryError:
        tell("out of memory")
    except KeyboardInterrupt:
        return INTERRUPTED
    return TROUBLE


class ProgressLine:
    """A counter on a terminal's standard error, which appears only once a run has proved to be long."""

    def __init__(self) -> None:
        self._next = time.monotonic() + 0.5
        self._shown = False

    def __call__(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() >= self._next:
            self._next, self._shown = time.monotonic() + 0.1, True
            _to_stderr(f"\r{stage}: {done:,} of {total:,}\x1b[K")

    def close(self) -> None:
        if self._shown:
            _to_stderr("\r\x1b[K")


def check_destination(path: str) -> None:
    """Refuses what cannot be a report's file, so that a long run does not end in that."""
    folder, name = os.path.split(path)
    if not name or os.path.isdir(path):
        raise MapdiffError(f"-o {path}: that names a directory; give a file, such as {os.path.join(path, 'report')}")
    if not os.path.isdir(folder or "."):
        raise MapdiffError(f"-o {path}: there is no directory {folder}")


def _descriptor(path: str) -> int | None:
    """The open file that a path such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(40):  # Links can form a loop.
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd") and os.path.exists(path):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def _replace(path: str, data: bytes) -> None:
    """Replaces the file in one step, so that a failure leaves the previous file whole."""
    target = os.path.realpath(path)
    scratch = f"{target}.{os.getpid()}.tmp"
    try:
        with open(scratch, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(target):
            os.chmod(scratch, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(scratch, target)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(scratch)


def write_file(path: str, text: str) -> None:
    data = text.encode("utf-8", "backslashreplace")
    with _writing_to(path, may_be_pipe=os.path.exists(path)):
        if (descriptor := _descriptor(path)) is not None:  # Opened anew, a log behind >> would lose what it holds.
            with open(descriptor, "wb", closefd=False) as file:
                file.write(data)
        elif os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe cannot be replaced.
            with open(path, "wb") as file:
                file.write(data)
        else:
            _replace(path, data)
