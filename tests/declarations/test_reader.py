"""What the reader makes of a file's text."""

import pytest

from mapdiff.declarations.macros import definitions
from mapdiff.declarations.reader import read_source


def read(text, header=""):
    file = read_source("a.h", text, definitions(header))
    found = file.parsed(file.segments)
    return [each for each in found.declarations if each.what != "file"], found.unread


def listed(text, header=""):
    found, unread = read(text, header)
    assert not unread
    return [f"{each.what} {each.full_name}" for each in found]


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("namespace a::b { inline namespace v1 { class C; class D {}; } }", ["class a::b::D"]),
        ("struct S { int a, *b; static int c; unsigned : 3; };", ["class S", "field S::a", "field S::b", "field S::c"]),
        ("typedef struct { int x; } point;", ["class point", "field point::x"]),
        ("enum class E : char { A, B = 4 };", ["enum E", "enumerator E::A", "enumerator E::B"]),
        ("using Id = int; typedef void (*Done)(int);", ["alias Id", "alias Done"]),
        ("template <class T> concept Small = sizeof(T) < 4;", ["concept Small"]),
        ("#ifndef A_H\n#define A_H\n#define MOST 3\n#endif", ["macro MOST"]),
        ('std::string vowels("aeiou"); int count(int);', ["variable vowels", "function count"]),
        ("int (max)(int, int); int (*next)(int);", ["function max", "variable next"]),
        (
            "struct P { P* operator->(); operator bool() const; };",
            ["class P", "function P::operator->", "function P::operator bool"],
        ),
        ("int add(a, b) int a; int b; { return a + b; }", ["function add"]),
        ("void __attribute__((cold)) put(out, n) FILE *out; size_t n; { flush(); }", ["function put"]),
        ("__global__ void scale(float* v) {} ISR(TIMER0_vect) {}", ["function scale", "function ISR(TIMER0_vect)"]),
        ("REGISTER(thing); static_assert(true);", []),
        (
            "template <class T> struct U<value<T>> { using type = T; };",
            ["class U<value<T>>", "alias U<value<T>>::type"],
        ),
        ("template <class T> struct B : constant<is_small<T>{}> {}; int after;", ["class B", "variable after"]),
        ("using It =\n#if NEW\nlong;\n#else\nint;\n#endif\n", ["alias It", "alias It"]),
        (
            "#if WIN\nvoid f(long a) {\n#else\nvoid f(int a) {\n#endif\n}\nint after;",
            ["function f", "function f", "variable after"],
        ),
        ("struct M { MOCK_METHOD(int*, take, (int), (const)); };", ["class M", "function M::take"]),
        (
            "class W { Q_OBJECT\npublic Q_SLOTS: void show();\nsignals: void shown(); };",
            ["class W", "function W::show", "function W::shown"],
        ),
        ("template <class T> Box(T) -> Box<T>;", ["function Box"]),
        (
            "namespace n { class B { friend class C; friend void f(B); friend void D::g(); }; }",
            ["class n::B", "function n::f"],
        ),
        ("struct A {}\nstruct B {};", ["class A", "class B"]),
        ("export { int shared; }", ["variable shared"]),
        ("void (*on(int sign))(int); int open ARGS((char*));", ["function on", "function open"]),
        ("int a(), b; int c, d(int);", ["function a", "variable b", "variable c", "function d"]),
        ("void f() try { g(); } catch (int) {} catch (...) {} int after;", ["function f", "variable after"]),
        ("class W { Q_PROPERTY(int width READ size) int size(); };", ["class W", "field W::width", "function W::size"]),
    ],
)
def test_what_a_text_declares(text, things):
    assert listed(text) == things


@pytest.mark.parametrize(
    ("header", "text", "things"),
    [
        ("#define BEGIN namespace lib {\n#define END }", "BEGIN int a; END int b;", ["variable lib::a", "variable b"]),
        ("#define GETTER(n) int get_##n();", "GETTER(size) GETTER(age)", ["function get_size", "function get_age"]),
        ("#define ALL(X) X(A) X(B)\n#define ONE(n) n,", "enum { ALL(ONE) };", ["enumerator A", "enumerator B"]),
        ("#define ALL X(A)", "enum {\n#define X(n) n,\nALL\n#undef X\nB };", ["enumerator A", "enumerator B"]),
        ("#define ALL X(a)", "#define X(n) int n;\nALL\n#undef X\nint b;", ["variable a", "variable b"]),
        ('#define POP _Pragma("pop")', "namespace a { int b; POP }", ["variable a::b"]),
        ("#define unlink delete", "int unlink(const char*);", ["function unlink"]),
    ],
)
def test_the_projects_macros_are_expanded_where_they_declare(header, text, things):
    assert [each for each in listed(text, header) if each != "macro X"] == things


@pytest.mark.parametrize(
    ("first", "second"), [("-1", "0"), ("0x10", "17"), ("1u", "2u"), ("BASE", "BASE + 1"), ("1 << 2", "(1 << 2) + 1")]
)
def test_an_enumerator_without_a_value_counts_on(first, second):
    assert read(f"enum E {{ A = {first}, B }};")[0][-1].parts["value"] == second


def test_each_thing_has_its_line_access_and_comment():
    text = """/** A pump.
 *  It moves \\b water. */
class Pump {
    int rate; ///< In litres.
protected:
    //! Starts it.
    void
    start();
};
"""
    assert [(each.name, each.line, each.access, each.comment) for each in read(text)[0]] == [
        ("Pump", 3, "", "A pump. It moves @b water."),
        ("rate", 4, "private", "In litres."),
        ("start", 8, "protected", "Starts it."),
    ]


@pytest.mark.parametrize("written", ["crc_t _far *", "crc_t FAR *", "CRC _huge *", "crc_t * _cdecl", "near *"])
def test_a_compilers_own_keyword_is_not_the_type(written):
    (found,), _ = read(f"const {written} table(void);", "#define FAR far")
    assert found.type == f"const {written.split()[0]}*"


def test_old_style_parameters_get_their_types():
    (found,), _ = read("put(out, n, m) char FAR *out; long n, m; { }", "#define FAR __far")
    assert found.text == "int put(char* out, long n, long m)"


@pytest.mark.parametrize(
    "broken",
    ["int broken(int a;", "int broken(int a {\n  f();\n}", "void broken() {\n  if (a) {\n}", "int ) broken + ;"],
)
def test_text_that_cannot_be_parsed_costs_only_its_declaration(broken):
    found, unread = read(f"int before;\n{broken}\nint after;\n")
    assert {"before", "after"} <= {each.name for each in found} and [each.line for each in unread] == [2]


@pytest.mark.parametrize(
    "header",
    [
        "#define M0 int x;\n" + "".join(f"#define M{at + 1} M{at} M{at}\n" for at in range(40)) + "#define BIG M40",
        "#define M0(a) a a\n"
        + "".join(f"#define M{at + 1}(a) M{at}(M{at}(a))\n" for at in range(40))
        + "#define BIG M40(;)",
    ],
)
def test_a_macro_that_blows_up_is_given_up(header):
    found, unread = read("int before;\nBIG;\nint after;", header)
    assert [each.name for each in found] == ["before", "after"] and [each.line for each in unread] == [2]


def test_a_macro_that_calls_itself_ends():
    header = "#define PING(a) int a; PONG(a)\n#define PONG(a) PING(a)"
    assert "variable after" in listed("PING(x);\nint after;", header)
