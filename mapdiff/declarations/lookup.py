"""Finds the declaration that a name means where it is written, roughly as a compiler would."""

import functools
from collections.abc import Iterator, Sequence

from mapdiff.declarations.library import Library
from mapdiff.declarations.model import Declaration
from mapdiff.declarations.spelling import bare, by_bare_name, join_scopes, scope_parts
from mapdiff.declarations.tokens import is_name, pieces, spell, tokenize
from mapdiff.grouping import collect

_MOST_ALIASES = 8
"""How many aliases in a row are followed. It also ends a ring of them."""
_MOST_BASES = 100
_TYPES = ("class", "enum", "alias")


class Listed:
    """Declarations that are all in sight of each other, as those of a site's pages are."""

    def __init__(self, declarations: Sequence[Declaration]) -> None:
        self._by_name = by_bare_name(declarations)

    def visible(self, name: str, _place: str | Declaration) -> Sequence[Declaration]:
        return self._by_name.get(name, ())

    beside = visible

    def usings(self, _path: str) -> Sequence[tuple[str, str]]:
        return ()


Declared = Library | Listed
"""Where declarations are found, by their names without scope or template arguments."""


class Lookup:
    """Looks names up as one file sees them."""

    def __init__(self, declared: Declared, path: str) -> None:
        self._declared, self._path = declared, path
        self._by_scope = functools.cache(self._index)
        self._ancestors: dict[str, list[Declaration]] = {}

    def _index(self, name: str) -> dict[str, list[Declaration]]:
        named = (each for each in self._declared.visible(name, self._path) if "using" not in each.parts)
        return collect((each.scope, each) for each in named if each.what not in ("macro", "namespace", "file"))

    def find(self, written: str, scope: str, *, is_type: bool = False, depth: int = 0) -> Sequence[Declaration]:
        """Gives all that have this name in the first scope where one does. The name may be qualified."""
        *qualifiers, name = [bare(each) for each in scope_parts(written)] or [""]
        if depth > _MOST_ALIASES or qualifiers[:1] == ["std"]:
            return ()
        if qualifiers and (owner := self.class_named("::".join(qualifiers), scope, depth + 1)):
            return self.members(owner, name, is_type=is_type)
        for around in [""] if written.startswith("::") else _outwards(scope):
            own_class = None if qualifiers else self.class_at(around)
            if own_class and (found := self.members(own_class, name, is_type=is_type)):
                return found
            for prefix in around, *self._used_in(around, [*qualifiers, name][0]):
                if found := _fitting(self._by_scope(name).get(join_scopes(prefix, *qualifiers), ()), is_type):
                    return found
        return ()

    def _used_in(self, scope: str, name: str) -> Iterator[str]:
        """Gives the scopes from which a `using` brings this name into another."""
        for place, used in self._declared.usings(self._path):
            source, _, only = used.rpartition("::")
            if place == scope and only in ("", name):
                yield from (join_scopes(around, source) for around in _outwards(scope))

    def by_arguments(self, name: str, scope: str) -> Sequence[Declaration]:
        """Gives the functions of this name in the caller's library, if only one namespace has any."""
        root = scope_parts(scope)[:1]
        near = [found for around, found in self._by_scope(name).items() if scope_parts(around)[:1] == root]
        free = [found for found in near if not self.class_at(found[0].scope)]
        return free[0] if len(free) == 1 else ()

    def class_at(self, full_name: str) -> Declaration | None:
        """Gives the class of just this name. A definition after `using namespace` may lack the first scopes."""
        *outer, name = scope_parts(full_name) or ("",)
        scopes = self._by_scope(bare(name)) if name else {}
        prefixes = ["", *self._used_in("", (*outer, name)[0])]
        found = (each for prefix in prefixes for each in scopes.get(join_scopes(prefix, *outer), ()))
        return next((each for each in found if each.what == "class" and each.name == name), None)

    def class_named(self, written: str, scope: str, depth: int = 0) -> Declaration | None:
        """Gives the class that a type's name means, also through aliases."""
        found = self.type_named(written, scope, depth)
        if found and found.what == "alias" and main_name(found.type) not in found.placeholders:
            return self.class_named(main_name(found.type), found.scope, depth + 1)
        return found if found and found.what == "class" else None

    def type_named(self, written: str, scope: str, depth: int = 0) -> Declaration | None:
        found = self.find(written, scope, is_type=True, depth=depth)
        return min(found, key=lambda each: (each.what == "alias", "<" in each.name), default=None)

    def members(self, owner: Declaration, name: str, *, is_type: bool = False) -> Sequence[Declaration]:
        """Gives those of a class, or else of the first of its bases that has any of this name."""
        for each in self._with_bases(owner):
            named = self._declared.beside(name, each)
            own = [one for one in named if one.scope == each.full_name and "using" not in one.parts]
            if found := _fitting(own, is_type):
                return found
        return ()

    def _with_bases(self, owner: Declaration) -> list[Declaration]:
        if owner.full_name not in self._ancestors:
            found = self._ancestors[owner.full_name] = [owner]
            for each in found:  # The list grows by the bases.
                written = (base.name for base in each.bases if base.name not in each.placeholders)
                bases = filter(None, [self.class_named(name, each.scope) for name in written])
                found += [base for base in bases if base not in found][: _MOST_BASES - len(found)]
        return self._ancestors[owner.full_name]

    def classes_in(self, typed: Declaration, depth: int = 0) -> Iterator[Declaration]:
        """Gives each class that the type of a field or an alias names, also as a template's argument."""
        for name in _names_in(typed.type):
            found = None if name in typed.placeholders else self.type_named(name, typed.scope)
            if found and found.what == "class":
                yield found
            elif found and found.what == "alias" and depth < _MOST_ALIASES // 2:
                yield from self.classes_in(found, depth + 1)


def main_name(spelled: str) -> str:
    """Gives `a::List<int>` for `const a::List<int>&`."""
    return next(_names_in(spelled), "")


def _names_in(spelled: str) -> Iterator[str]:
    parts = pieces(tokenize(spelled))
    for piece in filter(is_name, parts):  # The list grows by the template arguments.
        yield spell(piece)
        if "<" in piece:
            parts += pieces(piece[piece.index("<") + 1 :])


def _fitting(found: Sequence[Declaration], is_type: bool) -> Sequence[Declaration]:
    return [each for each in found if each.what in _TYPES] if is_type else found


def _outwards(scope: str) -> Iterator[str]:
    parts = scope_parts(scope)
    return ("::".join(parts[:end]) for end in range(len(parts), -1, -1))
