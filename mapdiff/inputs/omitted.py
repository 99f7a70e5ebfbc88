"""Notes on what lies in a submodule or behind a symbolic link of two git revisions, and so is not compared."""

import posixpath
from collections.abc import Callable, Sequence

from mapdiff.inputs import links
from mapdiff.inputs.listing import GitFiles
from mapdiff.inputs.repository import Repository
from mapdiff.inputs.revision import differing, some
from mapdiff.report.basics import plural


def changed(
    old: GitFiles, new: GitFiles, is_followed: Callable[[str], bool] = lambda _: False, *, has_old: bool = True
) -> tuple[str, ...]:
    """Notes on the submodules that differ, and on the links that differ and are not followed."""
    notes = []
    if submodules := differing(old.submodules, new.submodules):
        unread = f"not read: {plural(len(submodules), 'submodule')} ({some(submodules)})"
        notes.append(links.changed_submodules(submodules) if has_old else unread)
    if paths := {path for path in differing(old.links, new.links) if not is_followed(path)}:
        notes.append(links.changed_links(paths))
    return tuple(notes)


def stays_inside(link: str, target: str) -> bool:
    """Whether a link's target is in the repository, going by its text."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(link), target)).partition("/")[0] not in ("", "..")


def behind_links(repository: Repository, pathspecs: Sequence[str], listing: GitFiles) -> list[str]:
    """A sentence for each pathspec that leads into a submodule or through a link, where git finds nothing."""
    if not listing.links and not listing.submodules:
        return []
    here = repository.run("rev-parse", "--show-prefix")
    found = []
    for pathspec in pathspecs:
        path = posixpath.normpath(pathspec[2:] if pathspec.startswith(":/") else here + pathspec)
        for link in listing.links:
            if f"{path}/".startswith(f"{link}/"):
                found.append(
                    f"not compared: {pathspec}, since {link} is a symbolic link; give the path that it leads to"
                )
        for submodule in listing.submodules:
            if path.startswith(f"{submodule}/"):
                found.append(f"not compared: {pathspec}, since {submodule} is a submodule; run mapdiff inside it")
    return found
