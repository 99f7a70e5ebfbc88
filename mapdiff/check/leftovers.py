"""Finds what earlier builds left in the docs. Doxygen never deletes its old output.

A leftover is a file that Doxygen wrote, that no link from an index reaches, and that the present build would not write.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from mapdiff.check.links import breaks_links, links_in, loosely
from mapdiff.check.output import Output, read_whole
from mapdiff.check.roles import PICTURES, Role, graph_of, is_plainly_a_graph, owners_of, role_of
from mapdiff.doxygen import kinds, names
from mapdiff.inputs.revision import Revision, has_page_suffix, suffix

_SEARCHED = "all|classes|namespaces|files|functions|variables|typedefs|enums|enumvalues|related|defines|groups|pages"
_INDEX_PART = re.compile(rf"navtreeindex\d+\.js|(?P<search>search/)(?:{_SEARCHED})_[0-9a-f]+\.\w+")


class Walk:
    """Follows links, through those files that `may_read` allows."""

    def __init__(self, revision: Revision, may_read: Callable[[str], bool]) -> None:
        self.reached: set[str] = set()
        """Also those that are not there, as some projects commit no pictures."""
        self.met_placeholder = False
        """Where Graphviz fails, Doxygen leaves comments on the pages in place of the graphs that it has drawn."""
        self._revision, self._may_read = revision, may_read

    @functools.cached_property
    def _by_loose_path(self) -> dict[str, str]:
        return {loosely(path): path for path in self._revision.paths()}

    def _file_at(self, link: str) -> str:
        return link if self._revision.has(link) else self._by_loose_path.get(loosely(link), link)

    def links_of(self, path: str) -> set[str]:
        data = read_whole(self._revision, path)
        self.met_placeholder |= b"<!-- SVG 0 -->" in data
        return set(map(self._file_at, links_in(path, data)))

    def start_at(self, paths: Iterable[str]) -> None:
        waiting = list(set(paths))
        self.reached.update(waiting)
        for path in waiting:  # The list grows on the way.
            if self._revision.has(path) and self._may_read(path):
                found = self.links_of(path) - self.reached
                self.reached |= found
                waiting += found


def _has_former_name(output: Output, path: str) -> bool:
    """Tells whether the page's name or place is one that SHORT_NAMES and CREATE_SUBDIRS no longer give."""
    stem, role = kinds.stem_of(path), output.page(path).role
    if role is not Role.INDEX and output.listed_by_name.get(stem, path) != path:
        return True
    if output.has_short_names:
        return role is not Role.FREE and ("_8" in stem or stem.startswith("md_"))
    return role_of(stem) is Role.COUNTER and output.would_be_listed(Role.COUNTER)


def _is_plainly_left(output: Output, path: str) -> bool:
    """Tells whether a page that nothing links to shows by itself that it is not of the present build."""
    page, stem = output.page(path), kinds.stem_of(path)
    if page.role is Role.DIRECTORY and output.would_be_listed(Role.FILE):
        # The index lists each directory that has a file with a page or a listing.
        files = (link for link in page.links if link.startswith(output.root) and suffix(link) == suffix(path))
        if any(role_of(kinds.stem_of(link)) is Role.FILE for link in files):
            return True
    if page.role is Role.MEMBER and (owner := output.listed_by_name.get(stem.rpartition("_")[0])):
        return loosely(path) not in map(loosely, output.page(owner).links)
    # A README may be the front page and still get a page of its own.
    is_guide = stem.startswith("md_") and "readme" not in names.unmangle(stem).lower()
    is_expected = output.would_be_listed(page.role) or (is_guide and output.lists_pages())
    return (is_expected and path not in output.listed) or output.is_of_another_build(path)


def left_pages(output: Output, unlinked: Iterable[str]) -> set[str]:
    """Returns those of the unlinked pages that an earlier build wrote. Doxygen also writes some that it never links to.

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


def left_graph_files(output: Output, paths: Iterable[str], in_use: set[str], pages: set[str]) -> Iterator[str]:
    """Yields those files that are of a graph which is not in use, or that are a picture in a former format.

    `in_use` has what the remaining pages link to, and `pages` the leftover pages.
    """
    pictures = {path for path in in_use if path.endswith(PICTURES)}
    pictures |= {f"{path[:-4]}_org.svg" for path in pictures if path.endswith(".svg")}
    shown = set(map(graph_of, pictures))
    once_shown = {graph_of(link) for path in pages for link in output.page(path).links if link.endswith(PICTURES)}
    # Without Graphviz, the diagram of a class is named as its page is.
    diagrams = once_shown.intersection(path.rpartition(".")[0] for path in pages)
    # A missing page may show any graph. So may that of a member, which Doxygen 1.18 can write twice.
    unknown = {kinds.stem_of(path) for path in in_use if not output.revision.has(path) and path not in pictures}
    remaining = (kinds.stem_of(path) for path in output.pages if path not in pages)
    unknown.update(stem for stem in remaining if role_of(stem) in (Role.MINOR, Role.MEMBER))
    for path in paths:
        graph = graph_of(path)
        is_shown = path in in_use or path in pictures or (graph in shown and not path.endswith(PICTURES))
        if not graph or is_shown or breaks_links(path):
            continue
        stem = graph.rpartition("/")[2]
        # An author could give a picture any name, so the name alone proves nothing.
        has_sign = graph in once_shown or graph in shown or output.revision.has(f"{graph}.md5")
        is_graph = has_sign and (kinds.is_doxygen_name(stem) or stem == "graph_legend")
        if is_plainly_a_graph(stem) or names.counter(stem) is not None:
            is_graph = has_sign or output.revision.has(f"{graph}.map")
        if is_plainly_a_graph(stem) and output.pages_named(owners_of(stem)):
            is_graph = True
        if graph in diagrams or (is_graph and unknown.isdisjoint(owners_of(stem))):
            yield path


def _left_scripts(output: Output, reached: set[str], pages: set[str]) -> Iterator[str]:
    """Yields the tree view's script of each leftover page, and the last parts of an index that has become shorter."""
    remaining = {path.rpartition(".")[0] for path in output.pages if path not in pages}
    scripts = {f"{base}.js" for path in pages if (base := path.rpartition(".")[0]) not in remaining}
    yield from filter(output.revision.has, scripts - reached)
    for path in output.revision.paths():
        if path.startswith(output.root) and (part := _INDEX_PART.fullmatch(path, len(output.root))):
            first = "search/all_0.js" if part["search"] else "navtreeindex0.js"
            is_loaded = f"{path.rpartition('.')[0]}.js" in reached
            is_former = not path.endswith(".js") and output.page(path).version and output.is_of_another_build(path)
            if output.root + first in reached and (not is_loaded or is_former):
                yield path


def _pages_around(revision: Revision, outputs: Sequence[Output]) -> Iterator[str]:
    """Yields the author's Markdown files and other pages, in a folder above or below the docs."""
    roots = {output.root for output in outputs}
    inside = {path for output in outputs for path in output.pages}
    for path in (each for each in revision.paths() if has_page_suffix(each) or each.endswith(".md")):
        folder = path[: path.rfind("/") + 1]
        is_outside = path not in inside and not f"/{folder}".endswith("/search/")
        if is_outside and any(root.startswith(folder) or folder.startswith(root) for root in roots):
            yield path


def find_leftovers(revision: Revision, outputs: Sequence[Output], tick: Callable[[], None]) -> set[str]:
    """Lists all leftovers, and ticks for each file read. Raises MapdiffError if a page cannot be read."""
    followed = (".js", ".svg", ".md", *{each for output in outputs for each in output.suffixes})

    def may_read(path: str) -> bool:
        tick()
        return path.endswith(followed)

    walk = Walk(revision, may_read)  # One serves all docs of a revision, since they may link to each other.
    walk.start_at([*(path for output in outputs for path in output.main_indexes), *_pages_around(revision, outputs)])
    for output in outputs:
        # What an author's page links to is in use. So is all of a folder without an index.
        unlinked = [path for path in output.pages if path not in walk.reached]
        walk.start_at(filter(breaks_links, unlinked))
        walk.start_at(path for path in unlinked if not output.has_contents() or not output.page(path).version)
    found: set[str] = set()
    for output in filter(Output.has_contents, outputs):
        unlinked = [path for path in output.pages if path not in walk.reached]
        pages = left_pages(output, unlinked)
        in_use = walk.reached.union(*(walk.links_of(path) for path in unlinked if path not in pages))
        found.update(pages, _left_scripts(output, walk.reached, pages))
        if not walk.met_placeholder:
            found.update(left_graph_files(output, output.paths, in_use, pages))
    return found
