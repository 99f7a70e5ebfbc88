"""Parts a declaration into its type and its name, and spells each type in one way.

No table of types is at hand, so a word that is spelled like a macro is taken for one wherever another can be the type.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mapdiff.declarations.keywords import BUILT_IN, CLASS_KEYS, CV, POINTERS, SPECIFIERS, looks_like_macro
from mapdiff.declarations.model import Parameter
from mapdiff.declarations.tokens import Tokens, flat, is_name, name_parts, pieces, position, spell, spell_value, split
from mapdiff.grouping import word_set

_ATTRIBUTE_WORDS = word_set("__attribute__ __attribute __declspec alignas _Alignas asm __asm __asm__ _Pragma __pragma")
_ELABORATIONS = CLASS_KEYS | {"enum", "typename"}
_ANNOTATION_MACRO = re.compile(r"API|CALL|EXPORT|EXTERN|INLINE|DECL|ATTR|CONST|STATIC|^__|^Q_|^(?:IN|OUT|FAR)$")
_VENDOR_KEYWORD = re.compile(r"_?(?:far|near|huge|cdecl|pascal|stdcall|fastcall|export|inline)|_Nonnull|_Nullable")
_MARKS = {
    "deprecated": re.compile(r"deprecated", re.IGNORECASE),
    "nodiscard": re.compile(r"nodiscard|warn_unused_result", re.IGNORECASE),
    "noreturn": re.compile(r"noreturn", re.IGNORECASE),
    "exported": re.compile(r'dllexport|dllimport|^"default"$|(?:API|EXPORT|EXTERN|PUBLIC)$'),
    "packed": re.compile(r"^_*packed_*$", re.IGNORECASE),
    "__global__": re.compile(r"^__global__$"),
    "__device__": re.compile(r"^__device__$"),
    "__host__": re.compile(r"^__host__$"),
}
_DEEPEST = 30


class Declarator(NamedTuple):
    name: Tokens
    """Empty if there is none, as in `void (*)(int)`."""
    type: str
    base: Sequence[Tokens]
    """Its specifiers, and the part of the type that the next declarator after a comma has too."""
    marks: frozenset[str]
    """Its specifiers, such as `static`, and what its attributes and macros say, such as `deprecated`."""


def marks_in(tokens: Sequence[str]) -> set[str]:
    """Tells what some attributes or unknown macros say. The words of a message do not count."""
    words = (token for token in tokens if not token.startswith('"') or token == '"default"')
    return {mark for word in words for mark, pattern in _MARKS.items() if pattern.search(word)}


def without_attributes(parts: Sequence[Tokens]) -> tuple[list[Tokens], set[str]]:
    """Gives the other pieces, and what the attributes say."""
    kept: list[Tokens] = []
    dropped: list[str] = []
    for piece in parts:
        if piece[:2] == ("[", "["):
            dropped += piece
        elif piece[0] == "(" and kept and kept[-1][0] in _ATTRIBUTE_WORDS:
            dropped += kept.pop() + piece
        else:
            kept.append(piece)
    return kept, marks_in(dropped)


def is_macro(piece: Tokens) -> bool:
    return len(piece) == 1 and is_name(piece) and looks_like_macro(piece[0])


def is_pointer_bracket(parts: Sequence[Tokens], at: int) -> bool:
    """Tells whether a bracket holds a declarator, as the first one in `int (*next)(int)` does."""
    if parts[at][0] != "(" or at + 1 == len(parts) or parts[at + 1][0] not in ("(", "["):
        return False
    inner = [piece for piece in pieces(parts[at][1:-1]) if not is_macro(piece) and piece[-1] != "::"]
    return bool(inner) and inner[0][0] in POINTERS and (",",) not in inner


def declarator(parts: Sequence[Tokens], depth: int = 0) -> Declarator:
    """Reads a variable, a parameter or a mere type, without its value."""
    nested = next((at for at in range(len(parts)) if is_pointer_bracket(parts, at)), None)
    if nested is not None and depth < _DEEPEST:
        inner = declarator([("int",), *pieces(parts[nested][1:-1])], depth + 1)
        found = read_type(parts[:nested], depth)
        pointer = inner.type.removeprefix("int").strip()
        return found._replace(name=inner.name, type=f"{found.type}({pointer}){_suffixes(parts[nested + 1 :], depth)}")
    at = _position_of_name(parts)
    if at is not None:
        found = read_type(parts[:at], depth)
        marks = found.marks | marks_in([piece[0] for piece in parts[at + 1 :] if is_macro(piece)])
        return Declarator(parts[at], found.type + _suffixes(parts[at + 1 :], depth), found.base, marks)
    end = len(parts)
    while end > 1 and parts[end - 1][0] in ("[", "(") and not (parts[end - 1][0] == "(" and is_macro(parts[end - 2])):
        end -= 1
    found = read_type(parts[:end], depth)
    return found._replace(type=found.type + _suffixes(parts[end:], depth))


def _position_of_name(parts: Sequence[Tokens]) -> int | None:
    """Finds the declared name: the last word after a whole type, but for macros that only annotate it."""
    typed = [at for at, piece in enumerate(parts) if is_name(piece) or piece[0] in BUILT_IN]
    last_pointer = max((at for at, piece in enumerate(parts) if piece[0] in POINTERS), default=-1)
    last_built_in = max((at for at in typed if parts[at][0] in BUILT_IN), default=-1)
    names = [at for at in typed[1:] if at > max(last_pointer, last_built_in)]
    while len(names) > 1 and is_macro(parts[names[-1]]):
        previous = parts[names[-2]]
        is_called = names[-1] + 1 < len(parts) and parts[names[-1] + 1][0] == "("
        may_be_type = is_macro(parts[typed[0]]) and last_pointer < 0 and last_built_in < 0 and len(names) == 2
        if not is_called and may_be_type and (previous[0][0].isupper() or previous[-1].endswith(("_t", ">"))):
            break
        if not is_called and all(is_macro(parts[at]) for at in names):
            break
        names.pop()
    return names[-1] if names else None


def _suffixes(parts: Sequence[Tokens], depth: int) -> str:
    """Spells the sizes and parameters that follow a name."""
    text = ""
    for before, piece in zip([("",), *parts], parts, strict=False):
        if piece[0] == "[":
            text += spell(piece, is_value=True)
        elif piece[0] == "(" and not (before[0] and is_macro(before)):
            text += f"({', '.join(each.type for each in parameters(piece, depth + 1))})"
        elif piece[0] in ("const", "noexcept"):
            text += f" {piece[0]}"
    return text


def read_type(parts: Sequence[Tokens], depth: int = 0) -> Declarator:
    """Reads all that stands before a name."""
    marks = {piece[0] for piece in parts if piece[0] in SPECIFIERS}
    parts = [piece for piece in _with_macro_arguments(parts) if piece[0] not in marks and piece[0] not in _ELABORATIONS]
    end = next((at for at, piece in enumerate(parts) if piece[0] in POINTERS or piece[-1] in ("::", "...")), len(parts))
    qualifiers = sorted({piece[0] for piece in parts[:end] if piece[0] in CV})
    words = [piece for piece in parts[:end] if piece[0] not in CV]
    named = _naming_words(words)
    marks |= marks_in([piece[0] for piece in (*words, *parts[end:]) if piece not in named and is_name(piece)])
    if named and named[0][0] in BUILT_IN:
        name = _built_in([piece[0] for piece in named])
    else:
        name = " ".join(spell_name(piece, depth) for piece in named)
    pointers = spell(flat(piece for piece in parts[end:] if not is_name(piece)))
    space = " " if pointers[:1].isalpha() else ""
    base = [*((mark,) for mark in marks & SPECIFIERS), *parts[:end]]
    return Declarator((), " ".join([*qualifiers, name]).strip() + space + pointers, base, frozenset(marks))


def _with_macro_arguments(parts: Sequence[Tokens]) -> list[Tokens]:
    """Joins each word to the bracket after it, as in `LIST_OF(node)` or `explicit(false)`."""
    found: list[Tokens] = []
    for piece in parts:
        if piece[0] == "(" and found:
            found[-1] += piece
        else:
            found.append(piece)
    return found


def _naming_words(words: Sequence[Tokens]) -> list[Tokens]:
    """Picks those that name the type. The others are macros."""
    if built_in := [piece for piece in words if piece[0] in BUILT_IN]:
        return built_in
    names = list(filter(is_name, words))
    names = [piece for piece in names if not _VENDOR_KEYWORD.fullmatch(piece[0])] or names
    plain = [piece for piece in names if not looks_like_macro(piece[0]) or piece[1:2] not in ((), ("(",))]
    unlike_annotations = [piece for piece in names if not _ANNOTATION_MACRO.search(piece[0])]
    return plain[-1:] or unlike_annotations[-1:] or names[-1:]


def _built_in(words: list[str]) -> str:
    """Gives a built-in type its one spelling, as `unsigned long` for `long unsigned int`."""
    sign = [each for each in words if each == "unsigned" or (each == "signed" and "char" in words)]
    size = [each for each in words if each in ("short", "long")]
    rest = [each for each in words if each not in ("signed", "unsigned", "short", "long", "int")]
    return " ".join([*sign, *(size + rest or ["int"])]).replace("_Bool", "bool")


def spell_name(name: Tokens, depth: int = 0) -> str:
    """Spells a name, with the types among its template arguments in their one spelling."""
    if "<" not in name or depth > _DEEPEST:
        return name[0] if len(name) == 1 else spell(name)
    spelled = []
    for part in name_parts(name):
        arguments = split(pieces(part[2:-1])) if part[1:2] == ("<",) and part[-1] == ">" else []
        listed = ", ".join(_template_argument(each, depth) for each in arguments)
        spelled.append(f"{part[0]}<{listed}>" if arguments else spell(part))
    return ("::" if name[0] == "::" else "") + "::".join(spelled)


def _template_argument(parts: Sequence[Tokens], depth: int) -> str:
    names = sum(map(is_name, parts))
    is_plain = all(is_name(each) or each[0].isalpha() or each[0] in POINTERS or each[0] in ("(", "[") for each in parts)
    is_call = any(each[0] == "(" for each in parts) and parts[0][0] in ("sizeof", "alignof", "noexcept", "(")
    if not parts or names > 1 or not is_plain or is_call:
        return spell_value(parts)
    return declarator(parts, depth + 1).type


def parameters(bracket: Tokens, depth: int = 0) -> tuple[Parameter, ...]:
    """Reads a list of parameters. A type is as a caller sees it: `const int` is `int`, and `int[]` is `int*`."""
    if depth > _DEEPEST:
        return (Parameter(spell(bracket)),)
    found = []
    for parts in split(pieces(bracket[1:-1])):
        equals = position(parts, "=")
        read = declarator(without_attributes(parts[:equals])[0], depth)
        found.append(Parameter(_decayed(read.type), spell(read.name), spell_value(parts[equals + 1 :])))
    return () if found == [Parameter("void")] else tuple(found)


def _decayed(spelled: str) -> str:
    if array := re.fullmatch(r"([^[(]*)\[[^]]*\]", spelled):
        return f"{array[1]}*"
    return without_outer_const(spelled)


def without_outer_const(spelled: str) -> str:
    if spelled.endswith("* const"):
        return spelled.removesuffix(" const")
    is_indirect = spelled.endswith(("*", "&", ")", "]", "&...", "*..."))
    return spelled if is_indirect else spelled.removeprefix("const ")
