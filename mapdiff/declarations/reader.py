"""Reads the declarations of one file of C or C++, each with its scope, line, access and comment.

Parsing is slow, and a change touches little of a file. So a file is first cut into segments, one for each declaration
outside a class, and a segment is parsed when it is first needed. What had to be parsed to find them is the frame.
"""

import bisect
import functools
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from mapdiff.cpp.lexer import masked
from mapdiff.declarations import branches
from mapdiff.declarations.branches import DirectiveSpan, Known, Span
from mapdiff.declarations.comments import Comment, doc_comments
from mapdiff.declarations.macros import Macros, parse_macro
from mapdiff.declarations.model import EMPTY, Declaration, Parameter, Parsed
from mapdiff.declarations.scopes import NOBODY, Anchor, Scope, ScopeReader
from mapdiff.declarations.spelling import bare, by_bare_name, innermost
from mapdiff.declarations.statements import Source
from mapdiff.declarations.tokens import WORD, spell
from mapdiff.grouping import collect

_GUARD_TEST = re.compile(r"\s*(?:!\s*defined\s*\(?\s*)?(\w+)\s*\)?\s*")
_MADE_UP = re.compile(r"__LINE__|__COUNTER__")
_END_OF_A_FUNCTIONS_HEAD = re.compile(r"\)[\s\w]*+\{")
_NEAR = 3000


class Segment:
    """A declaration, with the comments and directives that precede it. Or a file's frame, which starts at -1."""

    def __init__(self, source: Source, span: Span, scope: Scope, reader: ScopeReader | None = None) -> None:
        """Only a frame has a `reader`: the one that has read it already."""
        self._source, self._scope, self.reader = source, scope, reader
        self.start, self.end = span
        self.directives: list[DirectiveSpan] = []
        self.comments: list[Comment] = []

    @functools.cached_property
    def key(self) -> Hashable:
        """Two segments with one key declare the same, unless a macro differs."""
        text, code = self._source.text[self.start : self.end], self._source.code[self.start : self.end]
        return self._scope, text, code, *(each.words for each in self.comments), len(self.directives)

    def words(self) -> list[str]:
        """Gives all that it may declare, and more."""
        code = self._source.code[self.start : self.end]
        head = _END_OF_A_FUNCTIONS_HEAD.search(code, 0, code.find("{") + 1) if code.endswith("}") else None
        return WORD.findall(self._source.masked, self.start, self.start + head.end() if head else self.end)

    @functools.cached_property
    def parsed(self) -> Parsed:
        source = self._source
        reader = self.reader or ScopeReader(source, self._scope, (self.start, self.end))
        _add_macros(source, self.directives, reader)
        if self.reader:
            reader.found.append(Declaration("file", source.path, path=source.path, line=1))
        found = _with_comments(source, reader, self.comments) if source.has_comments else reader.found
        named = (each for each in found if each.name and not _MADE_UP.search(each.full_name))
        return Parsed([each for each in named if each.comment or not _is_nothing_without_text(each)], reader.unread)

    @functools.cached_property
    def by_name(self) -> Mapping[str, Sequence[Declaration]]:
        return by_bare_name(each for each in self.parsed.declarations if not each.is_only_text)


class SourceFile:
    """It has a frame for each reading. Its segments are in order, and two overlap where the readings differ."""

    def __init__(self, frames: Sequence[Segment], segments: Sequence[Segment]) -> None:
        self.frames, self.segments = frames, segments
        self.usings = list(dict.fromkeys(each for frame in frames if frame.reader for each in frame.reader.usings))
        """Each scope with what a `using` brings into it: `std::` for a whole namespace, and `std::swap` for a name."""

    @functools.cached_property
    def declarations(self) -> Sequence[Declaration]:
        return [each for each in self.parsed(self.segments).declarations if not each.is_only_text]

    def parsed(self, segments: Iterable[Segment]) -> Parsed:
        """Gives what the frame and some segments declare. Text is unread only if no reading could parse it."""
        variants = collect((segment.start, segment.parsed) for segment in (*self.frames, *segments))
        every = (each for variant in variants.values() for parsed in variant for each in parsed.declarations)
        found = {(each.line, each.full_name, each.text, each.bodies): each for each in every}
        unread = [each for one in variants.values() if all(parsed.unread for parsed in one) for each in one[0].unread]
        return Parsed(sorted(found.values(), key=lambda each: each.line or 0), unread)

    def segments_at(self, offsets: Iterable[int]) -> list[Segment]:
        """Gives the frames, and the segments in which some offsets lie."""
        found = list(self.frames)
        for offset in offsets:
            end = bisect.bisect_right(self.segments, offset, key=lambda segment: segment.start)
            found += (each for each in self.segments[max(0, end - len(self.frames)) : end] if offset < each.end)
        return list(dict.fromkeys(found))


def read_source(
    path: str, text: str, macros: Mapping[str, str] = EMPTY, known: Known = EMPTY, *, has_comments: bool = True
) -> SourceFile:
    """Reads a file. `macros` has those of its headers, as `macros.definitions` gives them."""
    mask = masked(text)
    line_ends = [each.start() for each in re.finditer("\n", text)]
    every = list(branches.directives(mask, text))
    code = branches.blanked(mask, [(each.start, each.end) for each in every])
    comments = doc_comments(text) if has_comments else []
    frames: list[Segment] = []
    segments: dict[Hashable, Segment] = {}
    for skipped in branches.readings(code, every, known):
        is_skipped = _in_spans(skipped)
        directives = [each for each in every if not is_skipped(each.start)]
        own = Macros(macros, directives)
        source = Source(path, text, mask, branches.blanked(code, skipped), own, line_ends, has_comments)
        frame, *passed = _segments(source, directives, [each for each in comments if not is_skipped(each.start)])
        frames.append(frame)
        for segment in passed:
            segments.setdefault((segment.start, segment.key), segment)
    return SourceFile(frames, sorted(segments.values(), key=lambda segment: segment.start))


def read_prototype(text: str, scope: str = "", *, in_class: bool = False) -> list[Declaration]:
    """Reads one declaration as a page or XML shows it, without its scope's name. It gets no place and no comment."""
    mask, class_name = masked(f"{text};"), innermost(scope) if in_class else ""
    source = Source("", f"{text};", mask, mask, Macros({}))
    reader = ScopeReader(source, Scope(scope, class_name, "public" if in_class else ""))
    return [each._replace(line=None, written="") for each in reader.found]


def _precedes_its_subject(comment: Comment, mask: str) -> bool:
    return bare(comment.name).rpartition("::")[2] in mask[comment.start : comment.start + _NEAR].partition(";")[0]


def _is_nothing_without_text(found: Declaration) -> bool:
    return found.is_only_text or found.what in ("namespace", "page", "group")


def _segments(source: Source, directives: list[DirectiveSpan], comments: list[Comment]) -> list[Segment]:
    """Gives the frame and the segments, with their directives and comments. A `///<` goes with the code before it."""
    mask, guard = source.masked, _guard(source, directives)
    is_whole = any(each.names_declaration and not _precedes_its_subject(each, mask) for each in comments)
    reader = ScopeReader(source, Scope(), manner="whole" if is_whole else "passing over")
    if not reader.is_balanced:
        reader = ScopeReader(source, Scope(), manner="by indent")
    frame = Segment(source, (-1, -1), Scope(), reader)
    segments = [Segment(source, span, scope) for span, scope in reader.passed]

    def segment_at(offset: int) -> Segment:
        at = bisect.bisect_right(segments, offset, key=lambda segment: segment.start) - 1
        return segments[at] if at >= 0 and offset < segments[at].end else frame

    for each in directives:
        is_guard = mask[each.start : each.end] == guard  # A header may have been pasted twice into one file.
        segment_at(each.start).directives.append(each._replace(word="guard") if is_guard else each)
    for comment in comments:
        start = max(0, comment.start - _NEAR)
        offset = start + len(mask[start : comment.start].rstrip()) - 1 if comment.is_trailing else comment.start
        owner = frame if comment.about in ("file", "page", "group") else segment_at(offset)
        owner.comments.append(comment)
    return [frame, *segments]


def _in_spans(spans: list[Span]) -> Callable[[int], bool]:
    starts, ends = sorted(start for start, _ in spans), sorted(end for _, end in spans)
    return lambda offset: bisect.bisect_right(starts, offset) > bisect.bisect_right(ends, offset)


def _add_macros(source: Source, directives: Sequence[DirectiveSpan], reader: ScopeReader) -> None:
    """Adds each `#define`. A comment before the include guard or before an include is about no declaration."""
    for start, _, word, _, name, definition in directives:
        if word in ("include", "guard"):
            reader.anchors.append(Anchor(start, start, NOBODY))
        elif definition is not None:
            names, body = parse_macro(definition)
            value = spell(body, is_value=True)
            head = name if names is None else f"{name}({', '.join(names)})"
            parameters = None if names is None else tuple(Parameter(each, each) for each in names)
            found = Declaration("macro", name, "", source.path, source.line(start), f"#define {head} {value}".rstrip())
            reader.anchors.append(Anchor(start, start, len(reader.found)))
            reader.found.append(found._replace(parameters=parameters, parts={"value": value}))


def _guard(source: Source, directives: Sequence[DirectiveSpan]) -> str | None:
    """Gives the `#define` of what the first `#ifndef` tests, if that follows at once and is no more than a flag."""
    first = next((at for at, each in enumerate(directives) if each.word.startswith("if")), len(directives))
    code, following = source.code, [each for each in directives[first + 1 :] if each.word not in ("pragma", "include")]
    if not following or following[0].word != "define" or code[: directives[first].start].strip():
        return None
    if len(following) > 1 and following[1].word == "endif" and not code[: following[1].start].strip() and following[2:]:
        return None  # It only gives a setting its default.
    tested = _GUARD_TEST.fullmatch(directives[first].rest)
    name, *value = following[0].rest.split() or [""]
    is_flag = tested and tested[1] == name and value in ([], ["1"], [name])
    return source.masked[following[0].start : following[0].end] if is_flag else None


def _with_comments(source: Source, reader: ScopeReader, comments: Sequence[Comment]) -> list[Declaration]:
    """Gives each comment to what it is about, and adds the things that only comments make, such as pages."""
    found, anchors = list(reader.found), sorted(reader.anchors)
    named = {(each.name, ""): at for at, each in reversed(list(enumerate(found)))}
    given: dict[int, list[Comment]] = {}
    for comment in comments:
        beside = _neighbour(comment, anchors)
        at, about = reader.stand_ins.get(beside, beside), comment.about
        scope, _, name = bare(comment.name).rpartition("::")
        if about == "file":
            at = named[source.path, ""]
        elif about == "members":
            scope = "" if at == NOBODY else found[at].scope
            if (at := named.setdefault((name, scope), len(found))) == len(found):
                found.append(Declaration("group", name, scope, source.path, source.line(comment.start), "of members"))
        elif about != "neighbour" and (not comment.names_declaration or at == NOBODY or bare(found[at].name) != name):
            is_only_text = comment.names_declaration
            if (at := named.setdefault((name, "" if is_only_text else about), len(found))) == len(found):
                line = source.line(comment.start)
                found.append(Declaration(about, name, scope, source.path, line, is_only_text=is_only_text))
        if comment.words:
            given.setdefault(at, []).append(comment)
    return [_commented(source, each, given.get(at, ())) for at, each in enumerate(found)]


def _commented(source: Source, found: Declaration, comments: Sequence[Comment]) -> Declaration:
    numbered = (line for each in comments for line in enumerate(each.lines, source.line(each.start)))
    lines = tuple((source.path, number, text.strip()) for number, text in numbered if text.strip())
    return found._replace(comment=" ".join(each.words for each in comments), comment_lines=lines)


def _neighbour(comment: Comment, anchors: Sequence[Anchor]) -> int:
    """Gives the index of the declaration that a comment stands beside, or `NOBODY`."""
    after = bisect.bisect_left(anchors, (comment.start + 1,))
    if after and (comment.is_trailing or comment.start < anchors[after - 1].end):
        return anchors[after - 1].owner
    return NOBODY if comment.is_trailing or after == len(anchors) else anchors[after].owner
