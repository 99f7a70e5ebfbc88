"""Compares signatures as a caller sees them, whether the author or some release of Doxygen spelled them."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

_SPECIFIERS = "static inline constexpr consteval virtual explicit friend extern override final def"
_SPECIFIER = re.compile(rf"\b(?:{'|'.join(_SPECIFIERS.split())})\b|\[\[.*?\]\]|=\s*default\b")
"""The words that change nothing for a caller."""
_SPECIFIER_MACRO = re.compile(r"(?<![\w<:])[A-Z][A-Z0-9]*_[A-Z0-9_]+\b(?!\s*[<>:,(])")
_FUNCTION_NAME = re.compile(r"\boperator\b.*|[\w:~.]*\s*$")
_OPTIONAL_IN_A_TYPE = re.compile(
    r"\b(?:struct|class|enum|union|typename|register)\b|\b\w+ ?::|::|^const (?=[^*&\[]*$)|\bconst$|\s"
)
_QUALIFIED = re.compile(r"(\w+)\s*::\s*(\w+)\b(?!\s*::)")
_COMMA_OR_BRACKET = re.compile(r"->|[,()<>[\]{}]")
_POINTER_NAME = re.compile(r"(?<=[*&^])\s*\w+\s*(?=\)\s*[(\[])")
_LAST_NAME = re.compile(r"(?<=[\s*&>.])(\w+)\s*(?=\[|$)")
_NO_TYPE_YET = re.compile(r"(?:\s*\b(?:const|volatile|struct|class|enum|union|typename|register)\b)*[\s*]*|(?s:.*):\s*")
_BUILT_IN = frozenset(("char", "short", "int", "long", "float", "double", "signed", "unsigned", "const"))
_PARAMETERS_START = re.compile(r"(?<!operator)\(")


class Parameter(NamedTuple):
    type: str
    """Without scopes or spaces. In a language without types, the name."""
    default: str


def without_specifiers(result: str) -> str:
    """A word such as `LIB_API` is taken for a macro that stands for some, unless no other could be the type."""
    result = _SPECIFIER.sub("", result)
    shorter = _SPECIFIER_MACRO.sub("", result)
    return " ".join((shorter if re.search(r"\b(?!const\b)\w", shorter) else result).split())


def plain_type(spelling: str) -> str:
    """The same for all the ways to write a type, but for aliases. Two types can share it."""
    return _OPTIONAL_IN_A_TYPE.sub("", spelling)


def _split(text: str) -> Iterator[tuple[str, str]]:
    """Each parameter in a text that starts with their bracket, and what follows the last."""
    depth, start = 0, 1
    for sign in _COMMA_OR_BRACKET.finditer(text):
        depth += (sign[0] in "(<[{") - (sign[0] in ")>]}")
        if (sign[0] == "," and depth == 1) or not depth:
            yield text[start : sign.start()], "" if depth else text[sign.end() :]
            start = sign.end()
        if not depth:
            return
    yield text[start:], ""


def _without_name(declaration: str) -> str:
    if _POINTER_NAME.search(declaration):
        return _POINTER_NAME.sub("", declaration, count=1)
    last = [*_LAST_NAME.finditer(declaration)][-1:]
    if not last or last[0][1] in _BUILT_IN or _NO_TYPE_YET.fullmatch(declaration, 0, last[0].start()):
        return declaration
    return (declaration[: last[0].start()] + declaration[last[0].end() :]).strip()


def written_parameters(text: str) -> Iterator[tuple[str, str]]:
    """The type and the default of each in a list such as `(const char *name, int size = 0)`."""
    parts = (each.partition("=") for each, _ in _split(text) if each.strip() not in ("", "void"))
    return ((_without_name(" ".join(declaration.split())), default) for declaration, _, default in parts)


def parameters(text: str) -> tuple[Parameter, ...]:
    return tuple(Parameter(plain_type(each), "".join(default.split())) for each, default in written_parameters(text))


@functools.lru_cache(maxsize=1 << 14)
def parameter_types(text: str) -> tuple[str, ...]:
    return tuple(each.type for each in parameters(text))


def parameter_list(signature: str) -> str:
    """All from the bracket of the parameters on."""
    found = _PARAMETERS_START.search(signature)
    return signature[found.start() :] if found else ""


def _essence(signature: str) -> tuple[object, ...]:
    rest = parameter_list(signature)
    after = [*_split(rest)][-1][1]
    before = signature.removesuffix(rest)
    result = _FUNCTION_NAME.sub("", before, count=1)
    qualifiers = "".join(_SPECIFIER_MACRO.sub("", _SPECIFIER.sub("", after)).split())
    return plain_type(without_specifiers(result)), plain_type(before[len(result) :]), parameters(rest), qualifiers


def names_other_scopes(old: str, new: str) -> list[str]:
    """The types that both qualify, and differently. Adding `std::` changes no type, but `boost::` to `std::` does."""
    before, after = ({name: scope for scope, name in _QUALIFIED.findall(each)} for each in (old, new))
    return [name for name, scope in before.items() if after.get(name, scope) != scope]


def differs_in_words(old: str, new: str) -> bool:
    """Specifiers, scopes and the names of parameters do not count."""
    return _essence(old) != _essence(new)


def is_same_signature(old: str, new: str) -> bool:
    return not differs_in_words(old, new) and not names_other_scopes(old, new)
