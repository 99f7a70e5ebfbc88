"""A folder of Doxygen's XML in both revisions. Only the compounds that differ are parsed unasked."""

import contextlib
import functools
import posixpath
from collections.abc import Callable, Iterator, Sequence

from lxml import etree

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.doxygen.parse.xml import (
    CLASS_KINDS,
    Compound,
    Entry,
    Index,
    lists_references,
    read_compound,
    read_definition,
    read_includes,
    read_index,
    without_layout,
)
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.inputs.revision import Revisions

_ABOUT_CODE = CLASS_KINDS | {"file", "namespace", "module", "group", "concept", "page", "example"}
Includes = dict[str, tuple[tuple[str, str], ...]]


class XmlPair:
    """Compounds go by their id."""

    def __init__(self, revisions: Revisions, folder: str, is_excluded: Callable[[str], bool]) -> None:
        """Raises MapdiffError if an index cannot be read, and NotAMap if it is not Doxygen's."""
        self.folder = folder
        self._revisions, self._is_excluded = revisions, is_excluded
        self._sides = revisions.old, revisions.new
        self._compounds: dict[str, tuple[Compound | None, Compound | None]] = {}
        self.errors: dict[str, str] = {}
        """By path. A compound that one side cannot supply is set aside on both."""
        indexes = self._indexes()
        self.versions = [index.version for index in indexes]
        self.entries = [_by_id(index) for index in indexes]
        self.functions = [{each.id for entry in index.compounds for each in entry.functions} for index in indexes]
        """The ids of each side's functions."""

    def _indexes(self) -> list[Index]:
        path, indexes, failures = self.path("index"), [], []
        read = functools.cache(read_index)
        for side in self._sides:
            try:
                indexes += [read(side.read(path).data)] if side.has(path) else []
            except MapdiffError as error:
                failures.append(error)
        if len(indexes) == 2:
            return indexes
        if not indexes and all(isinstance(each, NotAMap) for each in failures):
            raise NotAMap("XML that Doxygen did not write")
        raise MapdiffError(str(failures[0]) if failures else "only one revision has it")

    def path(self, compound: str) -> str:
        return f"{self.folder}{compound}.xml"

    @functools.cached_property
    def differing(self) -> list[str]:
        """The compounds that one side lacks, or that differ in more than line numbers."""
        every = sorted(self.entries[OLD].keys() | self.entries[NEW].keys())
        return [each for each in every if not self._is_excluded(self.path(each)) and self._differs(each)]

    def _differs(self, compound: str) -> bool:
        path = self.path(compound)
        if not all(compound in entries for entries in self.entries) or not all(side.has(path) for side in self._sides):
            return True
        try:
            return (
                self._revisions.differs(path)
                and len({without_layout(each.read(path).data) for each in self._sides}) > 1
            )
        except MapdiffError:
            return True  # `compound` records the cause.

    def compound(self, side: Age, compound: str) -> Compound | None:
        if compound not in self._compounds:
            try:
                old, new = (self._read(each, compound) for each in AGES)
                before = None if old is None else read_compound(old)
                self._compounds[compound] = (
                    before,
                    before if new == old else None if new is None else read_compound(new),
                )
            except MapdiffError as error:
                self.errors[self.path(compound)] = str(error)
                self._compounds[compound] = None, None
        return self._compounds[compound][side]

    def _read(self, side: Age, compound: str) -> bytes | None:
        if compound not in self.entries[side]:
            return None
        if not self._sides[side].has(self.path(compound)):
            raise MapdiffError("missing, though index.xml lists it")
        return self._sides[side].read(self.path(compound)).data

    def definitions(self, compound: str) -> "Sequence[etree._Element | None]":
        """The old and the new `compounddef`. None for a side that lacks it, and for both if one cannot be read."""
        try:
            return [
                None if data is None else read_definition(data) for data in (self._read(age, compound) for age in AGES)
            ]
        except MapdiffError as error:
            self.errors[self.path(compound)] = str(error)
            return None, None

    @functools.cached_property
    def _includes(self) -> "tuple[Includes, Includes]":
        files = sorted({each.id for side in self.entries for each in side.values() if each.kind == "file"})
        read = {
            each: [None if found is None else read_includes(found) for found in self.definitions(each)]
            for each in files
        }
        found: tuple[Includes, Includes] = {}, {}
        for age in AGES:
            present = {each: file for each, sides in read.items() if (file := sides[age])}
            for path, includes in present.values():
                found[age][path] = tuple((name, present[each][0] if each in present else "") for name, each in includes)
        return found

    def includes(self, age: Age) -> "Includes":
        """By the path of each file, its includes as they are spelled, each with its path if it is documented."""
        return self._includes[age]

    def is_set_aside(self, compound: str) -> bool:
        self.compound(OLD, compound)
        return self.path(compound) in self.errors

    @functools.cached_property
    def has_references(self) -> bool:
        """Whether both sides were made with REFERENCES_RELATION, which is off by default."""
        return all(any(map(lists_references, self._files(side))) for side in AGES)

    def _files(self, side: Age) -> Iterator[bytes]:
        revision = self._sides[side]
        has_settings = revision.has(self.path("Doxyfile"))
        for path in map(self.path, ["Doxyfile"] if has_settings else [*self.differing, *self.entries[side]]):
            with contextlib.suppress(MapdiffError):
                yield revision.read(path).data if revision.has(path) else b""


def _by_id(index: Index) -> dict[str, Entry]:
    """An id is part of a file's name, so one that could lead out of the folder is passed over."""
    about_code = (each for each in index.compounds if each.kind in _ABOUT_CODE)
    return {each.id: each for each in about_code if posixpath.normpath(f"/{each.id}") == f"/{each.id}"}
