"""Tells what a declaration declares from its head, which is all that comes before its `{` or `;`.

It is no parser: it knows no types and expands no macro. A word in capitals is taken for a macro where it may be one.
"""

import functools
import re
from typing import Literal, NamedTuple

_OPERATOR = re.compile(r"\boperator\s*+(?:\(\s*\)|\[\s*\]|[-+*/%^&|~!=<>,]++|[\w\s:*&\"]++(?:\[\s*\])?)")
_NESTED = re.compile(r"\(([^()]*+)\)|\{([^{}]*+)\}|\[([^][]*+)\]")
_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*+>")
_DEEPEST = 12
_LABEL = re.compile(r"(?s).*\b(?:public|protected|private|signals|slots|Q_SIGNALS|Q_SLOTS)\s*+:(?!:)")
_NAMESPACE = re.compile(r'\bnamespace\b\s*+([\w:.]*+)[\w\s#$]*+$|\bextern\s*"\s*"\s*$|NAMESPACE\w*\s*(?:#\s*\$\s*)?$')
_CLASS = re.compile(r"\b(?:class|struct|union|enum|interface|trait)\b(?!\s+(?:class|struct)\b)")
_BASES = re.compile(r"(?<!:):(?!:)|\b(?:extends|implements|where|final|sealed)\b|$")
_ATTRIBUTE = re.compile(r"\b(?:[A-Z][A-Z0-9_]++|__\w++|alignas)\s*+#\s*+\$(?=\s*\w)")
_QUALIFIED = r"(?<![\w~])((?>(?:\w++\s*+::\s*+)*))((?:~\s*+)?\w++)\s*+"
_CLASS_NAME = re.compile(rf"{_QUALIFIED}$")
_CALLED = re.compile(rf"{_QUALIFIED}(?:[A-Z_]++\s*+(?=##))?#+\s*+\$")
_AFTER_PARAMETERS = re.compile(r"\$[\w\s&]*?(?:(?<!:)(:)(?!:)|-\?|\brequires\b)")
_TYPEDEF = re.compile(r"\busing\s+(\w+)\s*=|\btypedef\b(?s:.*?)\b(\w+)\s*+(?:#\s*+\$\s*+)?$")
_POINTER_TYPEDEF = re.compile(r"\btypedef\b[^(<]*+\([\w\s:]*+[*^]\s*(\w+)\s*\)")
_NO_FUNCTION = re.compile(r"=\s*delete\b|\btemplate\s(?!\s)")
"""In a flat head, `template` has several spaces after it unless it only asks for an instance."""
_LITERAL_ARGUMENT = re.compile(r"""\(\s*(?:["'\d{]|[LuUR8]+")""")
_NOT_NAMES = "alignas asm bool char decltype explicit int long noexcept requires sizeof static_assert throw void"
_NOT_A_NAME = frozenset(_NOT_NAMES.split())


class Head(NamedTuple):
    kind: Literal["namespace", "class", "function", "typedef", "value", "other"]
    """After the head of a `value`, a brace opens an initializer, and the declaration goes on."""
    name: str = ""
    qualifiers: tuple[str, ...] = ()
    """The names before `::`."""
    start: int = 0
    """Where it starts, after any label such as `public:`."""
    at: int = 0
    """Where the name is."""
    parameters: tuple[int, int] = (0, 0)
    """Where the `(` is, and where the `)` ends."""


def is_initializer(parameters: str) -> bool:
    """Whether brackets after a name hold a variable's value, as in `string vowels("aeiou");`."""
    return bool(_LITERAL_ARGUMENT.match(parameters))


def is_macro_name(name: str) -> bool:
    return name.isupper() and len(name) > 1


def is_namespace_macro(name: str) -> bool:
    """As `LIB_NAMESPACE`, which Doxygen may know by another name. `YAML` is no macro."""
    return name.isupper() and "_" in name


@functools.lru_cache(maxsize=1 << 16)  # Most heads are in both revisions.
def read_head(head: str, *, has_brace: bool) -> Head:
    """The head must hold no comment, string or directive."""
    flat = _flat(head)
    start = label.end() if (label := _LABEL.match(flat)) else 0
    start = len(flat) - len(flat[start:].lstrip())
    typedef = None if has_brace else _POINTER_TYPEDEF.search(head, start) or _TYPEDEF.search(flat, start)
    if typedef and typedef.lastindex:
        return Head("typedef", typedef[typedef.lastindex], (), start, typedef.start(typedef.lastindex))
    if has_brace and (namespace := _NAMESPACE.search(flat, start)):
        names = re.findall(r"\w+", namespace[1] or "")
        return Head("namespace", qualifiers=tuple(each for each in names if not is_namespace_macro(each)))
    if has_brace and (found := _class(flat, start)):
        return found
    return _function(head, flat, start, has_brace=has_brace)


def _flat(head: str) -> str:
    """With spaces for all that is in brackets, `#` and `$` for round ones, and `_` for an operator's signs."""

    def emptied(found: re.Match[str]) -> str:
        if found[1] is None:
            return " " * (len(found[0]) - 1) + ("%" if found[0][0] == "{" else " ")
        is_doubled = found[1].startswith("#") and found[1].endswith("$")  # As in `int open ARGS((char *));`.
        return ("#" * (1 + is_doubled)).ljust(len(found[0]) - 1) + "$"

    flat = head.replace("$", "_").replace("->", "-?")
    if "operator" in flat:
        flat = _OPERATOR.sub(lambda found: "operator".ljust(len(found[0]), "_"), flat)
    for pattern, replace in (_NESTED, emptied), (_TEMPLATE_ARGUMENTS, lambda found: " " * len(found[0])):
        for _ in range(_DEEPEST):
            flat, count = pattern.subn(replace, flat)
            if not count:
                break
    return flat


def _class(flat: str, start: int) -> Head | None:
    if not (keyword := _CLASS.search(flat, start)) or "=" in flat:
        return None
    bases = _BASES.search(flat, keyword.end())
    words = _ATTRIBUTE.sub(lambda found: " " * len(found[0]), flat[: bases.start() if bases else None])
    if "#" in words[keyword.end() :]:  # A function that returns a struct.
        return None
    if not (name := _CLASS_NAME.search(words, keyword.end())):
        return Head("class", start=start, at=keyword.start())
    return Head("class", name[2], tuple(re.findall(r"\w+", name[1])), start, name.start(2))


def _function(head: str, flat: str, start: int, *, has_brace: bool) -> Head:
    trailer = _AFTER_PARAMETERS.search(flat, start)
    end = trailer.start() + 1 if trailer else len(flat)
    if (equals := flat.find("=", start, end)) >= 0:
        if has_brace:
            return Head("value")
        end = equals
    if has_brace and trailer and trailer[1] and flat.rstrip()[-1] not in "$%.":  # As in `Cart() : load{`.
        return Head("value")
    if not has_brace and _NO_FUNCTION.search(flat, start):
        return Head("other")
    called = [each for each in _CALLED.finditer(flat, start, end) if each[2].strip() not in _NOT_A_NAME]
    if not called:
        return Head("other")
    plain = [each for each in called if not is_macro_name(each[2]) and not each[2].startswith("__")]
    found = (plain or called)[-1]
    name = head[found.start(2) : found.end(2)].strip()
    parameters = flat.index("#", found.end(2)), found.end()
    if not has_brace and is_initializer(head[parameters[0] :]):
        return Head("other")
    return Head("function", name, tuple(re.findall(r"\w+", found[1])), start, found.start(2), parameters)
