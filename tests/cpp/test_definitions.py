"""Finding definitions in a file's text."""

import pytest

from mapdiff.cpp.branches import side_by_side
from mapdiff.cpp.code import read_code


def found(text, file_name="a.cpp"):
    """Each as its full name, with `()` after a function, and `;` where it has no body."""
    by_name = read_code(text.split("\n")).definitions(file_name)
    each = sorted((one for named in by_name.values() for one in named), key=lambda one: one.at)
    return " ".join(
        "::".join((*one.scope, one.name)) + "()" * (one.kind == "function") + ";" * (one.body is None) for one in each
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("int f(int a) { if (a) { g(); } return 0; }\nvoid g();", "f() g();"),
        (
            "namespace a::b { class C : public D<int> { public: C(); void m() const {} }; }",
            "a::b::C a::b::C::C(); a::b::C::m()",
        ),
        ("template <class T = int> T A<T>::get(T x = {}) noexcept(true) { }", "A::get()"),
        ("A::A() : x{1}, y(2), z{3} { run(); }\nA::~A() {}", "A::A() A::~A()"),
        (
            "bool operator<(A, B) {} A::operator bool() const {} int A::operator()(int) {}",
            "operator<() A::operator bool() A::operator()()",
        ),
        ("auto f() -> std::function<void(int)> {}", "f()"),
        ("struct node *next(struct node *n) {} struct node n = {1}; int a[] = {f(1)};", "next()"),
        ("class API DEPRECATED(2) Log final : Base { void f() LOCKS(mu) {} };", "Log Log::f()"),
        ("typedef struct tag { int a; } name_t; typedef void (*done)(int); using Id = long;", "tag name_t done; Id;"),
        ("int old(a, b)\n int a;\n char *b;\n{ }\nint old ARGS((int a));", "old() old();"),
        ('extern "C" { API(int) f(void) { puts("}"); /* } */ } }\nvoid g() {}', "f() g()"),
        ("#if A\nvoid f(int a) {\n#else\nvoid f() {\n#endif\n}\nvoid g() {}", "f() g()"),
        ("#if A\nvoid f() {}\n#else\nvoid g() {}\n#endif\n#if 0\nvoid h() {}\n#endif", "f() g()"),
        ("#define OPEN \\\n  void no() {\nvoid f() {}", "f()"),
        ("auto twice = [](int n) { return n; };\nTEST(Log, Opens) {}", "TEST()"),
        ("@Test(a = 1) public void m() throws E {} enum K { A; int n() {} }", "m() K K::n()"),
    ],
)
def test_definitions_by_braces(text, expected):
    assert found(text) == expected


def test_definitions_by_indentation():
    text = 'class A(B):\n    """\ndef no():\n"""\n    def f(\n        self,\n    ):\n        g()\n\ndef g(): pass\n'
    assert found(text, "a.py") == "A A::f() g()"
    (method,) = read_code(text.split("\n")).named("a.py", "pkg.a.A.f")
    assert (method.first, method.last, method.body.split()) == (5, 8, [":", "g()"])


def test_a_name_fits_its_own_scope_and_definitions_come_first():
    code = read_code(["struct A { void f(); }; struct B { void f() {} };", "", "void", "A::f() {", "}"])
    assert [(each.first, each.line, each.last) for each in code.named("a.h", "ns::A< T >::f")] == [(3, 4, 5), (1, 1, 1)]


def test_branches_keep_their_offsets():
    text = "#if A\nf(1,\n#elif B\nf(2,\n#endif\n3);\n#ifdef C\ng();\n#else\nh();"
    joined = side_by_side(text)
    assert joined.split() == ["f(1,", "3);", "g();", "h();"] and joined.index("h()") == text.index("h()")
