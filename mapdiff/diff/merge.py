"""Makes one thing of a prototype and its definition, and of the definitions in the branches of an `#if`."""

from collections.abc import Container, Hashable, Iterable, Sequence

from mapdiff.declarations.model import Declaration, is_implementation
from mapdiff.declarations.spelling import as_text, bare, innermost, scope_parts
from mapdiff.declarations.tokens import WORD
from mapdiff.diff.model import EITHER
from mapdiff.diff.sameness import overload, share, template_overload
from mapdiff.grouping import collect

_MOST_CANDIDATES = 50
_PUBLISHED, _PRIVATE_PROTOTYPE, _DEFINITION = _RANKS = range(3)
"""The declaration of the lowest rank stands for a thing. A prototype is private for a friend, or in a source file."""


def family(found: Declaration) -> str:
    """Gives the kind within which things are matched. A static field is defined as a variable, so those are one."""
    return "variable" if found.what == "field" else found.what


def namesake_key(found: Declaration) -> Hashable:
    """Gives what all declarations of one thing have alike."""
    return family(found), found.name, innermost(found.scope)


def merged(declarations: Sequence[Declaration]) -> list[Declaration]:
    """Gives each thing once, at the place of its first declaration."""
    alike = collect((namesake_key(each), each) for each in declarations)
    things = (thing for group in alike.values() for thing in (_things_in(group) if group[1:] else group))
    kept = (each for each in things if not _is_spare_typedef(each, alike))
    return sorted(kept, key=lambda each: (each.path, each.line or 0))


def _is_spare_typedef(alias: Declaration, declared: Container[Hashable]) -> bool:
    """`typedef struct node node;` says nothing where that struct is defined too."""
    is_own_name = alias.what == "alias" and alias.type == alias.name and not alias.comment
    return is_own_name and any((what, alias.name, innermost(alias.scope)) in declared for what in ("class", "enum"))


def _rank(found: Declaration) -> int:
    if not found.path:
        return _DEFINITION
    if found.access or family(found) not in ("function", "variable"):
        return _PUBLISHED
    defines_variable = found.what == "variable" and "extern" not in found.parts and found.written
    if found.bodies or "defaulted" in found.parts or defines_variable:
        return _DEFINITION
    return _PRIVATE_PROTOTYPE if is_implementation(found.path) or "friend" in found.parts else _PUBLISHED


def _things_in(group: Sequence[Declaration]) -> list[Declaration]:
    """Merges namesakes. Each joins a thing of a lower rank if one fits, and is otherwise a thing of its own."""
    variants = collect(((_rank(each), each.scope, each.path, template_overload(each)), each) for each in group)
    things: list[Declaration] = []
    for rank in _RANKS:
        count = len(things)
        by_overload = collect((overload(each), at) for at, each in enumerate(things))
        for found in (_of_variants(each) for key, each in variants.items() if key[0] == rank):
            at = _best(found, things, by_overload.get(overload(found), ()))
            if at is None and count <= _MOST_CANDIDATES:
                at = _best(found, things, [at for at in range(count) if _may_be_respelled(found, things[at])])
            if at is None:
                things.append(found)
            else:
                things[at] = _with_definition(things[at], found)
    return things


def _best(found: Declaration, things: Sequence[Declaration], among: Iterable[int]) -> int | None:
    """Picks the prototype that a definition belongs to."""
    fitting = [at for at in among if _may_define(found, things[at])][:_MOST_CANDIDATES]
    words = WORD.findall(found.text)

    def merit(at: int) -> tuple[bool, bool, float]:
        thing = things[at]
        return thing.scope == found.scope, thing.path == found.path, share(words, WORD.findall(thing.text))

    return max(fitting, key=merit, default=None)


def _may_define(found: Declaration, thing: Declaration) -> bool:
    if found.path and thing.path != found.path and (found.is_local or is_implementation(thing.path)):
        return False
    if thing.access:  # After `using namespace`, a method's definition lacks the first scopes.
        own, whole = ([bare(each) for each in scope_parts(side.scope)] for side in (found, thing))
        return whole[-len(own) :] == own
    return thing.scope == found.scope


def _may_be_respelled(found: Declaration, thing: Declaration) -> bool:
    """An alias can spell a type in another way. C has no overloads, and a method must have been declared."""
    has_no_other = (bool(thing.access) and not thing.bodies) or found.path.endswith(".c")
    return has_no_other and len(found.parameters or ()) == len(thing.parameters or ())


def _with_definition(thing: Declaration, definition: Declaration) -> Declaration:
    added = {"value": definition.parts["value"]} if "value" in definition.parts and not thing.parts.get("value") else {}
    whole = thing._replace(
        parts={**thing.parts, **added},
        comment=_joined([thing.comment, definition.comment], " ") if thing.comment is not None else definition.comment,
        comment_lines=thing.comment_lines + definition.comment_lines,
        is_local=thing.is_local or definition.is_local,
        written=thing.written and f"{thing.written} {definition.written}",
        bodies=thing.bodies + definition.bodies,
    )
    return whole._replace(text=as_text(whole)) if added and thing.written else whole


def _of_variants(variants: Sequence[Declaration]) -> Declaration:
    """Makes one declaration of those in the branches of an `#if`."""
    first = variants[0]
    if len(variants) == 1:
        return first
    names = {name for each in variants for name in each.parts}
    with_defaults = max(variants, key=lambda each: [bool(one.default) for one in each.parameters or ()])
    return first._replace(
        text=_joined(sorted(each.text for each in variants), EITHER),
        type=_joined(sorted(each.type for each in variants), EITHER),
        parameters=with_defaults.parameters,
        bases=tuple(dict.fromkeys(base for each in variants for base in each.bases)),
        parts={name: _joined(sorted(each.parts.get(name, "") for each in variants), EITHER) for name in sorted(names)},
        comment=None if first.comment is None else _joined([each.comment for each in variants], " "),
        written=_joined(sorted(each.written for each in variants), " "),
        bodies=tuple(dict.fromkeys(body for each in variants for body in each.bodies)),
    )


def _joined(texts: Iterable[str | None], sign: str) -> str:
    return sign.join(dict.fromkeys(filter(None, texts)))
