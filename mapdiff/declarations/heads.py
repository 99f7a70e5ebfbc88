"""Tells what a statement declares from its head, which is all that comes before its `{` or `;`."""

import functools
from collections.abc import Sequence
from typing import Literal, NamedTuple

from mapdiff.declarations import types
from mapdiff.declarations.keywords import ACCESS, BUILT_IN, CLASS_KEYS, CV, POINTERS, SPECIFIERS
from mapdiff.declarations.model import Base, Declaration
from mapdiff.declarations.tokens import Tokens, flat, is_name, name_parts, pieces, position, spell, spell_value, split
from mapdiff.declarations.types import is_macro
from mapdiff.grouping import word_set
from mapdiff.report.basics import What

_MOST_ANGLES = 250
"""Each `<` is searched for its end, so a statement with more would take seconds."""
_NO_PARTS = word_set("inline export restrict register typedef _Noreturn constinit")
"""Specifiers that change nothing for the code that uses a declaration."""
_AFTER_PARAMETERS = word_set("const volatile & && noexcept throw override final -> = : requires try")
_STARTS_A_VALUE = POINTERS | word_set("true false nullptr NULL new this - !")
_IN_PLACE_OF_A_BODY = {"0": "pure", "delete": "deleted", "default": "defaulted"}
_DECLARES_NOTHING = word_set("static_assert _Static_assert module import asm __asm__ template")


class Head(NamedTuple):
    kind: Literal["namespace", "linkage", "class", "enum", "function", "using", "friend", "plain", "goes on", "unread"]
    """What a brace after it opens. If it `goes on`, the brace holds a value, and is part of the head."""
    declarations: Sequence[Declaration] = ()
    """The `scope` of each has only what qualifies its name."""
    rest: Tokens = ()
    """A constructor's initializers; the specifiers before a class; the names of a namespace; a friend; what is used."""


@functools.lru_cache(maxsize=1 << 15)  # Most statements are in both revisions.
def read_head(tokens: Tokens, *, has_brace: bool, class_name: str) -> Head:
    """Reads a statement. `class_name` is that of the class that it is in, if any."""
    if tokens.count("<") > _MOST_ANGLES or tokens.count("(") != tokens.count(")"):
        return Head("unread")
    parts, marks = types.without_attributes(pieces(tokens))
    parts, shared, placeholders = _without_template(parts)
    firsts = [piece[0] for piece in parts]
    if ")" in firsts or "]" in firsts:
        return Head("unread")
    if "extern" in firsts and (at := firsts.index("extern") + 1) < len(parts) and firsts[at].startswith('"'):
        if has_brace and at == len(parts) - 1:
            return Head("linkage", rest=(firsts[at].strip('"'),))
        if firsts[at] == '"C"':
            shared["linkage"] = "C"
        del parts[at], firsts[at]
    head = _by_keyword(parts, firsts, has_brace=has_brace)
    head = head or _function_or_variables(parts, class_name, has_brace=has_brace)
    shared |= _marked(marks)
    return head._replace(declarations=[_with_template(each, shared, placeholders) for each in head.declarations])


def _marked(marks: frozenset[str] | set[str]) -> dict[str, str]:
    return {mark: mark for mark in sorted(marks - _NO_PARTS)}


def _with_template(found: Declaration, shared: dict[str, str], placeholders: Tokens) -> Declaration:
    scope = found.scope
    for count in range(len(placeholders), 0, -1) if scope else ():  # `Stack<T>::push` is of the template itself.
        arguments = ", ".join(placeholders[:count])
        scope = scope.replace(f"<{arguments}>", "").replace(f"<{arguments}...>", "")
    return found._replace(scope=scope, parts={**shared, **found.parts}, placeholders=placeholders)


def _without_template(parts: list[Tokens]) -> tuple[list[Tokens], dict[str, str], Tokens]:
    """Takes off each `template<...>`, with its constraint and the macros before it. Gives their parts and names too."""
    found: dict[str, str] = {}
    names: Tokens = ()
    while (at := next((at for at, piece in enumerate(parts) if piece[:2] == ("template", "<")), None)) is not None:
        parameters = [_template_parameter(each) for each in split(pieces(parts[at][2:-1]))]
        names += tuple(name[0] for name, _ in parameters if name)
        found["template"] = f"template<{', '.join(spelled for _, spelled in parameters)}>"
        found |= _marked(types.marks_in([piece[0] for piece in parts[:at]]))
        parts = parts[at + 1 :]
        if parts[:1] == [("requires",)]:
            end = _end_of_constraint(parts)
            found["constraint"] = f"requires {spell_value(parts[1:end])}"
            parts = parts[end:] if end < len(parts) else [("requires",)]
    return parts, found, names


def _template_parameter(parts: Sequence[Tokens]) -> tuple[Tokens, str]:
    """Gives one parameter's name, and its whole spelling."""
    equals = position(parts, "=")
    declared, default = list(parts[:equals]), spell_value(parts[equals + 1 :])
    is_type = bool(declared) and declared[0][0] in ("class", "typename", "template")
    if is_type and not any("::" in piece for piece in declared[1:]):
        name = declared.pop() if len(declared) > 1 and is_name(declared[-1]) else ()
        kind = spell("typename" if token == "class" else token for token in flat(declared))
    else:
        name, kind, _, _ = types.declarator(declared)
    return name, " ".join(filter(None, (kind, spell(name), default and f"= {default}")))


def _end_of_constraint(parts: Sequence[Tokens]) -> int:
    """Gives the index after the `requires` clause that starts the pieces. It is past their end if that is cut off."""
    at = 0
    while at < len(parts) and parts[at][0] in ("requires", "&&", "||"):
        at += 1 + (parts[at + 1 : at + 2] == [("!",)])
        if parts[at : at + 1] == [("requires",)]:
            at += 1 + (at + 1 < len(parts) and parts[at + 1][0] == "(")
        at += 1
    return at


def _by_keyword(parts: list[Tokens], firsts: list[str], *, has_brace: bool) -> Head | None:
    """Reads a head whose kind a keyword tells. Gives None for functions and variables."""
    if not parts or not _DECLARES_NOTHING.isdisjoint(firsts[:2]):
        return Head("goes on" if has_brace and parts else "plain")
    if "using" in firsts:
        return Head("goes on") if has_brace else _using(parts[firsts.index("using") + 1 :])
    if "namespace" in firsts:
        return _namespace(parts, firsts.index("namespace"), has_brace=has_brace)
    if firsts[0] == "requires" or (firsts[0] == "concept" and has_brace):
        return Head("goes on" if has_brace else "unread")
    if firsts[0] == "concept" and "=" in firsts:
        value = spell_value(parts[firsts.index("=") + 1 :])
        return Head("plain", [Declaration("concept", firsts[1], parts={"value": value})])
    if "friend" in firsts and not has_brace:
        if (at := _position_of_function(parts, "")) is None:
            return Head("friend", rest=parts[-1])
        return None if len(parts[at]) == 1 else Head("plain")  # A longer name is declared elsewhere.
    key = next((at for at, first in enumerate(firsts) if first in CLASS_KEYS or first == "enum"), None)
    return None if key is None or "=" in firsts else _class_or_enum(parts, key, has_brace=has_brace)


def _using(parts: list[Tokens]) -> Head:
    if len(parts) > 2 and ("=",) in parts:
        aliased = types.declarator(parts[parts.index(("=",)) + 1 :]).type
        return Head("plain", [Declaration("alias", parts[0][0], type=aliased)])
    if not parts or not is_name(parts[-1]):
        return Head("plain")
    name = types.spell_name(parts[-1]).removeprefix("::")
    return Head("using", rest=(f"{name}::" if parts[0][0] in ("namespace", "enum") else name,))


def _namespace(parts: list[Tokens], at: int, *, has_brace: bool) -> Head:
    if not has_brace:
        is_alias = parts[at + 2 : at + 3] == [("=",)]
        target = spell(flat(parts[at + 3 :]))
        return Head("plain", [Declaration("alias", parts[at + 1][0], type=target)] if is_alias else [])
    if parts[at - 1 : at] == [("inline",)]:
        return Head("namespace")
    names = [each[0] for each in name_parts(parts[at + 1])] if parts[at + 1 :] else []
    return Head("namespace", [Declaration("namespace", names[-1] if names else "")], tuple(names))


def _class_or_enum(parts: list[Tokens], key: int, *, has_brace: bool) -> Head | None:
    """Reads the head of a class or an enum. Gives None if the keyword at `key` only starts another thing's type."""
    is_scoped = parts[key][0] == "enum" and key + 1 < len(parts) and parts[key + 1][0] in CLASS_KEYS
    colon = key + position(parts[key:], ":")
    words = [piece for piece in parts[key + 1 + is_scoped : colon] if piece[0] not in ("final", "sealed")]
    for at in reversed(range(1, len(words) - 1)):
        if words[at][0] == "(" and is_macro(words[at - 1]):  # An attribute, as in `class DEPRECATED("x") Base`.
            del words[at]
    if not all(map(is_name, words)) or sum(not is_macro(piece) for piece in words) > 1:
        return None
    if not has_brace:
        is_forward = len(words) == 1 or (all(map(is_macro, words[:-1])) and parts[key][0] == "class")
        return Head("plain") if is_forward and ("typedef",) not in parts else None
    if ("<",) in parts[colon:]:  # The brace is among a base's arguments, as in `bool_constant<is_small<T>{}>`.
        return Head("goes on")
    name = next((piece for piece in words if not is_macro(piece)), words[-1] if words else ())
    marks = types.marks_in([piece[0] for piece in (*parts[:key], *words) if piece != name and is_name(piece)])
    marks |= {"final"} & {piece[0] for piece in parts[key:colon]}
    kind = "enum class" if is_scoped else parts[key][0]
    found = _named("enum" if kind.startswith("enum") else "class", name, {"kind": kind, **_marked(marks)})
    specifiers = flat(piece for piece in parts[:key] if piece[0] in SPECIFIERS or piece[0] in CV)
    if found.what == "enum":
        underlying = types.read_type(parts[colon + 1 :]).type
        return Head("enum", [found._replace(type="" if is_scoped and underlying == "int" else underlying)], specifiers)
    bases = (_base(each, "private" if kind == "class" else "public") for each in split(parts[colon + 1 :]))
    return Head("class", [found._replace(bases=tuple(each for each in bases if each.name))], specifiers)


def _base(parts: Sequence[Tokens], default_access: str) -> Base:
    access = next((piece[0] for piece in parts if piece[0] in ACCESS), default_access)
    name = "".join(types.spell_name(piece) for piece in parts if piece[0] not in ACCESS and piece[0] != "virtual")
    return Base(name, access, ("virtual",) in parts)


def _named(what: What, name: Tokens, parts: dict[str, str], spelled_type: str = "") -> Declaration:
    """Starts a declaration from a name that may be qualified."""
    *scope, last = [types.spell_name(each) for each in name_parts(name)] or [""]
    return Declaration(what, last, "::".join(scope), type=spelled_type, parts=parts)


def _function_or_variables(parts: list[Tokens], class_name: str, *, has_brace: bool) -> Head:
    """Reads each declarator of `int a = 1, *b, c();` as if it stood alone."""
    first, *others = [parts] if has_brace or parts[0] == (",",) else split(parts)
    head = _function_or_variable(first, class_name, has_brace=has_brace)
    if not others or (not head.declarations and (":",) not in first):
        return head
    base = types.declarator(first[: _end_of_declarator(first, "=", ":")]).base
    heads = [head, *(_function_or_variable([*base, *each], class_name, has_brace=False) for each in others if each)]
    return Head("plain", [found for each in heads for found in each.declarations])


def _function_or_variable(parts: list[Tokens], class_name: str, *, has_brace: bool) -> Head:
    parts = _without_spare_brackets(parts)
    at = None if ("typedef",) in parts else _position_of_function(parts, class_name)
    if at is not None and (has_brace or class_name or not _holds_values(parts[at + 1])):
        return _function(parts, at, has_brace=has_brace)
    firsts = [piece[0] for piece in parts]
    if has_brace and "=" not in firsts and firsts[-1] == "(" and len(parts) > 1 and is_name(parts[-2]):
        # A macro heads it, and it has the name that its author wrote, as `TEST(Log, Opens)`.
        return Head("function", [Declaration("function", spell_value(parts[-2:]))])
    if has_brace:
        is_value = "=" in firsts or not all(is_macro(each) or each == ("export",) for each in parts)
        return Head("goes on" if is_value else "linkage")
    if at is not None:  # The bracket holds a variable's value.
        parts = [*parts[: at + 1], ("=",), parts[at + 1][1:-1], *parts[at + 2 :]]
    found = _variable(parts)
    is_macro_statement = is_name(parts[0]) and all(is_macro(piece) or piece[0] == "(" for piece in parts[1:])
    is_padding = firsts[-2:-1] == [":"]  # A bit-field without a name.
    return Head("plain" if found or is_macro_statement or is_padding or "~" in firsts else "unread", found)


def _without_spare_brackets(parts: list[Tokens]) -> list[Tokens]:
    """Unwraps `(max)()`, `open ARGS((int))`, and a function that returns a pointer to a function."""
    for at, piece in enumerate(parts):
        if piece[0] == "=":
            break
        if piece[0] != "(" or not at:
            continue
        inner, follows = pieces(piece[1:-1]), parts[at + 1][0] if at + 1 < len(parts) else ""
        if types.is_pointer_bracket(parts, at):
            if len(inner) > 2 and inner[-1][0] == "(" and is_name(inner[-2]):
                result = types.declarator([*parts[:at], ("(", *flat(inner[:-2]), ")"), *parts[at + 1 :]])
                return [*((mark,) for mark in result.marks & SPECIFIERS), (result.type,), *inner[-2:]]
        elif follows == "(" and inner and all(map(is_name, inner)) and not is_macro(parts[at - 1]):
            return [*parts[:at], *inner, *parts[at + 1 :]]
        elif len(inner) == 1 and inner[0][0] == "(" and at > 2 and is_macro(parts[at - 1]) and is_name(parts[at - 2]):
            return [*parts[: at - 1], inner[0], *parts[at + 1 :]]
    return parts


def _position_of_function(parts: Sequence[Tokens], class_name: str) -> int | None:
    """Finds the name before a function's parameters, among any macros that take arguments too."""
    in_capitals = None
    for at, piece in enumerate(parts[:-1]):
        if piece[0] in ("=", ":", ","):
            break
        if parts[at + 1][0] != "(" or not is_name(piece) or types.is_pointer_bracket(parts, at + 1):
            continue
        *scope, last = name_parts(piece)
        if last[0] in (scope[-1][0] if scope else class_name, "~", "operator"):
            return at
        after = parts[at + 2] if at + 2 < len(parts) else (",",)
        if after[0] == "->":  # A deduction guide has no type before its name.
            return at
        typed = [each for each in parts[:at] if is_name(each) or each[0] in BUILT_IN]
        if not typed or not (after[0] in _AFTER_PARAMETERS or after[0] == "," or is_macro(after)):
            continue
        if not is_macro(piece):
            return at
        follows_variable = len(typed) > 1 and is_name(typed[-1]) and not is_macro(typed[-1]) and not is_macro(typed[0])
        follows_macros = parts[at - 1][0] == "(" or (len(typed) == 1 and is_macro(typed[0]) and "_" in typed[0][0])
        if in_capitals is None and not follows_variable and not follows_macros:
            in_capitals = at
    return in_capitals


def _holds_values(bracket: Tokens) -> bool:
    """Tells whether a bracket after a name has a variable's arguments, as in `string vowels("aeiou");`."""
    for argument in split(pieces(bracket[1:-1])):
        argument = argument[: position(argument, "=")]
        if not argument:
            continue
        first = argument[0][0]
        if first in _STARTS_A_VALUE or first[0].isdigit() or first[0] == "{" or first[-1] in "\"'":
            return True
        if any(piece[0] in (".", "->", "+", "-", "/", "|", "<<", "?") for piece in argument):
            return True
        if len(argument) == 2 and is_name(argument[0]) and argument[1][0] == "(" and not is_macro(argument[0]):
            return True
    return False


def _function(parts: list[Tokens], at: int, *, has_brace: bool) -> Head:
    """Reads the head of the function whose name is at `at`."""
    tail = parts[at + 2 :]
    colon, requires = position(tail, ":"), position(tail, "requires")
    is_in_initializers = colon < len(tail) and is_name(tail[-1]) and not is_macro(tail[-1])
    is_in_constraint = requires < colon and requires + _end_of_constraint(tail[requires:]) > len(tail)
    if has_brace and (is_in_initializers or is_in_constraint):
        return Head("goes on")
    result = types.read_type(parts[:at])
    found, trailing = _after_parameters(tail[:colon])
    *scope, last = name_parts(parts[at])
    has_no_result = last[0] in ("~", "operator") or (scope and last[0] == scope[-1][0])
    result_type = trailing or ("" if has_no_result else result.type)
    function = _named("function", parts[at], {**_marked(result.marks - {"extern"}), **found}, result_type)
    function = function._replace(parameters=types.parameters(parts[at + 1]))
    return Head("function" if has_brace else "plain", [function], flat(tail[colon:]))


def _after_parameters(parts: Sequence[Tokens]) -> tuple[dict[str, str], str]:
    """Reads what follows a function's parameters, into its parts and its trailing return type."""
    firsts = [piece[0] for piece in parts]
    ends = [at for at, first in enumerate(firsts) if first in ("override", "final", "=", "requires", "try")]
    arrow = position(parts, "->")
    found = _marked(types.marks_in([piece[0] for piece in parts if is_macro(piece)]))
    if qualifiers := [first for first in firsts[: min([arrow, *ends])] if first in ("const", "volatile", "&", "&&")]:
        found["qualifiers"] = " ".join(qualifiers)
    for at, first in enumerate(firsts):
        following = parts[at + 1] if at + 1 < len(parts) else ("",)
        if first in ("noexcept", "throw") and at < arrow:
            condition = spell(following[1:-1], is_value=True) if following[0] == "(" else ""
            if condition != "false":
                found["noexcept"] = "noexcept" if condition in ("", "true") else f"{first}({condition})"
        elif first in ("override", "final"):
            found[first] = first
        elif first == "=" and following[0] in _IN_PLACE_OF_A_BODY:
            found[_IN_PLACE_OF_A_BODY[following[0]]] = f"= {following[0]}"
        elif first == "requires" and "constraint" not in found:
            end = at + _end_of_constraint(parts[at:])
            found["constraint"] = f"requires {spell_value(parts[at + 1 : end])}"
    end = next((at for at in ends if at > arrow), len(parts))
    trailing = [piece for at, piece in enumerate(parts[arrow + 1 : end]) if not (at and is_macro(piece))]
    return found, types.declarator(trailing).type if trailing else ""


def _variable(parts: list[Tokens]) -> list[Declaration]:
    """Reads a variable or a `typedef`, with any width and initializer. `= 1`, `{1}` and `(1)` are the same."""
    end, start = _end_of_declarator(parts, "=", ":"), _end_of_declarator(parts, "=")
    read = types.declarator(parts[:end])
    found = _marked(read.marks)
    if end < start:
        found["width"] = spell_value(parts[end + 1 : start])
    if parts[start : start + 1] == [("=",)]:
        found["value"] = spell_value(parts[start + 1 :])
    elif value := spell_value(parts[start:]):
        found["value"] = value[1:-1] if "," not in value and len(value) > 2 else value
    what: What = "alias" if "typedef" in read.marks else "variable"
    return [_named(what, read.name, found, read.type)] if read.name and read.type else []


def _end_of_declarator(parts: Sequence[Tokens], *signs: str) -> int:
    return next((at for at, piece in enumerate(parts) if piece[0] in signs or piece[0][0] == "{"), len(parts))
