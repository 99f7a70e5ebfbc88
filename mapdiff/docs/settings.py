"""Finds a setting of Doxygen's that changed between the revisions, and so made differences that are no edits."""

import re
from collections.abc import Callable, Sequence

from mapdiff.age import AGES, NEW, OLD
from mapdiff.declarations.model import Declaration
from mapdiff.docs.entry_edits import EntryEdits
from mapdiff.docs.texts import FileTexts
from mapdiff.docs.witness import Witnesses
from mapdiff.doxygen.entries.shown import Shown

_DOXYFILE = re.compile(r"(?i)(?:doxyfile[^/]*|\.doxy\w*(?:\.in)?|doxy\w*\.(?:conf|config|cfg)(?:\.in)?)$")
_CHOOSING = r"(?:EXTRACT|HIDE|EXCLUDE|USE_MDFILE)\w*|INPUT|FILE_PATTERNS|RECURSIVE"
"""The settings that choose what the docs show, and reword nothing."""
_REWORDING = r"(?:EXPAND|INPUT_|INLINE|OPTIMIZE|ENABLE|FILTER|EXAMPLE|MARKDOWN|INHERIT|INTERNAL|DISTRIBUTE|MACRO)\w*"
_REWORDING += r"|\w+(?:AUTO|IS_)BRIEF|REPEAT_BRIEF|ALIASES|PREDEFINED"
_SETTING = re.compile(rf"(?m)^\s*({_CHOOSING}|{_REWORDING})\s*\+?=((?:.*\\\r?\n)*.*)")
_EXTRACTED: dict[str, Callable[[Declaration], bool]] = {
    "EXTRACT_STATIC": lambda each: each.is_local,
    "EXTRACT_PRIVATE": lambda each: each.access == "private",
}


def may_reword(setting: str) -> bool:
    return not re.fullmatch(_CHOOSING, setting)


def edited_settings(witnesses: Witnesses) -> list[str]:
    """Names the settings that differ in the sources' Doxyfiles and can change a page, the most telling first."""
    old, new = (side.tree for side in witnesses.sides)
    paths = [path for path in new.tree.paths() if _DOXYFILE.search(path) and old.has(path) and witnesses.differs(path)]
    settings = (_SETTING.findall("\n".join(tree.text(path) or "" for path in paths)) for tree in (old, new))
    before, after = ({(name, *value.split()) for name, value in side} for side in settings)
    return sorted({name for name, *_ in before ^ after}, key=lambda name: ("EXTRACT_" not in name, name))


def guessed_setting(texts: FileTexts, shown: Sequence[Shown], entries: EntryEdits) -> str:
    """Names a setting that has changed, going by what the pages document."""
    if any(each.what == "class" for each in entries.only_documented) or _gains_a_page(texts):
        return "EXTRACT_ALL"
    edits = (each for edit in entries.unconfirmed for each in (edit, *edit.members))
    lone = [each.subject for each in edits if each.change != "altered"] + entries.only_documented
    for setting, is_extracted in _EXTRACTED.items():
        pages = {each.page.partition("#")[0] for each in filter(is_extracted, lone)}
        if len(pages) > 1 and not all(any(map(is_extracted, side.all())) for side in shown):
            return setting
    return ""


def _gains_a_page(texts: FileTexts) -> bool:
    """Whether a file gained or lost its page, though its listing is the same line for line."""
    for path in texts.suspects & texts.files[OLD].keys() & texts.files[NEW].keys():
        if texts.of(path).reader == "listing" and path not in texts.changed:
            old, new = (texts.documented[age].page_path(texts.files[age][path]) or "" for age in AGES)
            if ("_source." in old) != ("_source." in new):
                return True
    return False
