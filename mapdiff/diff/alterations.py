"""Names the ways in which two matched things differ: in name, place, declaration and comment."""

from collections.abc import Iterator

from mapdiff.age import OLD
from mapdiff.declarations.model import Declaration, Parameter, is_implementation
from mapdiff.declarations.types import without_outer_const
from mapdiff.diff.match import Matching, Thing
from mapdiff.diff.model import Altered, Edit
from mapdiff.diff.renames import is_pulled_up
from mapdiff.diff.sameness import Sameness

_NO_ALTERATIONS = frozenset(("override", "defaulted", "extern", "counted", "friend", "using"))
"""Parts that help to read a declaration, and change nothing for its users."""


def edits_to_pair(matching: Matching, before: Thing, after: Thing) -> Iterator[Edit]:
    """Compares an old thing with its partner. Its code and its comment each get an edit of their own."""
    old, new = before.found, after.found
    altered = *_whereabouts(matching, before, after), *alterations(old, new, matching.same)
    if altered and old.what != "namespace":
        yield Edit("altered", old, new, altered=altered, proved=before.is_proved)
    if old.comment is None or new.comment is None:
        return
    # Only the reader of pages can tell whether other links are an edit, so it gets such a pair to decide on.
    if not matching.same.of_words(old.comment, new.comment) or (old.comment == new.comment and old.links != new.links):
        yield Edit("altered", old, new, altered=(Altered("comment", old.comment, new.comment),))


def _whereabouts(matching: Matching, before: Thing, after: Thing) -> Iterator[Altered]:
    """Gives the changes to a thing's name, scope and header, but those that follow from its class's."""
    old, new = before.found, after.found
    if old.what == "file":
        return
    # A specialization's name may have changed only with the names of its template's parameters.
    is_respelled = "<" in new.name and Sameness().of_code(old.name, new.name, old, new)
    if matching.name(OLD, old) != new.name and not is_respelled:
        yield Altered("name", old.name, new.name)
    if matching.scope(OLD, old) != new.scope:
        yield Altered("base class" if is_pulled_up(before, after) else "scope", old.scope, new.scope)
    elif old.path and new.path and matching.path(OLD, old) != new.path and not after.owner:
        is_in_header = not (is_implementation(old.path) and is_implementation(new.path))
        if is_in_header and old.what not in ("page", "group"):
            yield Altered("file", old.path, new.path)


def alterations(old: Declaration, new: Declaration, same: Sameness) -> Iterator[Altered]:
    """Compares the declarations themselves: their access, linkage, type, parameters and other parts."""
    if old.access != new.access and old.access and new.access and old.what != "enumerator":
        yield Altered("access", old.access, new.access)
    if (before := _linkage(old)) != (after := _linkage(new)) and not (old.access or new.access):
        yield Altered("linkage", before, after)
    if old.written and old.written == new.written:
        return  # Only a macro can have changed it, and that has its own line.
    is_constant = "constexpr" in (*old.parts, *new.parts) and old.parameters is None  # That implies `const`.
    before, after = (without_outer_const(side.type) if is_constant else side.type for side in (old, new))
    if not same.of_code(before, after, old, new):
        yield Altered("type", old.type, new.type)
    yield from _of_parameters(old, new, same)
    # `override` makes a function virtual, whether or not that is said too.
    is_virtual = any("override" in side.parts or "final" in side.parts for side in (old, new))
    for part in sorted({*old.parts, *new.parts} - _NO_ALTERATIONS - {"linkage"}):
        before, after = old.parts.get(part, ""), new.parts.get(part, "")
        if not (part == "virtual" and is_virtual) and not same.of_code(before, after, old, new):
            yield Altered(part, before, after)


def _linkage(found: Declaration) -> str:
    is_linked = found.what in ("function", "variable")
    return "internal" if is_linked and found.is_local else found.parts.get("linkage", "")


def _listed(parameters: tuple[Parameter, ...] | None) -> str:
    return "" if parameters is None else f"({', '.join(each.type for each in parameters)})"


def _of_parameters(old: Declaration, new: Declaration, same: Sameness) -> Iterator[Altered]:
    before, after = _listed(old.parameters), _listed(new.parameters)
    if not same.of_code(before, after, old, new):
        yield Altered("parameters", before, after)
    for one, other in zip(old.parameters or (), new.parameters or (), strict=False):
        if not same.of_code(one.default, other.default, old, new):
            yield Altered("default", one.default, other.default)
