"""Names the ways in which two matched things differ."""

from collections.abc import Iterator

from mapdiff.declarations.model import Declaration, Parameter
from mapdiff.declarations.types import without_outer_const
from mapdiff.diff.model import Altered
from mapdiff.diff.sameness import Sameness

_NO_ALTERATIONS = frozenset(("override", "defaulted", "extern", "counted", "friend", "using"))
"""Parts that help to read a declaration, and change nothing for its users."""


def alterations(old: Declaration, new: Declaration, same: Sameness) -> Iterator[Altered]:
    """Gives all but those of its name, its place, its bases and its comment."""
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
    if old.parameters == new.parameters:
        return
    before, after = _listed(old.parameters), _listed(new.parameters)
    if not same.of_code(before, after, old, new):
        yield Altered("parameters", before, after)
    for one, other in zip(old.parameters or (), new.parameters or (), strict=False):
        if not same.of_code(one.default, other.default, old, new):
            yield Altered("default", one.default, other.default)
