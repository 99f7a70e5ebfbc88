"""Reads the declarations of one file of C or C++, each with its scope, line, access and comment."""

import bisect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from mapdiff.cpp.lexer import masked
from mapdiff.declarations import branches
from mapdiff.declarations.comments import Comment, doc_comments
from mapdiff.declarations.macros import Macros, parse_macro
from mapdiff.declarations.model import Declaration, Parameter, SourceFile, Unread
from mapdiff.declarations.scopes import Anchor, Scope, ScopeReader
from mapdiff.declarations.statements import Definition, Statements
from mapdiff.declarations.tokens import spell
from mapdiff.report.basics import What

_NAME = re.compile(r"\s*+(\w++)")
_GUARD_TEST = re.compile(r"\s*(?:!\s*defined\s*\(?\s*)?(\w+)\s*\)?\s*")
_MADE_UP = re.compile(r"__LINE__|__COUNTER__")


class _File(NamedTuple):
    path: str
    text: str
    masked: str
    directives: Sequence[branches.Directive]
    line_ends: Sequence[int]
    macros: Mapping[str, str]


def read_file(
    path: str,
    text: str,
    macros: Mapping[str, str] = MappingProxyType({}),
    decide: branches.Decide = branches.decide_plainly,
    *,
    has_comments: bool = True,
) -> SourceFile:
    """Reads a file. `macros` has those of its headers, as `macros.definitions` gives them."""
    mask = masked(text)
    line_ends = [each.start() for each in re.finditer("\n", text)]
    file = _File(path, text, mask, branches.directives(mask), line_ends, macros)
    code = branches.blanked(mask, [(each.start, each.end) for each in file.directives])
    comments = doc_comments(text) if has_comments else None
    first, *others = (
        _read_once(file, code, skipped, comments) for skipped in branches.readings(mask, code, file.directives, decide)
    )
    if not others:
        return first
    # What is in no `#if` was read each time.
    readings = (first, *others)
    found = {(each.line, each.full_name, each.text, each.bodies): each for one in readings for each in one.declarations}
    unread = [each for each in first.unread if all(one.unread for one in others)]
    usings = dict.fromkeys(each for one in readings for each in one.usings)
    return SourceFile(sorted(found.values(), key=lambda each: each.line or 0), list(usings), unread)


def read_prototype(text: str, scope: str = "", *, in_class: bool = False) -> list[Declaration]:
    """Reads one declaration as a page or XML shows it, without its scope's name. It gets no place and no comment."""
    mask = masked(text + ";")
    reader = ScopeReader("", Statements(mask, text + ";", Macros({}), ()), ())
    class_name = scope.partition("<")[0].rpartition("::")[2] if in_class else ""
    reader.read(Scope(scope, class_name, "public" if in_class else ""))
    return [each._replace(line=None, written="") for each in reader.found]


def _read_once(file: _File, code: str, skipped: list[branches.Span], comments: list[Comment] | None) -> SourceFile:
    is_skipped = _in_spans(skipped)
    directives = [each for each in file.directives if not is_skipped(each.start)]
    definitions = list(_definitions(file, directives))
    code = branches.blanked(code, skipped)
    for by_indent in False, True:  # Only where the braces do not add up does the layout help.
        statements = Statements(code, file.text, Macros(file.macros), definitions)
        reader = ScopeReader(file.path, statements, file.line_ends, by_indent=by_indent)
        if reader.read(Scope()):
            break
    found, anchors = reader.found, reader.anchors
    _add_macros(file, directives, code, found, anchors)
    found.append(Declaration("file", file.path, path=file.path, line=1))
    if comments is not None:
        found = _with_comments(file, found, sorted(anchors), [each for each in comments if not is_skipped(each.start)])
    found = [each for each in found if each.name and not _MADE_UP.search(each.full_name)]
    found = [each for each in found if each.what != "namespace" or each.comment]
    unread = [Unread(file.path, _line(file, start), " ".join(text.split())) for start, text in reader.unread]
    return SourceFile(sorted(found, key=lambda each: each.line or 0), reader.usings, unread)


def _line(file: _File, offset: int) -> int:
    return bisect.bisect_left(file.line_ends, offset) + 1


def _in_spans(spans: list[branches.Span]) -> Callable[[int], bool]:
    starts, ends = sorted(start for start, _ in spans), sorted(end for _, end in spans)
    return lambda offset: bisect.bisect_right(starts, offset) > bisect.bisect_right(ends, offset)


def _definitions(file: _File, directives: Sequence[branches.Directive]) -> Iterator[Definition]:
    for each in directives:
        if each.word in ("define", "undef") and (name := _NAME.match(file.masked, each.rest, each.end)):
            rest = file.text[name.end() : each.end] if each.word == "define" else None
            yield Definition(each.start, name[1], rest)


def _add_macros(
    file: _File, directives: Sequence[branches.Directive], code: str, found: list[Declaration], anchors: list[Anchor]
) -> None:
    """Adds each `#define` but the include guard. A comment before that or before an include is about no declaration."""
    guard = _guard(file, directives, code)
    anchors += (Anchor(each.start, each.start, -1) for each in directives if each.word == "include")
    for start, name, rest in _definitions(file, directives):
        if rest is None:
            continue
        anchors.append(Anchor(start, start, -1 if name == guard else len(found)))
        if name != guard:
            names, body = parse_macro(rest)
            value = spell(body, is_value=True)
            head = name if names is None else f"{name}({', '.join(names)})"
            parameters = None if names is None else tuple(Parameter(each, each) for each in names)
            text = f"#define {head} {value}".rstrip()
            line, parts = _line(file, start), {"value": value}
            found.append(Declaration("macro", name, "", file.path, line, text, parameters=parameters, parts=parts))


def _guard(file: _File, directives: Sequence[branches.Directive], code: str) -> str | None:
    """Names the macro that the file's first `#ifndef` tests, if that defines it at once, and as no more than a flag."""
    first = next((at for at, each in enumerate(directives) if each.word.startswith("if")), len(directives))
    following = [each for each in directives[first + 1 :] if each.word not in ("pragma", "include")]
    if not following or following[0].word != "define" or code[: directives[first].start].strip():
        return None
    if len(following) > 1 and following[1].word == "endif" and not code[: following[1].start].strip() and following[2:]:
        return None  # It only gives a setting its default.
    tested = _GUARD_TEST.fullmatch(file.masked, directives[first].rest, directives[first].end)
    name, *value = file.masked[following[0].rest : following[0].end].split() or [""]
    return name if tested and tested[1] == name and value in ([], ["1"], [name]) else None


def _with_comments(
    file: _File, found: list[Declaration], anchors: list[Anchor], comments: Sequence[Comment]
) -> list[Declaration]:
    """Gives each comment to what it is about, and adds the pages and groups that comments make."""
    found = list(found)
    named: dict[tuple[str, str], int] = {("name", each.name): at for at, each in reversed(list(enumerate(found)))}
    words: dict[int, list[str]] = {}
    starts = [each.start for each in anchors]
    for comment in comments:
        at = _neighbour(comment, anchors, starts)
        if comment.about == "file":
            at = named["name", file.path]
        elif comment.about in ("page", "group"):
            if (at := named.setdefault((comment.about, comment.name), len(found))) == len(found):
                what: What = "page" if comment.about == "page" else "group"
                found.append(Declaration(what, comment.name, path=file.path, line=_line(file, comment.start)))
        elif comment.about == "nothing":
            at = -1
        elif comment.about and (at < 0 or found[at].name != comment.name):
            at = named.get(("name", comment.name), at)
        if comment.words:
            words.setdefault(at, []).append(comment.words)
    found = [each._replace(comment=" ".join(words.get(at, ()))) for at, each in enumerate(found)]
    return [each for each in found if each.comment or each.what not in ("page", "group")]


def _neighbour(comment: Comment, anchors: Sequence[Anchor], starts: Sequence[int]) -> int:
    """Gives the index of the declaration that a comment stands beside, or -1."""
    after = bisect.bisect_right(starts, comment.start)
    if after and (comment.is_trailing or comment.start < anchors[after - 1].end):
        return anchors[after - 1].owner
    is_taken = not comment.is_trailing and after < len(anchors) and anchors[after].takes_leading
    return anchors[after].owner if is_taken else -1
