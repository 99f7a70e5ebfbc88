"""Finds the programs that mapdiff runs: git, Doxygen and the compiler."""

import os

_WINDOWS_ENDINGS = [".exe", ".cmd", ".bat"]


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
