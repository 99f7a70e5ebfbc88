"""A temporary folder, and the processes at work in it, which do not outlive mapdiff even if that is killed."""

import contextlib
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator

# Its input ends when mapdiff does, however that happens. The last line lists the processes that were still running.
_JANITOR = """
import os, sys
last = ["", *sys.stdin][-1]
if last != "done\\n":
    import contextlib, shutil, time
    for process in last.split():
        with contextlib.suppress(OSError):
            os.kill(int(process), 9)
    time.sleep(0.1)
    shutil.rmtree(sys.argv[1], ignore_errors=True)
"""
Watch = Callable[[Iterable[int]], None]
"""Takes the ids of all processes that are running now."""


@contextlib.contextmanager
def scratch_folder() -> Iterator[tuple[str, Watch]]:
    folder = tempfile.TemporaryDirectory(prefix="mapdiff-")
    with (
        folder,
        subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _JANITOR, folder.name],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # A signal to all of mapdiff's group must not reach it.
        ) as janitor,
    ):

        def tell(words: Iterable[object]) -> None:
            if janitor.stdin:
                with contextlib.suppress(OSError):
                    janitor.stdin.write(f"{' '.join(map(str, words))}\n".encode())

        try:
            yield folder.name, tell
        finally:
            folder.cleanup()
            tell(["done"])
