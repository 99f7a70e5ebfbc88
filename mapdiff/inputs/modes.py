"""Two commits or two paths can be compared by the docs that they hold, or by running Doxygen on their sources."""

import contextlib
import os
from collections.abc import Iterator, Sequence

from mapdiff.errors import MapdiffError
from mapdiff.inputs.files import from_disk
from mapdiff.inputs.open import open_git
from mapdiff.inputs.revision import Revisions, SourcePair
from mapdiff.inputs.surrounding import SurroundingCheckout
from mapdiff.options import Options, matcher


def _left_out(options: Options) -> tuple[str, ...]:
    """A build has no maps for `--exclude` to leave out, so it leaves out sources."""
    return (*options.build.exclude, *options.exclude)


@contextlib.contextmanager
def _built(sources: SourcePair, options: Options) -> Iterator[Revisions]:
    from mapdiff.doxygen.build import open_build

    settings = options.build._replace(exclude=_left_out(options))
    with open_build(sources.old, sources.new, settings, options.progress) as revisions:
        yield revisions._replace(notes=(*sources.notes, *revisions.notes))


@contextlib.contextmanager
def open_commits(
    span: str, pathspecs: Sequence[str], options: Options, *, build: bool, directory: str = ".", staged: bool = False
) -> Iterator[Revisions]:
    if staged and ".." in span:
        raise MapdiffError(f"{span}: what is staged is compared with one revision, not with a range")
    if not build:
        with open_git(span, pathspecs, directory, staged=staged) as revisions:
            yield revisions
        return
    from mapdiff.inputs.git import git_sources
    from mapdiff.inputs.repository import Repository

    with (
        Repository(directory) as repository,
        _built(git_sources(repository, span, pathspecs, staged=staged), options) as revisions,
    ):
        yield revisions


def _source_folders(old: str, new: str, options: Options) -> SourcePair:
    """Raises for a folder that cannot be listed, since its files would pass for new or deleted."""
    from mapdiff.inputs.folder import Folder
    from mapdiff.inputs.links import unfollowed_in_sources

    excluded = matcher(_left_out(options))
    before, after = Folder(old), Folder(new)
    for folder in before, after:
        if os.path.exists(folder.root) and not os.path.isdir(folder.root):
            raise MapdiffError(f"{folder.root}: not a directory; --build compares two folders of sources")
        for path, cause in folder.contents.unreadable.items():
            if not excluded(path):
                raise MapdiffError(f"{os.path.join(folder.root, path)}: {cause}; --exclude leaves it out")
    return SourcePair(before, after, unfollowed_in_sources(before, after, excluded))


def _prefix_in_repository(folder: str) -> str | None:
    from mapdiff.inputs.repository import Repository

    try:
        top = os.path.join(os.path.realpath(Repository(folder, trusted=False).top), "")
    except MapdiffError:
        return None
    path = os.path.join(os.path.realpath(folder), "")
    return path.removeprefix(top).replace(os.sep, "/") if path.startswith(top) else None


@contextlib.contextmanager
def open_paths(old: str, new: str, options: Options, *, build: bool) -> Iterator[Revisions]:
    if not build:
        revisions = from_disk(old, new, options.exclude)
        # Annotations are for the repository that mapdiff runs in, even where the docs lie in another checkout.
        here = SurroundingCheckout()
        yield revisions._replace(sources=(None, here)) if options.annotating and here.paths() else revisions
        return
    with _built(_source_folders(old, new, options), options) as revisions:
        yield revisions._replace(source_prefixes=(_prefix_in_repository(old), _prefix_in_repository(new)))
