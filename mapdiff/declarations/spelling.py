"""Spells a declaration for people, and takes names apart."""

import functools
import re
from collections.abc import Iterable

from mapdiff.declarations.model import Base, Declaration, Parameter
from mapdiff.declarations.tokens import name_parts, spell, tokenize
from mapdiff.grouping import collect

_ATTRIBUTES = ("deprecated", "nodiscard", "noreturn")
_SPECIFIERS = ("friend", "static", "thread_local", "mutable", "virtual", "explicit", "constexpr", "consteval")
_BEFORE = ("template", *_ATTRIBUTES, "__global__", "__host__", "__device__", *_SPECIFIERS)
_AFTER = ("qualifiers", "noexcept", "override", "final", "constraint", "pure", "deleted", "property")
_OPERATOR = re.compile(r"operator\b")
_PLACE_OF_NAME = re.compile(r"\((?:[\w:]*[*&^] ?(?:const)?)+(?=[)\[])|(?=\[[^<>]*$)|$")


def join_scopes(*names: str) -> str:
    return "::".join(filter(None, names))


@functools.lru_cache(maxsize=1 << 12)
def scope_parts(scope: str) -> tuple[str, ...]:
    """Gives `("std", "hash<a::B>")` for `std::hash<a::B>`."""
    if "<" not in scope:
        return tuple(filter(None, scope.split("::")))
    return tuple(map(spell, name_parts(tokenize(scope))))


def bare(name: str) -> str:
    """Takes the template arguments off a name."""
    return name if is_operator(name) else name.partition("<")[0]


def by_bare_name(declarations: Iterable[Declaration]) -> dict[str, list[Declaration]]:
    return collect((bare(each.name), each) for each in declarations)


def innermost(scope: str) -> str:
    """Gives `hash` for `std::hash<a::B>`, and nothing for the global scope."""
    parts = scope_parts(scope)
    return bare(parts[-1]) if parts else ""


def is_operator(name: str) -> bool:
    return bool(_OPERATOR.match(name))


def is_named_after_class(found: Declaration) -> bool:
    """Tells whether it is a constructor or a destructor."""
    return found.what == "function" and not found.type and found.name.lstrip("~") == innermost(found.scope)


def as_text(found: Declaration) -> str:
    """Spells a declaration on one line, without its scope or its body."""
    parts = found.parts
    before = [f"[[{each}]]" if each in _ATTRIBUTES else parts[each] for each in _BEFORE if each in parts]
    after = [parts[each] for each in _AFTER if each in parts]
    if found.what in ("class", "enum"):
        bases = ", ".join(map(base_text, found.bases)) or found.type
        return " ".join([*before, parts["kind"], found.name, *after]) + (f" : {bases}" if bases else "")
    if found.what == "alias":
        return " ".join([*before, "using", found.type if "using" in parts else f"{found.name} = {found.type}"])
    if found.what == "concept":
        before.append("concept")
    if found.parameters is None:
        middle = _typed(found.type, found.name)
    else:
        middle = f"{found.type} {found.name}({', '.join(map(_parameter_text, found.parameters))})".strip()
    after += [f"{sign} {parts[part]}" for part, sign in (("width", ":"), ("value", "=")) if part in parts]
    return " ".join([*before, middle, *after])


def base_text(base: Base) -> str:
    return f"{base.access} virtual {base.name}" if base.is_virtual else f"{base.access} {base.name}"


def _parameter_text(parameter: Parameter) -> str:
    return _typed(parameter.type, parameter.name) + (f" = {parameter.default}" if parameter.default else "")


def _typed(spelled: str, name: str) -> str:
    """Puts a name where C has it, which is inside the type of an array or of a pointer to a function."""
    place = None if spelled.endswith(">") else _PLACE_OF_NAME.search(spelled)
    at = place.end() if place else len(spelled)
    space = " " if name and at and not (spelled[at:].startswith(")") and spelled[at - 1] in "*&^") else ""
    return spelled[:at] + space + name + spelled[at:]
