"""Turns the declarations of two revisions into edits: each once, with what only follows from it folded under it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from mapdiff.age import AGES, OLD, Age
from mapdiff.declarations.lookup import Declared, Listed, main_name
from mapdiff.declarations.model import EMPTY, Declaration, is_implementation
from mapdiff.diff.dependencies import Dependencies
from mapdiff.diff.match import Matching, Thing
from mapdiff.diff.merge import merged
from mapdiff.diff.model import Altered, Edit, lone_edit
from mapdiff.diff.renames import find_renames, is_pulled_up
from mapdiff.diff.sameness import Sameness
from mapdiff.grouping import collect

_FEWEST_FOLDED = 3
"""So many things that went the same way are one edit, as when a header is split."""


def compare_declarations(
    old: Sequence[Declaration],
    new: Sequence[Declaration],
    *,
    declared: Sequence[Declared] | None = None,
    moves: Mapping[str, str] = EMPTY,
    open_scopes: Iterable[str] = (),
) -> list[Edit]:
    """Gives the edits that lead from the old declarations to the new ones.

    `declared` is where each revision's names are looked up, by default among these declarations themselves.
    """
    matching = Matching((merged(old), merged(new)), moves, Sameness(open_scopes))
    matching.by_name()
    find_renames(matching)
    dependencies = Dependencies(matching, declared or [Listed(side) for side in matching.sides])
    edits: list[Edit] = []
    for before, after in matching.pairs():
        edits += _of_pair(matching, before, after)
        edits += dependencies.of_bases(before.found, after.found)
        edits += dependencies.of_calls(before.found, after.found)
    for age in AGES:
        edits += _lone(matching, dependencies, age)
    edits = _without_recounts(edits)
    edits = _under_macros(matching, edits)
    edits = _with_uses(matching, dependencies, edits)
    overloaded = {name for side in matching.sides for name in _overloaded(side)}
    edits = [each._replace(is_overloaded=(each.subject.full_name, each.subject.path) in overloaded) for each in edits]
    return list(_with_overloads_folded(_folded(edits)))


def _of_pair(matching: Matching, before: Thing, after: Thing) -> Iterator[Edit]:
    """Compares an old thing with its partner. Its code and its comment each get an edit of their own."""
    old, new = before.found, after.found
    altered = *_whereabouts(matching, before, after), *matching.same.alterations(old, new)
    if altered and old.what != "namespace":
        yield Edit("altered", old, new, altered=altered, proved=before.is_proved)
    if old.comment is None or new.comment is None:
        return
    # Only the reader of pages can tell whether other links are an edit, so it gets such a pair to decide on.
    has_other_links = old.comment == new.comment and old.links != new.links
    if has_other_links or not matching.same.of_comments(old.comment, new.comment):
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


def _overloaded(side: Sequence[Declaration]) -> list[tuple[str, str]]:
    counts = Counter((each.full_name, each.path) for each in side if each.what == "function")
    return [name for name, count in counts.items() if count > 1]


def _lone(matching: Matching, dependencies: Dependencies, age: Age) -> Iterator[Edit]:
    """Gives the new or the deleted things. What came or went with its file, class or enum is among their members."""
    alone = {each: each.found for each in matching.alone(age) if each.found.what != "namespace"}
    files = {found.path: each for each, found in alone.items() if found.what == "file" and found.path}
    types = {(found.name, found.path): each for each, found in alone.items() if found.what in ("class", "enum")}

    def holder(thing: Thing) -> Thing:
        found, owner = thing.found, thing.owner
        if found.what == "alias" and not owner and "<" not in found.type:  # As in `typedef struct node {...} node_t;`.
            owner = types.get((main_name(found.type), found.path))
        if owner and not owner.partner:
            return holder(owner)
        return files.get(found.path, thing) if found.what != "page" else thing

    for top, held in collect((holder(each), each) for each in alone).items():
        parts = [lone_edit(age, each.found) for each in held if each is not top]
        yield lone_edit(age, top.found)._replace(members=(*parts, *dependencies.of_one(top)))


def _without_recounts(edits: list[Edit]) -> list[Edit]:
    """Drops the new values of enumerators that only shifted, as another of their enum came, went or changed."""

    def is_recount(edit: Edit) -> bool:
        is_counted = all(side and "counted" in side.parts for side in (edit.old, edit.new))
        return is_counted and [each.part for each in edit.altered] == ["value"]

    enumerators = [each for each in edits if each.subject.what == "enumerator" and not is_recount(each)]
    shifting = [each for each in enumerators if not each.altered or any(one.part == "value" for one in each.altered)]
    enums = {side.scope for each in shifting for side in (each.old, each.new) if side}
    return [each for each in edits if not (is_recount(each) and each.subject.scope in enums)]


def _under_macros(matching: Matching, edits: list[Edit]) -> list[Edit]:
    """Puts what came or went at an unchanged use of a macro under the edit to that macro."""
    macros = {each.subject.name: each for each in edits if each.subject.what == "macro" and not each.is_about_text}
    written = [{(each.scope, each.written) for each in side} for side in matching.sides]
    made: dict[int, list[Edit]] = defaultdict(list)
    kept: list[Edit] = []
    for edit in edits:
        found = edit.subject
        is_unchanged = not (edit.old and edit.new) and all((found.scope, found.written) in side for side in written)
        maker = next((macros[word] for word in found.written.split() if word in macros), None) if is_unchanged else None
        (made[id(maker)] if maker else kept).append(edit)
    return [each._replace(members=(*each.members, *made[id(each)])) for each in kept]


def _with_uses(matching: Matching, dependencies: Dependencies, edits: list[Edit]) -> list[Edit]:
    """Adds the classes that a class came to use or ceased to, and puts the fields that did it under those edits."""
    retyped = (each for each in edits if not each.altered or any(one.part == "type" for one in each.altered))
    fields = (each for each in retyped if each.subject.what == "field")
    of_fields = collect((matching.scope(each.age, each.subject), each) for each in fields)
    uses: list[Edit] = []
    for old, new in matching.pairs():
        if new.found.what == "class" and new.found.full_name in of_fields:
            uses += dependencies.of_fields(old, new, of_fields[new.found.full_name])
    told = {id(field) for each in uses for field in each.members}
    gained = {id(field) for each in uses if each.change == "added" for field in each.members}

    def said_once(use: Edit) -> Edit:
        """A field that ends one use and starts another has its new type told with the second."""
        fields = (field._replace(altered=()) if id(field) in gained else field for field in use.members)
        return use if use.change == "added" else use._replace(members=tuple(fields))

    return [each for each in edits if id(each) not in told] + list(map(said_once, uses))


def _folded(edits: list[Edit]) -> Iterator[Edit]:
    """Makes one edit of many things that went to one header or one namespace, or got one linkage or attribute."""
    for group in collect((_shared_alteration(each) or id(each), each) for each in edits).values():
        if len(group) < _FEWEST_FOLDED:
            yield from group
            continue
        first = group[0]
        old, new = (_whole_place(side, first.altered[0].part) for side in (first.old or first.subject, first.subject))
        yield Edit("altered", old, new, altered=first.altered, members=tuple(group))


def _shared_alteration(edit: Edit) -> Hashable:
    """Gives a key for what happened to a thing, if that is of a kind that authors do to many at once."""
    if len(edit.altered) != 1:
        return None
    part, old, new = only = edit.altered[0]
    if part in ("nodiscard", "noreturn", "exported") or (part == "linkage" and "C" in (old, new)):
        return only, edit.subject.path
    return only if part in ("file", "scope") and not edit.subject.access else None


def _whole_place(found: Declaration, part: str) -> Declaration:
    """Makes the subject of a folded edit: a namespace, named after the scope or the file of what it holds."""
    name = found.scope if part == "scope" else found.path.rpartition("/")[2]
    return Declaration("namespace", name, path=found.path, line=found.line)


def _with_overloads_folded(edits: Iterable[Edit]) -> Iterator[Edit]:
    """Makes one edit of the overloads that all gained or lost the same keyword."""

    def key(edit: Edit) -> Hashable:
        found = edit.subject
        is_keyword = found.what == "function" and [each.part in (each.old, each.new) for each in edit.altered] == [True]
        return (found.full_name, found.path, found.access, edit.altered) if is_keyword else id(edit)

    for first, *others in collect((key(each), each) for each in edits).values():
        yield first._replace(members=(first, *others), is_overloaded=False) if others else first
