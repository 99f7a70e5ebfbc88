"""The git program: single commands, and one long-lived process that serves blobs."""

import contextlib
import functools
import os
import subprocess
import threading
from collections.abc import Iterable, Iterator, Sequence
from types import TracebackType
from typing import IO, Self

from mapdiff import limits
from mapdiff.errors import MapdiffError
from mapdiff.inputs import lfs
from mapdiff.inputs.reading import as_text, read_file
from mapdiff.programs import find_program

_CACHE_BYTES = 32 << 20
_ID_LENGTHS = 40, 64
# As git itself fetches a missing object, but for any number of them.
_FETCH = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head")
_FETCH_OPTIONS = ("--recurse-submodules=no", "--no-auto-gc", "--filter=blob:none", "--stdin")
# Editors set these for the hooks that they start. With one of them, git would misread mapdiff's own pathspecs.
_PATHSPEC_SWITCHES = [f"GIT_{each}_PATHSPECS" for each in ("LITERAL", "GLOB", "NOGLOB", "ICASE")]


def _ask(pipe: IO[bytes], names: Iterable[str]) -> None:
    with contextlib.suppress(OSError), pipe:  # The reader may have ended git already.
        pipe.write("".join(f"{name}\n" for name in names).encode())


class Repository:
    """The repository around a directory. Use it as a context manager, which ends the blob process."""

    def __init__(self, directory: str = ".", *, trusted: bool = True) -> None:
        """Without `trusted`, git starts no file monitor and no fetch, for which a repository can name any program."""
        self._command = ["-C", directory, *(() if trusted else ("-c", "core.fsmonitor="))]
        self._environment = os.environ | dict.fromkeys(_PATHSPEC_SWITCHES, "0")
        if not trusted:
            self._environment["GIT_ALLOW_PROTOCOL"] = ""
        self._directory = directory
        self._batch: subprocess.Popen[bytes] | None = None
        self._cache: dict[str, bytes] = {}
        self._cached_bytes = 0
        self._fetched: set[str] = set()
        self._unfetchable: dict[str, str] = {}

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
        if not (git := find_program("git")):
            raise MapdiffError("cannot run git (not found); is it installed and on PATH?")
        try:
            return subprocess.Popen(
                [git, *self._command, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                env=self._environment,
            )
        except OSError as error:
            raise MapdiffError(f"cannot run git ({error.strerror}); is it installed and on PATH?") from None

    def output(self, *arguments: str, statuses: tuple[int, ...] = (0,), given: bytes = b"") -> bytes:
        """What a git command writes, with `given` as its input. A failure raises with git's own first line."""
        with self._start(*arguments, stderr=subprocess.PIPE) as process:
            output, complaint = process.communicate(given)
        if process.returncode not in statuses:
            first = as_text(complaint).strip().partition("\n")[0]
            raise MapdiffError("git: " + (first.removeprefix("fatal: ") or f"{arguments[0]} failed"))
        return output

    def run(self, *arguments: str, statuses: tuple[int, ...] = (0,), lines: Iterable[str] = (), end: str = "\n") -> str:
        """As `output`, in text and without the last newline. `lines` are the input, each followed by `end`."""
        given = os.fsencode("".join(line + end for line in lines))
        return as_text(self.output(*arguments, statuses=statuses, given=given)).removesuffix("\n")

    def git_path(self, name: str) -> str:
        """Where a file of the `.git` folder is, also in a linked working tree."""
        return os.path.join(self._directory, self.run("rev-parse", "--git-path", name))

    def commit(self, revision: str) -> str | None:
        """The id of the commit that a revision names, if it names one."""
        verify = "rev-parse", "--verify", "--quiet", "--end-of-options"
        try:
            if revision.startswith(":/"):  # All that follows is the text to search for, and so would a suffix be.
                return self.run(*verify, revision)
            return self.run(*verify, f"{revision}^{{commit}}")
        except MapdiffError:
            return None

    def is_shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository") == "true"

    @functools.cached_property
    def exists(self) -> bool:
        """False without git, or outside a repository that git will use."""
        try:
            return bool(self.run("rev-parse", "--git-dir"))
        except MapdiffError:
            return False

    @functools.cached_property
    def top(self) -> str:
        """The top folder of the working tree. Raises MapdiffError where there is none."""
        return os.path.realpath(self.run("rev-parse", "--show-toplevel"))

    @functools.cached_property
    def working_tree(self) -> str | None:
        """As `top`, but None for a bare repository and outside any."""
        try:
            return self.top
        except MapdiffError:
            return None

    @functools.cached_property
    def empty_tree(self) -> str:
        return self.run("hash-object", "-t", "tree", "--stdin")

    @functools.cached_property
    def _promisors(self) -> list[str]:
        """The remotes from which a partial clone gets the objects that it lacks. A full clone has none."""
        pattern = r"^(remote\..*\.promisor|extensions\.partialclone)$"
        remotes = []
        for entry in self.run("config", "-z", "--get-regexp", pattern, statuses=(0, 1)).split("\0")[:-1]:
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
        """Gets those of the blobs that a partial clone lacks, in one request. `blob` reports a failure."""
        asked = set(filter(self.may_lack, names))
        if not asked:
            return
        self._fetched |= asked
        # Unlike cat-file, this command does not fetch what it misses.
        present = self.run("rev-list", "--objects", "--missing=print", "--ignore-missing", "--stdin", lines=asked)
        if not (missing := asked.difference(present.split())):
            return
        for remote in self._promisors:
            try:
                self.run(*_FETCH, *_FETCH_OPTIONS, "--", remote, lines=missing)
                return
            except MapdiffError as error:
                failure = f"this partial clone lacks it, and cannot fetch it from {remote} ({error})"
        self._unfetchable.update(dict.fromkeys(missing, failure))

    def blob(self, name: str) -> bytes | None:
        """The blob with this hexadecimal id, whole or abbreviated, or None where the repository has none."""
        if name in self._unfetchable:
            raise MapdiffError(self._unfetchable[name])
        # An unchanged file is asked for once for each revision.
        data = self._cache.get(name)
        if data is None and (data := self._read_blob(name)) is not None:
            if self._cached_bytes + len(data) > _CACHE_BYTES:
                self._cache, self._cached_bytes = {}, 0
            self._cache[name] = data
            self._cached_bytes += len(data)
        return data

    def file(self, name: str) -> bytes:
        """The content of the file with this id, also if Git LFS holds it. Raises where there is none."""
        data = self.blob(name)
        if data is None:
            raise MapdiffError(f"git cannot supply its blob {name[:12]}")
        return self.behind_pointer(data)

    @functools.cached_property
    def _lfs_store(self) -> str:
        common = os.path.join(self._directory, self.run("rev-parse", "--git-common-dir"))
        return os.path.join(common, self.run("config", "--get", "lfs.storage", statuses=(0, 1)) or "lfs")

    def behind_pointer(self, data: bytes) -> bytes:
        """The content that a Git LFS pointer stands for. Other data is returned as it is."""
        if not lfs.is_pointer(data):
            return data
        path = os.path.join(self._lfs_store, lfs.place_in_store(data))
        if not os.path.isfile(path):
            raise MapdiffError("it is in Git LFS, and this clone lacks it; run git lfs fetch origin OLD NEW first")
        return read_file(path)

    def _read_blob(self, name: str) -> bytes | None:
        self._batch = batch = self._batch or self._start("cat-file", "--batch", stderr=subprocess.DEVNULL)
        assert batch.stdin and batch.stdout
        with contextlib.suppress(OSError):  # If git has died, the answer below is empty.
            batch.stdin.write(name.encode() + b"\n")
            batch.stdin.flush()
        header = batch.stdout.readline().split()
        if not header:
            self._stop()  # git dies on a corrupt object. The next blob gets a new process.
        if len(header) != 3:
            return None
        size = int(header[2])
        if size > limits.MAX_FILE_BYTES:
            self._stop()
            raise limits.too_large()
        data = batch.stdout.read(size)
        if not batch.stdout.read(1):
            self._stop()
            return None
        return data if header[1] == b"blob" else None

    def blobs(self, names: Sequence[str]) -> Iterator[bytes]:
        """These blobs in order, from a process that is asked for all at once. It stops before the first that fails."""
        self.fetch(names)
        if not names or not self._unfetchable.keys().isdisjoint(names):
            return
        with self._start("cat-file", "--batch", "--buffer", stderr=subprocess.DEVNULL) as batch:
            assert batch.stdin and batch.stdout
            asking = threading.Thread(target=_ask, args=(batch.stdin, names))
            asking.start()
            try:
                while len(header := batch.stdout.readline().split()) == 3:
                    size = int(header[2])
                    if size > limits.MAX_FILE_BYTES:
                        return
                    data = batch.stdout.read(size)
                    if not batch.stdout.read(1):
                        return
                    yield data
            finally:
                batch.kill()
                asking.join()

    def blob_if_any(self, name: str) -> bytes | None:
        """As `blob`, for a caller that can do without git or a repository."""
        return self.blob(name) if self.exists and name not in self._unfetchable else None

    def fetch_if_any(self, names: Iterable[str]) -> None:
        """As `fetch`, for such a caller. An abbreviated id cannot be fetched."""
        if self.exists:
            self.fetch(name for name in names if len(name) in _ID_LENGTHS)
