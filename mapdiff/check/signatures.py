"""Holds the declarations on a site's pages against the files that have no listing."""

import re
from collections.abc import Collection, Iterator
from itertools import chain, pairwise

from mapdiff.check.prose import words_of
from mapdiff.check.sources import Versions
from mapdiff.check.topics import Difference, Topic, Topics
from mapdiff.cpp.suffixes import is_compiled
from mapdiff.declarations.model import Declaration
from mapdiff.diff.alterations import alterations
from mapdiff.diff.sameness import Sameness
from mapdiff.report.docs import StaleFile

_WITHOUT_CODE = ("file", "page", "group", "namespace")
_MACRO = re.compile(r"\b[A-Z_][A-Z\d_]{2,}\b")
_MAY_HIDE = re.compile(r"^\s*#\s*(?:if|el)|[@\\](?:cond|internal|private|if|relate|memberof)", re.MULTILINE)


def _parts(entry: Declaration, written: Declaration) -> set[str]:
    """Returns the parts in which the two differ. A long value is not shown, nor is a class's access."""
    return {each.part for each in alterations(entry, written, Sameness()) if each.old or each.part != "value"}


def _altered(entry: Declaration, topic: Topic) -> Iterator[Difference]:
    if not (written := [each for each in topic.written if each.what == entry.what]):
        return
    closest = min(written, key=lambda each: len(_parts(entry, each)))
    if not (parts := _parts(entry, closest)):
        return
    # A macro that the entry lacks was expanded, and by PREDEFINED it may stand for anything.
    expanded = set(_MACRO.findall(closest.written)) - set(_MACRO.findall(entry.text))
    earlier = (each for each in chain(*topic.earlier) if each.what == entry.what)
    was_closer = any(_parts(entry, old) < parts and expanded <= set(_MACRO.findall(old.written)) for old in earlier)
    # A page leaves out some keywords and adds none. A static member may have its value where it is defined.
    added = set(words_of(entry.text.partition(" = ")[0])).difference(*(words_of(each.text) for each in written))
    has_other_count = all(len(each.parameters or ()) != len(entry.parameters or ()) for each in written)
    if was_closer or has_other_count or (added and not expanded and parts & {"type", "parameters"}):
        text = f"declares {closest.full_name} otherwise than its docs, which show {entry.text}"
        yield Difference(StaleFile(closest.path, text, closest.line), was_closer)


def _deleted(entry: Declaration, topic: Topic, versions: Versions) -> Iterator[Difference]:
    before = [old.path for then in topic.earlier for old in then]
    path = before[0] if before else entry.path
    # Where the name is still there, a macro may declare it, or the reader may have failed.
    is_there = re.search(rf"(?<![\w.>]){re.escape(entry.name)}\s*[(),;:=\[{{]", versions.now.text(path) or "")
    if not is_there and (before or entry.name.isidentifier()):
        yield Difference(StaleFile(path, f"no longer declares {entry.full_name}, which its docs show"), bool(before))


def _new(path: str, topics: Topics, versions: Versions) -> Iterator[Difference]:
    """Finds the documented declarations that follow a shown one, with nothing between that could hide them."""
    lines = (versions.now.text(path) or "").split("\n")
    for previous, each in pairwise(topics.files.get(path, ())):
        is_public = each.comment and each.access != "private" and not each.is_local and each.what not in _WITHOUT_CODE
        is_sibling = each.scope in (previous.scope, previous.full_name) and topics.is_shown(previous)
        may_be_hidden = _MAY_HIDE.search("\n".join([*lines[(previous.line or 1) - 1 : each.line], each.comment or ""]))
        if is_public and is_sibling and not may_be_hidden and not topics.is_shown(each):
            is_new = not re.search(rf"(?<!\w){re.escape(each.name)}(?!\w)", versions.when_built.text(path) or "")
            may_be_left_out = is_compiled(path) or versions.setting("EXCLUDE_SYMBOLS") or versions.is_filtered(path)
            is_proved = is_new and not may_be_left_out
            yield Difference(StaleFile(path, f"declares {each.full_name}, which its docs lack", each.line), is_proved)


def signature_differences(topics: Topics, versions: Versions, unlisted: Collection[str]) -> Iterator[Difference]:
    for topic in topics:
        for entry in (each for each in topic.entries if each.what not in _WITHOUT_CODE):
            found = _altered(entry, topic) if topic.written else _deleted(entry, topic, versions)
            yield from (each for each in found if each.file.path in unlisted)
    for path in unlisted:
        yield from _new(path, topics, versions)
