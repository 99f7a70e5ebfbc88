"""Finds and runs the programs that mapdiff needs: git, Doxygen and the compiler."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from typing import Any, Self

Process = subprocess.Popen[bytes]

_WINDOWS_ENDINGS = [".exe", ".cmd", ".bat"]
# It reads the ids of programs until mapdiff dies. If all goes well, mapdiff cleans up itself and then kills it.
_JANITOR = """
import contextlib, os, shutil, sys, time
for process in sys.stdin.read().split():
    with contextlib.suppress(OSError):
        getattr(os, "killpg", os.kill)(int(process), 9)
time.sleep(0.1)
shutil.rmtree(sys.argv[1], ignore_errors=True)
"""


def find_program(name: str) -> str | None:
    """The absolute path of a program on the PATH, or of the program that an absolute `name` is.

    The working folder may be a stranger's checkout. Windows looks there first, and so does an empty or relative entry
    of the PATH, so only absolute entries are searched.
    """
    if os.path.dirname(name) and not os.path.isabs(name):
        return None
    endings = [""]
    if os.name == "nt":  # A file without a suffix is no program there.
        endings = ["", *_WINDOWS_ENDINGS] if os.path.splitext(name)[1] else _WINDOWS_ENDINGS
    for folder in [""] if os.path.isabs(name) else filter(os.path.isabs, os.get_exec_path()):
        for ending in endings:
            path = os.path.join(folder, name + ending)
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return path
    return None


def _end_children(process: Process) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(OSError):  # None is left.
            os.killpg(process.pid, signal.SIGKILL)
    elif process.poll() is None and (taskkill := find_program("taskkill")):
        subprocess.run([taskkill, "/F", "/T", "/PID", str(process.pid)], capture_output=True)


@contextlib.contextmanager
def running(command: Sequence[str], *, keeps_terminal: bool = False, **options: Any) -> Iterator[Process]:
    """Starts a program with Popen's `options`. When the block is left, it is ended with all that it has started.

    Any program may be a mere launcher, so its children are ended too, as a session of their own. One that may ask for a
    password `keeps_terminal` and stays in ours. Its children end when they find their pipes closed.
    """
    process = subprocess.Popen(command, start_new_session=not keeps_terminal, **options)
    try:
        yield process
    finally:
        if not keeps_terminal:
            _end_children(process)
        process.kill()
        # Output first: a child that waits to write reads no input, and so blocks a thread that is writing to it.
        for pipe in filter(None, (process.stdout, process.stderr, process.stdin)):
            with contextlib.suppress(OSError):
                pipe.close()
        process.wait()


class Scratch(contextlib.ExitStack):
    """A temporary folder and the programs at work in it. Neither outlives the block, even if mapdiff is killed."""

    def __enter__(self) -> Self:
        import tempfile

        temporary = tempfile.TemporaryDirectory(prefix="mapdiff-")
        self.folder = os.path.realpath(temporary.name)
        command, nothing = [sys.executable, "-I", "-S", "-c", _JANITOR, self.folder], subprocess.DEVNULL
        self._janitor = self.enter_context(
            running(command, bufsize=0, stdin=subprocess.PIPE, stdout=nothing, stderr=nothing)
        )
        self.enter_context(temporary)
        return self

    def start(self, command: Sequence[str], **options: Any) -> Process:
        process = self.enter_context(running(command, **options))
        assert self._janitor.stdin
        self._janitor.stdin.write(b"%d\n" % process.pid)
        return process
