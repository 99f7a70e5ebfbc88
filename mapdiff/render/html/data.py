"""The report as the page's scripts read it. report.js is the other half."""

from collections.abc import Sequence
from urllib.parse import quote

from mapdiff.render import cost_words, effects, outline, words
from mapdiff.render.html.drawings import encode_map
from mapdiff.render.html.matrix import encode_shape
from mapdiff.render.html.packing import TextTable, compact, deflated
from mapdiff.render.html.reach_lists import ReachList
from mapdiff.render.html.views import View
from mapdiff.report import Report, difference
from mapdiff.report.basics import Ref
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import if_clause


def _ends(item: outline.Item) -> tuple[Ref | None, Ref | None]:
    """The things whose boxes to mark: a source and a target, or an old and a new name."""
    if isinstance(item, Cause):
        return item.source, item.target
    if not isinstance(item, Finding):
        return None, None
    return (item.old if item.aspect == "renamed" else None), item.new or item.old


def _old_and_new(change: Cause | Finding) -> tuple[str, str] | None:
    if isinstance(change, Finding):
        return change.values
    return ("", change.signature) if change.change == "added" else (change.signature, "")


def _page(page: str | None, folder: str) -> tuple[str, str]:
    """A page's name, and a link if its docs are on the disk. It starts with `./`, so it leads to no other site."""
    name, _, anchor = (page or "").partition("#")
    link = f"./{quote(f'{folder}/{name}', errors='surrogateescape')}#{quote(anchor, errors='replace')}"
    return name, link if name and folder else ""


def _entry(view: View, report: Report, folders: Sequence[str], texts: TextTable) -> dict[str, object]:
    """An empty field is left out, since a report can have thousands of entries."""
    entry, item = view.entry, view.entry.item
    weight = cost_words.weight(item, report.cost) if isinstance(item, Cause) else ""
    lines = effects.consequences(item, report) if entry.role == "change" else []
    below = weight or next((each for each in lines if not isinstance(each, words.CodeLine)), "")
    found: dict[str, object] = {
        "address": view.address,
        "state": words.state(entry),
        "sign": view.sign,
        "said": texts.numbered((view.section, entry.group, words.title(entry), words.where(entry), below)),
        "facts": texts.numbered(view.facts),
        "figures": texts.numbered(view.figures),
        "ends": texts.numbered([ref.text if ref else "" for ref in _ends(item)]),
    }
    if isinstance(item, Cause | Finding):
        found |= {"members": texts.numbered([each.text for each in item.members]), "maps": item.map_indexes}
        found |= {"index": entry.change, "line": item.place.line} if item.map_indexes else {}
        found["pages"] = any(item.pages) and texts.numbered(list(map(_page, item.pages, folders)))
        values = words.values(item) or _old_and_new(item)
        found["difference"] = values and [[texts[text], change] for text, change in difference.pieces(*values)]
        found["isProse"] = outline.is_text(item)
        found["isInTitle"] = not words.values(item)
    return {name: value for name, value in found.items() if value or name == "index"}


def _reach_list(listed: ReachList, entry_of: dict[int | None, int], texts: TextTable) -> dict[str, object]:
    """The search needs only the names of the files, so the chains are deflated apart from those."""
    parts = listed.parts.items()
    ways = [[([ref.text for ref in each.path], if_clause(each.conditions)) for each in chains] for _, chains in parts]
    return {
        "address": listed.address,
        "state": listed.change,
        "sign": words.SIGNS[listed.change],
        "text": texts[effects.reach(listed.total)],
        "header": texts[listed.total.header.text],
        "parts": [[entry_of.get(cause), [texts[chain.path[0].text] for chain in chains]] for cause, chains in parts],
        "chains": deflated(texts.numbered(ways)) if parts else None,
    }


def encode(report: Report, views: Sequence[View], reach_lists: Sequence[ReachList], folders: Sequence[str]) -> str:
    """JSON that can end no script element, and is no command to a CI runner that scans the log."""
    entries = [each.entry for each in views]
    texts = TextTable()
    entry_of = {entry.change: at for at, entry in enumerate(entries) if entry.role == "change"}
    packed = {
        "reachLists": [_reach_list(each, entry_of, texts) for each in reach_lists],
        "packedShape": report.shape and encode_shape(report.shape, entries, texts),
    }
    data = {
        "single": report.single,
        "isLong": outline.is_long(report),
        "hasAnswer": bool(report.at or report.chains or report.docs or cost_words.is_news(report)),
        "minorSections": outline.MINOR,
        "entryNoun": "finding" if report.at else "change",
        "entries": [_entry(each, report, folders, texts) for each in views],
        "maps": [encode_map(each, texts) for each in report.maps],
        "packed": deflated(packed),
        "texts": [words.printable(text) for text in texts],
    }
    return compact(data).replace("<", "\\u003c")
