"""Finds a setting of Doxygen's that changed between the revisions, and so made differences that are no edits."""

import re
from collections import Counter

from mapdiff.age import AGES, NEW, OLD
from mapdiff.docs.entry_edits import EntryEdits
from mapdiff.docs.texts import FileTexts
from mapdiff.docs.witness import Witnesses
from mapdiff.doxygen import names
from mapdiff.doxygen.pair import SitePair
from mapdiff.doxygen.site import Site

_DOXYFILE = re.compile(r"(?i)(?:doxyfile[^/]*|\.doxy\w*(?:\.in)?|doxy\w*\.(?:conf|config|cfg)(?:\.in)?)$")
_CHOOSING = r"(?:EXTRACT|HIDE|EXCLUDE|USE_MDFILE)\w*|INPUT|FILE_PATTERNS|RECURSIVE"
"""The settings that choose what the docs show, and reword nothing."""
_REWORDING = (
    r"(?:EXPAND|INPUT_|INLINE|OPTIMIZE|ENABLE|FILTER|EXAMPLE|MARKDOWN)\w*|\w+(?:_DOCS?|BRIEF)|ALIASES|PREDEFINED"
)
_SETTING = re.compile(rf"(?m)^\s*({_CHOOSING}|{_REWORDING}|MACRO_EXPANSION)\s*\+?=((?:.*\\\r?\n)*.*)")


def may_reword(setting: str) -> bool:
    return not re.fullmatch(_CHOOSING, setting)


def edited_settings(witnesses: Witnesses) -> list[str]:
    """Names the settings that differ in the sources' Doxyfiles and can change a page, the most telling first."""
    old, new = (side.tree for side in witnesses.sides)
    paths = [path for path in new.tree.paths() if _DOXYFILE.search(path) and old.has(path) and witnesses.differs(path)]
    settings = (_SETTING.findall("\n".join(tree.text(path) or "" for path in paths)) for tree in (old, new))
    before, after = ({(name, *value.split()) for name, value in side} for side in settings)
    return sorted({name for name, *_ in before ^ after}, key=lambda name: ("EXTRACT_" not in name, name))


def guessed_setting(sites: SitePair, texts: FileTexts, entries: EntryEdits) -> str:
    """Names a setting that has changed, going by what the pages document."""
    if any(each.what == "class" for each in entries.only_documented) or _gains_a_page(texts):
        return "EXTRACT_ALL"
    has_other_members = entries.only_documented or any(each.change != "altered" for each in entries.unconfirmed)
    return _switched_extraction(sites) if has_other_members else ""


def _gains_a_page(texts: FileTexts) -> bool:
    """Whether a file gained or lost its page, though its listing is the same line for line."""
    for path in texts.suspects & texts.files[OLD].keys() & texts.files[NEW].keys():
        if texts.of(path).reader == "listing" and path not in texts.changed:
            old, new = (texts.documented[age].page_path(texts.files[age][path]) or "" for age in AGES)
            if ("_source." in old) != ("_source." in new):
                return True
    return False


def _extracted(site: Site, stem: str) -> set[str]:
    """The settings without which this page would lack some of its members."""
    link = site.resolve(site.link_to_page(stem), "file")
    is_about_something = link.stem == stem and (names.counter(stem) is not None or names.page_noun(link))
    if not (page := site.pages.page(link) if is_about_something else None):
        return set()
    members = page.members.values() if names.is_file_name(link.name or "") else ()
    shown = {
        "EXTRACT_STATIC": any(each.type.startswith("static ") for each in members),
        "EXTRACT_PRIVATE": page.has_private,
    }
    return {name for name in shown if shown[name]}


def _switched_extraction(sites: SitePair) -> str:
    """A setting whose members several pages gained or lost, while no page of the other revision has any."""
    both = sorted(sites.changed_pages.intersection(*(site.pages.paths for site in sites.sides)))
    counts = [Counter(name for stem in both for name in _extracted(site, stem)) for site in sites.sides]
    for age in AGES if sites.revisions.whole else ():
        other = sites.sides[age.other]
        for name, count in counts[age].items():
            is_one_sided = count > 1 and not counts[age.other][name]
            if is_one_sided and not any(name in _extracted(other, stem) for stem in other.pages.paths):
                return name
    return ""
