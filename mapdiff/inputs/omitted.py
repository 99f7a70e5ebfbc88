"""Tells what lies behind a symbolic link or in a submodule, and so is not compared: in git, and in two folders."""

import os
import posixpath
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from mapdiff.inputs.folder import Folder
from mapdiff.inputs.listing import GitFiles
from mapdiff.inputs.repository import Repository
from mapdiff.inputs.revision import differing, has_docs_suffix, has_page_suffix, is_map, some, suffix
from mapdiff.report.basics import plural


def in_git(
    old: GitFiles, new: GitFiles, is_followed: Callable[[str], bool] = lambda _: False, *, has_old: bool = True
) -> tuple[str, ...]:
    """Notes on the submodules that differ, and on the links that differ and are not followed."""
    notes = []
    if submodules := differing(old.submodules, new.submodules):
        unread = f"not read: {plural(len(submodules), 'submodule')} ({some(submodules)})"
        notes.append(changed_submodules(submodules) if has_old else unread)
    if paths := {path for path in differing(old.links, new.links) if not is_followed(path)}:
        notes.append(changed_links(paths))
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


_WAY_OUT = "give the folders that really hold the docs, or compare copies made with cp -RL"


class Unfollowed(NamedTuple):
    paths: set[str]
    """Links that hide docs. The other side's files at and below them have nothing to be compared with."""
    errors: tuple[tuple[str, str], ...]
    notes: tuple[str, ...]


def _holds_graphs(path: str) -> bool:
    return is_map(path) or has_page_suffix(path) or suffix(path) == ".svg"


def _folders_of(paths: Collection[str]) -> set[str]:
    """Every folder that has one of these files below it."""
    folders: set[str] = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
    return folders


def _sort_outer_links(own: Folder, other: Folder, links: Collection[str]) -> tuple[set[str], set[str]]:
    """The links that the comparison cannot do without, and those that may or may not lead to docs."""
    has_maps = any(map(is_map, own.paths()))
    has_docs = any(map(_holds_graphs, own.paths()))
    docs_folders = _folders_of([path for path in other.paths() if _holds_graphs(path)])
    needed: set[str] = set()
    doubtful: set[str] = set()
    for link in links:
        if is_map(link) or link in docs_folders:
            needed.add(link)
        elif has_docs_suffix(link):
            (needed if _holds_graphs(link) and not has_maps else doubtful).add(link)
        elif not os.path.isfile(os.path.join(own.root, link)):
            (doubtful if has_docs else needed).add(link)
    return needed, doubtful


def _error(links: Collection[str]) -> tuple[str, str]:
    """One error for all of these links, since Bazel's output has a link for each file."""
    first, *rest = sorted(links)
    more = f", like {len(rest):,} more" if rest else ""
    advice = f"; {_WAY_OUT}" if rest or not is_map(first) else ""
    return first, f"a symbolic link that leads out of the compared directory{more}{advice}"


def unfollowed(old: Folder, new: Folder, excluded: Callable[[str], bool]) -> Unfollowed:
    """The links in two folders of docs that the comparison does not follow, with what to say of them."""
    needed: set[str] = set()
    doubtful: set[str] = set()
    for own, other in (old, new), (new, old):
        if links := [link for link in own.contents.outer_links if not excluded(link)]:
            found = _sort_outer_links(own, other, links)
            needed |= found[0]
            doubtful |= found[1]
    notes = []
    if doubtful and not needed:
        count = plural(len(doubtful), "symbolic link")
        notes.append(f"not compared: {count} out of the compared directory ({some(doubtful)}); {_WAY_OUT}")
    if changed := _changed_inner_links(old, new, excluded) - old.contents.others - new.contents.others:
        notes.append(changed_links(changed))
    return Unfollowed(needed, (_error(needed),) if needed else (), tuple(notes))


def unfollowed_in_sources(old: Folder, new: Folder, excluded: Callable[[str], bool]) -> tuple[str, ...]:
    """A note on the links out of two source folders. An `#include` follows those that stay inside."""
    outer = {link for link in old.contents.outer_links | new.contents.outer_links if not excluded(link)}
    return (f"not followed: symbolic links out of the compared folders ({some(outer)})",) if outer else ()


def _changed_inner_links(old: Folder, new: Folder, excluded: Callable[[str], bool]) -> set[str]:
    """The links inside the folders whose target differs. An unchanged one's target is compared under its own name.

    A link to the folder itself has an empty target, and hides nothing.
    """
    targets = old.contents.inner_links.items() ^ new.contents.inner_links.items()
    return {link for link, target in targets if target and not excluded(link)}


def changed_links(links: Collection[str]) -> str:
    return f"not followed: {plural(len(links), 'changed symbolic link')} ({some(links)})"


def changed_submodules(paths: Collection[str]) -> str:
    return f"not compared: {plural(len(paths), 'changed submodule')} ({some(paths)}); run mapdiff inside a submodule"
