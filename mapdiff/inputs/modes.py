"""Two commits or two paths can be compared by the docs that they hold, or by running Doxygen on their sources."""

import contextlib
from collections.abc import Iterator

from mapdiff.age import OLD
from mapdiff.inputs.files import from_disk
from mapdiff.inputs.revision import Revisions, SourcePair
from mapdiff.inputs.surrounding import SurroundingCheckout
from mapdiff.options import Options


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
def open_paths(old: str, new: str, options: Options, *, build: bool) -> Iterator[Revisions]:
    if not build:
        revisions = from_disk(old, new, options.exclude)
        # Annotations are for the repository that mapdiff runs in, even where the docs lie in another checkout.
        here = SurroundingCheckout()
        yield (
            revisions._replace(sources=(revisions.sources[OLD], here))
            if options.annotating and here.paths()
            else revisions
        )
        return
    from mapdiff.inputs.sources import open_source_folders

    with open_source_folders(old, new, options) as pair, _built(pair, options) as revisions:
        yield revisions._replace(source_prefixes=pair.prefixes)
