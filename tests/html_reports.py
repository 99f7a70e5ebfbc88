"""Reports that are put together directly, so that a test of the page says just what is in them."""

from mapdiff.report import DocsCheck, Report, StaleFile
from mapdiff.report.basics import Location
from mapdiff.report.changes import Place
from mapdiff.report.impact import Chain, Cost, Debt, Shape, ShapeFile, ShapeInclude, Weight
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
        cause(None, "Pump", relation="inherits", brought=refs("Device Valve Timer"), relations=relations),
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
    place = Place(maps[order[0]].path, "", None, None, None)
    change = change._replace(maps=tuple(maps[at].path for at in order), map_indexes=order, place=place)
    return Report(tuple(maps), (change,), (), (), 0, 0)


def one_include(source="a.h", target="b.h", *, at=(0, 80), **fields):
    """A map in which `source` came to include `target`, whose box is at the given place."""
    return drawn({source: (0, 0), target: at}, [(source, target, "includes")], added=[target], **fields)


def shape(includes, components=None):
    """`includes` maps `source target` to the include's other fields. Each stands on line 7."""
    paths = sorted({path for ends in includes for path in ends.split(" ")})
    files = (ShapeFile(path, ref(path.rpartition("/")[2]), (components or {}).get(path, "")) for path in paths)
    places = {path: at for at, path in enumerate(paths)}
    edges = (ShapeInclude(*map(places.get, ends.split(" ")), 7, **fields) for ends, fields in includes.items())
    return Shape(tuple(files), tuple(edges), exact=True)


def reshaped(components=None):
    """A change with a shape, weights, debt and stale docs. 22 files gain log.h: 21 through db.h, and one directly."""
    users = [f"user{at}.cpp" for at in range(20)]
    chains = (
        Chain("added", refs("db.h log.h"), causes=(0,)),
        *(Chain("added", refs(f"{user} db.h log.h"), ("defined(WITH_DB)",), (0,)) for user in users),
        Chain("added", refs("tool.cpp log.h"), causes=(1,)),
    )
    in_db, in_pool = Location("core/db.h", 7), Location("core/pool.h", 7)
    through_db = reach("log.h", 21, files=refs(["db.h", *users[:4]]))
    includes = {
        **{f"app/{user} core/db.h": {"conditions": ("defined(WITH_DB)",)} for user in users},
        "core/db.h io/log.h": {"change": "added", "cause": 0},
        "app/tool.cpp io/log.h": {"change": "added", "cause": 1},
        "core/pool.h <regex>": {"change": "removed", "cause": 2},
        "app/tool.cpp io/file.h": {},
        "io/file.h core/pool.h": {"rules": ("layers",)},
    }
    return report(
        include("db.h", "log.h", location=in_db, reach=(through_db,), weight=Weight(20, 400, exact=True)),
        include("tool.cpp", "log.h", reach=(reach("log.h", 1),), in_source="earlier"),
        include("pool.h", "<regex>", "removed", in_pool, weight=Weight(1, 800, exact=True)),
        reach=(reach("log.h", 22, chains=chains),),
        violations=(violation("db.h", "log.h", cause=0, conditions=("A", "B"))._replace(location=in_db),),
        fixed=(violation("pool.h", "<regex>", cause=2)._replace(location=in_pool),),
        debts=(Debt("light", 3),),
        cost=Cost(400, 800, 4000, 3600, exact=True, sources=21),
        docs=DocsCheck((StaleFile("core/db.h", "the listing differs", 4),), ("docs/a b.html", "docs/c.map"), 24),
        shape=shape(includes, components),
    )
