"""The one place where options are built, from the config file and from what the caller gave."""

import os
from collections.abc import Sequence

from mapdiff.config_file import Config, check_choices, parse, within
from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import is_inside, read_file, read_inside

FILE_NAME = ".mapdiff.toml"


def repository_top() -> str | None:
    """The nearest folder, from the working folder up, that holds a `.git`. Asking git would slow every run."""
    folder = os.getcwd()
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == (parent := os.path.dirname(folder)):
            return None
        folder = parent
    return folder


def _named(path: str) -> Config:
    with within(path):
        return parse(read_file(path))._replace(path=path)


def _found() -> Config:
    top = repository_top() or "."
    for folder in ".", top:
        if os.path.lexists(path := os.path.relpath(os.path.join(folder, FILE_NAME))):
            with within(path):
                # Nobody asked for this file, so a link must not lead out of the repository.
                if not is_inside(top, path):
                    raise MapdiffError(f"a symbolic link out of the project; to read it all the same: --config {path}")
                return parse(read_inside(top, os.path.abspath(path)))._replace(path=path)
    return Config()


def load(
    path: str | None,
    *,
    search: bool,
    exclude: Sequence[str] | None = None,
    kinds: Sequence[str] | None = None,
    ignore: Sequence[str] | None = None,
    fail_on: Sequence[str] | None = None,
) -> Config:
    """The config file at `path`, or with `search` the project's own. Each argument but None replaces its key."""
    check_choices("kind", kinds or ())
    check_choices("fail-on", fail_on or ())
    config = _named(path) if path is not None else _found() if search else Config()
    options = config.options._replace(
        exclude=config.options.exclude if exclude is None else exclude,
        kinds=config.options.kinds if kinds is None else kinds,
        ignore=config.options.ignore if ignore is None else ignore,
    )
    fail_on = config.fail_on if fail_on is None else fail_on
    if "rule" in fail_on and not options.rules:
        absent = f"there is no {FILE_NAME} in the working folder or at the top of the repository"
        raise MapdiffError(f"fail-on is rule, but {f'{config.path} has no [[rule]]' if config.path else absent}")
    return Config(options, fail_on, config.path)
