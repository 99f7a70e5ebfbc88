"""Which functions a body of C or C++ calls.

Doxygen's links alone will not do. It links a function that is only passed on, takes `std::move` for any `move` that it
knows, and loses its way in a test or after an odd `#if`. So the text says which names are called, and each is looked up
among Doxygen's declarations, roughly as a compiler would. Its link decides where that lookup cannot.
"""

import functools
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mapdiff.age import Age
from mapdiff.cpp.definitions import Definition, bare_name, scope_of
from mapdiff.cpp.heads import is_namespace_macro
from mapdiff.cpp.mentions import Mention, called_names, calls, variables
from mapdiff.doxygen.build.aliases import unmarked
from mapdiff.doxygen.evidence.declarations import Declarations, Name
from mapdiff.doxygen.parse.xml import Compound
from mapdiff.doxygen.xml import XmlPair
from mapdiff.project.suffixes import is_c_like, is_compiled

_SMART_POINTER = re.compile(r"[\w:]*(?:_ptr|Ptr|Pointer|optional)\s*<")
_TYPE_NAME = re.compile(r"(?:\s*(?:const|volatile|static|mutable|struct|class|typename)\b)*[\s:]*([\w:]*)")
_MEMBER_SIGN = re.compile(r"(\.|->)")


class Caller(NamedTuple):
    scope: str
    """As Doxygen has it."""
    definition: Definition
    file: str
    usings: Collection[str]
    """What follows `using` or `using namespace` in its file."""
    linked: Collection[Name]
    """The functions that Doxygen takes it to name."""


@functools.lru_cache(maxsize=1 << 12)
def _parts(scope: str) -> list[str]:
    return scope_of(f"{unmarked(scope)}::")


def _ends_with(scope: str, written: Sequence[str]) -> bool:
    return _parts(scope)[-len(written) :] == list(written)


def _outwards(scope: str) -> Iterator[str]:
    """The scope, and then each around it."""
    while scope:
        yield scope
        scope = scope.rpartition("::")[0]
    yield ""


class Callees:
    """In one revision."""

    def __init__(self, age: Age, xml: XmlPair, declarations: Declarations) -> None:
        self._age, self._xml, self._declarations = age, xml, declarations
        self._classes = declarations.classes[age]
        self._scopes: dict[str, set[str]] = defaultdict(set)
        """For a bare name, the scopes that have a function of it."""
        for scope, name in declarations.names[age].values():
            self._scopes[name].add(scope)
        self._classes_named: dict[str, list[str]] = defaultdict(list)
        for name in self._classes:
            if not name.endswith(">"):  # A specialization goes by its template.
                self._classes_named[bare_name(unmarked(name))].append(name)
        self._with_bases = functools.cache(self._find_bases)

    def of(self, caller: Caller) -> Iterator[Name]:
        """A constructor counts only if Doxygen links it, since `Log(path)` may as well be a cast or a base."""
        body = caller.definition.body or ""
        for name in sorted(called_names(body) & self._scopes.keys(), key=lambda name: (name.lower(), name)):
            known = self._scopes[name]
            linked = {each for each in known if (each, name) in caller.linked}
            for mention in calls(body, name):
                meant = self._scopes_meant(name, mention, caller, known, linked)
                yield from ((each, name) for each in meant if each in linked or not _ends_with(each, [name]))

    def _is_visible(self, name: Name, caller: Caller) -> bool:
        overloads = self._declarations.overloads(self._age, name)
        return any(_is_seen(each.declared.file, caller) for overload in overloads for _, each in overload.mentions)

    def _scopes_meant(
        self, name: str, mention: Mention, caller: Caller, known: set[str], linked: set[str]
    ) -> list[str]:
        if not mention.sign:
            return self._of_plain_name(name, caller, known, linked)
        if mention.sign == "::":
            return self._of_qualified_name(mention, caller, known, linked)
        types = self._types_of(mention.receiver, caller)
        classes = [self._class_behind(each, mention.sign, caller) for each in types]
        found = [scope for each in classes if each for scope in self._with_method(each, known)]
        is_standard = mention.sign == "." and any(_type_name(each).startswith("std::") for each in types)
        return found or ([] if is_standard else _sole(linked & self._classes.keys()))

    def _of_plain_name(self, name: str, caller: Caller, known: set[str], linked: set[str]) -> list[str]:
        if name in _variables(caller) or self._member_types(self._own_classes(caller), name):
            return []
        free = {each for each in known - self._classes.keys() if self._is_visible((each, name), caller)}
        visible = free | (known & self._classes.keys())
        for scope in *self._own_classes(caller), *_outwards(caller.scope):
            if found := self._with_method(scope, visible):
                return found
        usings = [scope_of(f"{each.removesuffix(f'::{name}')}::") for each in caller.usings]
        used = {each for each in free if any(written and _ends_with(each, written) for written in usings)}
        # The `using` may be in a header, or an argument's namespace may have the function.
        return _sole(used) or (_sole(linked & free) if len(known) == 1 else [])

    def _of_qualified_name(self, mention: Mention, caller: Caller, known: set[str], linked: set[str]) -> list[str]:
        written = [each for each in scope_of(f"{mention.receiver}::") if not is_namespace_macro(each)]
        if not written:  # As in `::open`, and after a template's arguments.
            return _sole(linked)
        if named := self._class_named("::".join(written), caller):
            return self._with_method(named, known)
        fitting = _nearest((each for each in known if _ends_with(each, written)), caller.scope)
        # The qualifier may be a typedef.
        return fitting or ([] if written[0] == "std" else _sole(linked & self._classes.keys()))

    def _with_method(self, scope: str, visible: Collection[str]) -> list[str]:
        """The scope, or else the first of its bases that is among `visible`."""
        return [each for each in self._with_bases(scope) if each in visible][:1]

    def _compound(self, scope: str) -> Compound | None:
        return self._xml.compound(self._age, self._classes[scope].id) if scope in self._classes else None

    def _find_bases(self, scope: str) -> list[str]:
        found = [scope]
        for compound in filter(None, map(self._compound, found)):  # The list grows by the bases.
            entries = filter(None, (self._xml.entries[self._age].get(each.link.id) for each in compound.bases))
            found += [name for name in map(self._declarations.scope, entries) if name not in found]
        return found

    def _own_classes(self, caller: Caller) -> list[str]:
        """What `this` is. A test is a method of the fixture that its macro names."""
        if not caller.definition.is_macro:
            return [caller.scope]
        arguments = (each.strip() for each in caller.definition.parameters[1:-1].split(","))
        return list(filter(None, (self._class_named(each, caller) for each in arguments)))

    def _class_named(self, name: str, caller: Caller) -> str | None:
        written = scope_of(f"{name}::")
        fitting = (each for each in self._classes_named.get(bare_name(name), ()) if _ends_with(each, written))
        seen = (each for each in fitting if (own := self._compound(each)) and _is_seen(own.declared.file, caller))
        return next(iter(_nearest(seen, caller.scope)), None)

    def _class_behind(self, written: str, sign: str, caller: Caller) -> str | None:
        """The class whose members the sign reaches from a variable of this type."""
        if sign == "->" and not written.rstrip().removesuffix("const").rstrip().endswith("*"):
            pointer = _SMART_POINTER.search(written)
            written = written[pointer.end() :] if pointer and written.count("<") == 1 else ""
        return self._class_named(_type_name(written), caller)

    def _types_of(self, receiver: str, caller: Caller) -> Sequence[str]:
        """As they are declared, for a variable or a chain of members such as `app->log`."""
        first, *rest = _MEMBER_SIGN.split(receiver)
        own = self._own_classes(caller)
        if first == "this":
            types: Sequence[str] = [f"{unmarked(each)} *" for each in own]
        else:
            types = _variables(caller).get(first) or self._member_types(own, first)
        for sign, name in zip(rest[::2], rest[1::2], strict=True):
            types = self._member_types(filter(None, (self._class_behind(each, sign, caller) for each in types)), name)
        return types

    def _member_types(self, classes: Iterable[str], name: str) -> list[str]:
        compounds = filter(None, (self._compound(base) for each in classes for base in self._with_bases(each)))
        return [unmarked(each.spelling) for compound in compounds for each in compound.variables if each.name == name][
            :1
        ]


def _is_seen(file: str, caller: Caller) -> bool:
    """Not if it is another compiled file, or in another language."""
    return file == caller.file or (is_c_like(file) and not is_compiled(file))


def _variables(caller: Caller) -> Mapping[str, Sequence[str]]:
    return variables(f"{caller.definition.parameters}{caller.definition.body}")


def _type_name(written: str) -> str:
    found = _TYPE_NAME.match(written)
    return found[1] if found else ""


def _sole(scopes: Collection[str]) -> list[str]:
    return list(scopes) if len(scopes) == 1 else []


def _nearest(scopes: Iterable[str], start: str) -> list[str]:
    """The one that shares most of its name with `start`. None if two share as much."""
    shared = {each: len(os.path.commonprefix([_parts(each)[:-1], _parts(start)])) for each in scopes}
    return _sole([each for each, count in shared.items() if count == max(shared.values())])
