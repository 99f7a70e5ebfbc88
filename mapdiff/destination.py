"""Writing a report to the file that the user named, which is never left half written."""

import contextlib
import os
import stat

from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import cause, is_closed_pipe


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
    try:
        if (descriptor := _descriptor(path)) is not None:  # Opened anew, a log behind >> would lose what it holds.
            with open(descriptor, "wb", closefd=False) as file:
                file.write(data)
        elif os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe cannot be replaced.
            with open(path, "wb") as file:
                file.write(data)
        else:
            _replace(path, data)
    except OSError as error:
        if not (is_closed_pipe(error) and os.path.exists(path)):
            raise MapdiffError(f"{path}: {cause(error)}") from None
