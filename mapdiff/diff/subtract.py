"""Turns the declarations of two revisions into edits: each once, with what only follows from it folded under it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.declarations.lookup import Declared, Listed, main_name
from mapdiff.declarations.model import Declaration, is_implementation
from mapdiff.diff.alterations import alterations
from mapdiff.diff.dependencies import CHANGES, Dependencies
from mapdiff.diff.match import Matching
from mapdiff.diff.merge import merged
from mapdiff.diff.model import Altered, Edit
from mapdiff.diff.renames import find_renames, is_pulled_up
from mapdiff.diff.sameness import Sameness

_FEWEST_FOLDED = 3
"""So many things that went the same way are one edit, as when a header is split."""


def compare_declarations(
    old: Sequence[Declaration],
    new: Sequence[Declaration],
    *,
    declared: Sequence[Declared] | None = None,
    moves: Mapping[str, str] = MappingProxyType({}),
    open_scopes: Iterable[str] = (),
) -> list[Edit]:
    """`declared` is where each revision's names are looked up, by default among these declarations themselves."""
    matching = Matching(merged(old), merged(new), moves, Sameness(open_scopes))
    matching.by_name()
    find_renames(matching)
    dependencies = Dependencies(matching, declared or [Listed(side) for side in matching.sides])
    edits = [*_of_pairs(matching, dependencies), *(each for age in AGES for each in _lone(matching, dependencies, age))]
    edits = _with_uses(matching, dependencies, _under_macros(matching, _without_recounts(edits)))
    names = [
        Counter((each.full_name, each.path) for each in side if each.what == "function") for side in matching.sides
    ]
    return [
        each._replace(is_overloaded=any(side[each.subject.full_name, each.subject.path] > 1 for side in names))
        for each in _folded(edits)
    ]


def _of_pairs(matching: Matching, dependencies: Dependencies) -> Iterator[Edit]:
    for at, old, new in matching.pairs():
        altered = (
            () if old.what == "namespace" else (*_whereabouts(matching, at), *alterations(old, new, matching.same))
        )
        if altered:
            yield Edit("altered", old, new, altered=altered, proved=at not in matching.guessed)
        if old.comment is not None and new.comment is not None and not matching.same.of_words(old.comment, new.comment):
            yield Edit("altered", old, new, altered=(Altered("comment", old.comment, new.comment),))
        yield from dependencies.of_bases(old, new)
        yield from dependencies.of_calls(old, new)


def _whereabouts(matching: Matching, at: int) -> Iterator[Altered]:
    """Gives the changes to a thing's name, scope and header, but those that follow from its class's."""
    partner = matching.partners[OLD][at]
    old, new = matching.sides[OLD][at], matching.sides[NEW][partner]
    if old.what == "file":
        return
    if matching.name(OLD, old) != new.name and ("<" not in new.name or not _is_respelled(old, new)):
        yield Altered("name", old.name, new.name)
    if matching.scope(OLD, old) != new.scope:
        yield Altered("base class" if is_pulled_up(matching, at, partner) else "scope", old.scope, new.scope)
    elif old.path and new.path and matching.path(OLD, old) != new.path and matching.owner(NEW, partner) is None:
        is_in_header = not (is_implementation(old.path) and is_implementation(new.path))
        yield from [Altered("file", old.path, new.path)] * (is_in_header and old.what not in ("page", "group"))


def _is_respelled(old: Declaration, new: Declaration) -> bool:
    """Tells whether a specialization's name changed only with the names of its template's parameters."""
    return Sameness().of_code(old.name, new.name, old, new)


def _lone(matching: Matching, dependencies: Dependencies, age: Age) -> Iterator[Edit]:
    """Gives the new or the deleted things. What came or went with its file, class or enum is among their members."""
    side = matching.sides[age]
    alone = [at for at in matching.alone(age) if side[at].what != "namespace"]
    files = {side[at].path: at for at in alone if side[at].what == "file" and side[at].path}
    types = {(side[at].name, side[at].path): at for at in alone if side[at].what in ("class", "enum")}

    def holder(at: int) -> int:
        found, owner = side[at], matching.owner(age, at)
        if found.what == "alias" and owner is None:  # As in `typedef struct node {...} node_t;`.
            owner = types.get((main_name(found.type), found.path)) if "<" not in found.type else None
        if owner is not None and owner not in matching.partners[age]:
            return holder(owner)
        return files.get(found.path, at) if found.what != "page" else at

    members = defaultdict(list)
    for at in alone:
        members[holder(at)].append(at)
    for top, held in members.items():
        parts = [_whole(age, side[at]) for at in held if at != top]
        yield _whole(age, side[top])._replace(members=(*parts, *dependencies.of_one(age, top)))


def _whole(age: Age, found: Declaration) -> Edit:
    return Edit(CHANGES[age], None, found) if age is NEW else Edit(CHANGES[age], found, None)


def _without_recounts(edits: list[Edit]) -> list[Edit]:
    """An enumerator without a value of its own only follows, if another of its enum came, went or changed."""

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
    if not macros:
        return edits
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
    """A field that makes its class use another, or cease to, stands under that use."""
    of_fields = defaultdict(list)
    for edit in edits:
        if edit.subject.what == "field" and (not edit.altered or any(each.part == "type" for each in edit.altered)):
            of_fields[matching.scope(edit.age, edit.subject)].append(edit)
    classes = ((at, new) for at, _, new in matching.pairs() if new.what == "class" and new.full_name in of_fields)
    uses = [each for at, new in classes for each in dependencies.of_fields(at, of_fields[new.full_name])]
    told = {id(field) for each in uses for field in each.members}
    gained = {id(field) for each in uses if each.change == "added" for field in each.members}

    def said_once(use: Edit) -> Edit:
        """A field that ends one use and starts another has its new type told with the second."""
        fields = (field._replace(altered=()) if id(field) in gained else field for field in use.members)
        return use if use.change == "added" else use._replace(members=tuple(fields))

    return [each for each in edits if id(each) not in told] + list(map(said_once, uses))


def _folded(edits: list[Edit]) -> Iterator[Edit]:
    """Makes one edit of many things that went to one header or one namespace, or into one `extern "C"`."""
    alike: dict[Hashable, list[Edit]] = defaultdict(list)
    for edit in edits:
        only = edit.altered[0] if len(edit.altered) == 1 and not edit.subject.access else None
        is_shared = only and (only.part in ("file", "scope") or (only.part == "linkage" and "C" in only[1:]))
        alike[(only, only and only.part == "linkage" and edit.subject.path) if is_shared else id(edit)].append(edit)
    for group in alike.values():
        if len(group) < _FEWEST_FOLDED:
            yield from group
            continue
        first, (part, *_) = group[0], group[0].altered[0]
        old, new = (
            Declaration("namespace", side.scope, "", side.path, side.line)
            if part == "scope"
            else Declaration("namespace", side.path.rpartition("/")[2], "", side.path, side.line)
            for side in (first.old or first.subject, first.subject)
        )
        yield Edit("altered", old, new, altered=first.altered, members=tuple(group))
