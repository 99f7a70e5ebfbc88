"""Weighs the calls that only Doxygen shows. It guesses at receivers, and in Python at where a body ends."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.age import NEW, Age
from mapdiff.cpp.suffixes import is_c_like
from mapdiff.declarations.reader import read_file
from mapdiff.diff.model import Edit
from mapdiff.docs.code import Code
from mapdiff.maps.claims.model import Claim

_WORD = re.compile(r"\w+")
_PYTHON_FUNCTION = re.compile(r"(?m)^([ \t]*)(?:async )?def (\w+)((?:.*\n(?=\1[ \t)]|[ \t\r]*$))*.*)")


class _Call(NamedTuple):
    age: Age
    caller: tuple[str, ...]
    callee: tuple[str, ...]
    """Each is the words of a full name."""


def _call_of(each: Edit | Claim) -> _Call | None:
    if isinstance(each, Edit):
        age, names = each.age, [end.full_name for end in (each.subject, each.target) if end]
    else:
        age, names = each.revision, [end.name or "?" for end in (each.source, each.target) if end]
    is_call = each.relation == "calls" and len(names) == 2
    return _Call(age, *(tuple(_WORD.findall(name)) or ("",) for name in names)) if is_call else None


def _functions(path: str, text: str) -> Iterator[tuple[str, str]]:
    """The name and the body of each."""
    if is_c_like(path):
        yield from ((each.name, body.text) for each in read_file(path, text).declarations for body in each.bodies)
    elif path.endswith(".py"):
        yield from ((found[2], found[3]) for found in _PYTHON_FUNCTION.finditer(text))


class Calls:
    def __init__(self, code: Code) -> None:
        self._code, self._witnesses = code, code.texts.witnesses

    @functools.cached_property
    def _bodies(self) -> list[dict[str, set[str]]]:
        """For each revision's sources, the words in the functions of each name, in the files without a better text."""
        texts = self._code.texts
        found: list[dict[str, set[str]]] = [defaultdict(set), defaultdict(set)]
        paths = [path for path in texts.paths if not texts.of(path).has_code]
        for bodies, side in zip(found, self._witnesses.sides if self._witnesses else (), strict=False):
            for name, body in (each for path in paths for each in _functions(path, side.tree.text(path) or "")):
                bodies[name].update(_WORD.findall(body))
        return found

    def _fits_the_sources(self, call: _Call) -> bool:
        """Sources that are ahead of the old docs tell only how things ended."""
        if not self._witnesses:
            return True
        caller, callee = call.caller[-1], call.callee[-1]
        if caller not in self._bodies[NEW]:
            return self._code.may_be_edited(call.age, callee)
        ages = [NEW] if self._witnesses.lagging else [call.age, call.age.other]
        return all((callee in self._bodies[age].get(caller, ())) == (age is call.age) for age in ages)

    def sure(self, edits: Sequence[Edit | Claim]) -> Iterator[bool]:
        """For each edit, False if it is a call of a kind that is more often wrong than right."""
        calls = list(map(_call_of, edits))
        # Where Doxygen cannot tell the receiver, it takes each method of that name.
        namesakes = Counter((call.age, call.caller, call.callee[-1]) for call in set(calls) if call)
        for each, call in zip(edits, calls, strict=True):
            if not call:
                yield True
                continue
            is_plain = namesakes[call.age, call.caller, call.callee[-1]] == 1 or call.caller[:-1] == call.callee[:-1]
            yield each.proved and is_plain and self._fits_the_sources(call)
