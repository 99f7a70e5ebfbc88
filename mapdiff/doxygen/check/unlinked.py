"""Decides whether a page that nothing links to is a leftover. Doxygen also writes some that it never links to."""

from collections import defaultdict
from collections.abc import Iterable

from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.check.output import Output
from mapdiff.doxygen.check.roles import Role, role_of
from mapdiff.inputs.revision import suffix


def is_left_by_name(output: Output, path: str) -> bool:
    """For a page that no index lists: whether one would, going by its name."""
    role = Role.MINOR if output.is_in_unlisted_namespace(path) else role_of(kinds.stem_of(path))
    return output.would_be_listed(role) and not (role is Role.COUNTER and output.has_short_names)


def _has_former_name(output: Output, path: str) -> bool:
    """Whether the page's name or place is one that SHORT_NAMES and CREATE_SUBDIRS no longer give."""
    stem, role = kinds.stem_of(path), output.page(path).role
    if role is not Role.INDEX and output.listed_by_name.get(stem, path) != path:
        return True
    if output.has_short_names:
        return role is not Role.FREE and ("_8" in stem or stem.startswith("md_"))
    return role_of(stem) is Role.COUNTER and output.would_be_listed(Role.COUNTER)


def _is_of_markdown(path: str) -> bool:
    """A README does not count, since it may be the front page and still get a page of its own."""
    stem = kinds.stem_of(path)
    return stem.startswith("md_") and "readme" not in names.unmangle(stem).lower()


def _is_plainly_left(output: Output, path: str) -> bool:
    """For a page that nothing links to: whether it shows by itself that it is not of the present build."""
    page = output.page(path)
    if page.role is Role.DIRECTORY and output.would_be_listed(Role.FILE):
        # The index lists each directory that has a file with a page or a listing.
        files = (link for link in page.links if link.startswith(output.root) and suffix(link) == suffix(path))
        if any(role_of(kinds.stem_of(link)) is Role.FILE for link in files):
            return True
    is_expected = output.would_be_listed(page.role) or (_is_of_markdown(path) and output.lists_pages())
    return (is_expected and path not in output.listed) or output.is_of_another_build(path)


def leftovers_among(output: Output, unlinked: Iterable[str]) -> set[str]:
    """Those of these pages, to which no page in use links, that an earlier build must have written.

    A page of the present build links to no leftover, so one that does is a leftover too.
    """
    found, linked_from = [], defaultdict(list)
    for path in unlinked:
        version, role, links = output.page(path)
        # A page with a free name may be the author's copy of one of Doxygen's.
        if version and (_has_former_name(output, path) or (role is not Role.FREE and _is_plainly_left(output, path))):
            found.append(path)
        elif version and role is not Role.FREE:
            for link in links:
                linked_from[link].append(path)
    for path in found:  # The list grows on the way.
        found += linked_from.pop(path, ())
    return set(found)
