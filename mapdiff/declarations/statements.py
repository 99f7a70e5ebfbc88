"""Cuts a file's code into statements, with their macros expanded. Bodies are skipped without being cut into tokens."""

import itertools
import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.declarations.branches import Span
from mapdiff.declarations.macros import Macros, TooLarge
from mapdiff.declarations.tokens import closing, is_word, spell, tokenize, tokenize_part

_STOP = re.compile(r"[{}(;]")
_BRACKET = re.compile(r"[(){};]")
_BRACE = re.compile(r"[{}]")
_ENUM_SIGN = re.compile(r"[(){},]")
_FIRST_WORD = re.compile(r"\s*+(?:(?:public|protected|private)\s*:\s*)?(?P<word>\w*+)\s*+(?P<bracket>\(?)")
_NEEDS_PARSING = re.compile(r'\b(?:namespace|using|requires)\b|"\s*$|\([\w\s,]++\)\s*+\w++[\s*(]++\w')
"""The last two are `extern "C"`, and parameters that are declared after their list."""
_AWAITS_NAMES = re.compile(r"\b(?:class|struct|union|enum)\b(?:[^()]*+$|\s*+(?:__|[A-Z_]++\s*\())")
_GOES_ON = re.compile(r"\s*+(?:[^\w\s}]|catch\b)")
_DEEPEST = 20
_FARTHEST_BRACKET = 5000
"""How many characters after a `;` a round bracket may still close, as in a macro that takes statements."""
END, UNREADABLE = "", "?"


class Statement(NamedTuple):
    tokens: list[str]
    stop: str
    """What ends it: `;`, `{`, `}`, the `END` of the file, or `UNREADABLE` text."""
    start: int
    end: int
    """Offsets into the file. For what a macro made, they are those of its use."""
    written: str = ""


class Braces(NamedTuple):
    """A pair of braces, with what they hold."""

    code: str
    start: int
    end: int
    is_closed: bool = True
    is_from_macro: bool = False


class Statements:
    def __init__(self, code: str, text: str, macros: Macros, start: int = 0, end: int | None = None) -> None:
        """`code` is `text` masked, and without its directives and skipped branches."""
        self.code, self.text, self.macros = code, text, macros
        self._made: deque[Statement] = deque()
        self._position, self._end = start, len(code) if end is None else end
        macros.go_back_to(start)

    def next(self) -> Statement:
        while not self._made:
            start = self._position
            try:
                self._read()
            except TooLarge:
                return Statement([], UNREADABLE, start, self._position)
        return self._made.popleft()

    def put_back(self, statement: Statement) -> None:
        self._made.appendleft(statement)

    def pass_over(self) -> Span | None:
        """Moves past the next declaration without parsing it, if its end is plain to see and it opens no namespace."""
        start = self._position
        while not self._made:
            end, stop = self._find_stop()
            head = self.code[self._position : end]
            self.macros.define_up_to(end)
            if stop not in (";", "{") or _NEEDS_PARSING.search(head) or self.macros.may_declare(head):
                break
            self._position = end + 1
            if stop == "{" and not self.skip_braces(Statement([], stop, start, end)).is_closed:
                break
            if stop == ";" or not (_AWAITS_NAMES.search(head) or _GOES_ON.match(self.code, self._position)):
                return start, self._position
        self._position = start
        return None

    def _read(self) -> None:
        """Queues the next statement, or all those that its macros make."""
        first = _FIRST_WORD.match(self.code, self._position, self._end)
        assert first
        self.macros.define_up_to(first.end())
        is_head = first["word"] in self.macros.function_heads
        if first["word"] in self.macros and not is_head and self._read_macro_alone(first):
            return
        start, (end, stop) = self._position, self._find_stop()
        self._position = end if stop in (END, UNREADABLE) else end + 1
        self.macros.define_up_to(end)
        tokens = tokenize_part(self.code, self.text, start, end)
        made = tokens if stop == UNREADABLE or (is_head and stop == "{") else self.macros.expand(tokens)
        whole = Statement(tokens, stop, start, end, " ".join(tokens))
        if made is tokens:
            self._made.append(whole)
        elif stop == "{" and _is_known_as_written(tokens, made):
            if first["bracket"]:
                self.macros.function_heads.add(first["word"])
            self._made.append(whole)
        else:
            self._made += _cut([*made, stop], whole)

    def _read_macro_alone(self, first: re.Match[str]) -> bool:
        """Reads a macro that makes whole statements, since no `;` need part it from the next."""
        start = self._position
        self._position = end = self._end_of_brackets(first.start("bracket")) if first["bracket"] else first.end("word")
        tokens = tokenize_part(self.code, self.text, start, end)
        made = self.macros.expand(tokens)
        if made[-1:] in ([";"], ["{"]) or (made[-1:] == ["}"] and not _ends_in_class(made)):
            self._made += _cut(made, Statement(tokens, "", start, end, " ".join(tokens)))
            return True
        self._position = start
        return False

    def _find_stop(self) -> tuple[int, str]:
        position = self._position
        while stop := _STOP.search(self.code, position, self._end):
            if stop[0] != "(":
                return stop.start(), stop[0]
            position = self._end_of_brackets(stop.start())
            if self.code[position - 1] != ")":
                return position, UNREADABLE
        return self._end, END

    def _end_of_brackets(self, start: int) -> int:
        """Gives the offset after the bracket that closes a round one. If none does, that of the statement's end."""
        depth = braces = 0
        statement_end = None
        for found in _BRACKET.finditer(self.code, start, self._end):
            sign = found[0]
            depth += (sign == "(") - (sign == ")")
            braces += (sign == "{") - (sign == "}")
            if not depth:
                return found.end()
            if braces < 0:
                return statement_end or max(found.start(), start + 1)
            if statement_end is None and not braces and sign in ";}":
                statement_end = found.end()
            elif statement_end and sign == ";":
                is_too_far = found.start() > statement_end + _FARTHEST_BRACKET
                if is_too_far or depth > _DEEPEST:
                    break
        return statement_end or self._end

    def skip_braces(self, opening: Statement, *, indent: int | None = None) -> Braces:
        """Skips to the brace that closes the last statement's. With `indent`, no line that far left is in between."""
        depth, made = 1, ["{"]
        while self._made and depth:
            tokens, stop, *_ = self._made.popleft()
            depth += (stop == "{") - (stop == "}")
            made += *tokens, stop or " "
        is_from_macro = len(made) > 1 or self.code[opening.end : opening.end + 1] != "{"
        start = self._position
        limit = self._end if indent is None or is_from_macro else self._end_by_indent(start, indent)
        end = start if not depth else limit
        for brace in _BRACE.finditer(self.code, start, limit) if depth else ():
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                end = brace.end()
                break
        if indent is not None and not depth and "\n" in self.code[start:end] and self.code[end:limit].strip(" \n\t;"):
            end, depth = limit, 1  # It has a closing brace too many.
        self._position = end
        if is_from_macro:
            return Braces(spell(made, is_value=True) + self.code[start:end], opening.end, end, not depth, True)
        return Braces(self.code[start - 1 : end], start - 1, end, not depth)

    def _end_by_indent(self, start: int, indent: int) -> int:
        """Gives the offset at which a line first stands no further right than `indent`, after its brace if any."""
        line = re.compile(rf"\n[ \t]{{0,{indent}}}(?!\w+:\s)([^\s{{])").search(self.code, start)
        if not line:
            return self._end
        return line.end() if line[1] == "}" and len(line[0]) == indent + 2 else line.start()

    def tokens_in(self, braces: Braces) -> list[str]:
        if braces.is_from_macro:
            return tokenize(braces.code)
        return tokenize_part(self.code, self.text, braces.start, braces.end)

    def items_in(self, braces: Braces) -> Iterator[Statement]:
        """Gives the text between the commas of an enum, with its macros expanded."""
        if braces.is_from_macro:
            yield Statement(self.tokens_in(braces)[1:-1], ",", braces.start, braces.start)
            return
        depth, start = 0, braces.start + 1
        for sign in _ENUM_SIGN.finditer(self.code, start, braces.end):
            depth += (sign[0] in "({") - (sign[0] in ")}")
            if depth < 0 or (sign[0] == "," and not depth):
                yield self._item(start, sign.start())
                start = sign.end()

    def _item(self, start: int, end: int) -> Statement:
        code, tokens = self.code[start:end], tokenize_part(self.code, self.text, start, end)
        self.macros.define_up_to(start + len(code.partition("(")[0].rstrip()))
        try:
            made, stop = tokens if tokens[1:2] == ["="] else self.macros.expand(tokens), ","
        except TooLarge:
            made, stop = [], UNREADABLE
        return Statement(made or tokens[:1], stop, start, start + len(code.rstrip()), " ".join(tokens))


def _cut(tokens: list[str], source: Statement) -> Iterator[Statement]:
    """Cuts what macros made into statements."""
    start = at = 0
    while at < len(tokens):
        if tokens[at] in (";", "{", "}", ""):
            yield source._replace(tokens=tokens[start:at], stop=tokens[at])
            start = at + 1
        at = max(at + 1, min(closing(tokens, at), len(tokens) - 1)) if tokens[at] == "(" else at + 1


def _ends_in_class(made: Sequence[str]) -> bool:
    """Tells whether a macro makes `struct {...}` and no more, so that a variable's name or a `;` is still to come."""
    return made[0] in ("struct", "union", "enum", "class") and made.count("{") == 1


def _is_known_as_written(written: list[str], made: list[str]) -> bool:
    """Tells whether a macro heads a function whose name it makes up, as `TEST(Log, Opens)` does."""
    if written[-1:] != [")"] or "(" not in written[1:3] or closing(written, written.index("(")) != len(written):
        return False
    start = max((at + 1 for at, token in enumerate(made) if token in (";", "{", "}")), default=0)
    head = made[start:]
    called = {word for word, after in itertools.pairwise(head) if after == "(" and is_word(word)}
    return bool(called) and "namespace" not in head and called.isdisjoint(written)
