"""Finds the files that define what a changed file names without including it.

In C++ that is a class which it only declares. Java, Python and the like have no includes at all.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Set

from mapdiff.inputs.revision import SourceTree, suffix
from mapdiff.project.suffixes import is_code, is_compiled, is_other_language

_IN_C = re.compile(
    rb"\n(?:(?:template ?<.*> )?(?:class|struct) (?:[A-Z_]++ )?(\w++)\s*+(?:final\s*+)?[:{]"
    rb"|\w[\w *&:<>,]{0,200}[ *&](\w++)\()"
)
_IN_OTHERS = re.compile(
    rb"(?i)\b(?:class|struct|interface|enum|trait|module|type|entity|subroutine|(?<![\w ] )function|(?<=\n)def)"
    rb"[ :]++(\w++)"
)
_OWN_WORD = re.compile(r"(?<![\w.>])(?<!std::)\w++")
_MOST_DEFINERS = 3
"""A name that more files define says too little."""


def edited_words(old: str, new: str) -> set[str]:
    """Those of the lines that differ, but for members and the standard library's."""
    before, after = (Counter(map(str.strip, each.split("\n"))) for each in (old, new))
    return set(_OWN_WORD.findall("\n".join((before - after) + (after - before))))


def _language(path: str) -> str:
    ending = suffix(path)
    return "C" if not is_other_language(path) else "Fortran" if ending.startswith(".f") else ending.removesuffix("w")


def _defined(path: str, data: bytes) -> Iterator[str]:
    if not is_other_language(path):
        return ((name or function).decode() for name, function in _IN_C.findall(b"\n" + data))
    module = path.removesuffix("/__init__.py").rpartition("/")[2].partition(".")[0]
    return (each.lower() for each in (module, *map(bytes.decode, _IN_OTHERS.findall(b"\n" + data))))


def find_definers(tree: SourceTree, words: Mapping[str, Set[str]]) -> dict[str, set[str]]:
    """For each path of `words`, the files that define those."""
    wanted = {_language(path) for path, own in words.items() if own}
    paths = (path for path in tree.paths() if is_code(path) and _language(path) in wanted) if wanted else ()
    definers: dict[tuple[str, str], set[str]] = defaultdict(set)
    for path, data in tree.read_all([each for each in paths if not is_compiled(each) and "/." not in f"/{each}"]):
        for name in _defined(path, data) if isinstance(data, bytes) else ():
            definers[_language(path), name].add(path)

    def of(path: str, word: str) -> set[str]:
        if not is_other_language(path):
            found = definers.get(("C", word), set())
            return found if len(found) == 1 else set()
        found = definers.get((_language(path), word.lower()), set())
        return found if len(found) <= _MOST_DEFINERS else set()

    return {path: {each for word in own for each in of(path, word)} for path, own in words.items()}
