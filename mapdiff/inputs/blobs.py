"""Reads the contents of files from git, also where a partial clone or Git LFS holds them elsewhere."""

import contextlib
import functools
import os
import re
import threading
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from typing import IO

from mapdiff import limits
from mapdiff.errors import MapdiffError
from mapdiff.inputs.git_command import GitCommand
from mapdiff.inputs.reading import is_lfs_pointer, read_file
from mapdiff.programs import Process

_CACHE_BYTES = 32 << 20
# As git itself fetches a missing object, but for any number of them.
_FETCH = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head")
_FETCH_OPTIONS = ("--recurse-submodules=no", "--no-auto-gc", "--filter=blob:none", "--stdin")


def _next_object(answers: IO[bytes]) -> tuple[bytes, bytes]:
    """The type and content of the next object from `git cat-file --batch`. Both are empty for one that is missing."""
    header = answers.readline().split()
    if len(header) == 2:
        return b"", b""
    if not header:
        raise EOFError
    if (size := int(header[2])) > limits.MAX_FILE_BYTES:
        raise limits.too_large()
    data = answers.read(size)
    if not answers.read(1):
        raise EOFError
    return header[1], data


def _ask(pipe: IO[bytes], names: Iterable[str]) -> None:
    with contextlib.suppress(OSError, ValueError), pipe:  # The reader may have ended git, and closed the pipe.
        pipe.write("".join(f"{name}\n" for name in names).encode())


class Blobs:
    """Blobs by their ids. One git process serves single blobs until `close` ends it."""

    def __init__(self, git: GitCommand) -> None:
        self._git = git
        self._batch: Process | None = None
        self._running = contextlib.ExitStack()
        self._cache: dict[str, bytes] = {}
        self._cached_bytes = 0
        self._fetched: set[str] = set()
        self._unfetchable: dict[str, str] = {}
        self._expected: deque[str] = deque()
        self._ahead = self.stream(())

    def close(self) -> None:
        self.expect(())
        self._running.close()
        self._batch = None

    @functools.cached_property
    def _promisors(self) -> list[str]:
        """The remotes from which a partial clone gets the objects that it lacks. A full clone has none."""
        pattern = r"^(remote\..*\.promisor|extensions\.partialclone)$"
        remotes = []
        for entry in self._git.run("config", "-z", "--get-regexp", pattern, statuses=(0, 1)).split("\0")[:-1]:
            key, _, value = entry.partition("\n")
            if key == "extensions.partialclone":
                remotes.append(value)
            elif value != "false":
                remotes.append(key.removeprefix("remote.").removesuffix(".promisor"))
        return list(dict.fromkeys(remotes))

    def may_lack(self, name: str) -> bool:
        """Whether this is a partial clone, in which `fetch` has not yet seen to this blob."""
        return bool(self._promisors) and name not in self._fetched

    def fetch(self, names: Iterable[str]) -> None:
        """Gets those of the blobs that a partial clone lacks, in one request. `content` reports a failure."""
        asked = set(filter(self.may_lack, names))
        if not asked:
            return
        self._fetched |= asked
        # Unlike cat-file, this command does not fetch what it misses.
        present = self._git.run("rev-list", "--objects", "--missing=print", "--ignore-missing", "--stdin", lines=asked)
        if not (missing := asked.difference(present.split())):
            return
        for remote in self._promisors:
            try:
                self._git.run(*_FETCH, *_FETCH_OPTIONS, "--", remote, lines=missing)
                return
            except MapdiffError as error:
                failure = f"this partial clone lacks it, and cannot fetch it from {remote} ({error})"
        self._unfetchable.update(dict.fromkeys(missing, failure))

    def expect(self, names: Iterable[str]) -> None:
        """Has git unpack these blobs ahead of `find`, for as long as that asks for them in this order."""
        self._ahead.close()
        self._expected = deque(each for each in dict.fromkeys(names) if each not in self._cache)
        self._ahead = self.stream(list(self._expected))

    def find(self, name: str) -> bytes | None:
        """The blob with this hexadecimal id, whole or abbreviated, or None where the repository has none."""
        if name in self._unfetchable:
            return None
        # An unchanged file is asked for once for each revision.
        data = self._cache.get(name)
        if data is None and (data := self._read(name)) is not None:
            if self._cached_bytes + len(data) > _CACHE_BYTES:
                self._cache, self._cached_bytes = {}, 0
            self._cache[name] = data
            self._cached_bytes += len(data)
        return data

    def content(self, name: str) -> bytes:
        """The content of the file with this id, also if Git LFS holds it. Raises where there is none."""
        data = self.find(name)
        if data is None:
            raise MapdiffError(self._unfetchable.get(name, f"git cannot supply its blob {name[:12]}"))
        return self.behind_pointer(data)

    @functools.cached_property
    def _lfs_store(self) -> str:
        common = os.path.join(self._git.directory, self._git.run("rev-parse", "--git-common-dir"))
        return os.path.join(common, self._git.run("config", "--get", "lfs.storage", statuses=(0, 1)) or "lfs")

    def behind_pointer(self, data: bytes) -> bytes:
        """The content that a Git LFS pointer stands for. Other data is returned as it is."""
        if not is_lfs_pointer(data):
            return data
        if not (found := re.search(rb"^oid sha256:([0-9a-f]{64})\r?$", data, re.MULTILINE)):
            raise MapdiffError("a damaged Git LFS pointer, not the file itself")
        name = found[1].decode()
        path = os.path.join(self._lfs_store, "objects", name[:2], name[2:4], name)
        if not os.path.isfile(path):
            raise MapdiffError("it is in Git LFS, and this clone lacks it; run git lfs fetch origin OLD NEW first")
        return read_file(path)

    def _read(self, name: str) -> bytes | None:
        if self._expected and self._expected[0] == name:
            self._expected.popleft()
            if (data := next(self._ahead, None)) is not None:
                return data
        self._batch = batch = self._batch or self._running.enter_context(self._git.running("cat-file", "--batch"))
        assert batch.stdin and batch.stdout
        with contextlib.suppress(OSError):  # If git has died, the answer below is empty.
            batch.stdin.write(name.encode() + b"\n")
            batch.stdin.flush()
        try:
            kind, data = _next_object(batch.stdout)
        except EOFError:  # git dies on a corrupt object. The next blob gets a new process.
            self.close()
            return None
        except MapdiffError:
            self.close()
            raise
        return data if kind == b"blob" else None

    def stream(self, names: Sequence[str]) -> Generator[bytes, None, None]:
        """These blobs in order, from a process that is asked for all at once. It stops before the first that fails."""
        self.fetch(names)
        if not names or not self._unfetchable.keys().isdisjoint(names):
            return
        with self._git.running("cat-file", "--batch", "--buffer") as batch:
            assert batch.stdin and batch.stdout
            threading.Thread(target=_ask, args=(batch.stdin, names), daemon=True).start()
            with contextlib.suppress(EOFError, MapdiffError):
                while (answer := _next_object(batch.stdout))[0]:
                    yield answer[1]
