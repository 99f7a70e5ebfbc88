"""Finds the docs folders in two revisions, and pairs them. One tree may hold the docs of several projects."""

import functools
import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.doxygen import names
from mapdiff.doxygen.kinds import DIRECTORY, INCLUDE, INCLUDED_BY, is_doxygen_page, stem_of
from mapdiff.doxygen.pages import PageCache, PageReader
from mapdiff.doxygen.site import Site, SitePair
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.inputs.revision import XML_BESIDE
from mapdiff.maps.read.graph import Graph
from mapdiff.maps.read.inventory import Inventory
from mapdiff.maps.read.mapfiles import beside

if TYPE_CHECKING:
    from mapdiff.doxygen.xml import XmlPair
    from mapdiff.maps.read.replay import Replayer

_ALIKE = 0.8
"""Two folders with this share of their file names in common hold the same docs."""


class SiteFiles(NamedTuple):
    """The paths of a docs folder's files, by their name less extension."""

    maps: dict[str, str]
    pages: dict[str, str]
    graphs: dict[str, Graph]
    """The maps that differ from the other revision's."""


def _is_stale(text: str, graphs: Mapping[str, Graph]) -> bool:
    """Whether a page's copy of a changed map has its boxes elsewhere than the map itself."""
    for picture in re.findall(r'<img src="([^"]*)"[^<>]*usemap', text) if "usemap" in text else ():
        if (graph := graphs.get(stem_of(picture))) and graph.file == graph.path and graph.order:
            box = graph.nodes[graph.order[-1]]
            # Graphviz can write 0 as -0.
            if box.x and box.y and f"{box.x},{box.y},{box.x + box.width},{box.y + box.height}" not in text:
                return True
    return False


def _labels(inventory: Inventory, age: Age, folder: SiteFiles) -> dict[tuple[str, str], str]:
    """The changed maps' labels, by their subject's page and anchor."""
    renames, found = inventory.revisions.renames, {}
    other_paths = {new: old for old, new in renames.items()} if age is NEW else renames
    for graph in folder.graphs.values():
        if root := graph.subject:
            # Where a patch leaves a renamed map's label out, the name that it had on the other side stands in.
            other = inventory.graphs[age.other].get(other_paths.get(graph.path, ""))
            other_root = other.subject if other and root.key is None and not root.anchor else None
            if label := graph.labels[0] or (other_root and other_root.key):
                found[root.stem, root.anchor] = label
    return found


class MapSite(Site):
    """One docs folder in one revision, with its maps."""

    def __init__(self, inventory: Inventory, age: Age, root: str, folder: SiteFiles, cache: PageCache) -> None:
        self.files = files = inventory.files[age]
        pages = PageReader(files.revision, root, folder.pages, lambda text: _is_stale(text, folder.graphs), cache)
        super().__init__(pages, folder.maps, _labels(inventory, age, folder))

    def root_label(self, path: str) -> str | None:
        try:
            graph = self.files.graph(path)
        except MapdiffError:
            return None
        return graph.labels[0] if graph.rooted else None

    def resolved(self, graph: Graph) -> Graph:
        """The graph with a key for each link that is only a counter."""
        if None not in map(attrgetter("key"), filter(None, graph.links)):
            return graph
        return graph._replace(links=[link and self.resolve(link, graph.kind.noun) for link in graph.links])

    def enriched(self, graph: Graph) -> Graph:
        """The graph with the labels and edges that the files beside its map give. An `.svg` is the slowest to read."""
        if graph.kind is DIRECTORY:
            return graph
        if found := self._with_file(graph, ".dot"):
            return found
        root = graph.subject
        if root and graph.kind is INCLUDE and not graph.partial and self.has_page(root):
            found = self._replayer.replay(graph, root)
        pages_tell_all = graph.kind is INCLUDED_BY or (graph.kind.noun == "function" and graph.exact)
        if found or (pages_tell_all and root and self.pages.path_of(root)):
            return found or graph
        return self._with_file(graph, ".svg") or graph

    def _with_file(self, graph: Graph, extension: str) -> Graph | None:
        if not (content := self.revision.evidence(beside(graph.path, extension))).data:
            return None
        from mapdiff.maps.read.overlay import overlay_file

        return overlay_file(graph, content, extension)

    @functools.cached_property
    def _replayer(self) -> "Replayer":
        from mapdiff.maps.read.replay import Replayer

        return Replayer(self.pages)


class MapSitePair(SitePair):
    sides: Sequence[MapSite]

    def __init__(
        self, inventory: Inventory, roots: tuple[str, str], folders: tuple[SiteFiles, SiteFiles], xml: "XmlPair | None"
    ) -> None:
        cache = PageCache()
        sides = [MapSite(inventory, age, roots[age], folders[age], cache) for age in AGES]
        super().__init__(inventory.revisions, sides, xml, inventory.is_excluded)
        self.inventory = inventory


class Sites(NamedTuple):
    pairs: Sequence[MapSitePair]
    copies: Sequence[tuple[Age, str, str]]
    """Folders that one side has twice: the side, the copy's root, and the root of what it is a copy of."""
    unusable_xml: Mapping[str, tuple[bool, str]]
    """By the path of its index: whether there are docs beside it, and the cause."""

    def xml_problems(self, *, beside_docs: bool) -> dict[str, str]:
        """What is wrong with XML files, by path. Beside docs they are only more evidence, so there it is no error."""
        found = {path: cause for path, (beside, cause) in self.unusable_xml.items() if beside == beside_docs}
        for pair in self.pairs:
            found |= pair.xml.errors if pair.xml and pair.has_docs == beside_docs else {}
        return found


def _name(path: str) -> str:
    """A file's name as a link spells it, where bytes that are not UTF-8 have been replaced."""
    stem = stem_of(path)
    return stem if stem.isascii() else os.fsencode(stem).decode(errors="replace")


def _are_doxygens(inventory: Inventory, root: str, pages: Mapping[str, str]) -> bool:
    """An author names some pages, and they may be all that a site or a patch has."""
    if any(map(is_doxygen_page, pages)) or any(each.revision.has(f"{root}doxygen.css") for each in inventory.files):
        return True
    in_patch = () if inventory.revisions.whole else pages.values()
    return any(files.may_be_doxygens(path) for path in in_patch for files in inventory.files)


def _folders(inventory: Inventory, age: Age) -> dict[str, SiteFiles]:
    """By root: each folder with maps, or with Doxygen's pages."""
    files = inventory.files[age]
    found: dict[str, SiteFiles] = defaultdict(lambda: SiteFiles({}, {}, {}))
    for path in inventory.paths[age]:
        folder, name = found[names.site_root(path)], path.rpartition("/")[2] if "#" in path else _name(path)
        folder.maps[name] = path
        if graph := inventory.graphs[age].get(path):
            folder.graphs[name] = graph
    if inventory.revisions.named:  # Two pages can be compared without a map.
        return dict(found) if any(inventory.paths) else {"": found[""]}
    for path in files.pages:
        found[names.site_root(path)].pages[_name(path)] = path
    return {root: each for root, each in found.items() if each.maps or _are_doxygens(inventory, root, each.pages)}


def _subjects(folder: SiteFiles) -> set[str]:
    """The names of its files, whatever CASE_SENSE_NAMES was."""
    return set(map(names.unmangle, folder.maps.keys() | folder.pages.keys()))


def _most_alike(folder: SiteFiles, candidates: Mapping[str, SiteFiles], share: float) -> str | None:
    own = _subjects(folder)
    counts = {root: len(own & _subjects(each)) for root, each in sorted(candidates.items())}
    best = max(counts, key=counts.__getitem__, default=None)
    return best if best is not None and counts[best] >= share * len(own) else None


def _pair_roots(old: Mapping[str, SiteFiles], new: Mapping[str, SiteFiles], *, named: bool) -> dict[str, str]:
    """The old root of each new one that has one."""
    paired = {root: root for root in new if root in old}
    left = {root: folder for root, folder in old.items() if root not in new}
    for root in sorted(new.keys() - old.keys()):
        if (before := _most_alike(new[root], left, 0 if named else _ALIKE / 2)) is not None:
            paired[root] = before
            del left[before]
    return paired


def _xml_folders(inventory: Inventory, roots: Sequence[str]) -> dict[str, str | None]:
    """The folders that may hold Doxygen's XML, each with the root of the docs that it lies beside."""
    found: dict[str, str | None] = {}
    sides = inventory.revisions.sides
    for revision in sides:
        for path in (each for each in revision.with_suffix(".xml") if each.endswith("index.xml")):
            folder = path[: path.rfind("/") + 1]
            if f"/{folder}".endswith("/xml/") or not folder or revision.has(f"{folder}index.xsd"):
                found[folder] = None
    for root in roots:
        sibling = f"{root[: root.rfind('/', 0, -1) + 1]}xml/" if root else XML_BESIDE
        own = [each for each in (f"{root}xml/", sibling) if any(side.has(f"{each}index.xml") for side in sides)]
        if own and found.get(own[0]) is None:
            found[own[0]] = root
    return {folder: root for folder, root in sorted(found.items()) if not inventory.is_excluded(f"{folder}index.xml")}


def _read_xml(inventory: Inventory, roots: Sequence[str]) -> tuple[dict[str, "XmlPair"], dict[str, tuple[bool, str]]]:
    """The XML by the root of its docs, or else by its own folder; and what `Sites.unusable_xml` holds."""
    revisions = inventory.revisions
    found, unusable = {}, {}
    # A patch lacks the index, and a pair of files is compared by what it shows.
    for folder, root in _xml_folders(inventory, roots).items() if revisions.are_trees else ():
        from mapdiff.doxygen.xml import XmlPair

        try:
            xml = XmlPair(revisions, folder, inventory.is_excluded)
        except NotAMap:
            continue
        except MapdiffError as error:
            is_spare = bool(roots) and not all(each.has(f"{folder}index.xml") for each in revisions.sides)
            unusable[f"{folder}index.xml"] = root is not None or is_spare, str(error)
            continue
        # XML that did not change tells nothing that the docs do not, and may be stale.
        if root is None or xml.differing:
            found[folder if root is None else root] = xml
    return found, unusable


def find_sites(inventory: Inventory) -> Sites:
    folders = old, new = _folders(inventory, OLD), _folders(inventory, NEW)
    paired = _pair_roots(old, new, named=bool(inventory.revisions.named))
    roots = [(before, after) for after, before in paired.items()]
    copies = []
    for age, taken in zip(AGES, (set(paired.values()), paired.keys()), strict=True):
        originals = {root: folders[age][root] for root in taken}
        for root in sorted(folders[age].keys() - taken):
            original = _most_alike(folders[age][root], originals, _ALIKE)
            if original is None:
                roots.append((root, root))
            else:
                copies.append((age, root, original))
    empty = SiteFiles({}, {}, {})
    xml, unusable_xml = _read_xml(inventory, [before for before, after in roots if before == after])
    roots += ((folder, folder) for folder in xml.keys() - {before for before, _ in roots})
    pairs = [
        MapSitePair(inventory, (a, b), (old.get(a, empty), new.get(b, empty)), xml.get(a)) for a, b in sorted(roots)
    ]
    return Sites(pairs, copies, unusable_xml)
