"""A folder of Doxygen's XML in both revisions: `index.xml`, and a file for each compound, such as a class or a page."""

import contextlib
import functools
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lxml import etree

from mapdiff import limits
from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.doxygen.parse.markup import decode
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.inputs.revision import Revisions

_NOT_DOXYGENS = "XML that Doxygen did not write"
_FOLLOWS_FROM_OTHERS = re.compile(
    rb"<(incdepgraph|invincdepgraph|inheritancegraph|collaborationgraph|listofallmembers|referencedby)\b(?s:.*?)(?:</\1>|\Z)"
)
_LINE_NUMBERS = re.compile(rb' (?:line|column|bodystart|bodyend|declline|declcolumn|startline|endline)="[-\d]*"')
_LISTS_CALLS = re.compile(rb"<references |id='REFERENCES_RELATION'[^>]*><value>YES")
Includes = dict[str, tuple[tuple[str, str], ...]]


def parse_xml(data: bytes, tag: str) -> etree._Element:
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
    root, compounds = parse_xml(data, "doxygenindex"), {}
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


def _path_of(file: etree._Element) -> str:
    location = file.find("location")
    return ("" if location is None else location.get("file")) or file.findtext("compoundname", "")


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

    def _differs(self, compound: str) -> bool:
        path, sides = self._path(compound), self._revisions.sides
        if not all(compound in self.indexes[age].compounds and sides[age].has(path) for age in AGES):
            return True
        try:
            return self._revisions.differs(path) and len({_comparable(each.read(path).data) for each in sides}) > 1
        except MapdiffError:
            return True  # `compounds` records the cause.

    def compounds(self, compound: str) -> Sequence[etree._Element | None]:
        """Parses the old and the new one. None for a side that lacks it, and for both if one cannot be read."""
        try:
            if all(compound in index.compounds for index in self.indexes) and self._is_same(self._path(compound)):
                return [self._read(NEW, compound)] * 2
            return [self._read(age, compound) if compound in self.indexes[age].compounds else None for age in AGES]
        except MapdiffError as error:
            self.errors[self._path(compound)] = str(error)
            return None, None

    def _is_same(self, path: str) -> bool:
        return all(side.has(path) for side in self._revisions.sides) and not self._revisions.differs(path)

    def _read(self, age: Age, compound: str) -> etree._Element:
        revision, path = self._revisions.sides[age], self._path(compound)
        if not revision.has(path):
            raise MapdiffError("missing, though index.xml lists it")
        if (element := parse_xml(revision.read(path).data, "doxygen").find("compounddef")) is None:
            raise MapdiffError("Doxygen's XML without a compound")
        return element

    def includes(self, age: Age) -> Includes:
        """By the path of each file, its includes as they are spelled, each with its path if it is documented."""
        return self._includes[age]

    @functools.cached_property
    def _includes(self) -> list[Includes]:
        files = {name for index in self.indexes for name, (kind, _) in index.compounds.items() if kind == "file"}
        paths: list[dict[str, str]] = [{}, {}]
        links: list[dict[str, list[tuple[str, str]]]] = [{}, {}]
        for name in sorted(files):
            for age, file in zip(AGES, self.compounds(name), strict=True):
                if file is not None:
                    path = paths[age][name] = _path_of(file)
                    links[age][path] = [(each.text or "", each.get("refid", "")) for each in file.iterfind("includes")]
        return [
            {path: tuple((text, paths[age].get(name, "")) for text, name in each) for path, each in links[age].items()}
            for age in AGES
        ]

    @functools.cached_property
    def has_references(self) -> bool:
        """Whether both sides list calls. They do with REFERENCES_RELATION, which is off by default."""
        return all(any(map(_LISTS_CALLS.search, self._settings_or_compounds(age))) for age in AGES)

    def _settings_or_compounds(self, age: Age) -> Iterator[bytes]:
        """Doxygen records its settings from version 1.9.2 on."""
        revision = self._revisions.sides[age]
        has_settings = revision.has(self._path("Doxyfile"))
        for path in map(self._path, ["Doxyfile"] if has_settings else self.indexes[age].compounds):
            with contextlib.suppress(MapdiffError):
                yield revision.read(path).data if revision.has(path) else b""
