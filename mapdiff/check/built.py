"""One folder of Doxygen's HTML in one revision, and which of its pages an earlier build must have written."""

import functools
import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from mapdiff.check.links import VERSION, Links, breaks_links
from mapdiff.cpp.suffixes import PROSE_SUFFIXES
from mapdiff.doxygen import kinds, names
from mapdiff.errors import MapdiffError
from mapdiff.graphs import walk
from mapdiff.grouping import collect
from mapdiff.inputs.revision import PAGE_SUFFIXES, Revision, Revisions, suffix

LISTED_IN = {
    "file": ("files",),
    "counter": ("files",),
    "class": ("annotated",),
    "namespace": ("namespaces",),
    "group": ("modules", "topics"),
}
"""For each role whose pages an index always lists, the names that this index may have."""
PICTURES = (".png", ".svg", ".gif", ".jpg")
_INDEXES = (
    *("index", "files", "annotated", "namespaces", "modules", "topics", "pages", "dirs", "classes", "hierarchy"),
    *("inherits", "examples", "concepts", "interfaces", "structs", "exceptions"),
)
_MINOR = re.compile(
    r"(?:functions|globals|namespacemembers)(?:_[a-z]{4})?(?:_.|_0x[0-9a-f]+)?|graph_legend|todo|bug|test|deprecated"
    r"|md_.+|.+-(?:members|example)|dir_\d{6}_\d{6}|dir_[0-9a-f]{32}"
)
_MEMBER = re.compile(r"(?s).+_g?a[0-9a-f]{32}")
_PROSE_TITLE = re.compile(rf'class="title">[^<]*(?:{"|".join(map(re.escape, PROSE_SUFFIXES))})\b'.encode())
_NOT_PAGES = (".js", ".tex", ".xml", ".xsd", ".rtf", ".md", ".png", ".svg", ".map", ".md5")


def by_root(revision: Revision) -> dict[str, list[str]]:
    """Groups the revision's paths by their folder. Those that CREATE_SUBDIRS spreads out count for the folder above."""
    found: dict[str, list[str]] = defaultdict(list)
    for paths in collect((path.rpartition("/")[0], path) for path in revision.paths()).values():
        found[names.site_root(paths[0])] += paths
    return found


@functools.lru_cache(maxsize=1 << 17)  # Most pages are in both revisions.
def role_by_name(stem: str) -> str:
    """Gives a key of LISTED_IN, or `member` under SEPARATE_MEMBER_PAGES, or one of these two.

    `minor`: Doxygen may write the page and link to it from nowhere, as it does with a list of members.
    `free`: an author chose the name, for a `\\page` or for a file that is not Doxygen's.
    """
    if names.counter(stem) is not None:
        return "counter"
    if _MEMBER.fullmatch(stem):
        return "member"
    if stem in _INDEXES or len(stem) == names.CUT_LENGTH or _MINOR.fullmatch(stem):
        return "minor"
    link = names.doxygen_link(f"{stem}.html")
    if noun := names.page_noun(link):
        return "minor" if stem.startswith("concept") and noun != "file" else noun
    if names.is_file_name(link.name or "") and "_8" in stem:
        return "minor"
    return "file" if stem.endswith("_source") else "free"


class BuiltFolder:
    """Its methods raise MapdiffError for a page that cannot be read."""

    def __init__(self, links: Links, root: str, paths: Collection[str]) -> None:
        self.links, self.revision, self.root, self.paths = links, links.revision, root, paths
        self.version = functools.cache(self._version)
        # HTML_FILE_EXTENSION is free text, so the front page shows it.
        fronts = (path.removeprefix(f"{root}index") for path in paths if path.startswith(f"{root}index."))
        self._front_suffixes = [each for each in fronts if each.count(".") == 1 and each not in _NOT_PAGES]
        self.suffixes = (*PAGE_SUFFIXES, *self._front_suffixes)
        self.pages = [path for path in paths if path.endswith(self.suffixes)]
        self._by_stem = collect((kinds.stem_of(path), path) for path in self.pages)

    def _version(self, path: str) -> bytes:
        """Gives the version of the Doxygen that wrote the page. Empty for a page that is not Doxygen's."""
        data = self.links.read(path)
        if not data.strip() and role_by_name(kinds.stem_of(path)) != "free":
            raise MapdiffError(f"{path}: the page is cut off")
        return found[1] if (found := VERSION.search(data)) else b""

    def is_changed(self, revisions: Revisions) -> bool:
        """Tells whether the change writes any page of this folder of the new revision."""
        return any(not revisions.old.has(path) or revisions.differs(path) for path in self.pages)

    def pages_named(self, stems: Iterable[str]) -> list[str]:
        return [path for stem in stems for path in self._by_stem.get(stem, ())]

    @functools.cached_property
    def indexes(self) -> list[str]:
        """The front page and the indexes with its extension. Empty unless exactly one front page can be meant."""
        suffixes = [each for each in self._front_suffixes if self.version(f"{self.root}index{each}")]
        suffixes = suffixes or self._front_suffixes
        paths = (f"{self.root}{stem}{suffixes[0]}" for stem in _INDEXES if len(suffixes) == 1)
        return list(filter(self.revision.has, paths))

    def is_of_present_build(self, path: str) -> bool:
        """Goes by Doxygen's version and the extension. Where the author replaced the front page, an index tells."""
        model = next(filter(self.version, self.indexes), None)
        return model is not None and self.version(path) == self.version(model) and suffix(path) == suffix(model)

    @functools.cached_property
    def main_indexes(self) -> list[str]:
        """The front page, and the present indexes of files, classes, namespaces and groups."""
        main = {"index"}.union(*LISTED_IN.values())
        return [path for path in self.indexes if kinds.stem_of(path) in main and self.is_of_present_build(path)]

    @functools.cached_property
    def _listed_roles(self) -> set[str]:
        stems = set(map(kinds.stem_of, self.main_indexes))
        return {role for role, indexes in LISTED_IN.items() if stems.intersection(indexes)}

    def has_contents(self) -> bool:
        """Tells whether there is an index of files, classes or the like. Only they rule a page out."""
        return bool(self._listed_roles)

    @functools.cached_property
    def listed(self) -> set[str]:
        """What the main indexes link to."""
        return set(self.main_indexes).union(*map(self.links.of, self.main_indexes))

    @functools.cached_property
    def has_short_names(self) -> bool:
        stems = (kinds.stem_of(path).removesuffix("_source") for path in self.listed if "a0" in path)
        return any(names.counter(stem) is not None for stem in stems)

    def _role(self, path: str) -> str:
        """As `role_by_name`, but it also reads the page, since a name can mislead or tell too little."""
        stem, data = kinds.stem_of(path), self.links.read(path)
        role = role_by_name(stem[:96] if len(stem) == names.CUT_LENGTH else stem)
        is_vague = role == "counter" or len(stem) == names.CUT_LENGTH
        is_list = is_vague and (b'<table class="directory">' in data or _PROSE_TITLE.search(data))
        is_prose = role in LISTED_IN and (b'<div class="PageDoc">' in data or b'<div><div class="header">' in data)
        # The index of namespaces leaves out one that lies in a namespace without a page.
        outer = (stem[: found.start()] for found in re.finditer("_1_1", stem) if role == "namespace")
        return "minor" if is_list or is_prose or not all(each in self._by_stem for each in outer) else role

    def _has_former_name(self, path: str, role: str) -> bool:
        """Tells whether the page's name or place is one that SHORT_NAMES and CREATE_SUBDIRS no longer give."""
        stem = kinds.stem_of(path)
        if stem not in _INDEXES and self.listed.intersection(self._by_stem[stem]):
            return True
        if self.has_short_names:
            return role != "free" and ("_8" in stem or stem.startswith("md_"))
        return names.counter(stem) is not None and "counter" in self._listed_roles

    def _would_be_linked(self, path: str, role: str) -> bool:
        """Tells whether an index, or the page of a member's owner, would link to it if it were still written."""
        stem, ending = kinds.stem_of(path), suffix(path)
        if role == "member":
            owners = self.listed.intersection(self.pages_named([stem.rpartition("_")[0]]))
            return bool(owners) and not any(path in self.links.of(each) for each in owners)
        if names.is_directory_page(stem):  # The index lists each directory that has a file with a page or a listing.
            inside = [link for link in self.links.of(path) if link.startswith(self.root) and suffix(link) == ending]
            return "file" in self._listed_roles and "file" in map(role_by_name, map(kinds.stem_of, inside))
        # A README may be the front page and still get a page of its own.
        is_guide = stem.startswith("md_") and "readme" not in names.unmangle(stem).lower()
        return role in self._listed_roles or (is_guide and "pages" in map(kinds.stem_of, self.indexes))

    def _is_in_an_index(self, path: str) -> bool:
        """Whether a present index may list it. A layout or a custom header can leave out each link to that index."""
        linking = (each for each in self.indexes if path in self.links.of(each))
        return breaks_links(path) or any(map(self.is_of_present_build, linking))

    def left_among(self, unlinked: Iterable[str]) -> set[str]:
        """Returns those pages that an earlier build wrote. Doxygen also writes some that it never links to."""
        found, others = [], []
        for path in filter(self.version, unlinked):
            role = self._role(path)
            # A page with a free name may be the author's copy of one of Doxygen's.
            is_left = role != "free" and (self._would_be_linked(path, role) or not self.is_of_present_build(path))
            if (is_left or self._has_former_name(path, role)) and not self._is_in_an_index(path):
                found.append(path)
            elif role != "free":
                others.append(path)
        # A page of the present build links to no leftover, so one that does is a leftover too.
        linked_from = collect((link, path) for path in others if found for link in self.links.of(path))
        return set(walk(found, lambda path: linked_from.get(path, ())))


def graph_of(path: str) -> str:
    """Gives what all files of one graph share, going by one of them. Each extension has three letters."""
    return path.removesuffix("_org.svg") if path.endswith("_org.svg") else path[:-4]


@functools.lru_cache(maxsize=1 << 14)  # Both revisions have much the same graphs.
def owner_names(graph: str) -> list[str]:
    """Gives the names of the pages that may show a graph. Empty if its name does not tell."""
    stem = graph.rpartition("/")[2]
    if (number := names.counter(stem)) is not None:
        return [f"a{number - offset:05}" for offset in {kind.offset for kind in kinds.KINDS}]
    if not (told := kinds.by_name(stem)):
        return []
    kind, page, anchor = told
    # SEPARATE_MEMBER_PAGES gives each function a page.
    return ["inherits"] if kind is kinds.HIERARCHY else [page, f"{page}_{anchor}"] if anchor else [page]
