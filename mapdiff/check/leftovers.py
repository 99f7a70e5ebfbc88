"""Lists all that earlier builds left in the docs. Doxygen never deletes its old output.

A leftover is a file that Doxygen wrote, that no link from an index reaches, and that the present build would not write.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from mapdiff.check.built import PICTURES, BuiltFolder, graph_of, owner_names, role_by_name
from mapdiff.check.links import Links, breaks_links
from mapdiff.doxygen import kinds
from mapdiff.graphs import walk
from mapdiff.inputs.revision import has_page_suffix

_SEARCHED = "all|classes|namespaces|files|functions|variables|typedefs|enums|enumvalues|related|defines|groups|pages"
_INDEX_PART = re.compile(rf"navtreeindex\d+\.js|(?P<search>search/)(?:{_SEARCHED})_[0-9a-f]+\.\w+")
_OF_A_GRAPH = (".map", ".md5", ".dot", *PICTURES)
_PLAINLY_A_GRAPH = re.compile(
    r"(?s).+(?:__incl|__(?:inherit|coll)__graph|_g?a?[0-9a-f]{32}_i?cgraph)|dir_[0-9a-f]{32}_dep|inherit_+graph_+\d+"
    r"|(?:dot|msc)_inline_(?:dot|msc)graph_\w+|graph_legend"
)


def _left_graph_files(folder: BuiltFolder, in_use: set[str], left_pages: set[str]) -> Iterator[str]:
    """Yields the files of graphs that no remaining page shows, and pictures in a former format."""
    has = folder.revision.has
    shown = {graph_of(path) for path in in_use if path.endswith(PICTURES)}
    once_shown = {graph_of(link) for path in left_pages for link in folder.links.of(path) if link.endswith(PICTURES)}
    # A missing page may show any graph. So may that of a member, which Doxygen 1.18 can write twice.
    unknown = {kinds.stem_of(path) for path in in_use if not has(path) and not path.endswith(PICTURES)}
    remaining = (kinds.stem_of(path) for path in folder.pages if path not in left_pages)
    unknown.update(stem for stem in remaining if role_by_name(stem) == "member" or stem.endswith("-members"))
    for path in (path for path in folder.paths if path.endswith(_OF_A_GRAPH)):
        graph, stem = graph_of(path), kinds.stem_of(path).removesuffix("_org")
        is_shown = path.replace("_org.svg", ".svg") in in_use if path.endswith(PICTURES) else graph in shown
        if path in in_use or is_shown or breaks_links(path) or unknown.intersection(owner_names(stem)):
            continue
        # An author could give a picture any name, so the name alone proves nothing.
        is_plain = _PLAINLY_A_GRAPH.fullmatch(stem)
        has_sign = graph in once_shown or graph in shown or has(f"{graph}.md5") or has(f"{graph}.map")
        # Without Graphviz, the diagram of a class is named as its page is.
        is_diagram = graph in once_shown and not left_pages.isdisjoint(folder.pages_named([stem]))
        has_doxygens_name = is_plain or kinds.is_doxygen_name(stem)
        if is_diagram or (has_sign and has_doxygens_name) or (is_plain and folder.pages_named(owner_names(stem))):
            yield path


def _left_scripts(folder: BuiltFolder, reached: set[str], left_pages: set[str]) -> Iterator[str]:
    """Yields the tree view's script of each leftover page, and the last parts of an index that has become shorter."""
    remaining = {path.rpartition(".")[0] for path in folder.pages if path not in left_pages}
    scripts = {f"{base}.js" for path in left_pages if (base := path.rpartition(".")[0]) not in remaining}
    yield from filter(folder.revision.has, scripts - reached)
    for path in folder.revision.paths():
        if path.startswith(folder.root) and (part := _INDEX_PART.fullmatch(path, len(folder.root))):
            first = "search/all_0.js" if part["search"] else "navtreeindex0.js"
            is_loaded = f"{path.rpartition('.')[0]}.js" in reached
            is_former = not path.endswith(".js") and folder.version(path) and not folder.is_of_present_build(path)
            if folder.root + first in reached and (not is_loaded or is_former):
                yield path


def _in_use_by_themselves(links: Links, folders: Sequence[BuiltFolder]) -> Iterator[str]:
    """Yields the main indexes, the author's pages in, above and below the docs, and all of a folder without indexes."""
    inside = {path for folder in folders for path in folder.pages}
    for path in links.revision.paths():
        above = path[: path.rfind("/") + 1]
        is_authors = (has_page_suffix(path) or path.endswith(".md")) and path not in inside
        is_near = (each.root.startswith(above) or above.startswith(each.root) for each in folders)
        if is_authors and not f"/{above}".endswith("/search/") and any(is_near):
            yield path
    for folder in folders:
        yield from folder.main_indexes
        has_contents = folder.has_contents()
        yield from (path for path in folder.pages if not has_contents or breaks_links(path) or not folder.version(path))


def find_leftovers(links: Links, folders: Sequence[BuiltFolder], tick: Callable[[], None]) -> set[str]:
    """Takes all docs of a revision, since they may link to each other. Ticks for each file that it meets."""
    followed = (".js", ".svg", ".md", *{each for folder in folders for each in folder.suffixes})

    def step(path: str) -> set[str]:
        tick()
        return links.of(path) if path.endswith(followed) and links.revision.has(path) else set()

    reached, found = set(walk(_in_use_by_themselves(links, folders), step)), set[str]()
    for folder in filter(BuiltFolder.has_contents, folders):
        unlinked = set(folder.pages) - reached
        pages = folder.left_among(unlinked)
        in_use = reached.union(*map(links.of, unlinked - pages))
        found.update(pages, _left_scripts(folder, reached, pages))
        found.update(() if links.met_placeholder else _left_graph_files(folder, in_use, pages))
    return found
