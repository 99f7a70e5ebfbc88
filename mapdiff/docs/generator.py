"""Whether Doxygen or its settings changed between the revisions, which makes differences that are no edits."""

from collections import Counter

from mapdiff.age import AGES
from mapdiff.doxygen import names
from mapdiff.doxygen.pair import SitePair
from mapdiff.doxygen.site import Site
from mapdiff.maps.match.compare import ComparedSite

_DIALECTS = ("imap", "cmap", "sparse", "dense", "edged")


def other_doxygen(compared: ComparedSite, pages: SitePair | None) -> str:
    """The start of a note, or nothing. Where no page gives the versions, the maps' dialects may tell."""
    if versions := (pages or compared.sites).versions:
        return f"Doxygen went from {' to '.join(versions)}" if versions[0] != versions[1] else ""
    whole = [pair for pair in compared.pairs if pair.old and pair.new and not pair.graph.partial]
    dialects = [{side.graph.dialect for side in pair.sides} for pair in whole]
    is_other = sum(len(each.intersection(_DIALECTS)) == 2 for each in dialects) * 2 > len(dialects) > 1
    return "another Doxygen wrote the maps" if is_other else ""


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


def switched_extraction(sites: SitePair) -> str:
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
