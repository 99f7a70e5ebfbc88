"""The rules that decide what is one edit, on sources. In a text, `[old|new]` is what each revision has there."""

import re

import pytest

from tests.diff.sources import compare
from tests.support import said

pytestmark = pytest.mark.usefixtures("chosen_doxygen")
STEPS = "void open(); void send(); void shut();\n"
HENS = "struct Hen { int eggs(); }; struct Duck { int eggs(); };\n"
BODY = "{\n  int sum = 0;\n  for (int i = 0; i < n; i++) sum += i;\n  return sum;\n}\n"


def lines(text, others=None):
    revisions = tuple(re.sub(r"\[([^][|]*)\|([^][|]*)\]", rf"\{age}", text) for age in (1, 2))
    return sorted(said(compare({"a.cpp": revisions, **(others or {})})))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (HENS + "int f() {\n [Hen *|auto ]h = get();\n return h->eggs();\n}", []),
        (
            HENS + "int f() {\n [Hen|Duck] b;\n return b.eggs();\n}",
            ["f() no longer calls Hen::eggs()", "f() now calls Duck::eggs()"],
        ),
        ("struct J {\n void work() {}\n void start(void (*work)()) { [|work();] }\n};", []),
        (STEPS + "void f() {\n [|later(send);]\n}", []),
        (STEPS + "void f() {\n [|socket.send();]\n}", []),
        (
            STEPS + "void f() {\n open();\n [send(); shut();|rest();]\n}\n[|void rest() { send(); shut(); }]",
            ["f() now calls rest()", "new function rest()"],
        ),
        (
            STEPS + "[void rest() { send(); }|]\nvoid f() {\n [rest();|send();]\n}",
            ["deleted function rest()", "f() no longer calls rest()"],
        ),
        (
            STEPS + "void both() { send(); }\nvoid f() {\n [send();|both();]\n}",
            ["f() no longer calls send()", "f() now calls both()"],
        ),
        (
            "namespace n { struct D { int a(); int b(); }; }\nint n::D::a() {\n return [0|b()];\n}",
            ["n::D::a() now calls n::D::b()"],
        ),
    ],
    ids=["auto", "receiver", "parameter", "callback", "member", "helper", "inlined", "old helper", "qualified"],
)
def test_a_call_must_show_in_its_body(text, found):
    assert lines(text) == found


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("int fill([n, s) int n; char *s;|int n, char *s)] { return n; }", []),
        ("[|void elsewhere(int);]\nvoid f() {}", []),
        ('const char *vowels[("aeiou");|() { return ""; }]', ["new function vowels()"]),
        ("[static|inline] int f(int [a|b]) { return 0; }", []),
        ("void f([old|modern]::Text t) {}", ["f() has a new signature: void f(old::Text) → void f(modern::Text)"]),
        ("void f([|std::]string t) {}", []),
        ('#define SPEC(t) void spec_##t()\nnamespace n {\n[|SPEC("a < b") {}]\n}', ['new function SPEC("a < b")']),
        ("#define J(a, b) a##b\n#define K(a, b) J(a, b)\n#define NEW struct K(s, __LINE__) {};\n[|NEW]", []),
        ("#define ERROR(n) struct n##Error {};\n[|ERROR(Disk)]", ["new class DiskError"]),
        (
            "struct T {};\nstruct C {\n void f(T *t[|, T *u]);\n};",
            ["C::f() has a new signature: void f(T *) → void f(T *, T *)"],
        ),
        (
            "namespace a { struct B {}; }\nnamespace b { struct B {}; }\nusing namespace [a|b];\nstruct D : B {};",
            ["D no longer derives from a::B", "D now derives from b::B"],
        ),
        ("/** [Holds|Wraps a `std::deque`]. */ struct B {};", ['B: description "Holds." → "Wraps a `std::deque`."']),
    ],
    ids=[
        "k&r",
        "prototype",
        "variable",
        "names",
        "scope",
        "qualified",
        "test",
        "line",
        "macro",
        "use",
        "using",
        "brief",
    ],
)
def test_an_entity_must_show_in_its_definition(text, found):
    assert lines(text) == found


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (f"int [sum|total](int n) {BODY}int f() {{ return [sum|total](1); }}", ["sum() was renamed to total()"]),
        ("int [a|b]() { return 1; }", ["deleted function a()", "new function b()"]),
        ("int [a|b]() { return 1; }\nint f() { return [a|b](); }", ["a() was renamed to b()"]),
        ("typedef long [id|key];\nvoid f([id|key] n) {}\n[id|key] g() {}", ["id was renamed to key"]),
        ("typedef long [id|key];\nvoid f() {}", []),
        ("[TEST|TEST_F](Log, Opens) {}", ["TEST(Log, Opens) was renamed to TEST_F(Log, Opens) (likely)"]),
    ],
    ids=["function", "coincidence", "short", "typedef", "unused typedef", "test"],
)
def test_a_rename_is_one_line(text, found):
    assert lines(text) == found


def test_a_member_may_be_of_a_class_that_is_only_declared():
    assert lines("class Tyre;\nstruct Cart {\n [|Tyre *tyre;]\n};", {"t.h": "class Tyre {};"}) == ["Cart now uses Tyre"]


def test_a_method_may_be_defined_outside_its_namespace():
    header = {"d.h": "namespace n { struct D { int a(); int b(); }; }"}
    assert lines('#include "d.h"\nint n::D::a() {\n return [0|b()];\n}', header) == ["n::D::a() now calls n::D::b()"]


def test_a_script_calls_no_c():
    script = {"a.py": ("def f(text):\n    pass\n", "def f(text):\n    text.split()\n    split()\n")}
    assert lines("void split() {[|;]}", script) == []
