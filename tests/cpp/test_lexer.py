"""Telling code from comments and strings."""

import random

import pytest

from mapdiff.cpp.lexer import blank, comments, decode, directives, masked
from mapdiff.cpp.preprocess import include_lines
from mapdiff.errors import MapdiffError


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('#include <a>\n  #  include"b/c.h" // why\n#import <d>', [("a", 1), ("b/c.h", 2), ("d", 3)]),
        ('/* #include <a>\n#include <b> */\nchar *s = "/*";\n#include <c>\n// \\\n#include <d>', [("c", 4)]),
        ("/* a\n*/ # /**/ include /*\n*/ <a//b>\nx /*\n*/ #include <c>", [("a//b", 2)]),
        ("#inc\\\nlude \\ \n \\\n<a>\n%:include <b>", [("a", 1), ("b", 5)]),
        ('#include "..\\dir\\"\n#include <b>', [("..\\dir\\", 1), ("b", 2)]),
        ('auto s = u8R"=(\n#include <a>\n)" /* )=";\n#include <b>', [("b", 4)]),
        ('f(PRIuPTR"(", "x"R"(");\n#include <a>', [("a", 2)]),
        ("#error can't build src/*.c\n#include <a>", [("a", 2)]),
        ("int n = 1'000; /*\n#include <a>\n*/ char c = u8'a', d = '\"';\n#include <b>", [("b", 4)]),
        ('import <a>;\nexport import "b.h";\nimport(x);\nint import;\nimport std;', [("a", 1), ("b.h", 2)]),
        ("import /* why */ <a> /* so */;", [("a", 1)]),
        ("# include the rest, says this line of assembly\n#include <>\n#include_next <a>", [("a", 3)]),
        ("/* never closed\n#include <a>", []),
    ],
)
def test_includes_and_their_lines(text, found):
    assert [(each.spelling, each.line) for each in include_lines(text)] == found


def test_lexing_stops_after_the_last_directive_that_matters():
    text = "#include <a>\n#define A\n#if A\n#endif"
    assert [each.word for each in directives(text, with_macros=False)] == ["#include"]
    assert [each.word for each in directives(text)] == ["#include", "#define"]


def test_blanking():
    text = '#include <a//b> // c\nf("/*", \'"\', R"(\n)", 1\'0); /* d\n*/ g();'
    assert blank(text) == '#include <a//b>  \nf("/*", \'"\', R""\n, 1\'0);  \n g();'
    assert masked(text) == '#include <a//b>     \nf("  ", \' \', R" \n ", 1\'0);     \n   g();'
    assert [each[0] for each in comments(text)] == ["// c", "/* d\n*/"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_as_editors_save_it(encoding, line_end):
    data = "#include <a> // é\n#include \\\n<b>\n".replace("\n", line_end).encode(encoding)
    assert [(each.spelling, each.line) for each in include_lines(decode(data))] == [("a", 1), ("b", 2)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("#include <a>\n".encode("utf-16-le"), "not text"),
        ("#include <a>\n".encode("utf-32"), "not text"),
        (bytes(range(8)) * 50, "not text"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "LFS"),
    ],
)
def test_what_is_no_text_is_refused(data, cause):
    with pytest.raises(MapdiffError, match=cause):
        decode(data)


def test_any_text_keeps_its_lines():
    parts = ["\n", "\n#include <a>", "#", " ", "/*", "*/", "//", '"', "'", "\\", 'R"(', ')"', "1", "\n#if ", "\n#else"]
    parts += ["\n#endif", "\n#define A ", "\n#include A", "A", "(", "&&", "import ", ";", "defined", "?"]
    rng = random.Random(1)
    for _ in range(3000):
        text = "".join(rng.choices(parts, k=rng.randrange(30)))
        line_ends = [at for at, sign in enumerate(text) if sign == "\n"]
        assert [at for at, sign in enumerate(masked(text)) if sign == "\n"] == line_ends
        assert blank(text).count("\n") == len(line_ends)
        assert all(1 <= each.line <= len(line_ends) + 1 for each in include_lines(text))


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        ("// ログ機能", "shift_jis"),
        ("int a; // 可能 \r", "shift_jis"),
        ("#define A 1 // 成功", "big5"),
        ('f("表", "/*");', "shift_jis"),
        ('puts("caf\xe9\\" /* ");', "latin-1"),
    ],
)
def test_the_second_byte_of_a_character_is_no_backslash(line, encoding):
    text = decode(f"{line}\n#include <a>\nint b;".encode(encoding))
    assert [each.spelling for each in include_lines(text)] == ["a"]
    assert masked(text).endswith("#include <a>\nint b;")


def test_a_backslash_after_a_whole_character_continues_a_comment():
    assert not include_lines(decode("// 機能\\\n#include <a>".encode()))
