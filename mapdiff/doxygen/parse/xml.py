"""Reads Doxygen's XML: `index.xml`, and one file for each compound, which is a file, class, namespace or group."""

import re
from typing import NamedTuple

from lxml import etree

from mapdiff import limits
from mapdiff.doxygen.parse.markup import decode
from mapdiff.errors import MapdiffError, NotAMap

CLASS_KINDS = frozenset(("class", "struct", "union", "interface", "protocol", "category", "exception", "type", "enum"))
"""A type is Fortran's, and an enum is Java's: that of C is a member."""
_FUNCTION_KINDS = frozenset(("function", "slot", "signal"))
_QUALIFIER = re.compile(r"\s*(const\b|volatile\b|&&?)")
_PASSED_OVER = re.compile(
    rb"<(incdepgraph|invincdepgraph|inheritancegraph|collaborationgraph|listofallmembers|referencedby)\b(?s:.*?)(?:</\1>|\Z)"
)
_LINE_NUMBERS = re.compile(rb' (?:line|column|bodystart|bodyend|declline|declcolumn|startline|endline)="[-\d]*"')
_NO_TYPE_YET = re.compile(r"(?: ?(?:const|volatile|enum|struct|union))*")
_BRACKET = re.compile(r"[()]")


class Link(NamedTuple):
    """A name as it is written. The id is empty where Doxygen does not know what it stands for."""

    id: str
    name: str


class Entry(NamedTuple):
    """A compound in the index. Its file is named after its id."""

    id: str
    kind: str
    name: str
    functions: tuple[Link, ...]


class Index(NamedTuple):
    version: str
    compounds: tuple[Entry, ...]


class Span(NamedTuple):
    file: str = ""
    first: int | None = None
    last: int | None = None


class Base(NamedTuple):
    link: Link
    """An instance of a template has the template's id, and its arguments in the name."""
    access: str


class Typed(NamedTuple):
    """A variable or a typedef."""

    id: str
    name: str
    types: tuple[Link, ...]
    """The classes and typedefs that its type names, template arguments included."""
    spelling: str
    """Of its type."""


class Function(NamedTuple):
    id: str
    """Static functions of one namespace can share it. A function of no namespace has one in each file that names it."""
    name: str
    result: str
    arguments: str
    """All that follows its name."""
    parameters: tuple[str, ...]
    """Their types, or their names in a language without."""
    qualifiers: str
    """What else tells overloads apart, such as `const`."""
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
    variables: tuple[Typed, ...]
    typedefs: tuple[Typed, ...]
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


def lists_references(data: bytes) -> bool:
    """Whether a compound, or the settings that Doxygen records from 1.9.2, show that REFERENCES_RELATION was on."""
    return b"<references " in data or bool(re.search(rb"id='REFERENCES_RELATION'[^>]*><value>YES", data))


def without_layout(data: bytes) -> bytes:
    """Less what `read_compound` passes over, and the line numbers, which any edit further up in a file changes."""
    return _LINE_NUMBERS.sub(b"", _PASSED_OVER.sub(b"", data))


def read_index(data: bytes) -> Index:
    root = _parse(data, "doxygenindex")
    return Index(root.get("version", ""), tuple(map(_entry, root.iterchildren("compound"))))


def _entry(compound: etree._Element) -> Entry:
    members = compound.iterchildren("member")
    functions = tuple(
        Link(each.get("refid", ""), _text(each[0]))
        for each in members
        if each.get("kind") in _FUNCTION_KINDS and len(each)
    )
    name = _text(next(compound.iterchildren("name"), None))
    return Entry(compound.get("refid", ""), compound.get("kind", ""), name, functions)


def read_definition(data: bytes) -> etree._Element:
    element = _parse(data, "doxygen").find("compounddef")
    if element is None:
        raise MapdiffError("Doxygen's XML without a compound")
    return element


def read_includes(file: etree._Element) -> tuple[str, list[tuple[str, str]]]:
    """A file's path, and the spelling and id of each of its includes."""
    location = file.find("location")
    path = ("" if location is None else location.get("file")) or file.findtext("compoundname") or ""
    return path, [(each.text or "", each.get("refid", "")) for each in file.iterfind("includes")]


def read_compound(data: bytes) -> Compound:
    element = read_definition(data)
    parts = {child.tag: child for child in element}
    members = list(element.iter("memberdef"))
    read_function = _python_function if element.get("language") == "Python" else _function
    return Compound(
        element.get("id", ""),
        element.get("kind", ""),
        _text(parts.get("compoundname")),
        _text(parts.get("briefdescription")),
        _declared(parts.get("location")),
        tuple(Base(_link(each), each.get("prot", "public")) for each in element.iterchildren("basecompoundref")),
        tuple(_typed(each) for each in members if each.get("kind") in ("variable", "property")),
        tuple(_typed(each) for each in members if each.get("kind") == "typedef"),
        tuple(read_function(each) for each in members if each.get("kind") in _FUNCTION_KINDS),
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


def _typed(member: etree._Element) -> Typed:
    parts = {child.tag: child for child in member}
    named = parts["type"].iter("ref") if "type" in parts else ()
    return Typed(member.get("id", ""), _text(parts.get("name")), tuple(map(_link, named)), _text(parts.get("type")))


def _function(member: etree._Element) -> Function:
    parts = {child.tag: child for child in member}
    arguments = _text(parts.get("argsstring"))
    return Function(
        member.get("id", ""),
        _text(parts.get("name")),
        _text(parts.get("type")),
        arguments,
        tuple(map(_parameter, member.iterchildren("param"))),
        _qualifiers(arguments),
        _text(parts.get("briefdescription")),
        _declared(parts.get("location"))._replace(last=None),
        _body(parts.get("location")),
        tuple(map(_link, member.iterchildren("references"))),
    )


def _python_function(member: etree._Element) -> Function:
    """Doxygen garbles nested annotations, and in Python the names are what a caller depends on."""
    names = (next(each.iterchildren("declname", "defname"), each.find("type")) for each in member.iterchildren("param"))
    return _function(member)._replace(result="def", parameters=tuple(map(_text, names)))


def _parameter(parameter: etree._Element) -> str:
    kind = "".join(map(_text, parameter.iterchildren("type", "array")))
    name = _text(next(parameter.iterchildren("declname", "defname"), None))
    # In a parameter without a name, Doxygen can take the type's last word for one.
    return f"{kind} {name}".strip() if _NO_TYPE_YET.fullmatch(kind) else kind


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
