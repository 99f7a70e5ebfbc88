"""What part a file plays in Doxygen's HTML output, going by its name."""

import enum
import re

from mapdiff.cpp.suffixes import PROSE_SUFFIXES
from mapdiff.doxygen import kinds, names


class Role(enum.Enum):
    """Of a page."""

    FILE = enum.auto()
    """A source file's page or listing."""
    CLASS = enum.auto()
    NAMESPACE = enum.auto()
    GROUP = enum.auto()
    COUNTER = enum.auto()
    """Under SHORT_NAMES the name tells no more."""
    CUT = enum.auto()
    """The name was too long, and lost the ending that tells a class from the list of its members."""
    DIRECTORY = enum.auto()
    INDEX = enum.auto()
    """It lists the others, and a layout or a custom header may leave out each link to it."""
    MEMBER = enum.auto()
    """With SEPARATE_MEMBER_PAGES, that of a function or variable. Its name is that of its owner and its anchor."""
    MINOR = enum.auto()
    """Doxygen may write it and link to it from nowhere, as a list of members or the page of `README.md`."""
    FREE = enum.auto()
    r"""An author chose the name: that of a `\page`, or of a file that is not Doxygen's."""


LISTED_IN = {
    Role.FILE: ("files",),
    Role.CLASS: ("annotated",),
    Role.NAMESPACE: ("namespaces",),
    Role.GROUP: ("modules", "topics"),
    Role.COUNTER: ("files",),
}
"""For the pages that an index always lists, the names that this index may have."""
INDEXES = (
    *("index", "files", "dirs", "annotated", "classes", "hierarchy", "inherits", "namespaces", "modules", "topics"),
    *("pages", "examples", "concepts", "interfaces", "structs", "exceptions"),
)
_BY_NOUN = {"file": Role.FILE, "class": Role.CLASS, "namespace": Role.NAMESPACE, "group": Role.GROUP}
_MINOR = re.compile(
    r"(?:functions|globals|namespacemembers)(?:_[a-z]{4})?(?:_.|_0x[0-9a-f]+)?|graph_legend|todo|bug|test|deprecated"
    r"|md_.+|.+-(?:members|example)|dir_\d{6}_\d{6}"
)
_MEMBER = re.compile(r"(?s).+_g?a[0-9a-f]{32}")
_PROSE_TITLE = re.compile(rf'class="title">[^<]*(?:{"|".join(map(re.escape, PROSE_SUFFIXES))})\b'.encode())
_GRAPH_FILE = re.compile(r"(?s)(.+?)(?:_org(?=\.svg))?\.(?:map|md5|dot|png|svg|gif|jpg)")
_PLAINLY_A_GRAPH = re.compile(
    r"(?s).+(?:__incl|__(?:inherit|coll)__graph|_g?a?[0-9a-f]{32}_i?cgraph)|dir_[0-9a-f]{32}_dep|inherit_+graph_+\d+"
    r"|(?:dot|msc)_inline_(?:dot|msc)graph_\w+"
)
PICTURES = (".png", ".svg", ".gif", ".jpg")


def role_of(stem: str) -> Role:
    """`stem` is a page's file name without its extension."""
    if stem in INDEXES:
        return Role.INDEX
    if names.is_directory_page(stem):
        return Role.DIRECTORY
    if names.counter(stem) is not None:
        return Role.COUNTER
    if _MEMBER.fullmatch(stem):
        return Role.MEMBER
    if len(stem) == names.CUT_LENGTH:
        return Role.CUT
    if _MINOR.fullmatch(stem):
        return Role.MINOR
    link = names.doxygen_link(stem + ".html")
    if noun := names.page_noun(link):
        return _BY_NOUN[noun] if not stem.startswith("concept") or noun == "file" else Role.MINOR
    if names.is_file_name(link.name or "") and "_8" in stem:
        return Role.MINOR
    return Role.FILE if stem.endswith("_source") else Role.FREE


def role_by_content(stem: str, page: bytes) -> Role:
    """As `role_of`, for the names that mislead or tell too little."""
    role = role_of(stem)
    if role in (Role.COUNTER, Role.CUT) and (b'<table class="directory">' in page or _PROSE_TITLE.search(page)):
        return Role.MINOR
    if role in LISTED_IN and (b'<div class="PageDoc">' in page or b'<div><div class="header">' in page):
        return Role.MINOR  # As for `\page structure`.
    return role_of(stem[:96]) if role is Role.CUT else role


def graph_of(path: str) -> str | None:
    """The path without its extension, which all files of one graph share. None if no graph has such a file."""
    found = _GRAPH_FILE.fullmatch(path)
    return found[1] if found else None


def is_plainly_a_graph(stem: str) -> bool:
    """Whether only Doxygen would give a picture this name."""
    return bool(_PLAINLY_A_GRAPH.fullmatch(stem))


def owners_of(stem: str) -> list[str]:
    """The names of the pages that may show the graph of this name. None if the name does not tell."""
    if (number := names.counter(stem)) is not None:
        return [f"a{number - offset:05}" for offset in {kind.offset for kind in kinds.KINDS}]
    if not (told := kinds.by_name(stem)):
        return []
    kind, page, anchor = told
    # SEPARATE_MEMBER_PAGES gives each function a page.
    return ["inherits"] if kind is kinds.HIERARCHY else [page, f"{page}_{anchor}"] if anchor else [page]
