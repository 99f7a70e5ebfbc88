"""The edits that a box's own attributes show: a new description, or a struct that became a class."""

from collections.abc import Iterator, Sequence

from mapdiff.age import OLD
from mapdiff.doxygen import names
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.entity_edits import alteration
from mapdiff.edits.model import Edit
from mapdiff.maps.explain.projects import DocsProjects
from mapdiff.maps.match.alterations import Altered
from mapdiff.maps.match.pair import MapPair


def _keyword(href: str | None) -> str:
    stem = names.doxygen_link(href or "").stem
    return next((word for word in ("class", "struct", "union") if stem.startswith(word)), "")


def _altered_in_map(projects: DocsProjects, pair: MapPair, altered: Altered) -> Iterator[Edit]:
    """A box's tooltip is the brief description, and a class's link starts with its keyword."""
    if not (pair.old and pair.new and altered.real and len(altered.nodes) == 1):
        return
    (node,) = altered.nodes
    old, new = projects.of_box(pair, pair.old, pair.new.partner[node]), projects.of_box(pair, pair.new, node)
    for attribute, before, after in altered.differences:
        edit = alteration(projects, old, new, proved=True)
        if attribute == "title":
            yield edit._replace(aspect="description", values=(before or "", after or ""))
        elif new.noun == "class" and len({_keyword(before), _keyword(after)} - {""}) == 2:
            yield edit._replace(aspect="other", values=(_keyword(before), _keyword(after)))


def edits_from_boxes(
    projects: DocsProjects, counterparts: Counterparts, alterations: Sequence[Sequence[Altered]]
) -> list[Edit]:
    found: dict[object, Edit] = {}
    for pair, altered in zip(projects.compared.pairs, alterations, strict=True):
        if pair.graph.dialect != "plain":
            for edit in (edit for each in altered for edit in _altered_in_map(projects, pair, each)):
                # Two boxes that the matcher took for one say nothing about either's description.
                is_one = edit.before and counterparts.new_key(OLD, edit.before.key) == edit.target.key
                if is_one or edit.target.is_unidentified:
                    found.setdefault((edit.target.key, edit.aspect), edit)
    return list(found.values())
