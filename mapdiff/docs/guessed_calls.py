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
from mapdiff.docs.read_code import ReadCode
from mapdiff.maps.claims.claim import Claim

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


class GuessedCalls:
    def __init__(self, code: ReadCode) -> None:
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

    def _is_in_the_sources(self, call: _Call) -> bool | None:
        """None if they cannot tell. Sources that are ahead of the old docs tell only how things ended."""
        caller, callee = call.caller[-1], call.callee[-1]
        if not self._witnesses or not all(caller in bodies for bodies in self._bodies):
            return None if self._code.may_be_edited(call.age, callee) else False
        before, after = (callee in bodies.get(caller, ()) for bodies in self._bodies)
        if after != (call.age is NEW):
            return False
        return before != after or (None if self._witnesses.lagging else False)

    def sure(self, edits: Sequence[Edit | Claim]) -> Iterator[bool | None]:
        """For each call, whether it is far more often right than wrong. None for any other edit."""
        calls = list(map(_call_of, edits))
        # Where Doxygen cannot tell the receiver, it takes each method of that name.
        namesakes = Counter((call.age, call.caller, call.callee[-1]) for call in set(calls) if call)
        for each, call in zip(edits, calls, strict=True):
            if not call:
                yield None
            elif namesakes[call.age, call.caller, call.callee[-1]] > 1 and call.caller[:-1] != call.callee[:-1]:
                yield False
            else:
                verdict = self._is_in_the_sources(call)
                yield each.proved if verdict is None else verdict
