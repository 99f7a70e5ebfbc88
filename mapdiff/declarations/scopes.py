"""Walks the namespaces, classes and enums of a file, and collects what their statements declare."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from mapdiff.declarations.branches import Span
from mapdiff.declarations.heads import Head, read_head
from mapdiff.declarations.keywords import ACCESS, looks_like_macro
from mapdiff.declarations.model import UNNAMED_TYPE, Body, Declaration, Unread, is_implementation
from mapdiff.declarations.spelling import as_text, join_scopes
from mapdiff.declarations.statements import END, Braces, Source, Statement, Statements
from mapdiff.declarations.tokens import flat, is_name, pieces, position, spell, spell_value, split
from mapdiff.declarations.types import marks_in

_DEEPEST = 100
_MOST_BRACES_IN_A_HEAD = 300
_UNNAMED = "\0"
"""The name of a class or an enum that has none, until what follows its closing brace is read."""
_LABELS = {**{each: each for each in ACCESS}, "signals": "public", "Q_SIGNALS": "public"}
_OPENS_SCOPE = frozenset(("class", "struct", "union", "enum", "namespace"))
_INTEGER = r"(-?[1-9]\d{0,30}|0|0[xX][\da-fA-F]{1,30})([uUlL]*)"
NOBODY = -1
"""The owner of a comment that is about no declaration."""


class Scope(NamedTuple):
    """Where a statement stands, and what its declarations take over from there."""

    name: str = ""
    class_name: str = ""
    """Without template arguments. Empty outside a class."""
    access: str = ""
    placeholders: tuple[str, ...] = ()
    is_local: bool = False
    is_hidden: bool = False
    has_c_linkage: bool = False
    depth: int = 0
    namespace: str = ""


class Anchor(NamedTuple):
    """A place that takes the comments around it."""

    start: int
    end: int
    owner: int
    """The index of the declaration that gets them, or `NOBODY`."""


Manner = Literal["passing over", "whole", "by indent"]
"""How a file is read. `passing over` only notes where the declarations outside classes are, to parse them later.
`by indent` is for braces that do not add up: a body then ends where its indentation does."""


class ScopeReader:
    """Reads some text when it is made."""

    def __init__(self, source: Source, scope: Scope, span: Span | None = None, manner: Manner = "whole") -> None:
        self._source, self._code, self._manner = source, source.code, manner
        self._statements = Statements(source, span or (0, len(source.code)))
        self.passed: list[tuple[Span, Scope]] = []
        self.found: list[Declaration] = []
        self.anchors: list[Anchor] = []
        self.stand_ins: dict[int, int] = {}
        """For a declaration that is not kept, the one that gets its comments."""
        self.usings: list[tuple[str, str]] = []
        self._friends: dict[str, set[str]] = {}
        self.unread: list[Unread] = []
        self.is_balanced = True
        start = 0
        while (last := self._read_block(scope)).stop != END:
            self.is_balanced = False  # A brace too many closed something early, and what was since read is in doubt.
            self._give_up(start, last.end, at=last.end)
            start = last.end

    def _read_block(self, scope: Scope) -> Statement:
        """Reads up to a closing brace or the end of the text, and gives the statement that ends there."""
        while True:
            while self._manner == "passing over" and not scope.class_name and (span := self._statements.pass_over()):
                self.passed.append((span, scope))
            statement = self._statements.next()
            if scope.class_name and statement.tokens:
                statement, scope = self._without_labels(statement, scope)
            if statement.stop not in (";", "{"):
                break
            if statement.tokens or statement.stop == "{":
                self._read_statement(statement, scope)
        if not all(looks_like_macro(each[0]) or each[-1] == ")" for each in pieces(statement.tokens)):
            self._give_up(statement.start, statement.end)
        if statement.stop != END:
            self._drop_comments_at(statement.end)
        return statement

    def _drop_comments_at(self, offset: int) -> None:
        """Keeps the comments before an offset from going to the declaration after it."""
        self.anchors.append(Anchor(offset, offset, NOBODY))

    def _without_labels(self, statement: Statement, scope: Scope) -> tuple[Statement, Scope]:
        """Takes off `public:` and its like, and Qt's properties, which need no `;`."""
        tokens = statement.tokens
        if ":" not in tokens and "Q_PROPERTY" not in tokens:
            return statement, scope
        parts, start = pieces(tokens), 0
        firsts = [piece[0] for piece in parts] + ["", ""]
        for at, first in enumerate(firsts[:-2]):
            colon = at + 1 + (firsts[at + 1] in ("slots", "Q_SLOTS"))
            if first in _LABELS and firsts[colon] == ":" and not firsts[colon + 1].isdigit():
                scope, start = scope._replace(access=_LABELS[first]), colon + 1
            elif first == "Q_PROPERTY" and firsts[at + 1] == "(":
                self._read_property(parts[at + 1][1:-1], statement, scope)
                start = at + 2
        return statement._replace(tokens=list(flat(parts[start:]))), scope

    def _read_property(self, tokens: tuple[str, ...], statement: Statement, scope: Scope) -> None:
        end = next((at for at, token in enumerate(tokens) if token in ("READ", "MEMBER")), len(tokens))
        for each in read_head(tokens[:end], has_brace=False, class_name=scope.class_name).declarations:
            found = each._replace(parts={"property": spell(tokens[end:])})
            self._add(found, statement._replace(written=""), scope._replace(access="public"))

    def _read_statement(self, statement: Statement, scope: Scope) -> list[int]:
        """Reads a statement with any body. If it has none, gives the indexes of what it declares."""
        statement, head = self._whole_head(statement, scope)
        if head.kind in ("namespace", "linkage", "class") and scope.depth < _DEEPEST:
            self._read_scope(statement, head, scope)
        elif head.kind == "enum":
            self._read_enum(statement, head, scope)
        elif head.kind == "function":
            self._read_function(statement, head, scope)
        elif head.kind == "using":
            self._read_using(statement, head.rest[0], scope)
        elif head.kind == "friend":
            self._friends.setdefault(scope.name, set()).add(spell(head.rest))
            self._drop_comments_at(statement.end)
        elif head.kind == "plain" and statement.stop == ";":
            if not head.declarations:
                self._drop_comments_at(statement.end)
            if any("friend" in each.parts for each in head.declarations):  # It declares a function of the namespace.
                scope = Scope(scope.namespace, is_local=scope.is_local, is_hidden=scope.is_hidden)
            return [self._add(each, statement, scope) for each in head.declarations]
        else:
            self._give_up(statement.start, self._skip(statement).end if statement.stop == "{" else statement.end)
        return []

    def _whole_head(self, statement: Statement, scope: Scope) -> tuple[Statement, Head]:
        """Reads on past the braces that are part of a head, such as those of an initializer."""
        for _ in range(_MOST_BRACES_IN_A_HEAD):
            head = read_head(tuple(statement.tokens), has_brace=statement.stop == "{", class_name=scope.class_name)
            if head.kind != "goes on":
                return statement, head
            block = self._statements.skip_braces(statement.end)
            value, rest = spell(self._statements.tokens_in(block), is_value=True), self._statements.next()
            if rest.stop not in (";", "{"):
                self.is_balanced &= block.is_closed
                self._statements.put_back(rest._replace(tokens=[]))
                return rest._replace(start=statement.start), Head("unread")
            tokens, written = [*statement.tokens, value, *rest.tokens], f"{statement.written} {value} {rest.written}"
            statement = Statement(tokens, rest.stop, statement.start, rest.end, written)
        return statement, Head("unread")

    def _add(self, found: Declaration, statement: Statement, scope: Scope) -> int:
        """Places a declaration in its scope and its file, and gives its index."""
        at = self._offset_of(found.name, statement)
        parts, is_member = dict(found.parts), bool(scope.class_name)
        is_static = not is_member and parts.pop("static", None) is not None
        if scope.has_c_linkage and not is_member and not is_static and found.what == "function":
            parts["linkage"] = "C"
        found = found._replace(
            what="field" if is_member and found.what == "variable" else found.what,
            type="" if found.what == "function" and found.name == scope.class_name else found.type,
            scope=join_scopes(scope.name, found.scope),
            path=self._source.path,
            line=self._source.line(at),
            parts=parts,
            access="public" if "friend" in parts and is_member else scope.access,
            placeholders=scope.placeholders + found.placeholders,
            is_local=scope.is_local or is_static,
            is_hidden=scope.is_hidden,
            written=statement.written,
        )
        self.found.append(found._replace(text=as_text(found)))
        self.anchors.append(Anchor(at, statement.end, len(self.found) - 1))
        return len(self.found) - 1

    def _offset_of(self, name: str, statement: Statement) -> int:
        """Finds a name in its statement, or else the last word before the statement's first bracket."""
        code, word = self._code, re.split(r"[^\w$]", name.lstrip("~"), maxsplit=1)[0]
        at = code.find(word, statement.start, statement.end) if word else -1
        while at >= 0 and any(each.isalnum() or each == "_" for each in code[at - 1 : at] + code[at + len(word) :][:1]):
            at = code.find(word, at + 1, statement.end)
        if at >= 0:
            return at
        before = code[statement.start : statement.end].partition("(")[0].rstrip()
        return statement.start + max(0, len(before) - 1)

    def _give_up(self, start: int, end: int, *, at: int | None = None) -> None:
        text = self._code[start:end].lstrip()
        self.unread.append(Unread(self._source.path, self._source.line(at or end - len(text)), " ".join(text.split())))
        self._drop_comments_at(end - 1)

    def _skip(self, statement: Statement) -> Braces:
        indent = None
        if self._manner == "by indent":
            head = self._code[statement.start : statement.end + 1]
            first = statement.start + head.find("(") if "(" in head else statement.end
            line = self._code[self._code.rfind("\n", 0, first) + 1 : first]
            indent = len(line) - len(line.lstrip())
        block = self._statements.skip_braces(statement.end, indent=indent)
        self.is_balanced &= block.is_closed
        return block

    def _read_function(self, statement: Statement, head: Head, scope: Scope) -> None:
        index = self._add(head.declarations[0], statement, scope)
        block = self._skip(statement)
        if not block.is_closed:
            self._give_up(statement.start, block.end)
        found, end, text = self.found[index], block.end, spell(head.rest, is_value=True) + block.code
        body = Body(text, found.path, self._source.line(block.start), found.parameters or ())
        self.found[index] = found._replace(bodies=(body,))
        self.anchors += Anchor(statement.end, end, NOBODY), Anchor(end - 1, end - 1, index)

    def _read_using(self, statement: Statement, name: str, scope: Scope) -> None:
        """Notes a `using` for lookup. In a class or a header's namespace, it also gives users one more name."""
        self.usings.append((scope.name, name))
        if not name.endswith("::") and (scope.class_name or (scope.name and not is_implementation(self._source.path))):
            alias = Declaration("alias", name.rpartition("::")[2], type=name, parts={"using": "using"})
            self._add(alias, statement, scope)

    def _read_scope(self, statement: Statement, head: Head, scope: Scope) -> None:
        """Reads a class, a namespace or an `extern "C"`, up to its closing brace."""
        inner = scope._replace(depth=scope.depth + 1)
        start = len(self.found)
        if head.kind == "class":
            self._add(head.declarations[0], statement, scope)
            inner = _class_scope(self.found[start], inner)
        elif head.declarations:
            self._add(head.declarations[0]._replace(scope="::".join(head.rest[:-1])), statement, scope)
            name = join_scopes(scope.name, *head.rest)
            inner = inner._replace(name=name, namespace=name)
            if not head.rest:  # It has no name.
                inner = inner._replace(is_local=True, is_hidden=True)
        elif head.kind == "linkage" and head.rest:
            inner = inner._replace(has_c_linkage=head.rest == ("C",))
        if (last := self._read_block(inner)).stop == END:
            self.is_balanced = False
            if head.kind == "class":  # What follows a namespace's missing brace is in that namespace in any case.
                self._give_up(statement.start, last.end)
        elif head.kind == "class":
            if friends := ", ".join(sorted(self._friends.pop(inner.name, ()))):
                found = self.found[start]
                parts = {**found.parts, "friends": friends}
                self.found[start] = found._replace(parts=parts, written=f"{found.written} {friends}")
            self._read_after_class(start, head, scope)

    def _read_after_class(self, start: int, head: Head, scope: Scope) -> None:
        """Reads the names after the closing brace of the class or enum at `start`. They may give it its own name."""
        found, end, after = self.found[start], len(self.found), self._statements.next()
        kind = found.name.partition("<")[0] or f"{found.parts['kind']} {UNNAMED_TYPE}"
        declared = []
        lacks_semicolon = after.stop == "{" and not _OPENS_SCOPE.isdisjoint(after.tokens)
        if after.stop in (";", "{") and after.tokens and not lacks_semicolon:
            tokens = [*head.rest, kind, *after.tokens]
            declared = self._read_statement(after._replace(tokens=tokens, written=f"{kind} {after.written}"), scope)
        elif after.stop != ";":
            self._statements.put_back(after)
        if not declared:
            self.anchors.append(Anchor(after.end, after.end, start))
        if not found.name:
            self._name_unnamed(start, end, [self.found[at] for at in declared], kind)

    def _name_unnamed(self, start: int, end: int, declared: Sequence[Declaration], kind: str) -> None:
        """Names it after its typedef or its variable. Without either, its members belong to the scope around it."""
        alias = next((each for each in declared if each.what == "alias" and each.type == kind), None)
        is_class = self.found[start].what == "class"
        name = alias.name if alias else declared[0].name if declared and is_class else ""
        old = join_scopes(self.found[start].scope, _UNNAMED)
        new = join_scopes(self.found[start].scope, name)
        for at in range(start + 1, end):
            self.found[at] = self.found[at]._replace(scope=self.found[at].scope.replace(old, new, 1).removeprefix("::"))
        # The comments on the type and on the first name after it go to the one of the two that is kept.
        if declared:
            self.stand_ins |= {end: start} if alias else {start: end}
        if alias:
            named = self.found[start]._replace(name=name)
            self.found[start] = named._replace(text=as_text(named))
            for at in range(end, len(self.found)):
                each = self.found[at]._replace(type=self.found[at].type.replace(kind, name))
                self.found[at] = each._replace(name="" if each.name == name else each.name, text=as_text(each))

    def _read_enum(self, statement: Statement, head: Head, scope: Scope) -> None:
        start = self._add(head.declarations[0], statement, scope)
        enum, block = self.found[start], self._statements.skip_braces(statement.end)
        items = list(self._statements.items_in(block))
        if not block.is_closed or any(";" in item.tokens for item in items):
            self._give_up(statement.start, block.end)
        inner = scope._replace(name=join_scopes(enum.scope, enum.name or _UNNAMED), class_name="", placeholders=())
        base, count = "0", 0
        for item in items:
            for parts in split(pieces(item.tokens)):
                if not parts or not is_name(parts[0]) or (len(parts) > 1 and parts[1][0] == "("):
                    continue  # A macro from outside the project.
                name, equals = parts[0][0], position(parts, "=")
                found = {"counted": "counted"}
                if equals < len(parts):
                    base, count, found = spell_value(parts[equals + 1 :]), 0, {}
                found["value"] = _counted_on(base, count)
                if "deprecated" in marks_in(flat(parts[1:equals])):
                    found["deprecated"] = "deprecated"
                written = "" if name in item.written.split() else item.written  # Only a macro's use is of interest.
                self._add(Declaration("enumerator", name, parts=found), item._replace(written=written), inner)
                count += 1
        self._drop_comments_at(block.end - 1)
        self._read_after_class(start, head, scope)


def _class_scope(found: Declaration, outer: Scope) -> Scope:
    """Gives the scope of a class's members. Those of an unnamed struct are as open as the place where it stands."""
    access = "public" if found.name else outer.access or "public"
    return outer._replace(
        name=join_scopes(found.scope, found.name or _UNNAMED),
        class_name=found.name.partition("<")[0] or _UNNAMED,
        access="private" if found.parts["kind"] == "class" else access,
        placeholders=found.placeholders,
        is_hidden=outer.is_hidden or outer.access == "private",
    )


def _counted_on(base: str, count: int) -> str:
    """Gives the value of an enumerator that stands `count` places after one of the value `base`."""
    if not count:
        return base
    if number := re.fullmatch(_INTEGER, base):
        return f"{int(number[1], 0) + count}{number[2]}"
    return f"({base}) + {count}" if " " in base else f"{base} + {count}"
