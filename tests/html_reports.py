"""Reports that are put together directly, so that a test of the page says just what is in them."""

from mapdiff.report import (
    Box,
    Cause,
    Cycle,
    Drawing,
    Finding,
    Location,
    MapDiff,
    Place,
    Reach,
    Ref,
    Report,
    Stroke,
    Violation,
)

NOWHERE = Place("", "", None, None, None)


def ref(text):
    return Ref(text.strip("<>"), None, text)


def refs(texts):
    return tuple(map(ref, texts.split() if isinstance(texts, str) else texts))


def include(source, target, change="added", **fields):
    text = f"{source} {'now' if change == 'added' else 'no longer'} includes {target}"
    return Cause(change, "includes", ref(source), ref(target), "proved", text, (), (), NOWHERE)._replace(**fields)


def without_maps(more=0):
    """One change of each sort, a cycle and a violation, and as many more includes as asked for."""
    iostream = Reach(ref("<iostream>"), 0, 14, exact=True, files=refs("emit.h node.h parse.cpp"))
    log = Reach(ref("log.h"), 3, 0, exact=False, files=refs("db.h main.cpp store.h"))
    place = Location("src/db.h", 7)
    causes = (
        include("db.h", "log.h", location=place, reach=(log,), brought=refs(f"part{at}.h" for at in range(12))),
        include("emit.h", "<iostream>", "removed", location=Location("src/emit.h", 3), reach=(iostream,)),
        include("net.h", "<winsock.h>", conditional=True),
        Cause("added", "inherits", None, ref("Pump"), "proved", "new class Pump", (), (), NOWHERE)._replace(
            brought=refs("Device Valve Timer"), brought_relations=("inherits", "uses", "uses")
        ),
        *(include(f"unit{at // 3}.h", f"extra{at}.h") for at in range(more)),
    )
    renamed = Finding("altered", "old.h is now new.h", (), NOWHERE, "renamed", ref("old.h"), ref("new.h"), "file")
    cycle = Cycle("added", "includes", refs("db.h log.h sink.h"), "new cycle: db.h, log.h, sink.h", place, 0)
    violation = Violation("light core", refs("store.h db.h log.h <fstream>"), "store.h reaches <fstream>", place, 0)
    return Report((), causes, (renamed,), ("a note",), 0, 0, entities=40)._replace(
        reach=(iostream, log), cycles=(cycle,), violations=(violation,), warnings=("a pattern matches nothing",)
    )


def drawn(places, edges=(), *, path="a.map", added=(), width=80, **fields):
    """A map with a box for each name, at its x and y. What is added belongs to the report's first change.

    An edge is a source, a target and a relation. The names in `added` come last among the places.
    """

    def side(names):
        boxes = (
            Box(name, at + 1, ref(name), "", *places[name], width, 27, "rect", (), "added", None, None, (0,))
            for at, name in enumerate(names)
        )
        kept = {"state": "matched", "rule": "href", "changes": ()}
        boxes = [box if box.id in added else box._replace(partner=at, **kept) for at, box in enumerate(boxes)]
        strokes = []
        for source, target, relation in (edge for edge in edges if set(edge[:2]) <= set(names)):
            last = boxes[names.index(target)]
            strokes.append(
                Stroke(names.index(source), names.index(target), last.state, False, (), last.changes, relation)
            )
        return Drawing(tuple(boxes), tuple(strokes), (), **fields)

    old = side([name for name in places if name not in added])
    return MapDiff(path, path, "changed", "include", path, old=old, new=side(list(places)))


def in_maps(cause, maps, order=None):
    """A report of one cause, which all of these maps show, or those in `order`."""
    order = tuple(order or range(len(maps)))
    place = Place(maps[order[0]].path, "", None, None, None, order[0])
    cause = cause._replace(maps=tuple(maps[at].path for at in order), map_indexes=order, place=place)
    return Report(tuple(maps), (cause,), (), (), 0, 0)


def one_include(source="a.h", target="b.h", *, at=(0, 80), **fields):
    """A map in which `source` came to include `target`, whose box is at the given place."""
    return drawn({source: (0, 0), target: at}, [(source, target, "includes")], added=[target], **fields)
