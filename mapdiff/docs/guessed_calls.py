"""Weighs the calls that only Doxygen shows. It guesses at receivers, and in Python at where a body ends."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.suffixes import is_c_like
from mapdiff.declarations.reader import read_file
from mapdiff.declarations.tokens import WORD
from mapdiff.diff.model import Edit
from mapdiff.docs.texts import FileTexts
from mapdiff.maps.claims.claim import Claim

_PYTHON_FUNCTION = re.compile(r"(?m)^([ \t]*)(?:async )?def (\w+)((?:.*\n(?=\1[ \t)]|[ \t\r]*$))*.*)")


def _ends(call: Edit | Claim) -> tuple[tuple[str, ...], ...]:
    """The words of the caller's full name, and those of the callee's."""
    if isinstance(call, Edit):
        names = [end.full_name for end in (call.subject, call.target) if end]
    else:
        names = [end.name or "" for end in (call.source, call.target) if end]
    return tuple(tuple(WORD.findall(name)) or ("",) for name in names)


def _words_in_bodies(texts: FileTexts, age: Age) -> dict[str, set[str]]:
    """Reads them by the functions' names, from the sources of the files that have no better text."""
    found = defaultdict(set)
    for path in (path for path in texts.paths if not texts.of(path).has_code):
        text = (texts.witnesses and texts.witnesses.sides[age].tree.text(path)) or ""
        for function in read_file(path, text).declarations if is_c_like(path) else ():
            for body in function.bodies:
                found[function.name].update(WORD.findall(body.text))
        for _, name, code in _PYTHON_FUNCTION.findall(text) if path.endswith(".py") else ():
            found[name].update(WORD.findall(code))
    return found


def sure_calls(edits: Sequence[Edit | Claim], texts: FileTexts) -> Iterator[bool | None]:
    """For each call, whether it is far more often right than wrong. None for any other edit."""
    calls = [_ends(each) if each.relation == "calls" and each.target else () for each in edits]
    whole = {(each.change, *call) for each, call in zip(edits, calls, strict=True) if len(call) == 2}
    # Where Doxygen cannot tell the receiver, it takes each method of that name.
    namesakes = Counter((change, caller, callee[-1]) for change, caller, callee in whole)
    bodies = [_words_in_bodies(texts, age) for age in AGES if whole]
    for each, call in zip(edits, calls, strict=True):
        if len(call) < 2:
            yield None
            continue
        (*scope, caller), (*owner, callee) = call
        if namesakes[each.change, call[0], callee] > 1 and scope != owner:
            yield False
        elif all(caller in side for side in bodies):
            yield [age for age in AGES if callee in bodies[age][caller]] == [NEW if each.change == "added" else OLD]
        else:
            yield each.proved
