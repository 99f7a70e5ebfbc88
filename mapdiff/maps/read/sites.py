"""Finds the docs folders in two revisions, and pairs them. One tree may hold the docs of several projects."""

import functools
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mapdiff.doxygen import names
from mapdiff.doxygen.kinds import is_doxygen_page, stem_of
from mapdiff.doxygen.pages import PageReader, Parsed
from mapdiff.doxygen.site import Site
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.inputs.revision import XML_BESIDE
from mapdiff.maps.read.graph import Graph
from mapdiff.maps.read.inventory import Inventory

if TYPE_CHECKING:
    from mapdiff.doxygen.xml import XmlPair

_ALIKE = 0.8
"""Two folders with this share of their file names in common hold the same docs."""


class SiteFiles(NamedTuple):
    """The paths of a docs folder's files, by their name less extension."""

    maps: dict[str, str]
    pages: dict[str, str]
    graphs: dict[str, Graph]
    """The maps that differ from the other revision's."""


class SitePair:
    """One docs folder in both revisions. Side 0 is old and side 1 is new."""

    def __init__(
        self, inventory: Inventory, roots: tuple[str, str], folders: tuple[SiteFiles, SiteFiles], xml: "XmlPair | None"
    ) -> None:
        parsed: Parsed = {}
        self.inventory, self.xml = inventory, xml
        self.has_docs = any(each.maps or each.pages for each in folders)
        """Otherwise it is a folder of XML alone."""
        self.sides = tuple(
            Site(files, root, each.maps, PageReader(files.revision, root, each.pages, each.graphs, parsed), labels)
            for files, root, each, labels in zip(
                inventory.files, roots, folders, _labels(inventory, folders), strict=True
            )
        )

    @functools.cached_property
    def _same_pages(self) -> set[str]:
        old, new = (site.pages.paths for site in self.sides)
        differs = self.inventory.revisions.differs
        return {stem for stem, path in new.items() if old.get(stem) == path and not differs(path)}

    def is_same_page(self, stem: str) -> bool:
        """Byte for byte."""
        return stem in self._same_pages

    @functools.cached_property
    def rewritten_pages(self) -> set[str]:
        """The names of the other pages, but for those that `--exclude` leaves out."""
        old, new = (site.pages.paths for site in self.sides)
        stems = (old.keys() | new.keys()) - self._same_pages
        return {stem for stem in stems if not self.inventory.is_excluded(new.get(stem) or old[stem])}

    @functools.cached_property
    def versions(self) -> Sequence[str] | None:
        """The old and the new version of Doxygen, if a file that changed has them."""
        if self.xml and all(self.xml.versions):
            return self.xml.versions
        old, new = (site.pages for site in self.sides)
        both = sorted(self.rewritten_pages & old.paths.keys() & new.paths.keys())
        found = ([pages.header(pages.paths[stem]).version for pages in (old, new)] for stem in both)
        return next(filter(all, found), None)

    @functools.cached_property
    def changed_pages(self) -> set[str]:
        """The rewritten pages that differ in more than their date and the layout of their graphs."""

        def body(site: Site, stem: str) -> int | None:
            path = site.pages.paths.get(stem)
            return site.pages.header(path).body_hash if path else None

        old, new = self.sides
        return {stem for stem in self.rewritten_pages if body(old, stem) != body(new, stem)}


class Sites(NamedTuple):
    pairs: Sequence[SitePair]
    copies: Sequence[tuple[int, str, str]]
    """Folders that one side has twice: the side, the copy's root, and the root of what it is a copy of."""
    unusable_xml: Mapping[str, tuple[bool, str]]
    """By the path of its index: whether there are docs beside it, and the cause."""

    def xml_problems(self, *, beside_docs: bool) -> dict[str, str]:
        """By path. Beside docs, XML is only more evidence, so what is wrong with it is no error."""
        found = {path: cause for path, (beside, cause) in self.unusable_xml.items() if beside == beside_docs}
        for pair in self.pairs:
            found |= pair.xml.errors if pair.xml and pair.has_docs == beside_docs else {}
        return found


def _labels(inventory: Inventory, folders: tuple[SiteFiles, SiteFiles]) -> Iterator[dict[tuple[str, str], str]]:
    """Where a patch leaves a renamed map's label out, the name that the map had on the other side stands in."""
    renames = inventory.revisions.renames
    for side, folder in enumerate(folders):
        other_paths = {new: old for old, new in renames.items()} if side else renames
        found = {}
        for graph in folder.graphs.values():
            if root := graph.links[0] if graph.rooted else None:
                other = inventory.graphs[1 - side].get(other_paths.get(graph.path, ""))
                other_root = other.links[0] if other and other.rooted and root.key is None else None
                if label := graph.labels[0] or (other_root and not root.anchor and other_root.key):
                    found[root.stem, root.anchor] = label
        yield found


def _name(path: str) -> str:
    """As a link spells it, where bytes that are not UTF-8 have been replaced."""
    stem = stem_of(path)
    return stem if stem.isascii() else os.fsencode(stem).decode(errors="replace")


def _folders(inventory: Inventory, side: int) -> dict[str, SiteFiles]:
    """By root: each folder with maps, or with pages named as Doxygen's are."""
    files = inventory.files[side]
    found: dict[str, SiteFiles] = defaultdict(lambda: SiteFiles({}, {}, {}))
    for path in inventory.paths[side]:
        folder, name = found[names.site_root(path)], path.rpartition("/")[2] if "#" in path else _name(path)
        folder.maps[name] = path
        if graph := inventory.graphs[side].get(path):
            folder.graphs[name] = graph
    if not inventory.revisions.named:
        for path in files.pages:
            found[names.site_root(path)].pages[_name(path)] = path
    return {root: each for root, each in found.items() if each.maps or any(map(is_doxygen_page, each.pages))}


def _most_alike(folder: SiteFiles, candidates: Mapping[str, SiteFiles], share: float) -> str | None:
    own = folder.maps.keys() | folder.pages.keys()
    counts = {root: len(own & (each.maps.keys() | each.pages.keys())) for root, each in sorted(candidates.items())}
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
    sides = inventory.revisions.old, inventory.revisions.new
    for side in sides:
        for path in (each for each in side.paths() if each.endswith("index.xml")):
            folder = path[: path.rfind("/") + 1]
            if f"/{folder}".endswith("/xml/") or not folder or side.has(f"{folder}index.xsd"):
                found[folder] = None
    for root in roots:
        beside = f"{root[: root.rfind('/', 0, -1) + 1]}xml/" if root else XML_BESIDE
        own = next(
            (each for each in (f"{root}xml/", beside) if any(side.has(f"{each}index.xml") for side in sides)), None
        )
        if own and found.get(own) is None:
            found[own] = root
    return {folder: root for folder, root in sorted(found.items()) if not inventory.is_excluded(f"{folder}index.xml")}


def _read_xml(inventory: Inventory, roots: Sequence[str]) -> tuple[dict[str, "XmlPair"], dict[str, tuple[bool, str]]]:
    """The XML by the root of its docs, or else by its own folder; and what `Sites.unusable_xml` holds."""
    revisions = inventory.revisions
    found, unusable = {}, {}
    # A patch lacks the index, and a pair of files is compared by what it shows.
    for folder, root in _xml_folders(inventory, roots).items() if revisions.whole and not revisions.named else ():
        from mapdiff.doxygen.xml import XmlPair

        try:
            xml = XmlPair(revisions, folder, inventory.is_excluded)
        except NotAMap:
            continue
        except MapdiffError as error:
            unusable[f"{folder}index.xml"] = root is not None, str(error)
            continue
        # XML that did not change tells nothing that the docs do not, and may be stale.
        if root is None or xml.differing:
            found[folder if root is None else root] = xml
    return found, unusable


def find_sites(inventory: Inventory) -> Sites:
    folders = old, new = _folders(inventory, 0), _folders(inventory, 1)
    paired = _pair_roots(old, new, named=bool(inventory.revisions.named))
    roots = [(before, after) for after, before in paired.items()]
    copies = []
    for side, taken in enumerate((set(paired.values()), paired.keys())):
        originals = {root: folders[side][root] for root in taken}
        for root in sorted(folders[side].keys() - taken):
            original = _most_alike(folders[side][root], originals, _ALIKE)
            if original is None:
                roots.append((root, root))
            else:
                copies.append((side, root, original))
    empty = SiteFiles({}, {}, {})
    xml, unusable_xml = _read_xml(inventory, [before for before, after in roots if before == after])
    roots += ((folder, folder) for folder in xml.keys() - {before for before, _ in roots})
    pairs = [SitePair(inventory, (a, b), (old.get(a, empty), new.get(b, empty)), xml.get(a)) for a, b in sorted(roots)]
    return Sites(pairs, copies, unusable_xml)
