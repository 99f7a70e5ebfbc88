"""One edit to one header: its line, and whether it may break the code that uses the header."""

import pytest

from tests.diff.sources import compare
from tests.support import said

TEMPLATE = "template <class T{}> struct A {{}};"
NEW_HEAD = "A has a new template head: template<typename T> → "


def only_change(old, new, path="include/a.h", **more):
    (change,) = compare({path: (old, new)}, **more).changes
    return change


def in_class(member):
    return f"class C {{ public: {member} }};"


@pytest.mark.parametrize(
    ("old", "new", "line", "is_breaking"),
    [
        ("#define N 1", "#define N 2", "N has a new value: 1 → 2", True),
        ("enum E { A, B = 2 };", "enum E { A, B = 3 };", "E::B has a new value: 2 → 3", True),
        ("enum E { A = 1 };", "enum E { A = IS_DEPRECATED };", "E::A has a new value: 1 → IS_DEPRECATED", True),
        ("enum E { A = 1 };", "enum E { A [[deprecated]] = 1 };", "E::A is now deprecated", False),
        (
            "int operator_of(char a);",
            "long operator_of(Token b);",
            "operator_of() has a new signature: int operator_of(char a) → long operator_of(Token b)",
            True,
        ),
        (
            "/// Names the sign.\nint operator_of(char);",
            "/// Names the sign.\nint operator_for(char);",
            "operator_of() was renamed to operator_for()",
            True,
        ),
        (
            "namespace url { struct url { int port_number; char* host_name; }; }",
            "namespace url { struct url_view { int port_number; char* host_name; }; }",
            "url::url was renamed to url::url_view",
            True,
        ),
        ("enum E { A };", "enum E { A, B };", "new enumerator E::B", False),
        ("enum E { A };", "enum class E { A };", "E is now an enum class, no longer an enum", True),
        (
            "namespace a { void f(); void g(); void h(); }",
            "namespace b { void f(); void g(); void h(); }",
            "3 declarations moved from namespace a to namespace b",
            True,
        ),
        ("using T = int;", "using T = long;", "T has a new type: int → long", True),
        ("void f(); int g();", "int g();", "deleted function f()", True),
        ("void f(int a);", "void f(int a = 1);", "f() has a new signature: void f(int a) → void f(int a = 1)", False),
        (
            "void f(int a = 1);",
            "void f(int a = 2);",
            "f() has a new signature: void f(int a = 1) → void f(int a = 2)",
            True,
        ),
        ("void f();", "void f(int a = 1);", "f() has a new signature: void f() → void f(int a = 1)", False),
        ("void f();", "void f(int a);", "f() has a new signature: void f() → void f(int a)", True),
        ("void f() noexcept;", "void f();", "f() is no longer noexcept", True),
        ("void f();", "[[deprecated]] void f();", "f() is now deprecated", False),
        ("void f();", 'extern "C" void f();', "f() now has C linkage, no longer external", True),
        ("/// Old.\nvoid f();", "/// New.\nvoid f();", "f(): [-Old-]{+New+}.", False),
        ("/// Old.\nvoid f();", "void f();", "f(): description [-Old.-] → none", False),
        (in_class("void f();"), in_class("private: void f();"), "C::f() is now private, no longer public", True),
        (in_class("private: void f();"), in_class("void f();"), "C::f() is now public, no longer private", False),
        (in_class("private: int a;"), in_class("private: long a;"), "C::a has a new type: int → long", False),
        (in_class(""), in_class("virtual void f();"), "new function C::f()", False),
        (in_class(""), in_class("virtual void f() = 0;"), "new function C::f()", True),
        (in_class("virtual void f();"), in_class("virtual void f() = 0;"), "C::f() is now pure virtual", True),
        (in_class("C(int);"), in_class("explicit C(int);"), "C::C() is now explicit", True),
        (in_class(""), in_class("friend class B; friend A;"), "C has a new list of friends: none → A, B", False),
        ("struct C {};", "struct C final {};", "C is now final", True),
        ("struct C : A, B {};", "struct C : B, A {};", "C has a new order of bases: A, B → B, A", True),
        ("namespace detail { void f(); }", "namespace detail {}", "deleted function detail::f()", False),
        (TEMPLATE.format(""), TEMPLATE.format(", int N = 4"), f"{NEW_HEAD}template<typename T, int N = 4>", False),
        (TEMPLATE.format(""), TEMPLATE.format(", int N"), f"{NEW_HEAD}template<typename T, int N>", True),
        ("const int n = 1;", "constexpr int n = 1;", "n is now constexpr", True),
        ("namespace { void f(); }", "", "deleted function f()", False),
    ],
)
def test_an_edit_has_one_line(old, new, line, is_breaking):
    change = only_change(old, new)
    assert (change.text, change.breaking) == (line, is_breaking)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("void f(const T& a);", "void f(T const &b);"),
        ("unsigned f(long int);", "auto f(long) -> unsigned int;"),
        ("void f(void);", "void f();"),
        ("void f(int a[], const int b);", "void f(int *a, int b);"),
        ("template <class T> T f(T);", "template <typename U> U f(U);"),
        ("#define TWICE(a) ((a) * 2)", "#define TWICE(b) \\\n  ((b)*2)"),
        ("enum class E { A };", "enum class E : int { A = 0 };"),
        ("typedef int T;", "using T = int;"),
        ("using T = A::B<int>;", "using T = typename A::template B<int>;"),
        ("const int n = 16;", "const int n{0x10};"),
        ("/** One two\n * three. */ void f();", "/// \\brief One\n/// two three.\nvoid f();"),
        ("namespace a { namespace b { void f(a::T); } }", "namespace a::b { void f(T); }"),
        (in_class("virtual void f() override;"), in_class("void f() override;")),
        (in_class("virtual void f();"), in_class("void f() override;")),
        (in_class("friend class A; friend struct B;"), in_class("friend B; friend class A;")),
        ("#ifndef A\n#define A\nint a;\n#endif\n", "#ifndef A\n#define A\nint a;\n#endif\n" * 2),
    ],
)
def test_another_spelling_has_none(old, new):
    assert said(compare({"a.h": (old, new)})) == []


@pytest.mark.parametrize(
    ("path", "is_public"), [("src/a.h", True), ("m.cppm", True), ("src/a.c", False), ("tests/a.h", False)]
)
def test_only_headers_outside_tests_are_public(path, is_public):
    change = only_change("void f() {}", "", path)
    assert (change.breaking, change.is_private) == (is_public, not is_public)


def test_a_public_copy_makes_an_edit_breaking():
    (change,) = compare({"tests/a.h": ("void f();", ""), "z.h": ("\nvoid f();", "")}).changes
    assert change.breaking and not change.is_private


def test_what_comes_with_a_class_stands_under_it():
    change = only_change("", "struct S { int a; void f(); };")
    assert (change.text, change.what) == ("new class S", "class")
    assert [tuple(each) for each in change.members] == [("S::a", "int a"), ("S::f", "void f()")]


def test_nothing_near_unparsed_text_is_called_new_or_deleted():
    report = compare({"a.h": ("int f(int a);\nint g();\n", "int f(int a;\nlong g();\n")})
    assert said(report) == ["g() has a new signature: int g() → long g()"]
    assert report.warnings == ("a.h:1: this declaration could not be parsed, and was not compared",)
    assert report.left_out


@pytest.mark.parametrize(
    ("old", "new", "is_breaking"),
    [
        ("include/x/a.h", "include/y/a.h", True),
        ("include/a.h", "src/a.h", True),
        ("include/x/a.h", "lib/include/x/a.h", False),
        ("src/a.h", "include/x/a.h", False),
    ],
)
def test_a_header_that_users_must_include_by_another_path_breaks_them(old, new, is_breaking):
    report = compare({old: ("void f();", None), new: (None, "void f();")})
    assert [(each.text, each.breaking) for each in report.changes] == [(f"{old} moved to {new}", True)] * is_breaking


@pytest.mark.parametrize(
    ("names", "attribute", "line"),
    [("ff", "deprecated", "f() is now deprecated"), ("fgh", "nodiscard", "3 declarations are now nodiscard")],
)
def test_one_attribute_on_many_functions_is_one_line(names, attribute, line):
    old = [f"int {name}(Type{at});" for at, name in enumerate(names)]
    change = only_change("".join(old), "".join(f"[[{attribute}]] {each}" for each in old))
    assert (change.text, len(change.members), change.breaking) == (line, len(names), False)


@pytest.mark.parametrize(("words", "count"), [("@deprecated Use g.", 1), ("Quickly.", 0)])
def test_a_comment_that_deprecates_is_among_the_declarations(words, count):
    sides = "/// Runs.\nvoid f();", f"/// Runs. {words}\nvoid f();"
    assert len(compare({"a.h": sides}, kinds=("declaration",)).changes) == count


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        (in_class("\n/// \\name Access\n/// Ways %.\n///@{\nint get();\n///@}\n"), "of members"),
        ("/** @name Ways % */\n#define DOOR 1", "of members"),
        ("/** @weakgroup doors Ways % */", "doors"),
        ("/** \\example{lineno} demo.cpp\n * Ways %. */", "demo.cpp"),
        ("/** @dir\n * Ways %. */", "@dir"),
    ],
)
def test_each_comment_that_makes_a_page_or_group_is_compared(text, subject):
    (line,) = said(compare({"a.h": (text.replace("%", "in"), text.replace("%", "out"))}))
    assert subject in line and "[-in" in line and "{+out" in line


def test_a_group_of_members_comes_with_its_class():
    assert only_change("", in_class("/** @name Access */ int get();")).text == "new class C"
