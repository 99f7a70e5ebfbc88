"""How a piece of code names something, and which variables it declares. The code must hold no comment or string."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_SIGN = r"(?:::|\.|->)"
_CALL = r"\s*+(?:<[^;(){}]*?>\s*+)?\("
_CHAIN = re.compile(rf"((?:{_SIGN}\s*+|(?<![\w~]))~?\w++(?>(?:\s*+{_SIGN}\s*+~?\w++)*))(?=({_CALL})?)")
_LINK = re.compile(rf"({_SIGN}?)\s*(~?\w+)")

_NOT_A_TYPE = "and await case co_await co_return co_yield delete do else emit goto if in new not or return throw yield"
_TYPE = rf"(?<![\w.:>])(?!(?:{'|'.join(_NOT_A_TYPE.split())})\b)\w++(?>(?:::\w++)*)(?:<[^;(){{}}]*?>(?:::\w++)?)?"
_POINTER_SIGNS = r"(?:\s++const\b)?(?:[*&]++\s++|\s++[*&]*+)(?:const\s++)?"
_DECLARATION = re.compile(rf"({_TYPE}{_POINTER_SIGNS})(?=(\w++)\s*+([;,)[{{(]|=(?!=)|:(?!:)))")
_POINTER_TO_FUNCTION = re.compile(r"\(\*\s*+(\w++)\)\s*+\(")
_MADE = re.compile(r"\w+\s*=\s*(?:new\s+([\w:]+)|[\w:]*make_(?:unique|shared)<([\w:]+))")


class Mention(NamedTuple):
    receiver: str
    """All that leads up to the sign, as `app.log` in `app.log.open`. After a bracket it starts with a sign."""
    sign: str
    """As in `log.open`, `Log::open` and `log->open`. Empty for a name that stands alone."""
    is_call: bool

    @property
    def qualifier(self) -> str:
        """The last word of the receiver."""
        return re.split(r"\W", self.receiver)[-1]


@functools.lru_cache(maxsize=4096)
def _by_name(code: str) -> dict[str, Counter[Mention]]:
    found: dict[str, Counter[Mention]] = defaultdict(Counter)
    for chain, bracket in _CHAIN.findall(code):
        receiver, links = "", _LINK.findall(chain)
        for count, (sign, name) in enumerate(links, 1):
            found[name][Mention(receiver, sign, bool(bracket) and count == len(links))] += 1
            receiver += sign + name
    return found


def mentions(code: str, name: str) -> Counter[Mention]:
    return _by_name(code).get(name, Counter())


def calls(code: str, name: str) -> Counter[Mention]:
    return Counter({mention: count for mention, count in mentions(code, name).items() if mention.is_call})


def called_names(code: str) -> set[str]:
    return {name for name, found in _by_name(code).items() if any(each.is_call for each in found)}


@functools.lru_cache(maxsize=4096)
def variables(code: str) -> Mapping[str, Sequence[str]]:
    """The types of its parameters and local variables, by name. Each hides a function of that name."""
    found: dict[str, list[str]] = {name: [] for name in _POINTER_TO_FUNCTION.findall(code)}
    for each in _DECLARATION.finditer(code):
        written, name, following = each.groups()
        if following == "(" and (written.isupper() or "*" in written or "&" in written):
            continue  # As in `TRY open(path)` and `2 *size()`.
        made = _MADE.match(code, each.end()) if written.startswith("auto") else None
        found.setdefault(name, []).append(f"{made[1] or made[2]} *" if made else written)
    return found
