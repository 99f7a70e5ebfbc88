"""A git repository: runs git in it, and reads its objects, also where a partial clone or Git LFS has them."""

import contextlib
import functools
import os
import posixpath
import re
import subprocess
import sys
from collections import OrderedDict, deque
from collections.abc import Iterable
from typing import NamedTuple, Self

from mapdiff import limits
from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import as_text, is_lfs_pointer, read_file, real_place
from mapdiff.inputs.revision import DIAGRAM_PREFIXES, MAP_SUFFIXES, PAGE_SUFFIXES
from mapdiff.programs import Process, find_program, running

# Editors set these for the hooks that they start. With one of them, git would misread mapdiff's own pathspecs.
_PATHSPEC_SWITCHES = [f"GIT_{each}_PATHSPECS" for each in ("LITERAL", "GLOB", "NOGLOB", "ICASE")]
_CACHE_BYTES = 32 << 20
_AHEAD = 48
"""How many objects git is asked for in advance. Their ids fit into any pipe, so asking never waits."""
# As git itself fetches a missing object, but for any number of them.
_FETCH = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head")
_FETCH_OPTIONS = ("--recurse-submodules=no", "--no-auto-gc", "--filter=blob:none", "--stdin")


class Repository:
    """The repository around a directory. Inside a `with` block, one process serves all its commits and blobs."""

    def __init__(self, directory: str = ".", *, trusted: bool = True) -> None:
        """Without `trusted`, git starts no file monitor and no fetch, for which a repository can name any program."""
        self._command = ["-C", directory, *(() if trusted else ("-c", "core.fsmonitor="))]
        self._environment = os.environ | dict.fromkeys(_PATHSPEC_SWITCHES, "0")
        if not trusted:
            self._environment["GIT_ALLOW_PROTOCOL"] = ""
        self.directory, self.blobs, self._program = directory, Blobs(self), find_program("git")

    def __enter__(self) -> Self:
        self.blobs.users += 1
        return self

    def __exit__(self, *_error: object) -> None:
        self.blobs.users -= 1
        self.blobs.end_if_unused()

    def running(self, *arguments: str, stderr: int = subprocess.DEVNULL) -> contextlib.AbstractContextManager[Process]:
        if not self._program:
            raise MapdiffError("cannot run git (not found); is it installed and on PATH?")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
        return running([self._program, *self._command, *arguments], keeps_terminal=True, env=self._environment, **pipes)

    def output(self, *arguments: str, statuses: tuple[int, ...] = (0,), given: bytes = b"") -> bytes:
        """What a git command writes, with `given` as its input. A failure raises with git's own first line."""
        try:
            with self.running(*arguments, stderr=subprocess.PIPE) as process:
                output, complaint = process.communicate(given)
        except OSError as error:
            raise MapdiffError(f"cannot run git ({error.strerror}); is it installed and on PATH?") from None
        if process.returncode not in statuses:
            first = as_text(complaint).strip().partition("\n")[0]
            raise MapdiffError("git: " + (first.removeprefix("fatal: ") or f"{arguments[0]} failed"))
        return output

    def run(self, *arguments: str, statuses: tuple[int, ...] = (0,), lines: Iterable[str] = (), end: str = "\n") -> str:
        """As `output`, in text and without the last newline. `lines` are the input, each followed by `end`."""
        given = os.fsencode("".join(line + end for line in lines))
        return as_text(self.output(*arguments, statuses=statuses, given=given)).removesuffix("\n")

    def ask(self, *arguments: str) -> str | None:
        """As `run`, for a question that may have no answer. None if git fails, or is not there."""
        try:
            return self.run(*arguments)
        except MapdiffError:
            return None

    def commit(self, revision: str) -> str | None:
        """The id of the commit that a revision names, if it names one. Without git, none does."""
        # After :/ all that follows is the text to search for, and so would a suffix be.
        name = revision if revision.startswith(":/") else f"{revision}^{{commit}}"
        return None if "\n" in name or not self._program else self.blobs.read(name).id or None

    def parents(self, commit: str) -> list[str]:
        """From the commit's own text, which lists them even where a shallow clone has cut them off."""
        return re.findall(r"(?m)^parent (\w+)$", as_text(self.blobs.read(commit).data).partition("\n\n")[0])

    def message(self, commit: str) -> str:
        return as_text(self.blobs.read(commit).data).partition("\n\n")[2]

    def is_shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository") == "true"

    def last_change(self, commit: str, folder: str) -> str | None:
        """The latest commit, up to this one, that changed docs in a folder. None where the history is too short."""
        # A commit that only adds a README or a .nojekyll to the folder is no build of the docs.
        below = re.sub(r"[][*?\\]", r"\\\g<0>", posixpath.join(folder, ""))
        written = [f":(top){below}*{each}" for each in (*MAP_SUFFIXES, *PAGE_SUFFIXES, ".xml")]
        written += (f":(top){below}{start}*{end}" for start in DIAGRAM_PREFIXES for end in (".png", ".svg"))
        if not (words := (self.ask("rev-list", "-1", "--format=%P", commit, "--", *written) or "").split()):
            return None
        _, found, *parents = words
        # The oldest commit of a shallow clone has lost its parents, and so seems to add every file.
        return found if parents or not self.parents(found) else None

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

    def from_top(self, path: str) -> str | None:
        """The path that git has for a file on disk. None outside the working tree."""
        top = os.path.join(self.working_tree or "", "")
        for place in os.path.abspath(path), real_place(path):
            if top and place.startswith(top):
                return place.removeprefix(top).replace(os.sep, "/")
        return None

    @property
    def prefix(self) -> str | None:
        """The directory's path from the top, as `docs/html/`. None outside a working tree."""
        top, path = os.path.join(self.working_tree or "", ""), os.path.join(os.path.realpath(self.directory), "")
        return path.removeprefix(top).replace(os.sep, "/") if top and path.startswith(top) else None

    @functools.cached_property
    def empty_tree(self) -> str:
        return self.run("hash-object", "-t", "tree", "--stdin")


class GitObject(NamedTuple):
    id: str = ""
    kind: str = ""
    """Empty where git cannot supply the object."""
    data: bytes = b""
    fault: str = ""


class Blobs:
    """Reads objects through one `git cat-file --batch`, which unpacks the expected ones while mapdiff works."""

    def __init__(self, git: Repository) -> None:
        self._git = git
        self.users = 0
        """While there are any, the process is kept between two reads."""
        self._batch: Process | None = None
        self._running = contextlib.ExitStack()
        self._expected: OrderedDict[str, None] = OrderedDict()
        self._asked: deque[str] = deque()
        self._cache: dict[str, GitObject] = {}  # An unchanged file is read once for each revision.
        self._cached_bytes = 0
        self._fetched: dict[str, str] = {}
        """The blobs that `fetch` has seen to, each with the cause if it failed."""

    def expect(self, names: Iterable[str]) -> None:
        """Names the objects that are read next, in their order. Those that were named before are forgotten."""
        unread = (each for each in names if each not in self._cache and not self.may_lack(each))
        self._expected = OrderedDict.fromkeys(unread)

    def read(self, name: str) -> GitObject:
        """The object that git knows by this name, which must be one line."""
        is_expected = name in self._expected or name in self._asked
        self._expected.pop(name, None)
        while name not in self._cache:
            wanted = [] if name in self._asked else [name]
            if is_expected and len(self._asked) <= _AHEAD // 2:
                wanted += [self._expected.popitem(last=False)[0] for _ in range(min(_AHEAD // 2, len(self._expected)))]
            self._exchange(wanted)
        found = self._cache[name]
        self.end_if_unused()
        return found

    def end_if_unused(self) -> None:
        if not self.users:
            self._end()

    def _end(self) -> None:
        self._running.close()
        self._batch, self._asked, self._cache = None, deque(), {}

    def _start(self) -> Process:
        batch = self._running.enter_context(self._git.running("cat-file", "--batch"))
        if sys.platform == "linux" and batch.stdout:
            import fcntl

            with contextlib.suppress(OSError):  # In a pipe of the usual size, git could not get one page ahead.
                fcntl.fcntl(batch.stdout, fcntl.F_SETPIPE_SZ, 1 << 20)
        return batch

    def _exchange(self, wanted: list[str]) -> None:
        """Asks for more objects, and puts the answer to the oldest request into the cache."""
        self._batch = batch = self._batch or self._start()
        assert batch.stdin and batch.stdout
        self._asked += wanted
        with contextlib.suppress(OSError):  # If git has died, the answer below is empty.
            batch.stdin.write(os.fsencode("".join(f"{each}\n" for each in wanted)))
            batch.stdin.flush()
        name, header, found = self._asked.popleft(), batch.stdout.readline().decode("latin-1").split(), GitObject()
        if not header or header[-1].isdigit():  # Otherwise it ends in "missing" or "ambiguous".
            size = int(header[-1]) if header else 0
            if size > limits.MAX_FILE_BYTES:
                found = GitObject(fault=str(limits.too_large()))
            elif len(data := batch.stdout.read(size)) == size and batch.stdout.read(1):
                found = GitObject(header[0], header[1], data)
            if not found.kind:  # git dies on a corrupt object. The next one gets a new process.
                self._end()
        self._cached_bytes += len(found.data)
        if self._cached_bytes > _CACHE_BYTES:
            self._cache, self._cached_bytes = {}, len(found.data)
        self._cache[name] = found

    @functools.cached_property
    def _promisors(self) -> list[str]:
        """The remotes from which a partial clone gets the objects that it lacks. A full clone has none."""
        pattern = r"^(remote\..*\.promisor|extensions\.partialclone)$"
        settings = self._git.run("config", "--get-regexp", pattern, statuses=(0, 1))
        found = re.findall(r"(?m)^remote\.(.*)\.promisor(?! false$)|^extensions\.partialclone (.*)", settings)
        return list(dict.fromkeys(map("".join, found)))

    def may_lack(self, name: str) -> bool:
        """Whether this is a partial clone, into which this blob has not been fetched."""
        return bool(self._promisors) and self._fetched.get(name) != ""

    def fetch(self, names: Iterable[str]) -> None:
        """Gets those of the blobs that a partial clone lacks, in one request. `content` reports a failure."""
        if not (self._promisors and (asked := set(names).difference(self._fetched))):
            return
        self._fetched |= dict.fromkeys(asked, "")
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
        self._fetched |= dict.fromkeys(missing, failure)

    def find(self, name: str) -> bytes | None:
        """The blob with this hexadecimal id, whole or abbreviated, or None where the repository has none."""
        found = GitObject() if self._fetched.get(name) else self.read(name)
        if found.fault:
            raise MapdiffError(found.fault)
        return found.data if found.kind == "blob" else None

    def content(self, name: str) -> bytes:
        """The content of the file with this id, also if Git LFS holds it. Raises where there is none."""
        if (data := self.find(name)) is None:
            raise MapdiffError(self._fetched.get(name) or f"git cannot supply its blob {name[:12]}")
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
