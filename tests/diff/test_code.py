"""`--build`, from two revisions of some files to the lines of the report."""

import pytest

from mapdiff.errors import MapdiffError
from tests.diff.sources import compare, edited
from tests.support import run, run_json, said, write


def placed(report):
    return {each.text: (each.location.path, each.location.line) for each in report.changes}


def test_each_kind_of_edit_has_its_words_and_its_line():
    old = """#include <string>
struct Engine {};
struct Wheel {};
/// A car.
class Car : public Engine {};
class Van : public Car {};
void start();
void stop();
void honk(int times);
"""
    new = """#include <vector>
struct Engine {};
struct Wheel {};
/** Goes. More words.
 * @param none */
class Car { std::vector<Wheel> wheels; };
class Van : private Car {};
void start();
void stop();
void honk(int times, bool loud = false);
class Bus : public Van { void open() {} };
"""
    source = '#include "car.h"\nvoid start() {}\nvoid stop() {}\nvoid honk(int)\n{\n    start();\n}\n'
    new_source = source.replace("(int)", "(int, bool)").replace("  start", "  stop")
    report = compare({"src/car.h": (old, new), "src/car.cpp": (source, new_source)})
    assert placed(report) == {
        "car.h no longer includes <string>": ("src/car.h", 1),
        "car.h now includes <vector>": ("src/car.h", 1),
        "Car no longer derives from Engine": ("src/car.h", 5),
        "new field Car::wheels (std::vector<Wheel>), so Car now uses Wheel": ("src/car.h", 6),
        "Car: [-A car.-]{+Goes. More words. @param none+}": ("src/car.h", 4),
        "Van now has Car as a private base, no longer a public one": ("src/car.h", 7),
        "new class Bus": ("src/car.h", 11),
        "honk() has a new signature: void honk(int times) → void honk(int times, bool loud = false)": ("src/car.h", 10),
        "honk() no longer calls start()": ("src/car.cpp", 6),
        "honk() now calls stop()": ("src/car.cpp", 6),
    }
    assert {(each.header.name, each.gained, each.lost) for each in report.reach} == {("vector", 2, 0), ("string", 0, 2)}
    assert not report.notes and {each.target.href for each in report.causes} == {None}


def test_the_macros_of_real_libraries_hide_nothing():
    macros = "#define BEGIN namespace lib { inline namespace v1 {\n#define END } }\n#define INLINE inline\n"
    header = """#pragma once
#include "macros.h"
#pragma once
BEGIN
struct Log {};
class DEPRECATED("x") Base {};
class LIB_EXPORT Table final /*base*/ {
  void flush() EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void put() { /*call*/ }
  /*member*/
};
void open();
void close();
END
"""
    new = header.replace("/*base*/", ": public Base").replace("/*call*/", "flush();")
    inline = '#include "table.h"\nBEGIN\nINLINE void open()\n{\n  ;\n}\nEND\n'
    files = {
        "macros.h": macros,
        "table.h": (header, new.replace("/*member*/", "Log log_ ABSL_GUARDED_BY(mutex_);")),
        "table-inl.h": edited(inline, "  ;", "  close();"),
        **{f"part.{ending}": ("", f"struct In_{ending} {{}};\n") for ending in ("ipp", "tpp", "inc")},
    }
    assert sorted(each.replace("lib::", "") for each in said(compare(files))) == [
        "Table now derives from Base",
        "Table::put() now calls Table::flush()",
        "new class In_inc",
        "new class In_ipp",
        "new class In_tpp",
        "new field Table::log_ (Log), so Table now uses Log",
        "open() now calls close()",
    ]


def test_what_only_follows_from_a_macro_or_a_move_gets_no_line():
    header = """#include "version.h"
namespace lib { inline namespace VERSION {
struct Part { union { int a; long b; }; };
typedef Part *Handle;
struct Whole { Part *part; };
inline int size(int count) { return count; }
inline int total() { return size(1); }
#if VERSION_2
struct Shown : Part {};
#endif
} }
"""
    new = "\n// Moved down.\n" + header.replace("Part *part", "struct Part* part").replace("count", "number")
    files = {
        "version.h": ("#define VERSION v1\n", "#define VERSION v2\n#define VERSION_2 1\n"),
        "lib.h": (header, new.replace("return size(1);", "int result = size(1); return result;")),
        "a/moved.h": ("struct Moved {};", None),
        "b/moved.h": (None, "struct Moved {};"),
        "local.c": ("int count();\nint f()\n{\n  return 0;\n}\n", "int count();\nint f()\n{\n  return count;\n}\n"),
        "body.h": ("void g();\nvoid h()\n{\n  g();\n}\n", "void g();\nvoid h();\n"),
    }
    report = compare(files)
    assert said(report) == ["new macro VERSION_2 = 1", "VERSION has a new value: v1 → v2"]
    assert report.notes == ("moved: a/moved.h → b/moved.h",)


def test_namesakes_are_told_apart():
    source = """#include "log.h"
namespace {
struct Helper {};
}
static void init()
{
}
int main()
{
}
TEST(Suite, Old) { a(); }
"""
    new = source.replace("Helper {", "Helper : Log {").replace("init()\n{", "init()\n{\n  put(1);")
    files = {
        "log.h": edited("struct Log {};\nvoid put(int);\n", "(int);", "(int);\nvoid put(char *);"),
        "one.cpp": (
            source.replace("struct Helper {};", "").replace("TEST", "void test"),
            source.replace("TEST", "void test"),
        ),
        "two.cpp": (source, new.replace("main()\n{", "main()\n{\n  init();").replace("Old) { a", "New) { b")),
    }
    assert sorted(said(compare(files))) == [
        "Helper now derives from Log",
        "deleted function TEST(Suite, Old)",
        "init() now calls put()",
        "main() now calls init()",
        "new class Helper",
        "new function TEST(Suite, New)",
        "new function put(char*)",
    ]


def test_overloads_that_all_change_keep_their_partners():
    old = "void f(ns::int128 *);\nvoid f(ns::uint128 *);\n"
    report = compare({"a.h": (old, old.replace("(ns::", "(ns::Nonnull<ns::").replace("*)", "*>)"))})
    assert sorted(each.count("uint128") for each in said(report)) == [0, 2]


def test_a_nested_base_has_not_the_arguments_of_its_scope():
    old = "template <class T> struct Outer {\n  struct First {};\n  struct Second {};\n};\n"
    assert said(compare({"a.h": edited(old, "Second {", "Second : First {")})) == [
        "Outer::Second now derives from Outer::First"
    ]


def test_renames_are_one_finding_each():
    body = (
        "#include <map>\nstatic void init() {}\nstruct Pool {\n  int size;\n  Pool *next();\n  void grow(Pool &);\n};\n"
    )
    user = '#include "pool.h"\nstruct A : Old {};\nstruct B { Old old; };\n'
    files = {
        "pool.h": (body, None),
        "arena.h": (None, body),
        "old.h": edited("struct Old {\n  void run(Old &);\n};\n", "Old", "New"),
        "user.h": (user, user.replace("pool", "arena").replace("Old", "New")),
    }
    assert sorted(each.removesuffix(" (likely)") for each in said(compare(files))) == [
        "Old was renamed to New",
        "pool.h was renamed to arena.h",
    ]


def test_comment_commands_neither_hide_nor_invent():
    new = "/** @file\n * The licence. */\nstruct A {};\n/// @cond\nstruct B {};\n/// @endcond\n/** \\class Ghost */\n"
    assert said(compare({"a.h": ("struct A {};", new + 'auto glob = "a/**@ab";\nstruct C {}; /* */')})) == [
        "new class B",
        "new class C",
        'new variable glob = "a/**@ab"',
        "a.h: description none → {+The licence.+}",
    ]


def test_other_languages_are_counted_in_a_note():
    report = compare({"a.h": ("", "struct A {};"), "mod.py": ("", "class B: pass"), "K.java": ("", "class K {}")})
    assert said(report) == ["new class A"] and any("2 changed files" in each for each in report.notes)


def test_a_changed_dox_file_is_counted_in_a_note():
    report = compare({"a.h": "", "groups.dox": ("", "/** @defgroup g G */")})
    assert any("not compared" in each and "groups.dox" in each for each in report.notes)


@pytest.mark.parametrize("text", [r"C:\data", r"`\n`", r"\u0000"])
def test_a_backslash_that_starts_no_command_is_quoted_as_written(text):
    (finding,) = compare({"a.h": ("/// Old.\nint f();", f"/// See {text}\nint f();")}).findings
    assert finding.values[1] == f"See {text}"


def test_a_project_without_c_is_refused_with_the_way_on():
    with pytest.raises(MapdiffError, match="--doxyfile"):
        compare({"mod.py": ("", "class B: pass")})


@pytest.mark.parametrize(
    ("settings", "found"),
    [
        ({}, "C Cpp Other Posix Windows"),
        ({"undefined": ("_WIN32", "__cplusplus")}, "C Other Posix"),
        ({"predefined": ("_WIN32",)}, "C Cpp Windows"),
    ],
)
def test_every_branch_is_read_that_the_config_leaves(settings, found):
    text = "#ifdef _WIN32\nstruct Windows {};\n#elif POSIX\nstruct Posix {};\n#else\nstruct Other {};\n#endif\n"
    text += "#ifdef __cplusplus\nstruct Cpp {};\n#else\nstruct C {};\n#endif\n#if 0\nstruct Dead {};\n#endif\n"
    assert said(compare({"a.h": ("", text)}, **settings)) == [f"new class {each}" for each in found.split()]


@pytest.mark.parametrize("saved", ["utf-8-sig", "utf-16", "latin-1", "\r\n", "\r"])
def test_sources_as_editors_save_them(saved):
    text = "// Café\n#if 2\n#include <map>\n#endif\nstruct A {};\nstruct B : A {};\n"
    data = text.replace("\n", saved).encode() if saved.isspace() else text.encode(saved)
    report = compare({"é $(x)/a b.h": ("struct A {};\nstruct B {};\n", data)})
    assert placed(report) == {
        "a b.h now includes <map>": ("é $(x)/a b.h", 3),
        "B now derives from A": ("é $(x)/a b.h", 6),
    }


def test_a_repository_from_its_first_commit_to_its_working_tree(repo, tmp_path):
    rules = '[[rule]]\nname = "no cycles"\ncycles = "files"\n'
    repo.commit({".mapdiff.toml": rules})
    repo.commit({"src/a.h": '#include "b.h"\n', "src/b.h": "", "tools/c.h": ""})
    first = run_json("--git", "HEAD~1..HEAD", "--build", "src", cwd=repo.path)
    assert [each["text"] for each in first["causes"]] == ["new file a.h", "new file b.h"]

    write(repo.path, {"src/b.h": '\n#include "a.h"\n'})
    write(tmp_path, {"secret.h": "struct Secret {};"})
    (repo.path / "src/link.h").symlink_to(tmp_path / "secret.h")
    before = repo.git("status", "--porcelain", "--ignored")
    done = run("--git", "HEAD", "--build", "--fail-on", "rule", "--format", "github", cwd=repo.path)
    assert done.returncode == 1 and "::error file=src/b.h,line=2" in done.stdout and "Secret" not in done.stdout
    assert repo.git("status", "--porcelain", "--ignored") == before


def test_macros_that_open_and_close_a_block_in_a_body_lose_no_later_function():
    macros = """#define BEGIN do {
#define END } while (0)
#define PRINT(args) BEGIN printf args; END
#define NOTE(args) BEGIN if (verbose) PRINT(args); END
#define CHECK_(ok, text) BEGIN if (!(ok)) { PRINT(("%s", text)); } else { NOTE(("%s", text)); } END
#define CHECK(ok) CHECK_((ok), "check("#ok")")
"""
    old = '#include "check.h"\nint stop(void);\nvoid first(void)\n{\n  CHECK(1);\n}\nvoid second(void)\n{\n  ;\n}\n'
    report = compare({"check.h": macros, "a.c": (old, old.replace("(1)", "(2)").replace("  ;", "  stop();"))})
    assert said(report) == ["second() now calls stop()"] and not report.warnings


def test_a_type_that_is_a_macro_keeps_its_name_in_a_signature():
    source = '#include "types.h"\nu8 parse(u8 *packet)\n{\n}\n'
    files = {
        "types.h": ("#define u8 unsigned char\n", "#define u8 uint8_t\n"),
        "a.c": edited(source, "packet", "packet, int size"),
    }
    assert said(compare(files)) == [
        "parse() has a new signature: u8 parse(u8* packet) → u8 parse(u8* packet, int size)",
        "u8 has a new value: unsigned char → uint8_t",
    ]


def test_a_static_function_is_not_renamed_when_another_file_gets_one_of_its_name():
    source = "static void closed(int code)\n{\n  log(code);\n}\n"
    new = source.replace("int code", "long code")
    found = said(compare({"a.c": (source, new), "b.c": (None, new.replace("log(", "warn("))}))
    assert "closed() has a new signature: void closed(int code) → void closed(long code)" in found


def test_a_list_that_a_macro_spells_out_shifts_no_later_line():
    old = "#define LIST(X) X(a, (int)) X(b, (int))\n#define X(name, list) int (*name) list;\nLIST(X)\n#undef X\n"
    assert placed(compare({"a.c": (old, old + "struct Late {};\n")})) == {"new class Late": ("a.c", 5)}


def test_a_base_that_becomes_a_member_is_found_in_a_header_that_is_not_included():
    car = "struct Car : Engine\n{\n};\n", "struct Car\n{\n  Engine engine;\n};\n"
    assert sorted(said(compare({"engine.h": "struct Engine {};\n", "car.h": car}))) == [
        "Car no longer derives from Engine",
        "new field Car::engine (Engine), so Car now uses Engine",
    ]


def test_an_edit_is_found_where_other_changed_files_have_the_old_and_the_new_function():
    busy, idle = (f"void run();\nstatic void init() {{ {body} }}\n" for body in ("run();", ""))
    files = {"a.c": (busy, idle), "b.c": (busy, busy + "// b"), "c.c": (idle, idle + "// c")}
    assert placed(compare(files)) == {"init() no longer calls run()": ("a.c", 2)}


@pytest.mark.parametrize("kind", ["enum lines", "struct lines", "union lines", "const enum lines"])
def test_a_prototype_without_names_is_no_overload(kind):
    source = f'#include "a.h"\nvoid draw({kind} style)\n{{\n  ;\n}}\n'
    files = {"a.h": f"void draw({kind});\nvoid stop(void);\n", "a.c": edited(source, "  ;", "  stop();")}
    assert said(compare(files)) == ["draw() now calls stop()"]


def test_an_edit_that_an_amalgamated_copy_repeats_is_one_line():
    header = "int size(int count);\n"
    files = {
        "all.h": edited(header + "int other();", "int count", "long count"),
        "src/size.h": edited(header, "int c", "long c"),
    }
    (change,) = compare(files).changes
    assert (change.location.path, change.details) == ("src/size.h", ("also in all.h",))


def test_namesakes_with_other_bodies_keep_their_own_lines():
    sources = {name: f"void run();\nstatic void init() {{ {name[0]} = 1; }}\n" for name in ("a.c", "b.c")}
    report = compare({name: edited(text, "1;", "1; run();") for name, text in sources.items()})
    assert [each.location.path for each in report.changes] == ["a.c", "b.c"]


@pytest.mark.parametrize(
    ("kind", "lines"),
    [
        ("declaration", ["new macro MOST = 2"]),
        ("text", ["stop(): [-Halts-]{+Stops+}."]),
        ("call", ["start() now calls stop()"]),
        ("include", ["a.h now includes <map>"]),
    ],
)
def test_each_kind_selects_its_own(kind, lines):
    old = "/// Halts.\nvoid stop();\ninline void start() {}\n"
    new = "#include <map>\n#define MOST 2\n" + old.replace("Halts", "Stops").replace("{}", "{ stop(); }")
    report = compare({"a.h": (old, new)}, kinds=(kind,))
    assert said(report) == lines and bool(report.reach) == (kind == "include")


def test_a_new_file_among_the_declarations_has_no_reach():
    report = compare(
        {"a.h": (None, "#include <map>\nvoid stop();"), "a.c": ("", '#include "a.h"')}, kinds=("declaration",)
    )
    assert (said(report), report.reach) == (["new file a.h"], ())


def test_a_call_follows_the_new_type_of_its_local_receiver():
    text = "struct Hen { int eggs(); };\nstruct Duck { int eggs(); };\ninline int count() { Hen b; return b.eggs(); }\n"
    assert sorted(said(compare({"a.h": edited(text, "Hen b", "Duck b")}))) == [
        "count() no longer calls Hen::eggs()",
        "count() now calls Duck::eggs()",
    ]


def test_the_new_type_of_a_field_is_told_once():
    text = "struct Hen {};\nstruct Duck {};\nstruct Farm { Hen bird; };\n"
    assert sorted(said(compare({"a.h": edited(text, "Hen bird", "Duck bird")}))) == [
        "Farm no longer uses Hen",
        "Farm::bird has a new type: Hen → Duck, so Farm now uses Duck",
    ]


def test_a_class_that_leaves_its_namespace_and_changes_is_still_one_class():
    old, new = "namespace lib { struct Sensor { int a; }; }", "struct Sensor { long b(); };"
    assert "lib::Sensor was renamed to Sensor" in said(compare({"a.h": (old, new)}))


def test_an_unchanged_definition_keeps_its_prototype_from_being_new_or_deleted():
    text = "static int half(int);\nint first;\nint second;\nstatic int half(int n) { return n / 2; }\n"
    assert said(compare({"a.c": edited(text, "static int half(int);", "")})) == []


def test_a_trailing_comment_and_one_that_names_its_class_from_afar_are_compared():
    trailing, afar = "int a; ///< One\n/// more.\nint b;\n", "struct S {};\nint c;\n/** @struct S\nOld. */\nint d;\n"
    files = {"a.h": edited(trailing, "more", "less"), "b.h": edited(afar, "Old", "New")}
    assert sorted(said(compare(files))) == ["S: [-Old-]{+New+}.", "a: One [-more-]{+less+}."]


def test_a_comment_on_what_another_file_declares_is_not_given_to_its_neighbour():
    source = "/** @fn void Log::open()\nOpens. */\nvoid other() {}\n/** @cond X\nUnseen. */\nvoid last() {}\n"
    new = source.replace("Opens", "Starts").replace("Unseen", "Hidden")
    assert said(compare({"log.cpp": (source, new)})) == ["Log::open(): [-Opens-]{+Starts+}."]


def test_a_friend_is_one_function_with_its_prototype_and_its_definition():
    friend = "class B { friend void f(B); };\n"
    files = {
        "b.h": edited(friend, "(B)", "(B, int)"),
        "b.cpp": edited('#include "b.h"\nvoid f(B) {}', "(B)", "(B, int)"),
    }
    (change,) = compare(files).changes
    assert change.breaking and change.text.startswith("f() has a new signature")
    assert (
        said(compare({"f.h": "void f(B);", "b.h": (f'#include "f.h"\n{friend}', '#include "f.h"\nclass B {};')})) == []
    )


def test_a_namespace_gains_its_first_comment():
    assert said(compare({"a.h": ("namespace n {}", "/// Nets.\nnamespace n {}")})) == [
        "n: description none → {+Nets.+}"
    ]


TAP, VALVE = "struct Tap { int litres_a_minute; };", "struct Valve { int turns_to_close; };"


@pytest.mark.parametrize(
    ("new", "others"),
    [
        (f"namespace core {{ {VALVE} }}\n/** Core. */ namespace taps {{ {TAP} }}", {}),
        (f"/** Core. */ namespace taps {{ {TAP} {VALVE} }}", {"b.h": "namespace core { int rest; }"}),
        (f"/** Core. */ namespace taps {{ {TAP} {VALVE} }}", {"b.h": "namespace taps { int first; }"}),
        (f"/** Core. */ namespace taps {{ {TAP} }}\n/** Core. */ namespace valves {{ {VALVE} }}", {}),
    ],
)
def test_a_namespace_that_stays_or_is_split_was_not_renamed(new, others):
    report = compare({"a.h": (f"/** Core. */ namespace core {{ {TAP} {VALVE} }}", new), **others}, kinds=["text"])
    assert {"core: description [-Core.-] → none", "taps: description none → {+Core.+}"} <= set(said(report))


def test_a_further_branch_reads_as_one():
    new = "#if WIDE\n#define N 2\n#else\n#define N 1\n#endif\n"
    assert said(compare({"a.h": ("#define N 1\n", new)})) == ["N now has another value under an #if: 2"]


def test_an_enumerator_elsewhere_in_its_enum_is_no_rename():
    text = "enum { MSG_START, MSG_STOP, MSG_TASKS_LEFT };\nint known(int m) { return m == MSG_TASKS_LEFT; }"
    new = (
        text.replace(", MSG_TASKS_LEFT", "")
        .replace("MSG_STOP", "MSG_TASK_UPDATE, MSG_STOP")
        .replace("S_LEFT", "_UPDATE")
    )
    assert sorted(said(compare({"a.c": (text, new)}))) == [
        "deleted enumerator MSG_TASKS_LEFT",
        "new enumerator MSG_TASK_UPDATE",
    ]


def test_a_changed_text_is_placed_on_the_edited_line_of_its_comment():
    source = '#include "a.h"\n/**\n * Plays.\n * @param n Times.\n */\nvoid play(int n) {}\n'
    report = compare({"a.h": "/// Sounds.\nvoid play(int n);", "a.c": edited(source, "Times", "Rounds")})
    assert list(placed(report).values()) == [("a.c", 4)]


def test_an_input_that_matches_nothing_keeps_a_gate_from_passing(repo):
    repo.commit({".mapdiff.toml": '[build]\ninput = ["inclde", "src"]\n', "include/a.h": "void f();", "src/a.c": ""})
    repo.commit({"include/a.h": ""})
    done = run("--git", "HEAD^!", "--build", "--fail-on", "breaking", cwd=repo.path)
    assert done.returncode == 2 and '"inclde"' in done.stderr


@pytest.mark.parametrize(
    "overload",
    [
        "template <class T, enable_if_t<{}<T>::value, int> = 0> void put(T);",
        "template <class T> enable_if_t<{}<T>::value> put(T);",
        "template <class T> void put(T, enable_if_t<{}<T>::value>* = 0);",
    ],
)
def test_templates_that_differ_only_in_a_trait_are_two_overloads(overload):
    old = overload.format("std::is_enum")
    (change,) = compare({"a.h": (old, f"{old}\n{overload.format('std::is_integral')}")}).changes
    assert (change.change, change.location.line) == ("added", 2)


def test_an_unnamed_struct_that_gets_a_name_keeps_its_fields():
    fields = "typedef struct { int size; char *body; }"
    report = compare({"a.h": (f"{fields} *List;", f"{fields} list;\ntypedef list *List;")})
    assert sorted(said(report)) == ["List has a new type: struct {…}* → list*", "new class list"]


def test_a_comment_of_several_lines_does_not_end_a_macro():
    macro = "#define NAMED \\\n{}    const char *name() {{ return 0; }}\n".format
    assert not compare({"a.h": (macro(""), macro("    /* Gives \\\n       it. */ \\\n"))}).changes


def test_a_struct_is_known_again_through_its_renamed_typedef():
    struct, user = "typedef struct hdr_s { unsigned seconds; unsigned micros; } hdr_t;\n", "int size(hdr_t *first);\n"
    moved = struct.replace("hdr", "net_hdr").replace("micros;", "micros; char result;")
    files = {"a.h": (struct + user, user.replace("hdr", "net_hdr")), "b.h": ("", moved)}
    assert "hdr_s was renamed to net_hdr_s, and moved from a.h to b.h" in said(compare(files))


def test_a_specialization_keeps_its_name_when_its_parameter_is_renamed():
    box = "template <class {0}> struct Box<{0}*> {{ int size() {{ return sizeof(long) * items_in_a_box; }} }};".format
    assert said(compare({"a.h": (box("T"), box("U"))})) == []


def test_very_many_altered_overloads_are_paired_in_their_order():
    old, new = ("\n".join(f"void put({kind}{at} item);" for at in range(60)) for kind in ("Old", "New"))
    lines = {f"put() has a new signature: void put(Old{at} item) → void put(New{at} item)" for at in range(60)}
    assert set(said(compare({"a.h": (old, new)}))) == lines
