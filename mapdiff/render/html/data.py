"""The report as the page's scripts read it. report.js is the other half."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from mapdiff.grouping import collect
from mapdiff.render import cost_words, effects, lines, words
from mapdiff.render.html import diagram
from mapdiff.render.html.overview import SIGNS
from mapdiff.render.html.packing import TextTable, columns, compact, deflated, encode_map
from mapdiff.render.html.reach_lists import ReachList, ReachLists, Sentence
from mapdiff.render.lines import Blocks, Line
from mapdiff.report import Report, difference
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cycle, Shape, ShapeInclude, Violation, if_clause

_MOST_CHAINS = 3
"""How many of its violations and cycles a change draws. It links to all."""
_Fields = dict[str, object]


def _page(page: str | None, folder: str) -> tuple[str, str]:
    """A page's name, and a link if its docs are on the disk. It starts with `./`, so it leads to no other site."""
    name, _, anchor = (page or "").partition("#")
    link = f"./{quote(f'{folder}/{name}', errors='surrogateescape')}#{quote(anchor, errors='replace')}"
    return name, link if name and folder else ""


class _Packer:
    """Packs the parts that refer to entries. A change and the violations and cycles that it made link to each other."""

    def __init__(self, report: Report, entries: list[Line], lists: ReachLists, folders: Sequence[str]) -> None:
        self._report, self._entries, self._reach_lists, self._folders = report, entries, lists, folders
        self.texts = TextTable()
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
            "chains": deflated(texts.numbered(ways)) if parts else None,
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


def _matrix(shape: Shape, entries: Sequence[Line], texts: TextTable) -> _Fields:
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
    return {"files": columns(files), "includes": columns(includes)}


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
        "maps": [encode_map(each, packer.texts) for each in report.maps],
        "packed": deflated(packed),
        "texts": [words.printable(text) for text in packer.texts],
    }
    return compact(data).replace("<", "\\u003c")
