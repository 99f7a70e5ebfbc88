"""Reads the compounds of Doxygen's XML as entries, and compares them."""

import re
from collections.abc import Container, Iterator

from lxml import etree

from mapdiff.age import AGES
from mapdiff.declarations.model import Base, Declaration
from mapdiff.diff.model import Edit
from mapdiff.doxygen.entries.edits import edits_between
from mapdiff.doxygen.entries.entry import LISTS, SCOPES, Entry, as_in_source, scope_declaration
from mapdiff.doxygen.parse.markup import text_of
from mapdiff.doxygen.xml import XmlPair
from mapdiff.report.basics import What

_KINDS: dict[str, What] = {**SCOPES, "enum": "class", "concept": "concept", "file": "file", "group": "group"}
_C_LANGUAGES = (None, "C++", "Objective-C")
_KEYWORDS = ("static", "explicit", "constexpr", "consteval", "mutable")
_INLINE = re.compile("ref|bold|emphasis|computeroutput|highlight|ulink|underline|strike|subscript|superscript")


def _text(parent: etree._Element, *tags: str) -> str:
    return " ".join(" ".join(map(text_of, parent.iterchildren(*tags))).split())


def _comment(parent: etree._Element) -> str:
    """XML has as attributes some of the words that a page shows, such as that of a warning."""
    tags = "briefdescription", "detaileddescription", "inbodydescription"
    for each in (each for description in parent.iterchildren(*tags) for each in description.iter(etree.Element)):
        if not _INLINE.fullmatch(str(each.tag)):
            label = each.get("kind") or each.get("direction") or (each.get("name") if each.tag == "image" else "")
            each.text, each.tail = f" {label or ''} {each.text or ''}", f" {each.tail or ''}"
        elif (url := each.get("url")) and url != each.text:
            each.tail = f" ({url}){each.tail or ''}"
    return _text(parent, *tags)


def _template(parent: etree._Element) -> str:
    lists = parent.findall("templateparamlist")
    if not lists:
        return ""
    parameters = ((_text(each, "type", "declname"), _text(each, "defval")) for each in lists[-1])
    return f"template<{', '.join(' = '.join(filter(None, each)) for each in parameters)}>"


def _place(parent: etree._Element) -> tuple[str, int | None]:
    location = parent.find("location")
    if location is None:
        return "", None
    prefix = "decl" if location.get("declfile") else ""
    line = location.get(f"{prefix}line", "")
    return location.get(f"{prefix}file", ""), int(line) if line.isdecimal() and len(line) < 10 else None


def _type_and_rest(member: etree._Element) -> tuple[str, str]:
    kind, value = member.get("kind"), _text(member, "initializer")
    if kind == "define":
        parameters = ", ".join(_text(each, "defname") for each in member.iterfind("param"))
        brackets = "" if member.find("param") is None else f"({parameters})"
        return "#define", brackets + " " + value.replace("\\ ", "")
    written = _text(member, "type")
    if kind == "enum":
        values = ", ".join(_text(each, "name", "initializer") for each in member.iterfind("enumvalue"))
        keyword = "enum class" if member.get("strong") == "yes" else "enum"
        return keyword, f"{written and f' : {written}'} {{ {values} }}"
    if kind == "typedef" and "using " in _text(member, "definition")[:6]:
        return "using", f" = {written}{_text(member, 'argsstring')}"
    keywords = [each for each in _KEYWORDS if member.get(each) == "yes" and each not in written.split()]
    if kind == "typedef" or member.get("virt", "non-virtual") != "non-virtual":
        keywords.append("typedef" if kind == "typedef" else "virtual")
    bits = _text(member, "bitfield")
    rest = f"{_text(member, 'argsstring')}{bits and f' : {bits}'} {value}"
    return " ".join([*keywords, written]).strip(), rest.strip()


def _entries(compound: etree._Element, head: Declaration, functions: Container[str]) -> Iterator[Entry]:
    for member in compound.iterfind("sectiondef/memberdef"):
        name, (kind, rest) = _text(member, "name"), _type_and_rest(member)
        is_unnamed = name.startswith("@")
        if (is_unnamed and not kind.startswith("enum")) or (member.get("kind") == "friend" and "(" not in rest):
            continue
        in_class = head.what == "class" and not member.xpath("parent::*[@kind='related']")
        if in_class or head.what == "namespace":
            scope = _text(compound, "compoundname")
        elif head.what == "class":  # What is related to a class lies beside it.
            scope = head.scope
        else:  # A group has members of any scope.
            scope = _text(member, "qualifiedname").removesuffix(name).removesuffix("::")
        yield Entry(
            "" if is_unnamed else name,
            scope,
            _template(member),
            kind,
            rest,
            member.get("prot", "public") if in_class else "",
            _comment(member),
            compound.get("language") in _C_LANGUAGES,
            *_place(member),
            enumerators=tuple((_text(each, "name"), _comment(each)) for each in member.iterfind("enumvalue")),
            calls=frozenset(text_of(each) for each in member.iterfind("references") if each.get("refid") in functions),
        )


def _head(compound: etree._Element) -> Declaration:
    what, name = _KINDS.get(compound.get("kind", ""), "page"), _text(compound, "compoundname")
    path, line = _place(compound)
    if what in ("file", "group", "page"):
        title = path if what == "file" else _text(compound, "title")
        comment = "" if what == "page" and name in LISTS else _comment(compound)
        return Declaration(what, title or name, path=path, line=line, text=title or name, comment=comment)
    bases = tuple(
        Base(as_in_source(text_of(each)), each.get("prot", "public"), each.get("virt") == "virtual")
        for each in compound.iterfind("basecompoundref")
    )
    is_final = compound.get("final") == "yes"
    found = scope_declaration(what, name, _template(compound), _text(compound, "initializer"), is_final=is_final)
    # A namespace is given the place where Doxygen first met it.
    return found._replace(path="" if what == "namespace" else path, line=line, bases=bases, comment=_comment(compound))


def compare_xml(xml: XmlPair) -> list[Edit]:
    """A compound that cannot be read gives no edit, and is then among `xml.errors`."""
    heads: tuple[list[Declaration], list[Declaration]] = [], []
    entries: tuple[list[Entry], list[Entry]] = [], []
    for compound in xml.differing:
        for age, element in zip(AGES, xml.compounds(compound), strict=True):
            if element is not None:
                heads[age].append(_head(element))
                entries[age].extend(_entries(element, heads[age][-1], xml.indexes[age].functions))
    classes = [[name for kind, name in each.compounds.values() if _KINDS.get(kind) == "class"] for each in xml.indexes]
    edits = edits_between(heads, entries, classes=classes, files=((), ()))
    return [each for each in edits if each.relation != "calls" or xml.has_references]
