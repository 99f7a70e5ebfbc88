"""Finds the docs folders in two revisions, and pairs them. One tree may hold the docs of several projects."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.doxygen import names
from mapdiff.doxygen.kinds import is_doxygen_page, stem_of
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.inputs.revision import XML_BESIDE
from mapdiff.maps.read.inventory import Inventory
from mapdiff.maps.read.site import MapSitePair, SiteFiles

if TYPE_CHECKING:
    from mapdiff.doxygen.xml import XmlPair

_ALIKE = 0.8
"""Two folders with this share of their file names in common hold the same docs."""


class Sites(NamedTuple):
    pairs: Sequence[MapSitePair]
    copies: Sequence[tuple[Age, str, str]]
    """Folders that one side has twice: the side, the copy's root, and the root of what it is a copy of."""
    unusable_xml: Mapping[str, tuple[bool, str]]
    """By the path of its index: whether there are docs beside it, and the cause."""

    def xml_problems(self, *, beside_docs: bool) -> dict[str, str]:
        """By path. Beside docs, XML is only more evidence, so what is wrong with it is no error."""
        found = {path: cause for path, (beside, cause) in self.unusable_xml.items() if beside == beside_docs}
        for pair in self.pairs:
            found |= pair.xml.errors if pair.xml and pair.has_docs == beside_docs else {}
        return found


def _name(path: str) -> str:
    """As a link spells it, where bytes that are not UTF-8 have been replaced."""
    stem = stem_of(path)
    return stem if stem.isascii() else os.fsencode(stem).decode(errors="replace")


def _are_doxygens(inventory: Inventory, root: str, pages: Mapping[str, str]) -> bool:
    """An author names some pages, and they may be all that a site or a patch has."""
    if any(map(is_doxygen_page, pages)) or any(each.revision.has(f"{root}doxygen.css") for each in inventory.files):
        return True
    in_patch = () if inventory.revisions.whole else pages.values()
    return any(files.has_doxygens_markup(path) for path in in_patch for files in inventory.files)


def _folders(inventory: Inventory, side: Age) -> dict[str, SiteFiles]:
    """By root: each folder with maps, or with Doxygen's pages."""
    files = inventory.files[side]
    found: dict[str, SiteFiles] = defaultdict(lambda: SiteFiles({}, {}, {}))
    for path in inventory.paths[side]:
        folder, name = found[names.site_root(path)], path.rpartition("/")[2] if "#" in path else _name(path)
        folder.maps[name] = path
        if graph := inventory.graphs[side].get(path):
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
    for folder, root in _xml_folders(inventory, roots).items() if revisions.are_trees else ():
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
    folders = old, new = _folders(inventory, OLD), _folders(inventory, NEW)
    paired = _pair_roots(old, new, named=bool(inventory.revisions.named))
    roots = [(before, after) for after, before in paired.items()]
    copies = []
    for side, taken in zip(AGES, (set(paired.values()), paired.keys()), strict=True):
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
    pairs = [
        MapSitePair(inventory, (a, b), (old.get(a, empty), new.get(b, empty)), xml.get(a)) for a, b in sorted(roots)
    ]
    return Sites(pairs, copies, unusable_xml)
