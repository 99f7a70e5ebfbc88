"""The report as the page's scripts read it. report.js is the other half."""

from collections.abc import Sequence

from mapdiff.render import difference, effects, outline, words
from mapdiff.render.html import diagram
from mapdiff.render.html.entries import Entry
from mapdiff.render.html.maps import encode_map
from mapdiff.render.html.packing import Texts, compact, deflated
from mapdiff.render.html.reach import ReachList
from mapdiff.render.html.shape import encode_shape
from mapdiff.report import Report
from mapdiff.report.basics import Ref
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Chain, if_clause


def _ends(item: outline.Item) -> tuple[Ref | None, Ref | None]:
    """The things whose boxes to mark: a source and a target, or an old and a new name."""
    if isinstance(item, Cause):
        return item.source, item.target
    if not isinstance(item, Finding):
        return None, None
    return (item.old if item.aspect == "renamed" else None), item.new or item.old


def _link(link: diagram.Arrow | None, texts: Texts) -> object:
    return link and [texts[link.word], texts[link.kind], link.state, int(link.indirect)]


def _branch(branch: diagram.Branch, texts: Texts) -> object:
    link, names, style, caption, more, address = branch
    return [_link(link, texts), texts.numbered(names), style, texts[caption], more, address]


def _figure(figure: diagram.Figure, texts: Texts) -> object:
    ranks = [[_branch(branch, texts) for branch in rank] for rank in figure.ranks]
    return [texts[figure.caption], ranks, _link(figure.loop, texts), texts[figure.conditions]]


def _entry(entry: Entry, texts: Texts) -> dict[str, object]:
    change = entry.item if isinstance(entry.item, Cause | Finding) else None
    found: dict[str, object] = {
        "address": entry.address,
        "state": entry.state,
        "sign": entry.sign,
        "section": texts[entry.section],
        "text": texts[entry.title],
        "location": texts[entry.where],
        "facts": [[[texts[text], address] for text, address in fact] for fact in entry.facts],
        "figures": [_figure(figure, texts) for figure in entry.figures],
        "index": entry.change,
        "ends": texts.numbered(ref and ref.text for ref in _ends(entry.item)),
        "line": change and change.place.line,
        "maps": change.map_indexes if change else (),
    }
    if entry.values:
        found["values"] = texts.numbered(entry.values)
        found["difference"] = [[texts[text], state] for text, state in difference.pieces(*entry.values)]
    return found


def _chain(chain: Chain, texts: Texts) -> object:
    return [[texts[ref.text] for ref in chain.path], texts[if_clause(chain.conditions)]]


def _reach_list(listed: ReachList, entry_of: dict[int | None, int], texts: Texts) -> dict[str, object]:
    """The search needs only the names of the files, so the chains are deflated apart from those."""
    parts = listed.parts.items()
    return {
        "address": listed.address,
        "state": listed.change,
        "sign": words.SIGNS[listed.change],
        "text": texts[effects.reach(listed.total)],
        "header": texts[listed.total.header.text],
        "parts": [[entry_of.get(cause), [texts[chain.path[0].text] for chain in chains]] for cause, chains in parts],
        "chains": deflated([[_chain(chain, texts) for chain in chains] for _, chains in parts]) if parts else None,
    }


def encode(
    report: Report, entries: Sequence[Entry], reach_lists: Sequence[ReachList], *, opens_on_summary: bool
) -> str:
    """JSON that can end no script element, and is no command to a CI runner that scans the log."""
    texts = Texts()
    entry_of = {entry.change: at for at, entry in enumerate(entries) if entry.kind == "change"}
    packed = {
        "reachLists": [_reach_list(each, entry_of, texts) for each in reach_lists],
        "packedShape": report.shape and encode_shape(report.shape, entries, texts),
    }
    data = {
        "single": report.single,
        "opensOnSummary": opens_on_summary,
        "entryNoun": "finding" if report.at else "change",
        "entries": [_entry(each, texts) for each in entries],
        "maps": [encode_map(each, texts) for each in report.maps],
        "packed": deflated(packed),
        "texts": [words.printable(text) for text in texts],
    }
    return compact(data).replace("<", "\\u003c")
