"""The entity that a box in a map stands for."""

from collections.abc import Sequence

from mapdiff.age import OLD
from mapdiff.maps.claims.entities import Entities
from mapdiff.maps.claims.model import Entity, Key, external
from mapdiff.maps.match.pair import MapPair, Side

_UNNAMED = {"file": "an external header", "class": "an undocumented class"}


def keys_in(entities: Entities, side: Side) -> list[Key | None]:
    """For each node its key, or None where it has neither link nor label."""
    noun = side.graph.kind.noun
    return [
        entities.key(link, noun) if link else external(label, noun).key if label else None
        for link, label in zip(side.graph.links, side.graph.labels, strict=True)
    ]


def _of_own_box(entities: Entities, side: Side, node: int) -> Entity | None:
    """None if the box has neither link nor label."""
    graph = side.graph
    link, label, noun = graph.links[node], graph.labels[node], graph.kind.noun
    if graph.dialect == "plain":
        name = (link and link.name) or label or (link and link.href) or None
        return Entity(Key("box", ""), noun, name, not link, link, "an unnamed area")
    if not link:
        return external(label, noun) if label else None
    entity = entities.of_link(link, noun)
    if entity.name:
        return entity
    title = " ".join(graph.nodes[node].title.split())
    hint = f'{entity.hint} ("{title if len(title) <= 50 else title[:49] + "…"}")' if title else entity.hint
    return entity._replace(name=label, hint=hint)


def of_box(entities: Sequence[Entities], pair: MapPair, side: Side, node: int) -> Entity:
    """A box's entity. One that nothing identifies has the key and name of the box that it was matched with."""
    other, twin = pair.other(side), side.partner[node]
    own = _of_own_box(entities[side.revision], side, node)
    if own and own.name and not own.is_unidentified:
        return own
    matched = _of_own_box(entities[other.revision], other, twin) if other and twin >= 0 else None
    if own and not own.is_unidentified:
        return own._replace(name=matched and matched.name)
    if matched and not matched.is_unidentified and bool(matched.link) == bool(own and own.link):
        return matched._replace(link=own and own.link)
    place = f"new {twin}" if twin >= 0 and side.revision is OLD else f"{side.revision.name.lower()} {node}"
    key, noun = Key("box", place, pair.graph.path), side.graph.kind.noun
    if own:
        return own._replace(key=key)
    drawn = side.graph.nodes[node].line
    hint = _UNNAMED.get(noun, f"an unnamed {noun}") if drawn else f"a {noun} that the input does not show"
    return Entity(key, noun, None, is_external=True, hint=hint)
