"""Cuts a file's code into statements, with their macros expanded. Bodies are skipped without being cut into tokens."""

import bisect
import itertools
import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.declarations.branches import Span
from mapdiff.declarations.heads import read_head
from mapdiff.declarations.macros import Macros
from mapdiff.declarations.spelling import as_text
from mapdiff.declarations.tokens import closing, flat, is_word, pieces, spell, split, tokenize, tokenize_part

_STOP = re.compile(r"[{}(;]")
_BRACKET = re.compile(r"[(){}]")
_BRACE = re.compile(r"[{}]")
_ENUM_SIGN = re.compile(r"[(){},]")
_FIRST_WORD = re.compile(r"\s*+(?:(?:public|protected|private)\s*:\s*)?(?P<word>\w*+)\s*+(?P<bracket>\(?)")
_NEEDS_PARSING = re.compile(r'\b(?:namespace|using|requires)\b|"\s*$')
"""The last is `extern "C"`."""
_OLD_STYLE_PARAMETERS = re.compile(r"\([\w\s,]++\)(?>\s*+\w(?>(?:[^;{}=)]++|\)(?!\s*\w))*);){1,50}\s*+(?=\{)")
"""As in `(a, b) int a; char *b;` before a body."""
_HANDLER = re.compile(r"\s*+catch\s*+\([^{}]*+\{")
_AWAITS_NAMES = re.compile(r"\b(?:class|struct|union|enum)\b(?:[^()]*+$|\s*+(?:__|[A-Z_]++\s*\())")
_GOES_ON = re.compile(r"\s*+[^\w\s}]")
_DEEPEST = 50
END = ""


class Source(NamedTuple):
    """A file with one choice among the branches of its `#if`s."""

    path: str
    text: str
    masked: str
    code: str
    """The masked text without its directives and its skipped branches."""
    macros: Macros
    line_ends: Sequence[int] = ()
    has_comments: bool = False

    def line(self, offset: int) -> int:
        return bisect.bisect_left(self.line_ends, offset) + 1


class Statement(NamedTuple):
    tokens: list[str]
    stop: str
    """What ends it: `;`, `{`, `}` or the `END` of the text."""
    start: int
    end: int
    """Offsets into the file. For what a macro made, they are those of its use."""
    written: str = ""


class Braces(NamedTuple):
    code: str
    start: int
    end: int
    is_closed: bool
    is_from_macro: bool = False


class Statements:
    def __init__(self, source: Source, span: Span) -> None:
        self._code, self._text, self._macros = source.code, source.text, source.macros
        self._made: deque[Statement] = deque()
        self._position, self._end = span

    def next(self) -> Statement:
        while not self._made:
            self._made += self._read()
        return self._made.popleft()

    def put_back(self, statement: Statement) -> None:
        self._made.appendleft(statement)

    def pass_over(self) -> Span | None:
        """Moves past the next declaration without parsing it, if its end is plain to see and it opens no namespace."""
        first, word = self._position, _FIRST_WORD.match(self._code, self._position)
        if word and word["word"] in self._macros.names and self._macros.may_declare(word["word"], word.end()):
            return None  # Such macros need no `;`, so the next stop may be thousands of them away.
        while not self._made:
            start, end, stop = self._advance()
            head = self._code[start:end]
            if stop not in (";", "{") or _NEEDS_PARSING.search(head) or self._macros.may_declare(head, end):
                break
            if stop == "{" and not self.skip_braces(end).is_closed:
                break
            if stop == ";" or not (_AWAITS_NAMES.search(head) or _GOES_ON.match(self._code, self._position)):
                return first, self._position
        self._position = first
        return None

    def _as_written(self, start: int, end: int, stop: str) -> Statement:
        tokens = tokenize_part(self._code, self._text, start, end)
        return Statement(tokens, stop, start, end, " ".join(tokens))

    def _read(self) -> list[Statement]:
        """Gives the next statement, or all those that its macros make."""
        first = _FIRST_WORD.match(self._code, self._position, self._end)
        assert first
        is_head = first["word"] in self._macros.function_heads
        if first["word"] in self._macros.names and not is_head and (alone := self._read_macro_alone(first)):
            return alone
        whole = self._as_written(*self._advance())
        if is_head and whole.stop == "{":
            return [whole]
        made = self._macros.expand(whole.tokens, whole.end)
        if whole.stop == "{" and whole.tokens[-1:] == [";"]:
            return [whole._replace(tokens=_with_typed_parameters(made))]
        if made is whole.tokens:
            return [whole]
        if whole.stop == "{" and _is_known_as_written(whole.tokens, made):
            self._macros.function_heads.update([first["word"]] if first["bracket"] else [])
            return [whole]
        return list(_cut([*made, whole.stop], whole))

    def _read_macro_alone(self, first: re.Match[str]) -> list[Statement]:
        """Reads a macro that makes whole statements, since no `;` need part it from the next."""
        end = self._end_of_brackets(first.start("bracket")) if first["bracket"] else first.end("word")
        use = self._as_written(self._position, end, END)
        made = self._macros.expand(use.tokens, end)
        if made[-1:] not in ([";"], ["{"], ["}"]) or _ends_in_class(made):
            return []
        self._position = end
        return list(_cut(made, use))

    def _advance(self) -> tuple[int, int, str]:
        """Moves past the next stop outside round brackets. Gives the offsets of the text before it, and the stop."""
        start = self._position
        while stop := _STOP.search(self._code, self._position, self._end):
            if stop[0] != "(":
                self._position = stop.end()
                return start, stop.start(), stop[0]
            old_style = _OLD_STYLE_PARAMETERS.match(self._code, stop.start(), self._end)
            self._position = old_style.end() if old_style else self._end_of_brackets(stop.start())
        self._position = self._end
        return start, self._end, END

    def _end_of_brackets(self, start: int) -> int:
        """Gives the offset after the bracket that closes a round one. If none does, that after this one."""
        depth = braces = 0
        for found in _BRACKET.finditer(self._code, start, self._end):
            depth += (found[0] == "(") - (found[0] == ")")
            braces += (found[0] == "{") - (found[0] == "}")
            if not depth:
                return found.end()
            if braces < 0 or depth > _DEEPEST:
                break
        return start + 1

    def skip_braces(self, opening: int, *, indent: int | None = None) -> Braces:
        """Skips to the brace that closes the one just read. With `indent`, no line that far left is in between."""
        depth, made = 1, ["{"]
        while self._made and depth:
            tokens, stop, *_ = self._made.popleft()
            depth += (stop == "{") - (stop == "}")
            made += *tokens, stop or " "
        is_from_macro = len(made) > 1 or self._code[opening : opening + 1] != "{"
        start = self._position
        limit = self._end if indent is None or is_from_macro else self._end_by_indent(start, indent)
        end = start if not depth else limit
        for brace in _BRACE.finditer(self._code, start, limit) if depth else ():
            depth += 1 if brace[0] == "{" else -1
            if not depth and not _HANDLER.match(self._code, brace.end()):  # Those of `try` are part of a body.
                end = brace.end()
                break
        if indent is not None and not depth and "\n" in self._code[start:end] and self._code[end:limit].strip(" \n\t;"):
            end, depth = limit, 1  # It has a closing brace too many.
        self._position = end
        if is_from_macro:
            return Braces(spell(made, is_value=True) + self._code[start:end], opening, end, not depth, True)
        return Braces(self._code[start - 1 : end], start - 1, end, not depth)

    def _end_by_indent(self, start: int, indent: int) -> int:
        """Gives the offset at which a line first stands no further right than `indent`, after its brace if any."""
        line = re.compile(rf"\n[ \t]{{0,{indent}}}(?!\w+:\s)([^\s{{])").search(self._code, start)
        if not line:
            return self._end
        return line.end() if line[1] == "}" and len(line[0]) == indent + 2 else line.start()

    def tokens_in(self, braces: Braces) -> list[str]:
        if braces.is_from_macro:
            return tokenize(braces.code)
        return tokenize_part(self._code, self._text, braces.start, braces.end)

    def items_in(self, braces: Braces) -> Iterator[Statement]:
        """Gives the text between the commas of an enum, with its macros expanded."""
        if braces.is_from_macro:
            yield Statement(self.tokens_in(braces)[1:-1], ",", braces.start, braces.start)
            return
        depth, start = 0, braces.start + 1
        for sign in _ENUM_SIGN.finditer(self._code, start, braces.end):
            depth += (sign[0] in "({") - (sign[0] in ")}")
            if depth < 0 or (sign[0] == "," and not depth):
                yield self._item(start, sign.start())
                start = sign.end()

    def _item(self, start: int, end: int) -> Statement:
        code = self._code[start:end]
        item = self._as_written(start, start + len(code.rstrip()), ",")
        offset = end - len(code.lstrip())  # Directives may follow a macro that lists the names.
        made = item.tokens if item.tokens[1:2] == ["="] else self._macros.expand(item.tokens, offset)
        return item._replace(tokens=made or item.tokens[:1])


def _cut(tokens: list[str], source: Statement) -> Iterator[Statement]:
    """Cuts what macros made into statements."""
    start = at = 0
    while at < len(tokens):
        if tokens[at] in (";", "{", "}", ""):
            yield source._replace(tokens=tokens[start:at], stop=tokens[at])
            start = at + 1
        at = max(at + 1, min(closing(tokens, at), len(tokens) - 1)) if tokens[at] == "(" else at + 1


def _with_typed_parameters(tokens: list[str]) -> list[str]:
    """Turns the old style, `int f(a, b) int a; char *b;`, into `int f(int a, char *b)`."""
    parts = pieces(tokens)
    at = max((at for at, piece in enumerate(parts[:-1]) if piece[0] == "(" and is_word(parts[at + 1][0])), default=0)
    heads = (read_head(flat(each), has_brace=False, class_name="") for each in split(parts[at + 1 :], ";"))
    typed = {each.name: as_text(each) for head in heads for each in head.declarations}
    listed = ", ".join(typed.get(name, f"int {name}") for name in parts[at][1:-1:2])
    return [*(["int"] if at == 1 else []), *flat(parts[:at]), *tokenize(f"({listed})")]  # No result means `int`.


def _ends_in_class(made: Sequence[str]) -> bool:
    """Tells whether a macro makes `struct {...}` and no more, so that a variable's name or a `;` is still to come."""
    return made[0] in ("struct", "union", "enum", "class") and made[-1] == "}" and made.count("{") == 1


def _is_known_as_written(written: list[str], made: list[str]) -> bool:
    """Tells whether a macro heads a function whose name it makes up, as `TEST(Log, Opens)` does."""
    if written[-1:] != [")"] or "(" not in written[1:3] or closing(written, written.index("(")) != len(written):
        return False
    start = max((at + 1 for at, token in enumerate(made) if token in (";", "{", "}")), default=0)
    head = made[start:]
    called = {word for word, after in itertools.pairwise(head) if after == "(" and is_word(word)}
    return bool(called) and "namespace" not in head and called.isdisjoint(written)
