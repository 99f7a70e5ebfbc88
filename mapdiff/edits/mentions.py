"""How a piece of code names something."""

import functools
import re
from collections import Counter, defaultdict
from typing import NamedTuple

_WORD = re.compile(r"(?:(\w*+)\s*+(::|\.|->)\s*+)?(?<![\w~])(~?\w++)(?=(\s*+(?:<[^;(){}]*?>\s*+)?\()?)")
_NOT_A_TYPE = frozenset(("return", "else", "case", "do", "in", "and", "or", "not", "if", "throw", "yield", "await"))


class Mention(NamedTuple):
    receiver: str
    sign: str
    """As in `log.open`, `Log::open` and `log->open`. Empty for a name that stands alone."""
    is_call: bool


@functools.lru_cache(maxsize=4096)
def _by_name(code: str) -> dict[str, Counter[Mention]]:
    found: dict[str, Counter[Mention]] = defaultdict(Counter)
    for receiver, sign, name, bracket in _WORD.findall(code):
        found[name][Mention(receiver, sign, bool(bracket))] += 1
        if receiver:
            found[receiver][Mention("", "", False)] += 1
    return found


def mentions(code: str, name: str) -> Counter[Mention]:
    return _by_name(code).get(name, Counter())


def calls(code: str, name: str) -> Counter[Mention]:
    return Counter({mention: count for mention, count in mentions(code, name).items() if mention.is_call})


def called_names(code: str) -> set[str]:
    return {name for name, found in _by_name(code).items() if any(each.is_call for each in found)}


def declares_variable(code: str, name: str) -> bool:
    """Whether it has a parameter or a local variable of this name, which would hide a function."""
    if mentions(code, name).keys() <= {Mention("", "", True)} and f"*{name})" not in code:
        return False
    pattern = rf"(?:(\w++|>)(?:\s++|\s*+[*&]\s*+){name}\s*+(?:[;,)[]|=(?!=))|(\()\*\s*+{name}\)\s*+\()"
    return any(
        found[1] not in _NOT_A_TYPE and not found[0].startswith(">" + name) for found in re.finditer(pattern, code)
    )
