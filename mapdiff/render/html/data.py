"""The report as the page's scripts read it. report.js is the other half.

To keep the page small and quick to open, each text is stored once, and each map is deflated by itself.
"""

import base64
import json
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote

from mapdiff.grouping import collect
from mapdiff.render import cost_words, effects, lines, map_words, words
from mapdiff.render.html import diagram
from mapdiff.render.html.reach_lists import ReachList, ReachLists, Sentence
from mapdiff.render.lines import Blocks, Line
from mapdiff.report import Report, difference
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cycle, Shape, ShapeInclude, Violation, if_clause
from mapdiff.report.maps import Alteration, Box, Drawing, MapDiff, Stroke

_SIGNATURE_BYTES, _FRAME_BYTES = 8, 12
SIGNS = words.SIGNS | {"mended": "✓", "cycle": "↻"}
_MOST_CHAINS = 3
"""How many of its violations and cycles a change draws. It links to all."""
_Fields = dict[str, object]


class _TextTable(dict[str, int]):
    """Numbers each text when it is first looked up."""

    def __missing__(self, text: str) -> int:
        return self.setdefault(text, len(self))

    def numbered(self, value: object) -> Any:
        """The value with each text in it, however deep in lists and tuples, replaced by its number."""
        if isinstance(value, str):
            return self[value]
        return [self.numbered(each) for each in value] if isinstance(value, list | tuple) else value

    def numbered_fields(self, **fields: object) -> dict[str, object]:
        """An empty field is left out, since a report can have thousands of entries."""
        return {name: self.numbered(value) for name, value in fields.items() if value}


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _deflated(value: object) -> str:
    return base64.b64encode(zlib.compress(_compact(value).encode())).decode()


def _columns(rows: Iterable[Sequence[object]]) -> list[tuple[object, ...]]:
    """Like values deflate better side by side."""
    return list(zip(*rows, strict=True))


def _alteration(altered: Alteration) -> str:
    """Says what differs, but not a link's values, which are mostly hashes. Pointing at the node gives them."""
    said = zip(altered.differences, map_words.differences(altered), strict=True)
    what = ("another link" if difference.attribute == "href" else text for difference, text in said)
    return words.clipped(f"{altered.ref.text}, {'; '.join(what)}", 200)


def _box(box: Box, differences: str, texts: _TextTable) -> list[object]:
    said = box.id, box.ref.name, box.ref.text, box.ref.href, box.title, box.rule, differences, box.shape
    place = box.x, box.y, box.width, box.height, box.coords
    return [box.line, box.state, box.partner, box.changes, *place, *(texts[text or ""] for text in said)]


def _stroke(stroke: Stroke, texts: _TextTable) -> list[object]:
    route = [round(number) for point in stroke.route for number in point]
    kind = texts[diagram.KINDS.get(stroke.relation, "")]
    return [stroke.source, stroke.target, stroke.state, int(stroke.inferred), stroke.changes, kind, route]


def _drawing(drawing: Drawing, altered: Sequence[Alteration], texts: _TextTable) -> object:
    differences = {(each.id, each.line): "; ".join(map_words.differences(each)) for each in altered}
    return {
        "boxes": _columns(_box(box, differences.get((box.id, box.line), ""), texts) for box in drawing.boxes),
        "strokes": _columns(_stroke(stroke, texts) for stroke in drawing.strokes),
        "frames": _columns(_box(frame, "", texts) for frame in drawing.frames),
    }


def _is_whole(png: bytes) -> bool:
    """Whether every chunk up to the last has its checksum. A browser would show a cut file in part, with no error."""
    at = _SIGNATURE_BYTES
    while at + _FRAME_BYTES <= len(png):
        length, name = struct.unpack_from(">I4s", png, at)
        end = at + _FRAME_BYTES + length
        if png[end - 4 : end] != zlib.crc32(png[at + 4 : end - 4]).to_bytes(4):
            return False
        if name == b"IEND":
            return at > _SIGNATURE_BYTES
        at = end
    return False


def _picture(drawing: Drawing | None) -> dict[str, object] | None:
    """The picture and its size, or what is wrong with it, to follow the words "The picture". None if there is none."""
    if drawing and drawing.picture_left_out:
        return {"lacking": "is left out, to keep the report small"}
    if not drawing or not drawing.picture:
        return None
    if not _is_whole(drawing.picture):
        return {"lacking": "is damaged"}
    width, height = struct.unpack_from(">II", drawing.picture, 16)
    if any(box.x + box.width > width + 2 or box.y + box.height > height + 2 for box in drawing.boxes):
        return {"lacking": "does not fit this map"}
    return {"width": width, "height": height, "png": base64.b64encode(drawing.picture).decode()}


def _map(diff: MapDiff, texts: _TextTable) -> dict[str, object]:
    lone = *diff.added, *diff.removed
    refs = [box.ref for side in (diff.old, diff.new) if side for box in side.boxes] + [node.ref for node in lone]
    capped = words.tally([(sum(node.capped for node in lone), "likely by Doxygen's limit alone")], "node")
    old = diff.old and _drawing(diff.old, (), texts)
    new = diff.new and _drawing(diff.new, diff.altered, texts)
    return {
        "path": texts[diff.path],
        "oldPath": texts[diff.old_path or diff.path],
        "heading": texts[diff.path if diff.error else map_words.heading(diff)],
        "summary": texts[words.joined(map_words.summary(diff), capped, by="; ")],
        "altered": texts.numbered([_alteration(each) for each in diff.altered if each.real][:3]),
        "status": diff.status,
        "kind": diff.kind,
        "names": sorted({texts[ref.text] for ref in refs if ref.name}),
        "packed": _deflated([old, new]) if old or new else None,
        "pictures": [_picture(diff.old), _picture(diff.new)],
    }


def _page(page: str | None, folder: str) -> tuple[str, str]:
    """A page's name, and a link if its docs are on the disk. It starts with `./`, so it leads to no other site."""
    name, _, anchor = (page or "").partition("#")
    link = f"./{quote(f'{folder}/{name}', errors='surrogateescape')}#{quote(anchor, errors='replace')}"
    return name, link if name and folder else ""


class _Packer:
    """Packs the parts that refer to entries. A change and the violations and cycles that it made link to each other."""

    def __init__(self, report: Report, entries: list[Line], lists: ReachLists, folders: Sequence[str]) -> None:
        self._report, self._entries, self._reach_lists, self._folders = report, entries, lists, folders
        self.texts = _TextTable()
        self._index_of = {line.change: at for at, line in enumerate(entries) if line.role == "change"}
        added = (line for line in entries if line.location and line.state == "added")
        self._added_at = {line.location: line.address for line in added}
        self._made_by = collect((line.change, line) for line in entries if line.role != "change")

    def _of_chain(self, line: Line, item: Violation | Cycle) -> _Fields:
        """Names the include that made or ended it, and the others behind it."""
        cause = [] if line.change is None else [self._entries[self._index_of[line.change]]]
        facts: list[Sentence] = [[("Because ", ""), (each.text, each.address)] for each in cause]
        facts += ([(effects.include_and_place(each), self._added_at.get(each.location, ""))] for each in item.includes)
        return self.texts.numbered_fields(facts=facts, figures=diagram.of_chain(line, self._report))

    def _facts(self, line: Line, change: Cause | Finding) -> Iterator[Sentence]:
        """What stands under a change's title. Its code has a place of its own."""
        yield from ([(each.text, each.address)] for each in self._made_by.get(line.change, ()))
        said = [lines.MAY_BREAK if change.breaking else "", lines.IN_SOURCE.get(change.in_source or "", "")]
        said += effects.in_full(change._replace(reach=()) if isinstance(change, Cause) else change, self._report.cost)
        yield from ([(text, "")] for text in said if text and not isinstance(text, words.CodeLine))
        if isinstance(change, Cause):
            yield from self._reach_lists.sentences(change.reach, line)

    def _of_change(self, line: Line, change: Cause | Finding) -> _Fields:
        """`ends` are the things whose boxes to mark: a source and a target, or an old and a new name."""
        if isinstance(change, Cause):
            ends = [change.source, change.target]
            values = ("", change.signature) if change.change == "added" else (change.signature, "")
        else:
            ends = [change.old if change.aspect == "renamed" else None, change.new or change.old]
            values = line.values or change.values or ("", "")
        made = self._made_by.get(line.change, [])[:_MOST_CHAINS]
        chains = (figure for each in made for figure in diagram.of_chain(each, self._report))
        found = self.texts.numbered_fields(
            facts=list(self._facts(line, change)),
            figures=[*diagram.of_change(line, change, self._reach_lists), *chains],
            ends=[ref.text if ref else "" for ref in ends],
            members=[each.text for each in change.members],
            pages=any(change.pages) and list(map(_page, change.pages, self._folders)),
            isProse=lines.is_text(change),
            isInTitle=not line.values,
        )
        if any(values):
            found["difference"] = [[self.texts[text], how] for text, how in difference.pieces(*values)]
        if change.map_indexes:
            found |= {"maps": change.map_indexes, "index": line.change, "line": change.place.line}
        return found

    def entry(self, section: str, line: Line) -> _Fields:
        item, below, own = line.item, "", self.texts.numbered_fields(ends=["", ""])
        if isinstance(item, Cause | Finding):
            weight = cost_words.weight(item, self._report.cost) if isinstance(item, Cause) else ""
            effect = effects.in_short(item, self._report.cost, is_long=lines.is_long(self._report))
            below = weight or next((text for text in effect if not isinstance(text, words.CodeLine)), "")
            own = self._of_change(line, item)
        elif item:
            own |= self._of_chain(line, item)
        said = self.texts.numbered((section, line.group, line.text, line.where, below))
        return {"address": line.address, "state": line.state, "sign": SIGNS[line.state], "said": said, **own}

    def reach_list(self, listed: ReachList) -> _Fields:
        """The search needs only the names of the files, so the chains are deflated apart from those."""
        (address, tally, header, parts), texts = listed, self.texts
        ways = [
            [([ref.text for ref in way.path], if_clause(way.conditions)) for way in parts[cause]] for cause in parts
        ]
        return {
            "address": address,
            "state": tally.change,
            "sign": SIGNS[tally.change],
            "text": texts[tally.start + header.text + tally.end],
            "header": texts[header.text],
            "parts": [
                [self._index_of.get(cause), [texts[way.path[0].text] for way in parts[cause]]] for cause in parts
            ],
            "chains": _deflated(texts.numbered(ways)) if parts else None,
        }


def _marks(shape: Shape, entries: Sequence[Line]) -> Iterator[tuple[ShapeInclude, int]]:
    """Pairs includes with entries. A violation or cycle belongs to the include at its location, or to its cause's."""
    by_place = collect(((shape.files[each.source].path, each.line), each) for each in shape.includes)
    by_cause = collect((each.cause, each) for each in shape.includes)
    for at, line in enumerate(entries):
        found = []
        if isinstance(line.item, Violation | Cycle) and line.location and line.location.line:
            # A location starts at the top of the repository, and so can have more folders than the path of its file.
            parts = line.location.path.split("/")
            places = (("/".join(parts[start:]), line.location.line) for start in range(len(parts)))
            found = [each for place in places for each in by_place.get(place, [])]
            found = [each for each in found if (each.change == "removed") == line.is_on_old_side]
        yield from ((each, at) for each in found or ([] if line.change is None else by_cause.get(line.change, [])))


def _matrix(shape: Shape, entries: Sequence[Line], texts: _TextTable) -> _Fields:
    """The files and includes behind the matrix, each include with the entries that tell of it."""
    marks = collect(_marks(shape, entries))
    files = (texts.numbered((path, component, path.startswith("<"), ref.text)) for path, ref, component in shape.files)
    includes = (
        [
            *(each.source, each.target, each.line, each.change, texts[if_clause(each.conditions)]),
            *(marks.get(each, ()), int(each.in_cycle), texts.numbered(each.rules), each.more),
        ]
        for each in shape.includes
    )
    return {"files": _columns(files), "includes": _columns(includes)}


def encode(report: Report, sections: Blocks, reach_lists: ReachLists, folders: Sequence[str]) -> str:
    """JSON that can end no script element, and is no command to a CI runner that scans the log."""
    entries = [line for section in sections.values() for line in section]
    packer = _Packer(report, entries, reach_lists, folders)
    shape = report.shape and _matrix(report.shape, entries, packer.texts)
    packed = {"reachLists": list(map(packer.reach_list, reach_lists.all)), "packedShape": shape}
    data = {
        "single": report.single,
        "isLong": lines.is_long(report),
        "hasAnswer": bool(report.at or report.chains or report.docs or cost_words.is_news(report)),
        "minorSections": lines.MINOR,
        "entryNoun": "finding" if report.at else "change",
        "entries": [packer.entry(title, line) for title, section in sections.items() for line in section],
        "maps": [_map(each, packer.texts) for each in report.maps],
        "packed": _deflated(packed),
        "texts": [words.printable(text) for text in packer.texts],
    }
    return _compact(data).replace("<", "\\u003c")
