"""The classes and functions in Doxygen's XML, under names that are the same in both revisions.

Doxygen's ids will not do for that. A function's depends on the names of its parameters, its declaration and definition
can have one each, and the static functions of two files can share one.
"""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.age import AGES, Age
from mapdiff.cpp.heads import is_initializer
from mapdiff.cpp.signatures import plain_type, without_specifiers
from mapdiff.doxygen.build.aliases import unmarked
from mapdiff.doxygen.parse.xml import CLASS_KINDS, Entry, Function
from mapdiff.doxygen.xml import XmlPair
from mapdiff.project.names import unscoped
from mapdiff.project.suffixes import is_c_like

_ANONYMOUS_NAMESPACE = re.compile(r"(?:anonymous_namespace\{[^}]*\}|@\d+)(?:::|$)")
_UNNAMED_CLASS = re.compile(r"__unnamed\d*__|(?:^|::)@\d+$|\[(?:struct|union)\]")
_DELETED = re.compile(r"=\s*delete\b")
_INSTANCE = re.compile(r"(?:extern )?template\b")
_TRAILING_RESULT = re.compile(r"\)[^()]*?->(.*?)(?:\b(?:override|final|requires)\b|= ?\w+$|$)")

Name = tuple[str, str]
"""A function's scope, which is empty for a file, and its bare name. Overloads share it."""


class Overload(NamedTuple):
    """One function, however often the XML has it."""

    name: Name
    types: str
    """Of its parameters and its result, however they are spelled."""
    file: str
    """Set only where another file has a function of the same name and types."""
    mentions: tuple[tuple[Entry, Function], ...]
    """Each with the compound that has it. A declaration comes before a definition."""

    @property
    def declaration(self) -> Function:
        return self.mentions[0][1]

    @property
    def definition(self) -> Function:
        """The longest, where templates or stubs for a type checker give it several."""
        return max((each for _, each in self.mentions), key=_length)

    @property
    def is_macro(self) -> bool:
        return _is_macro(*self.mentions[0])


def _length(function: Function) -> int:
    return max(0, (function.body.last or 0) - (function.body.first or 0)) if function.body else -1


def _is_macro(entry: Entry, function: Function) -> bool:
    """Doxygen takes the use of a macro that it does not know, such as `TEST(Log, Opens)`, for a function."""
    is_special = function.name.lstrip("~") == unscoped(entry.name) or function.name.startswith("operator")
    return not function.result and not is_special and is_c_like(function.declared.file)


def _declares_function(entry: Entry, function: Function) -> bool:
    """Doxygen also lists the use of a macro, a variable with a value, `= delete` and an instance of a template."""
    is_void = _DELETED.search(function.arguments) or _INSTANCE.match(function.result)
    return not (is_void or _is_macro(entry, function) or is_initializer(function.arguments))


def result_type(function: Function) -> str:
    """Without `static` and the like, or a macro that stands for such words."""
    result = without_specifiers(function.result) if function.result != "def" else "def"
    trailing = _TRAILING_RESULT.search(function.arguments) if result == "auto" else None
    return trailing[1].strip() if trailing else result


def parameter_list(function: Function) -> str:
    """As in `(int, const Road &) const`."""
    parameters = () if function.parameters == ("void",) else function.parameters
    return f"({', '.join(parameters)}) {function.qualifiers}".rstrip()


def without_unnamed_namespaces(name: str) -> str:
    return _ANONYMOUS_NAMESPACE.sub("", name).removesuffix("::")


def _parameter_types(function: Function) -> str:
    return (
        ",".join(plain_type(unmarked(each)) for each in function.parameters if each != "void")
        + f";{function.qualifiers}"
    )


def _is_definition(function: Function) -> bool:
    return bool(function.body and function.body.file == function.declared.file)


class Declarations:
    """Those of both revisions."""

    def __init__(self, xml: XmlPair) -> None:
        self._xml = xml
        self._overloads: dict[Name, list[list[Overload]]] = {}
        self._functions = functools.cache(self._functions_by_id)
        self.classes = [{self.scope(each): each for each in self._classes(side)} for side in AGES]
        """By name."""
        self.names: list[dict[str, Name]] = [{}, {}]
        """By a function's id."""
        self._places: list[dict[Name, list[tuple[Entry, str]]]] = [defaultdict(list), defaultdict(list)]
        for side, entries in zip(AGES, xml.entries, strict=True):
            # A function in a group is listed in its class, namespace or file too.
            for entry in (each for each in entries.values() if each.functions and each.kind != "group"):
                scope = self.scope(entry)
                for function in entry.functions:
                    name = self.names[side].setdefault(function.id, (scope, function.name))
                    self._places[side][name].append((entry, function.id))

    def _classes(self, side: Age) -> Iterator[Entry]:
        entries = self._xml.entries[side].values()
        return (each for each in entries if each.kind in CLASS_KINDS and not _UNNAMED_CLASS.search(each.name))

    @functools.cached_property
    def _shared_class_names(self) -> set[str]:
        found: set[str] = set()
        for side in AGES:
            names = sorted(without_unnamed_namespaces(each.name) for each in self._classes(side))
            found.update(first for first, second in itertools.pairwise(names) if first == second)
        return found

    def scope(self, entry: Entry) -> str:
        """A class keeps the anonymous namespace in its name, and so its file, only where it needs it."""
        if entry.kind == "file":
            return ""
        plain = without_unnamed_namespaces(entry.name)
        return entry.name if entry.kind in CLASS_KINDS and plain in self._shared_class_names else plain

    def overloads(self, side: Age, name: Name) -> Sequence[Overload]:
        if name not in self._overloads:
            by_types = [self._by_parameter_types(each, name) for each in AGES]
            in_several_files = {
                types
                for found in by_types
                for types, mentions in found.items()
                if len({each.body.file for _, each in mentions if each.body}) > 1
            }
            self._overloads[name] = [list(_overloads(name, found, in_several_files)) for found in by_types]
        return self._overloads[name][side]

    def is_set_aside(self, name: Name) -> bool:
        """Whether a compound that lists it cannot be read."""
        return any(
            self._xml.is_set_aside(compound)
            for places in self._places
            for entry, function in places.get(name, ())
            for compound in (entry.id, owner_id(function))
        )

    def _by_parameter_types(self, side: Age, name: Name) -> dict[str, list[tuple[Entry, Function]]]:
        found = defaultdict(list)
        for entry, function_id in dict.fromkeys(self._places[side].get(name, ())):
            # From Doxygen 1.9.7, only the group has the details of a function that is in one.
            own = self._functions(side, entry.id).get(function_id)
            for function in own or self._functions(side, owner_id(function_id)).get(function_id, []):
                if function.body or _declares_function(entry, function):
                    found[_parameter_types(function)].append((entry, function))
        return found

    def _functions_by_id(self, side: Age, compound_id: str) -> dict[str, list[Function]]:
        found = defaultdict(list)
        compound = self._xml.compound(side, compound_id)
        for function in compound.functions if compound else ():
            found[function.id].append(function)
        return found


def owner_id(member_id: str) -> str:
    """A member's id is its compound's and an anchor."""
    return member_id.rpartition("_1")[0]


def _overloads(
    name: Name, by_types: dict[str, list[tuple[Entry, Function]]], in_several_files: set[str]
) -> Iterator[Overload]:
    for types, mentions in by_types.items():
        by_file = defaultdict(list)
        for entry, function in sorted(mentions, key=lambda each: _is_definition(each[1])):
            if types not in in_several_files:
                by_file[""].append((entry, function))
            elif function.body:
                by_file[function.body.file].append((entry, function))
        for file, own in by_file.items():
            yield Overload(name, f"{types};{plain_type(unmarked(result_type(own[0][1])))}", file, tuple(own))
