"""The one place where options are built, from the config file and from what the caller gave."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mapdiff.config_file import Config, check_choices, parse
from mapdiff.errors import MapdiffError, within
from mapdiff.inputs.reading import is_inside, read_file, read_inside
from mapdiff.options import Options

if TYPE_CHECKING:
    from mapdiff.inputs.repository import Repository

FILE_NAME = ".mapdiff.toml"


class Request(NamedTuple):
    """What the caller asks for. A list that is not None replaces its key in the config file."""

    config: str | None = None
    search: bool = False
    """Without `config`, look for the project's own file."""
    exclude: Sequence[str] | None = None
    kinds: Sequence[str] | None = None
    ignore: Sequence[str] | None = None
    fail_on: Sequence[str] | None = None
    options: Options = Options()
    """Each field that is not at its default replaces the file's."""
    sources: Sequence[str] | None = None
    """The old and the new revision or folder that the docs were built from."""
    sources_in: str | None = None
    """The repository that has those revisions, or the commits that deploy messages name."""
    find_commit: "Callable[[Repository, str], str | None]" = lambda repository, name: repository.commit(name)
    """Looks for such a revision. The Action also fetches it."""


def repository_top(start: str = ".") -> str | None:
    """The nearest folder, from this one up, that holds a `.git`. Asking git would slow every run."""
    folder = os.path.realpath(start)
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == (parent := os.path.dirname(folder)):
            return None
        folder = parent
    return folder


def candidates(request: Request) -> list[str]:
    """Where the config file may be. The first that exists counts."""
    if request.config is not None:
        return [request.config]
    if not request.search:
        return []
    here = os.path.realpath(".")  # As the top is. On Windows, a mapped drive's real path is on another drive.
    folders = dict.fromkeys([here, repository_top() or here])
    return [os.path.relpath(os.path.join(folder, FILE_NAME), here) for folder in folders]


def load(request: Request) -> Config:
    """The config file on disk, or the default Config where there is none."""
    if request.config is not None:
        with within(request.config):
            return parse(read_file(request.config), request.config)
    for path in filter(os.path.lexists, candidates(request)):
        top = repository_top() or "."
        with within(path):
            # Nobody asked for this file, so a link must not lead out of the repository.
            if not is_inside(top, path):
                raise MapdiffError(f"a symbolic link out of the project; to read it all the same: --config {path}")
            return parse(read_inside(top, os.path.abspath(path)), path)
    return Config()


def overridden(file: Config, request: Request) -> Config:
    """The file's settings, with the caller's in their place where the caller gave any."""
    check_choices("kind", request.kinds or ())
    check_choices("fail-on", request.fail_on or ())
    defaults = Options()._asdict()
    given = {name: value for name, value in request.options._asdict().items() if value != defaults[name]}
    lists = {"exclude": request.exclude, "kinds": request.kinds, "ignore": request.ignore}
    given |= {name: value for name, value in lists.items() if value is not None}
    fail_on = file.fail_on if request.fail_on is None else request.fail_on
    return Config(file.options._replace(**given), fail_on, file.path)
