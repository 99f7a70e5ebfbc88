"""Reads Doxygen's XML: `index.xml`, and one file for each compound, which is a file, class, namespace or group."""

import re
from typing import NamedTuple

from lxml import etree

from mapdiff import limits
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.parse.markup import decode

CLASS_KINDS = frozenset(("class", "struct", "union", "interface", "protocol", "category", "exception"))
_FUNCTION_KINDS = frozenset(("function", "slot", "signal"))
_FIELD_KINDS = frozenset(("variable", "property"))
_QUALIFIER = re.compile(r"\s*(const\b|volatile\b|&&?)")
_BRACKET = re.compile(r"[()]")


class Entry(NamedTuple):
    """A compound in the index. Its file is named after its id."""

    id: str
    kind: str
    name: str
    functions: frozenset[str]
    """Their bare names."""


class Index(NamedTuple):
    version: str
    compounds: tuple[Entry, ...]


class Span(NamedTuple):
    file: str = ""
    first: int | None = None
    last: int | None = None


class Link(NamedTuple):
    """A name as it is written. The id is empty where Doxygen does not know what it stands for."""

    id: str
    name: str


class Base(NamedTuple):
    link: Link
    """An instance of a template has the template's id, and its arguments in the name."""
    access: str


class Field(NamedTuple):
    name: str
    types: tuple[Link, ...]
    """The compounds that its type names, template arguments included."""
    line: int | None


class Function(NamedTuple):
    id: str
    """Static functions of one namespace can share it. A function of no namespace has one in each file that names it."""
    name: str
    parameters: tuple[str, ...]
    """Their types."""
    qualifiers: str
    """What else tells overloads apart, such as `const`."""
    static: bool
    brief: str
    declared: Span
    body: Span | None
    references: tuple[Link, ...]
    """The functions, variables and macros that its body names."""


class Compound(NamedTuple):
    id: str
    kind: str
    name: str
    brief: str
    declared: Span
    bases: tuple[Base, ...]
    fields: tuple[Field, ...]
    functions: tuple[Function, ...]
    includes: tuple[Link, ...]


def _parse(data: bytes, tag: str) -> etree._Element:
    text = decode(data)
    if f"<{tag}" not in text:
        raise NotAMap("XML that Doxygen did not write" if text.strip() else "an empty file")
    if "<!DOCTYPE" in text:
        raise MapdiffError("XML with a document type, which Doxygen does not write")
    limits.check_tags(text.count("<"))
    # A parser is cheap to make, and one must not be shared between threads.
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise MapdiffError(f"not well-formed XML, or cut off (line {error.lineno})") from None
    if root.tag != tag:
        raise NotAMap("XML that Doxygen did not write")
    return root


def read_index(data: bytes) -> Index:
    root = _parse(data, "doxygenindex")
    return Index(root.get("version", ""), tuple(map(_entry, root.iterchildren("compound"))))


def _entry(compound: etree._Element) -> Entry:
    members = compound.iterchildren("member")
    functions = frozenset(_text(each[0]) for each in members if each.get("kind") in _FUNCTION_KINDS and len(each))
    name = _text(next(compound.iterchildren("name"), None))
    return Entry(compound.get("refid", ""), compound.get("kind", ""), name, functions)


def read_compound(data: bytes) -> Compound:
    element = next(_parse(data, "doxygen").iterchildren("compounddef"), None)
    if element is None:
        raise MapdiffError("Doxygen's XML without a compound")
    parts = {child.tag: child for child in element}
    members = list(element.iter("memberdef"))
    return Compound(
        element.get("id", ""),
        element.get("kind", ""),
        _text(parts.get("compoundname")),
        _text(parts.get("briefdescription")),
        _declared(parts.get("location")),
        tuple(Base(_link(each), each.get("prot", "public")) for each in element.iterchildren("basecompoundref")),
        tuple(_field(each) for each in members if each.get("kind") in _FIELD_KINDS),
        tuple(_function(each) for each in members if each.get("kind") in _FUNCTION_KINDS),
        tuple(map(_link, element.iterchildren("includes"))),
    )


def _text(element: etree._Element | None) -> str:
    if element is None:
        return ""
    return " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())


def _link(element: etree._Element) -> Link:
    return Link(element.get("refid", ""), _text(element))


def _line(text: str | None) -> int | None:
    return int(text) or None if text and text.isdecimal() and len(text) < 10 else None


def _declared(location: etree._Element | None) -> Span:
    if location is None:
        return Span()
    if file := location.get("declfile"):
        return Span(file, _line(location.get("declline")))
    return Span(location.get("file", ""), _line(location.get("line")), _line(location.get("bodyend")))


def _body(location: etree._Element | None) -> Span | None:
    if location is None or not (file := location.get("bodyfile")):
        return None
    return Span(file, _line(location.get("bodystart")), _line(location.get("bodyend")))


def _field(member: etree._Element) -> Field:
    parts = {child.tag: child for child in member}
    named = parts["type"].iter("ref") if "type" in parts else ()
    types = tuple(_link(each) for each in named if each.get("kindref") == "compound")
    return Field(_text(parts.get("name")), types, _declared(parts.get("location")).first)


def _function(member: etree._Element) -> Function:
    parts = {child.tag: child for child in member}
    return Function(
        member.get("id", ""),
        _text(parts.get("name")),
        tuple(map(_parameter, member.iterchildren("param"))),
        _qualifiers(_text(parts.get("argsstring"))),
        member.get("static") == "yes",
        _text(parts.get("briefdescription")),
        _declared(parts.get("location"))._replace(last=None),
        _body(parts.get("location")),
        tuple(map(_link, member.iterchildren("references"))),
    )


def _parameter(parameter: etree._Element) -> str:
    """Its type, or its name in a language without types."""
    kind = "".join(map(_text, parameter.iterchildren("type", "array")))
    return kind or _text(next(parameter.iterchildren("declname", "defname"), None))


def _qualifiers(arguments: str) -> str:
    """`const &` of `(int a = f()) const & noexcept`."""
    depth, end = 0, len(arguments)
    for bracket in _BRACKET.finditer(arguments):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            end = bracket.end()
            break
    found = []
    while qualifier := _QUALIFIER.match(arguments, end):
        found.append(qualifier[1])
        end = qualifier.end()
    return " ".join(found)
