"""Tells what lies behind a symbolic link or in a submodule, and so is not compared: in git, and in two folders."""

import itertools
import os
import posixpath
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from mapdiff.inputs.folder import Folder
from mapdiff.inputs.listing import GitFiles
from mapdiff.inputs.repository import Repository
from mapdiff.inputs.revision import differing, has_docs_suffix, has_page_suffix, is_map, some
from mapdiff.report.basics import plural

_WAY_OUT = "give the folders that really hold the docs, or compare copies made with cp -RL"


class Unfollowed(NamedTuple):
    paths: set[str]
    """Links that may hide docs. The other side's files at and below them have nothing to be compared with."""
    errors: Sequence[tuple[str, str]]
    notes: tuple[str, ...]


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


def _hides_docs(link: str, own: Folder, other: Folder) -> bool:
    """Whether a link out of a folder stands where docs are expected."""
    if has_docs_suffix(link):
        return is_map(link) or has_page_suffix(link)
    if os.path.isfile(os.path.join(own.root, link)):
        return False
    is_in_other = any(path.startswith(f"{link}/") and has_docs_suffix(path) for path in other.paths())
    return is_in_other or not any(map(has_docs_suffix, own.paths()))


def unfollowed(old: Folder, new: Folder, excluded: Callable[[str], bool]) -> Unfollowed:
    """The links in two folders of docs that the comparison does not follow, with what to say of them."""
    hiding, doubtful, errors, notes = set(), set(), [], []
    for own, other in (old, new), (new, old):
        for link in itertools.filterfalse(excluded, own.contents.outer_links):
            if _hides_docs(link, own, other):
                hiding.add(link)
            elif has_docs_suffix(link) or not os.path.isfile(os.path.join(own.root, link)):
                doubtful.add(link)
    if hiding:  # One error for all, since Bazel's output has a link for each file.
        first, *rest = sorted(hiding)
        more = f", like {len(rest):,} more" if rest else ""
        advice = f"; {_WAY_OUT}" if rest or not is_map(first) else ""
        errors.append((first, f"a symbolic link that leads out of the compared directory{more}{advice}"))
    elif doubtful:
        count = plural(len(doubtful), "symbolic link")
        notes.append(f"not compared: {count} out of the compared directory ({some(doubtful)}); {_WAY_OUT}")
    # An unchanged link's target is compared under its own name. A link to the folder itself has an empty target.
    targets = old.contents.inner_links.items() ^ new.contents.inner_links.items()
    changed = {link for link, target in targets if target and not excluded(link)}
    if changed := changed - old.contents.others - new.contents.others:
        notes.append(changed_links(changed))
    return Unfollowed(hiding | doubtful, errors, tuple(notes))


def unfollowed_in_sources(old: Folder, new: Folder, excluded: Callable[[str], bool]) -> tuple[str, ...]:
    """A note on the links out of two source folders. An `#include` follows those that stay inside."""
    outer = {link for link in old.contents.outer_links | new.contents.outer_links if not excluded(link)}
    return (f"not followed: symbolic links out of the compared folders ({some(outer)})",) if outer else ()


def changed_links(links: Collection[str]) -> str:
    return f"not followed: {plural(len(links), 'changed symbolic link')} ({some(links)})"


def changed_submodules(paths: Collection[str]) -> str:
    return f"not compared: {plural(len(paths), 'changed submodule')} ({some(paths)}); run mapdiff inside a submodule"
