"""The edits that one docs folder shows: from texts first, then from the entries on pages, and last from graphs."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from mapdiff.age import NEW, OLD, Age
from mapdiff.cpp.suffixes import is_c_like, is_code
from mapdiff.declarations.model import Declaration
from mapdiff.diff.model import Edit
from mapdiff.doxygen.kinds import INCLUDE
from mapdiff.doxygen.pages import STALE
from mapdiff.doxygen.site import SitePair, named_pair
from mapdiff.maps.claims.claim import Claim, Entity
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.explain.site_maps import SiteMaps
from mapdiff.maps.match.comparison import ComparedSite
from mapdiff.maps.match.map_pair import MapPair
from mapdiff.options import Options

if TYPE_CHECKING:
    from mapdiff.docs.read_pages import ReadPages
    from mapdiff.docs.standing import Standing

_DIALECTS = ("imap", "cmap", "sparse", "dense", "edged")
_FLOOD = 20
"""Another Doxygen or setting can show hundreds of old things for the first time. Beside more than this many unconfirmed
edits of a kind, and more than the texts show, too few of them are edits for any to be called likely."""
T = TypeVar("T", Edit, Claim)


class DocsFolder:
    def __init__(self, compared: ComparedSite, options: Options) -> None:
        self.projects = DrawnProjects(compared)
        self.stale_pages = _stale_pages(compared)
        self.pages = pages = self._read_pages(compared, options)
        """None for maps alone."""
        setting = f"a setting such as {pages.setting} changed" if pages and pages.setting else ""
        self.generator = _other_doxygen(compared, pages.sites if pages else compared.sites) or setting
        """How Doxygen or its settings changed, as the start of a note."""
        self.set_aside: list[Edit | Claim] = [*pages.set_aside] if pages else []
        """Differences that are put down to that."""
        self.unsure_calls: list[Edit | Claim] = []
        """The calls that Doxygen guessed, which are wrong too often to be told."""
        draws_includes = any(kind.relation == "includes" for kind in compared.gaps.drawn_in_either)
        self.shows_includes = draws_includes or bool(pages and pages.texts.paths)
        edits = [*pages.confirmed, *self._believed(pages.unconfirmed)] if pages else []
        known = list(map(pages.boxes.claim, edits)) if pages else []
        maps = SiteMaps(self.projects, known, fold_directories="directory" not in options.kinds and self.shows_includes)
        claims = maps.claims() if compared.pairs else []
        claims = self._believed(pages.left_to_graphs(claims, known, self.set_aside) if pages and claims else claims)
        kept = _less_renamed(known, claims)
        self.edits = [edits[at] for at in kept]
        """From texts and entries. They are the first of `site.edits` too, where the graphs' own claims follow."""
        self.site = maps.explained_by([*(known[at] for at in kept), *_doubting_new_targets(claims)])
        self.own_claims = self.site.edits[len(self.edits) :]
        """The edits that only the graphs show."""

    def _read_pages(self, compared: ComparedSite, options: Options) -> ReadPages | None:
        sites = _named_pages(compared) if compared.sites.revisions.named else compared.sites
        if not sites or not (sites.xml or any(site.pages.paths for site in sites.sides)):
            return None
        from mapdiff.docs.read_pages import ReadPages  # Maps alone need none of the readers of code.

        return ReadPages(sites, self.stale_pages, self.projects, options)

    @functools.cached_property
    def standing(self) -> Standing | None:
        """It looks for edits in the sources. None where there are none at hand."""
        if not self.pages and not any(self.projects.revisions.sources):
            return None
        from mapdiff.docs.standing import Standing
        from mapdiff.docs.trees import Trees

        return Standing(self.pages.trees if self.pages else Trees(self.projects.sites, self._drawn_paths))

    def _drawn_paths(self, age: Age) -> Iterable[str]:
        links = {link.stem: link for link in self.projects.drawn_links(age, "file") if not link.external}
        return (self._file(age, self.projects.entities[age].of_link(link, "file")).path for link in links.values())

    def _file(self, age: Age, file: Entity) -> Declaration:
        path = "" if file.is_external else self.projects.shown_path(age, file)
        return Declaration("file", file.name or "", path=path)

    def as_edit(self, claim: Claim, header: Entity | None) -> Edit | None:
        """A claim about a file, in the form in which it can be looked for in the sources."""
        if claim.subject.noun != "file" or claim.part_of_map or claim.aspect == "description":
            return None
        file = self._file(claim.age, claim.subject)
        edit = Edit(claim.change, file, file)
        return edit._replace(relation="includes", target=self._file(claim.age, header)) if header else edit

    def _is_confirmed(self, each: Edit | Claim) -> bool:
        witnesses = self.pages.texts.witnesses if self.pages else None
        if isinstance(each, Edit) and each.change != "altered" and witnesses and not is_c_like(each.subject.path):
            is_held = witnesses.sides[each.age].tree.has(each.subject.path)
            return is_held and not witnesses.lagging  # `EntryEdits` has found it among the edited lines.
        edit = each if isinstance(each, Edit) else self.as_edit(each, each.source and each.target)
        return bool(edit and self.projects.revisions.are_trees and self.standing and self.standing.confirms(edit))

    def _believed(self, unconfirmed: Sequence[T]) -> list[T]:
        """Keeps the edits that are no guess or change of Doxygen's. The sources beside the docs can prove one."""
        found, pages, alike = [], self.pages, Counter(each.relation for each in unconfirmed)
        has_same_code = self.generator and pages and pages.texts.has_same_code
        has_same_code = has_same_code and not any(map(is_code, self.projects.revisions.others))
        sure = pages.code.sure_calls(unconfirmed) if pages else [None] * len(unconfirmed)
        for each, is_sure in zip(unconfirmed, sure, strict=True):
            if is_sure is False:
                self.unsure_calls.append(each)
            elif (each.proved or is_sure) and not self.generator:
                found.append(each._replace(proved=True))
            elif self._is_confirmed(each):
                found.append(each._replace(proved=each.proved or each.change != "altered"))
            elif has_same_code or (self.generator and pages and alike[each.relation] > _FLOOD + len(pages.confirmed)):
                self.set_aside.append(each)
            else:
                found.append(each._replace(proved=False))
        return found


def _other_doxygen(compared: ComparedSite, sites: SitePair) -> str:
    """Says how Doxygen changed, if it did. Where no page gives the versions, the maps' dialects may tell."""
    if versions := sites.versions:
        return f"Doxygen went from {' to '.join(versions)}" if versions[0] != versions[1] else ""
    whole = [pair for pair in compared.pairs if pair.old and pair.new and not pair.graph.partial]
    dialects = [{side.graph.dialect for side in pair.sides} for pair in whole]
    is_other = sum(len(each.intersection(_DIALECTS)) == 2 for each in dialects) * 2 > len(dialects) > 1
    return "another Doxygen wrote the maps" if is_other else ""


def _named_pages(compared: ComparedSite) -> SitePair | None:
    if compared.pairs and all(pair.graph.file == pair.graph.path for pair in compared.pairs):
        return None  # They are maps.
    return named_pair(compared.sites.revisions)


def _less_renamed(known: Sequence[Claim], claims: Sequence[Claim]) -> list[int]:
    """The positions of the known edits, less the deletions and additions that the graphs know as one rename."""
    renames = [(each.before, each.target) for each in claims if each.aspect == "renamed" and each.before]
    ends = {(age, pair[age].key) for pair in renames for age in (OLD, NEW)}
    return [at for at, each in enumerate(known) if not (each.is_new_or_deleted and (each.age, each.target.key) in ends)]


def _doubting_new_targets(claims: Sequence[Claim]) -> list[Claim]:
    """Makes a dependency only likely where its target is, since it may be an old one, drawn for the first time."""
    doubted = {(each.age, each.target.key) for each in claims if each.is_new_or_deleted and not each.proved}
    return [each._replace(proved=False) if (each.age, each.target.key) in doubted else each for each in claims]


def _differs_at_root(pair: MapPair) -> bool:
    exact = (side for side in pair.sides if side.graph.exact and side.graph.kind is INCLUDE)
    return any((side.graph.edges or ())[at][0] == 0 for side in exact for at in side.lone_edges)


def _stale_pages(compared: ComparedSite) -> dict[str, str]:
    """The paths, by name, of the pages that stayed byte for byte the same though their own graph says otherwise.

    An include graph is drawn from the list on its page, so other edges at its root mean another list.
    """
    found, pages = {}, compared.sites.sides[NEW].pages
    for pair in compared.pairs:
        root = pair.graph.links[0] if pair.old and pair.new and pair.graph.rooted and pair.md5 != "equal" else None
        path = pages.paths.get(root.stem) if root and root.stem in compared.sites.same_pages else None
        if root and path and (_differs_at_root(pair) or pages.header(path).problem == STALE):
            found[root.stem] = path
    return found
