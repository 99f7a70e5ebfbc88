"""Reports that are put together directly, so that a test of the page says just what is in them."""

from mapdiff.report import Report
from mapdiff.report.changes import Place
from mapdiff.report.maps import Box, Drawing, MapDiff, Stroke
from tests.reports import cause, cycle, finding, reach, ref, report, violation


def refs(texts):
    return tuple(map(ref, texts.split() if isinstance(texts, str) else texts))


def include(source, target, change="added", location=None, **fields):
    return cause(source, target, change, location=location, **fields)


def without_maps(more=0):
    """One change of each sort, a cycle and a violation, and as many more includes as asked for."""
    iostream = reach("<iostream>", lost=14, files=refs("emit.h node.h parse.cpp"))
    log = reach("log.h", gained=3, exact=False, files=refs("db.h main.cpp store.h"))
    relations = "inherits", "uses", "uses"
    return report(
        cause("db.h", "log.h", reach=(log,), brought=refs(f"part{at}.h" for at in range(12))),
        cause("emit.h", "<iostream>", "removed", reach=(iostream,)),
        cause("net.h", "<winsock.h>", conditional=True),
        cause(None, "Pump", relation="inherits", brought=refs("Device Valve Timer"), brought_relations=relations),
        *(cause(f"unit{at // 3}.h", f"extra{at}.h") for at in range(more)),
        finding("new.h", "renamed", "file")._replace(old=ref("old.h")),
        reach=(iostream, log),
        cycles=(cycle("db.h", "log.h", "sink.h", cause=0),),
        violations=(violation("store.h", "db.h", "log.h", "<fstream>", cause=0),),
        warnings=("a pattern matches nothing",),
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


def in_maps(change, maps, order=None):
    """A report of one cause, which all of these maps show, or those in `order`."""
    order = tuple(order or range(len(maps)))
    place = Place(maps[order[0]].path, "", None, None, None, order[0])
    change = change._replace(maps=tuple(maps[at].path for at in order), map_indexes=order, place=place)
    return Report(tuple(maps), (change,), (), (), 0, 0)


def one_include(source="a.h", target="b.h", *, at=(0, 80), **fields):
    """A map in which `source` came to include `target`, whose box is at the given place."""
    return drawn({source: (0, 0), target: at}, [(source, target, "includes")], added=[target], **fields)
