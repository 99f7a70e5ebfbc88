"""A folder of Doxygen's XML in both revisions: an index, and a file for each compound, which is read as entries."""

import functools
import posixpath
import re
from collections.abc import Callable, Container, Iterator, Sequence
from typing import NamedTuple

from lxml import etree

from mapdiff import limits
from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.declarations.model import Base, Declaration
from mapdiff.diff.model import Edit
from mapdiff.doxygen.entries.edits import edits_between
from mapdiff.doxygen.entries.entry import LISTS, SCOPES, Entry, as_in_source, scope_declaration
from mapdiff.doxygen.parse.markup import decode, text_of
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.inputs.revision import Revisions
from mapdiff.report.basics import What

_NOT_DOXYGENS = "XML that Doxygen did not write"
_FOLLOWS_FROM_OTHERS = re.compile(
    rb"<(incdepgraph|invincdepgraph|inheritancegraph|collaborationgraph|listofallmembers|referencedby)\b(?s:.*?)(?:</\1>|\Z)"
)
_LINE_NUMBERS = re.compile(rb' (?:line|column|bodystart|bodyend|declline|declcolumn|startline|endline)="[-\d]*"')
_LISTS_CALLS = re.compile(rb"<references |id='REFERENCES_RELATION'[^>]*><value>YES")
_KINDS: dict[str, What] = {**SCOPES, "enum": "class", "concept": "concept", "file": "file", "group": "group"}
_C_LANGUAGES = (None, "C++", "Objective-C")
_KEYWORDS = ("static", "explicit", "constexpr", "consteval", "mutable")
_INLINE = re.compile("ref|bold|emphasis|computeroutput|highlight|ulink|underline|strike|subscript|superscript")


def _parse(data: bytes, tag: str) -> etree._Element:
    """Raises NotAMap unless the root has this tag, and MapdiffError for XML that cannot be read."""
    text = decode(data)
    if f"<{tag}" not in text:
        raise NotAMap(_NOT_DOXYGENS if text.strip() else "an empty file")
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
        raise NotAMap(_NOT_DOXYGENS)
    return root


class XmlIndex(NamedTuple):
    version: str
    compounds: dict[str, tuple[str, str]]
    """The kind and the name of each, by its id."""
    functions: set[str]
    """Their ids."""


def _read_index(data: bytes) -> XmlIndex:
    root, compounds = _parse(data, "doxygenindex"), {}
    for each in root.iterchildren("compound"):
        name, kind = each.get("refid", ""), each.get("kind", "")
        # An id is part of a file's name, so one that could lead out of the folder is passed over.
        if kind != "dir" and posixpath.normpath(f"/{name}") == f"/{name}":
            compounds[name] = kind, each.findtext("name", "")
    functions = (each for each in root.iter("member") if each.get("kind") in ("function", "slot", "signal"))
    return XmlIndex(root.get("version", ""), compounds, {each.get("refid", "") for each in functions})


def _comparable(data: bytes) -> bytes:
    """Leaves out what edits elsewhere change: graphs, inherited members, callers and line numbers."""
    return _LINE_NUMBERS.sub(b"", _FOLLOWS_FROM_OTHERS.sub(b"", data))


class XmlPair:
    def __init__(self, revisions: Revisions, folder: str, is_excluded: Callable[[str], bool]) -> None:
        """Raises MapdiffError if an index cannot be read, and NotAMap if it is not Doxygen's."""
        self._revisions, self._folder, self._is_excluded = revisions, folder, is_excluded
        self.errors: dict[str, str] = {}
        """By path, why a compound could not be read. It is then set aside on both sides."""
        self.indexes = self._read_indexes()
        self.versions = [index.version for index in self.indexes]

    def _path(self, compound: str) -> str:
        return f"{self._folder}{compound}.xml"

    def _read_indexes(self) -> list[XmlIndex]:
        path, indexes, failures = self._path("index"), [], []
        for side in self._revisions.sides:
            try:
                indexes += [_read_index(side.read(path).data)] if side.has(path) else []
            except MapdiffError as error:
                failures.append(error)
        if len(indexes) == 2:
            return indexes
        if not indexes and all(isinstance(each, NotAMap) for each in failures):
            raise NotAMap(_NOT_DOXYGENS)
        raise MapdiffError(str(failures[0]) if failures else "only one revision has it")

    @functools.cached_property
    def differing(self) -> list[str]:
        """The ids of the compounds that one side lacks, or that say something else."""
        every = sorted(self.indexes[OLD].compounds | self.indexes[NEW].compounds)
        return [each for each in every if not self._is_excluded(self._path(each)) and self._differs(each)]

    def _is_in_both(self, compound: str) -> bool:
        sides = zip(self.indexes, self._revisions.sides, strict=True)
        return all(compound in index.compounds and side.has(self._path(compound)) for index, side in sides)

    def _differs(self, compound: str) -> bool:
        path, sides = self._path(compound), self._revisions.sides
        if not self._is_in_both(compound):
            return True
        try:
            return self._revisions.differs(path) and len({_comparable(each.read(path).data) for each in sides}) > 1
        except MapdiffError:
            return True  # `_compounds` records the cause.

    def _compounds(self, compound: str) -> Sequence[etree._Element | None]:
        """Parses the old and the new one. None for a side that lacks it, and for both if one cannot be read."""
        try:
            if self._is_in_both(compound) and not self._revisions.differs(self._path(compound)):
                return [self._read(NEW, compound)] * 2
            return [self._read(age, compound) if compound in self.indexes[age].compounds else None for age in AGES]
        except MapdiffError as error:
            self.errors[self._path(compound)] = str(error)
            return None, None

    def _read(self, age: Age, compound: str) -> etree._Element:
        revision, path = self._revisions.sides[age], self._path(compound)
        if not revision.has(path):
            raise MapdiffError("missing, though index.xml lists it")
        if (element := _parse(revision.read(path).data, "doxygen").find("compounddef")) is None:
            raise MapdiffError("Doxygen's XML without a compound")
        return element

    @functools.cached_property
    def includes(self) -> list[dict[str, tuple[tuple[str, str], ...]]]:
        """For each revision and file, its includes as they are spelled, each with its path if it is documented."""
        files = {name for index in self.indexes for name, (kind, _) in index.compounds.items() if kind == "file"}
        paths: list[dict[str, str]] = [{}, {}]
        links: list[dict[str, list[tuple[str, str]]]] = [{}, {}]
        for name in sorted(files):
            for age, file in zip(AGES, self._compounds(name), strict=True):
                if file is not None:
                    path = paths[age][name] = _place(file)[0] or file.findtext("compoundname", "")
                    links[age][path] = [(each.text or "", each.get("refid", "")) for each in file.iterfind("includes")]
        return [
            {path: tuple((text, paths[age].get(name, "")) for text, name in each) for path, each in links[age].items()}
            for age in AGES
        ]

    @functools.cached_property
    def has_references(self) -> bool:
        """Whether both sides list calls. They do with REFERENCES_RELATION, which is off by default."""
        return all(map(self._lists_calls, AGES))

    def _lists_calls(self, age: Age) -> bool:
        """Goes by the settings, which Doxygen records from version 1.9.2 on, or else by the compounds."""
        revision = self._revisions.sides[age]
        names = ["Doxyfile"] if revision.has(self._path("Doxyfile")) else self.indexes[age].compounds
        return any(_LISTS_CALLS.search(revision.evidence(self._path(name)).data) for name in names)

    def _classes(self, age: Age) -> list[str]:
        return [name for kind, name in self.indexes[age].compounds.values() if _KINDS.get(kind) == "class"]

    def edits(self) -> list[Edit]:
        """Compares the compounds that differ. One that cannot be read gives no edit, and is then among `errors`."""
        heads: tuple[list[Declaration], list[Declaration]] = [], []
        entries: tuple[list[Entry], list[Entry]] = [], []
        for compound in self.differing:
            for age, element in zip(AGES, self._compounds(compound), strict=True):
                if element is not None:
                    heads[age].append(_head(element))
                    entries[age].extend(_entries(element, heads[age][-1], self.indexes[age].functions))
        edits = edits_between(heads, entries, self._classes, files=((), ()))
        return [each for each in edits if each.relation != "calls" or self.has_references]


def _text(parent: etree._Element, *tags: str) -> str:
    return " ".join(" ".join(map(text_of, parent.iterchildren(*tags))).split())


def _comment(parent: etree._Element) -> str:
    """Gives the words of a thing's text. XML has some of them as attributes, such as the label of a warning."""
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
