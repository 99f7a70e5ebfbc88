"""A member as a page or XML shows it, and the declarations that it stands for."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from mapdiff.declarations.model import Declaration, Parameter
from mapdiff.declarations.reader import read_prototype, read_source
from mapdiff.declarations.spelling import join_scopes
from mapdiff.declarations.tokens import spell, tokenize
from mapdiff.doxygen.entries.text import split_links
from mapdiff.report.basics import What

_DEPTHS = {**dict.fromkeys("([{<", 1), **dict.fromkeys(")]}>", -1)}
_TEMPLATE_ARGUMENTS = re.compile(r"\s*<[^<>]*>")
_UNNAMED = re.compile(r"(?:^|::)(?:anonymous_namespace\{[^{}]*\}|@\d+|(?:\[\w+\]\.)?__unnamed\d+__)(?=::|$)")
_POINTER_TYPE = re.compile(r"([^()]*\([^()]*[*&^][\w ]*)(\)(?:\(.*\))?)")
SCOPES: dict[str, What] = {
    **dict.fromkeys(("class", "struct", "union", "interface", "protocol", "category", "exception", "type"), "class"),
    **dict.fromkeys(("namespace", "module", "package"), "namespace"),
}
"""Doxygen's words for what has members. A type is Fortran's."""
PROSE = ("page", "group")
"""What has only a text, and no declaration in the code."""
LISTS = ("todo", "deprecated", "bug", "test", "citelist")
"""The pages on which Doxygen gathers parts of other texts."""


class Entry(NamedTuple):
    """Its prototype is `template type name rest`."""

    name: str
    scope: str
    """As Doxygen spells it, with any template arguments."""
    template: str
    type: str
    rest: str
    access: str
    """Empty outside a class."""
    comment: str | None
    """As `linked_words` gives it. None where the text is on another page."""
    is_c: bool
    path: str = ""
    line: int | None = None
    page: str = ""
    enumerators: tuple[tuple[str, str], ...] = ()
    """The name and the text of those that have one."""
    calls: frozenset[str] = frozenset()
    is_whole: bool = True
    """False where there is only a summary row, which leaves out a long value and some keywords."""


def without_arguments(name: str) -> str:
    """Gives `box::Stack` for `box::Stack< T >`."""
    count = 1
    while count:
        name, count = _TEMPLATE_ARGUMENTS.subn("", name)
    return name


def as_in_source(name: str) -> str:
    """Spells a class or a namespace as the reader of sources does: with `::`, and without scopes that have no name."""
    name = re.sub(r"(?<=\w)[.\\](?=\w)", "::", _UNNAMED.sub("", name).removeprefix("::"))
    return spell(tokenize(name)) if "<" in name else name


def may_be_same(one: str, other: str) -> bool:
    """Tells whether two full names differ at most in template arguments, and in scopes that one of them leaves out.

    Doxygen misses a namespace that a macro opens, and it names the inline ones that the reader of sources leaves out.
    """
    short, long = sorted((without_arguments(each).split("::") for each in (one, other)), key=len)
    remaining = iter(long)
    return short[-1] == long[-1] and all(part in remaining for part in short)


def split_name(name: str) -> tuple[str, str]:
    """Gives the scope and the bare name. The name of an operator can hold `::` and `<` itself."""
    start = found.start() if (found := re.search(r"\boperator\b", name)) else len(name)
    separator = "::" if "::" in name or "[" in name else "." if "." in name[:start] else "\\"
    depth = 0
    for place in reversed(range(start)):
        depth += _DEPTHS.get(name[place], 0)
        if not depth and name.startswith(separator, place):
            return name[:place].replace(separator, "::"), name[place + len(separator) :]
    return "", name


def is_same_overload(one: Declaration, other: Declaration) -> bool:
    types = [[each.type for each in thing.parameters or ()] for thing in (one, other)]
    # Of a constructor on a page, all that follows the parameters counts as qualifiers, even `=default`.
    qualifiers = [re.findall(r"\bconst\b|&+", thing.parts.get("qualifiers", "")) for thing in (one, other)]
    return types[0] == types[1] and qualifiers[0] == qualifiers[1]


def differing_names(old: Iterable[Entry], new: Iterable[Entry]) -> set[str]:
    """Gives the names of the entries that differ in more than their line and their page."""
    before, after = ({each._replace(line=None, page="") for each in side} for side in (old, new))
    return {each.name for each in before ^ after}


def scope_declaration(
    what: What, full_name: str, template: str = "", value: str = "", *, is_final: bool = False
) -> Declaration:
    """Declares a class, a namespace or a concept."""
    scope, name = split_name(full_name)
    parts = {"template": template, "value": value, "final": "final" if is_final else ""}
    return Declaration(
        what,
        as_in_source(name),
        as_in_source(scope),
        text=f"{template} {what} {name}".strip(),
        parts={part: text for part, text in parts.items() if text},
    )


def _parameters(rest: str) -> tuple[tuple[Parameter, ...], str]:
    """Gives the parameters in the brackets that `rest` starts with, and what follows them."""
    depth, start, texts = 0, 1, []
    for found in re.finditer(r"""=>|->|"[^"]*"|'[^']*'|[][(){}<>,]""", rest):
        depth += _DEPTHS.get(found[0], 0)
        if not depth or (depth == 1 and found[0] == ","):
            texts.append(rest[start : found.start()])
            start = found.end()
        if not depth:
            break
    parameters = []
    for text in filter(str.strip, texts):
        head, _, default = (each.strip() for each in text.partition("="))
        kind, _, name = head.rpartition(" ")
        # Where a language has no types, a parameter's name is what callers depend on.
        parameters.append(Parameter(kind, name, default) if kind else Parameter(name, "", default))
    return tuple(parameters), rest[start:].strip()


def _in_any_language(entry: Entry) -> Declaration:
    """Goes by the parts that Doxygen has told apart, without knowing their grammar."""
    text = " ".join(f"{entry.template} {entry.type} {entry.name}{entry.rest}".split())
    what: What = "field" if entry.access else "variable"
    if entry.rest.startswith("("):
        parameters, tail = _parameters(entry.rest)
        what, parts = "function", {"qualifiers": tail}
    else:
        tail, _, value = entry.rest.partition("=")
        parameters, parts = None, {"suffix": tail.strip(), "value": value.strip()}
    parts = {name: value for name, value in (parts | {"template": entry.template}).items() if value}
    # Doxygen gives a Python variable the type of its value, and a function without a result the type `def`.
    kind = "" if entry.type == "def" else entry.type
    scope = as_in_source(entry.scope)
    return Declaration(what, entry.name, scope, text=text, type=kind, parameters=parameters, parts=parts)


def _in_c(entry: Entry) -> list[Declaration]:
    if entry.type == "#define":
        return list(read_source("", f"#define {entry.name}{entry.rest}", has_comments=False).declarations)
    kind, name, rest = entry.type.replace("friend ", ""), entry.name, entry.rest
    if (pointer := _POINTER_TYPE.fullmatch(kind)) and (pointer[2] + rest).startswith((")(", ")[")):
        kind, name = pointer[1], name + pointer[2]  # Newer versions write `void(*) f(int)`.
    elif kind.startswith("enum") and ":" in rest and "{" not in rest and "=" not in rest:
        rest += " {}"
    text = f"{entry.template} {kind} {name}{rest}".strip()
    found = read_prototype(text, as_in_source(entry.scope), in_class=bool(entry.access))
    if entry.type.startswith("enum"):
        return found
    # Where no file is known, this may be Python, whose `str f(a, b=2)` reads as a variable in C++.
    is_function = entry.rest.startswith("(") and "(" not in entry.type and not entry.type.startswith("typedef")
    return found if len(found) == 1 and (found[0].what == "function" or not is_function) else []


def with_text(thing: Declaration, linked: str | None) -> Declaration:
    comment, links = (None, ()) if linked is None else split_links(linked)
    return thing._replace(comment=comment, links=links)


def declarations_of(entry: Entry) -> list[Declaration]:
    """Gives one declaration, or an enum with its enumerators."""
    if entry.type in SCOPES and not entry.rest:
        name = without_arguments(join_scopes(entry.scope, entry.name))
        found = [scope_declaration(SCOPES[entry.type], name)]
    else:
        found = _in_c(entry) if entry.is_c or entry.type.startswith("enum") else []
    if not found and entry.name:
        found = [_in_any_language(entry)]
    if found and not found[0].name:  # An unnamed enum counts only for its text.
        found[:1] = [found[0]._replace(name=f"{{{found[1].name}, …}}")] if entry.comment and found[1:] else []
    enumerators, is_local = dict(entry.enumerators), "anonymous_namespace{" in entry.scope
    no_text = None if entry.comment is None else ""
    return [
        with_text(each, enumerators.get(each.name, no_text) if each.what == "enumerator" else entry.comment)._replace(
            path=entry.path, line=entry.line, page=entry.page, access=entry.access, is_local=each.is_local or is_local
        )
        for each in found
    ]
