"""Lists all that earlier builds left in the docs. Doxygen never deletes its old output.

A leftover is a file that Doxygen wrote, that no link from an index reaches, and that the present build would not write.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from mapdiff.doxygen import kinds
from mapdiff.doxygen.check.links import links_in
from mapdiff.doxygen.check.output import Output, read_whole
from mapdiff.doxygen.check.roles import PICTURES, Role, graph_of, is_plainly_a_graph, owners_of, role_of
from mapdiff.doxygen.check.unlinked import leftovers_among
from mapdiff.inputs.revision import Revision, has_page_suffix
from mapdiff.options import Progress

_SEARCHED = "all|classes|namespaces|files|functions|variables|typedefs|enums|enumvalues|related|defines|groups|pages"
_INDEX_PART = re.compile(rf"navtreeindex\d+\.js|(?P<search>search/)(?:{_SEARCHED})_[0-9a-f]+\.\w+")


class _Walk:
    """The files that links lead to. One walk serves all docs of a revision, since they may link to each other."""

    def __init__(self, revision: Revision, outputs: Sequence[Output], progress: Progress | None) -> None:
        self.reached: set[str] = set()
        self.missing: set[str] = set()
        """The names, without folder and extension, of the pages that are linked to and are not there."""
        self.missing_pictures: set[str] = set()
        """Their graphs are in use all the same. Some projects commit no pictures."""
        self._revision, self._progress = revision, progress
        self._followed = (".js", ".svg", ".md", *{each for output in outputs for each in output.suffixes})
        self._total, self._done = sum(path.endswith(self._followed) for each in outputs for path in each.paths), 0
        # On Windows and macOS, Doxygen writes a file whose name changed in case alone under its old name.
        self._in_any_case = {path.lower(): path for path in revision.paths()}

    def _file_at(self, link: str) -> str | None:
        found = link if self._revision.has(link) else self._in_any_case.get(link.lower())
        if not found and link.endswith(PICTURES):
            self.missing_pictures.add(link)
        elif not found and link.endswith(self._followed) and not link.endswith(".md"):
            self.missing.add(kinds.stem_of(link))
        return found

    def start_at(self, paths: Iterable[str]) -> None:
        waiting = list(set(paths) - self.reached)
        self.reached.update(waiting)
        for path in waiting:  # The list grows on the way.
            if not path.endswith(self._followed):
                continue
            if self._progress:
                self._progress("following links", min(self._done, self._total), self._total)
            self._done += 1
            links = links_in(path, read_whole(self._revision, path)) - self.reached
            found = set(filter(None, map(self._file_at, links))) - self.reached
            self.reached |= found
            waiting += found


def _graph_files(output: Output, walk: _Walk, pages: set[str]) -> Iterator[str]:
    """The files of graphs that no remaining page shows, and the pictures of other graphs in a former format."""
    unlinked = (path for path in output.pages if path not in walk.reached and path not in pages)
    kept = {picture for path in unlinked for picture in output.pictures_on(path)}
    kept |= {path for path in output.paths if path in walk.reached and path.endswith(PICTURES)}
    kept |= {f"{path[:-4]}_org.svg" for path in kept if path.endswith(".svg")}
    shown = set(map(graph_of, kept | walk.missing_pictures))
    once_shown = {graph_of(picture) for path in pages for picture in output.pictures_on(path)}
    # Without Graphviz, the diagram of a class is named as its page is.
    diagrams = once_shown.intersection(path.rpartition(".")[0] for path in pages)
    # Doxygen 1.18 can write the page of one member twice, and lose the graphs that it showed first.
    stems = (kinds.stem_of(path) for path in output.pages if path not in pages)
    unknown = walk.missing | {stem for stem in stems if role_of(stem) is Role.MINOR}
    for path in output.paths:
        graph = graph_of(path)
        if not graph or path in kept or path in walk.reached or (graph in shown and not path.endswith(PICTURES)):
            continue
        stem = graph.rpartition("/")[2]
        # An author could give a picture any name, so the name alone proves nothing.
        has_sign = graph in once_shown or graph in shown or output.revision.has(f"{graph}.md5")
        is_graph = has_sign and (kinds.is_doxygen_name(stem) or stem == "graph_legend")
        if is_plainly_a_graph(stem):
            is_graph = has_sign or output.revision.has(f"{graph}.map") or not output.stems.isdisjoint(owners_of(stem))
        if graph in diagrams or (is_graph and unknown.isdisjoint(owners_of(stem))):
            yield path


def _tree_scripts(output: Output, reached: set[str], pages: set[str]) -> Iterator[str]:
    """The tree view has a script beside each page with members."""
    remaining = {path.rpartition(".")[0] for path in output.pages if path not in pages}
    scripts = {f"{base}.js" for path in pages if (base := path.rpartition(".")[0]) not in remaining}
    return filter(output.revision.has, scripts - reached)


def _index_parts(output: Output, reached: set[str]) -> Iterator[str]:
    """The last parts of a search index or tree view that has become shorter, and the search pages of another build."""
    for path in output.revision.paths():
        if path.startswith(output.root) and (part := _INDEX_PART.fullmatch(path, len(output.root))):
            first = "search/all_0.js" if part["search"] else "navtreeindex0.js"
            is_loaded = f"{path.rpartition('.')[0]}.js" in reached
            is_former = not path.endswith(".js") and output.page(path).version and output.is_of_another_build(path)
            if output.root + first in reached and (not is_loaded or is_former):
                yield path


def _pages_around(revision: Revision, outputs: Sequence[Output]) -> Iterator[str]:
    """The author's Markdown files and other pages, in a folder above or below the docs."""
    roots = {output.root for output in outputs}
    inside = {path for output in outputs for path in output.pages}
    for path in (each for each in revision.paths() if has_page_suffix(each) or each.endswith(".md")):
        folder = path[: path.rfind("/") + 1]
        is_outside = path not in inside and not f"/{folder}".endswith("/search/")
        if is_outside and any(root.startswith(folder) or folder.startswith(root) for root in roots):
            yield path


def find_leftovers(revision: Revision, outputs: Sequence[Output], progress: Progress | None = None) -> set[str]:
    """Raises MapdiffError if a page cannot be read, as any file may then be in use."""
    walk = _Walk(revision, outputs, progress)
    walk.start_at([*(path for output in outputs for path in output.main_indexes), *_pages_around(revision, outputs)])
    for output in outputs:
        # What an author's page links to is in use. So is all of a folder without an index.
        unlinked = [path for path in output.pages if path not in walk.reached]
        walk.start_at(path for path in unlinked if not output.has_contents() or not output.page(path).version)
    found: set[str] = set()
    for output in filter(Output.has_contents, outputs):
        pages = leftovers_among(output, (path for path in output.pages if path not in walk.reached))
        found.update(pages, _graph_files(output, walk, pages), _tree_scripts(output, walk.reached, pages))
        found.update(_index_parts(output, walk.reached))
    return found
