"""Finds the project's file that an `#include` names, without knowing the compiler's include path."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable

_C_AND_POSIX = """
    assert complex ctype errno fenv float inttypes limits locale math setjmp signal stdarg stdatomic stdbool stddef
    stdint stdio stdlib string threads time wchar
    dirent dlfcn endian fcntl glob grp iconv malloc memory netdb poll pthread pwd regex sched semaphore spawn strings
    syslog termios unistd sys/socket sys/stat sys/time sys/types io process windows
"""
_SYSTEM_HEADERS = frozenset(f"{name}.h" for name in _C_AND_POSIX.split())


def is_system_header(spelling: str) -> bool:
    """A project's `util/time.h` is not what `<time.h>` means, unless the include path says so."""
    return spelling in _SYSTEM_HEADERS


class IncludeLookup:
    def __init__(self, paths: Iterable[str], include_path: Iterable[str] = ()) -> None:
        self._paths = set(paths)
        self._include_path = tuple(include_path)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in self._paths:
            self._by_name[posixpath.basename(path)].append(path)

    def find(self, spelling: str, includer: str, *, quoted: bool) -> str | None:
        """Beside the includer, on the include path, or else the only file whose path ends so."""
        named = self._by_name.get(posixpath.basename(spelling))
        if not named:
            return None
        for folder in (*[posixpath.dirname(includer)] * quoted, *self._include_path):
            if (path := posixpath.normpath(posixpath.join(folder, spelling))) in self._paths:
                return path
        if not quoted and is_system_header(spelling):
            return None
        fitting = [path for path in named if f"/{path}".endswith(f"/{spelling}") and path != includer]
        return fitting[0] if len(fitting) == 1 else None
