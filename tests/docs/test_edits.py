"""What is one edit, on real Doxygen output."""

import pytest

import mapdiff
from tests.projects import CALLS, EVIDENCE, changes, copy_with, docs, plainly
from tests.support import said

EACH_EVIDENCE = pytest.mark.parametrize("evidence", EVIDENCE)
PARTS = "struct Engine {};\nstruct Wheel {};\nstruct Thing {};\n"


def cause(report, text):
    (found,) = (each for each in report.changes if text in each.text)
    return found


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    old = PARTS + "struct Car : Engine {};\nstruct Cart : Thing {\n    Wheel wheel;\n};\nstruct Toy : Thing {};\n"
    new = PARTS + "struct Car {\n    Engine engine;\n};\nstruct Cart : Thing, Engine {\n    Wheel wheel;\n};\n"
    new += "struct Toy : private Thing {};\nstruct Bike {\n    Wheel wheel;\n    void ride();\n};\n"
    return docs(tmp_path_factory.mktemp("classes"), {"a.h": old}, {"a.h": new}, "DOT_CLEANUP=NO")


@EACH_EVIDENCE
def test_bases_are_told_from_members(classes, tmp_path, evidence):
    report = mapdiff.compare_paths(*copy_with(classes, tmp_path, evidence))
    access = ["Toy now has Thing as a private base, no longer a public one"] * (evidence != "maps")
    use = "new field Car::engine (Engine), so " * (evidence != "maps") + "Car now uses Engine"
    expected = ["Car no longer derives from Engine", use, "Cart now derives from Engine", "new class Bike"]
    assert plainly(report) == sorted([*expected, *access])
    bike = cause(report, "Bike")
    assert [each.name for each in bike.brought] == ["Wheel"]
    assert bike.dependencies == (("uses", bike.brought[0]),)


def test_a_class_is_placed_on_the_line_that_names_the_target(classes):
    report = mapdiff.compare_paths(*classes)
    lines = [cause(report, text).location[:2] for text in ("Car no longer", "Car now", "Bike")]
    assert lines == [("a.h", 4), ("a.h", 5), ("a.h", 11)]


def test_removing_the_last_base_adds_nothing(tmp_path):
    trees = docs(tmp_path, {"a.h": PARTS + "struct Car : Engine {};\n"}, {"a.h": PARTS + "struct Car {};\n"})
    report = mapdiff.compare_paths(*trees)
    assert (said(report), report.fails("added")) == (["Car no longer derives from Engine"], False)


@pytest.mark.parametrize("settings", ["HAVE_DOT=NO", "TEMPLATE_RELATIONS=YES DOT_IMAGE_FORMAT=svg UML_LOOK=YES"])
def test_another_instance_of_a_template_as_base(tmp_path, settings):
    text = "template <class T> struct Box {};\nstruct Crate : Box<int> {};\nstruct Tin : Box<int> {};\n"
    trees = docs(tmp_path, {"a.h": text}, {"a.h": text.replace("Tin : Box<int>", "Tin : Box<long>")}, settings)
    assert changes(trees) == ["Tin no longer derives from Box<int>", "Tin now derives from Box<long>"]


def test_built_in_diagram_alone(tmp_path):
    text = PARTS + "struct Car : Engine {};\nstruct Van : Car {};\n"
    trees = docs(tmp_path, {"a.h": text}, {"a.h": text.replace("Car : Engine", "Car : Thing")}, "HAVE_DOT=NO")
    pages = [(tree / "structCar.html").rename(tmp_path / f"{tree.name}.html") for tree in trees]
    found = said(mapdiff.compare_paths(*pages))
    assert found == ["Car no longer derives from Engine (likely)", "Car now derives from Thing (likely)"]


@pytest.fixture(scope="module", params=["", "SHORT_NAMES=YES"])
def twins(request, tmp_path_factory):
    old = {"a/impl.h": "#include <set>\n", "b/impl.h": "#include <map>\n", "m.h": '#include "a/impl.h"\n'}
    old |= {"main.cpp": '#include "m.h"\n#include "z.h"\n', "z.h": "#include <deque>\n"}
    edits = {"m.h": '#include "b/impl.h"\n', "z.h": '#include <deque>\n#include "m.h"\n'}
    return docs(tmp_path_factory.mktemp("twins"), old, edits, f"DOT_CLEANUP=NO {request.param}")


@EACH_EVIDENCE
def test_files_of_one_name_are_told_apart(twins, tmp_path, evidence):
    found = changes(copy_with(twins, tmp_path, evidence))
    assert found == ["m.h no longer includes a/impl.h", "m.h now includes b/impl.h", "z.h now includes m.h"]


def test_includes_that_doxygen_skips(tmp_path):
    guard = "#ifndef A_H\n#define A_H\n"
    new = guard + "#ifdef _WIN32\n#include <windows.h>\n#include <list>\n#endif\n#if 0\n#include <never>\n#endif\n"
    new += "// #include <line>\n/*\n#include <block>\n*/\n#include <set>\n#endif\n"
    report = mapdiff.compare_paths(*docs(tmp_path, {"a.h": guard + "#include <list>\n#endif\n"}, {"a.h": new}))
    assert plainly(report) == [
        "a.h now includes <list> only conditionally",
        "a.h now includes <set>",
        "a.h now includes <windows.h> (conditional)",
    ]
    windows = cause(report, "windows")
    assert (windows.conditional, windows.location.line, windows.maps, windows.place.map) == (True, 4, (), "a_8h.html")
    assert {(each.header.name, each.gained, each.lost) for each in report.reach} == {
        ("set", 1, 0),
        ("list", 0, 0),
        ("windows.h", 1, 0),
    }


@pytest.fixture(scope="module")
def renamed(tmp_path_factory):
    def project(file, name):
        header = f'#include "parts.h"\n#include <set>\nstruct {name} : Thing {{\n'
        header += "    Wheel wheel;\n    void turn() { oil(); }\n};\n"
        user = f'#include "{file}"\nstruct Car {{\n    {name} front;\n}};\n'
        return {
            "parts.h": PARTS + "inline void oil() {}\n",
            file: header,
            "car.h": user,
            "main.cpp": f'#include "{file}"\n',
        }

    edits = project("shaft.h", "Shaft") | {"axle.h": None}
    return docs(tmp_path_factory.mktemp("renamed"), project("axle.h", "Axle"), edits, f"{CALLS} DOT_CLEANUP=NO")


@EACH_EVIDENCE
def test_a_rename_is_one_finding(renamed, tmp_path, evidence):
    report = mapdiff.compare_paths(*copy_with(renamed, tmp_path, evidence))
    assert plainly(report) == ["Axle was renamed to Shaft", "axle.h was renamed to shaft.h"]
    file = cause(report, "axle.h")
    assert (file.aspect, file.old.href, file.new.href) == ("renamed", "axle_8h.html", "shaft_8h.html")
    assert (file.details, report.reach) == (("2 uses of it respelled",) * (evidence == "maps"), ())


@pytest.fixture(scope="module")
def functions(tmp_path_factory):
    old = {
        "a.h": "void beep();\nvoid blink();\nvoid run(int n = 0);\nvoid stop(int n);\n",
        "a.c": '#include "a.h"\nstatic void init() { beep(); }\nvoid run(int n) { init(); }\n'
        "void stop(int n) { beep(); }\n",
        "b.c": '#include "a.h"\nstatic void init() { beep(); }\nvoid beep() {}\nvoid blink() {}\n'
        "void go() { init(); }\n",
    }
    source = old["a.c"].replace("init() { beep", "init() { blink").replace("{ init(); }", "{ init(); beep(); }")
    edits = {"a.c": source.replace("stop(int n)", "stop(long n)"), "a.h": old["a.h"].replace("stop(int", "stop(long")}
    return docs(tmp_path_factory.mktemp("functions"), old, edits, f"{CALLS} EXTRACT_STATIC=YES DOT_CLEANUP=NO")


@EACH_EVIDENCE
def test_each_function_is_one_however_many_pages_it_has(functions, tmp_path, evidence):
    found = changes(copy_with(functions, tmp_path, evidence))
    signature = " has a new signature: void stop(int n) → void stop(long n)"
    assert found == [
        "init() in a.c no longer calls beep()",
        "init() in a.c now calls blink()",
        "run() now calls beep()",
        "stop()" + (": new anchor, so likely a new signature" if evidence == "maps" else signature),
    ]


@pytest.mark.parametrize("settings", [CALLS, "REFERENCES_RELATION=YES"])
def test_overloads_and_new_functions(tmp_path, settings):
    old = "inline void log() {}\ninline void tick() { log(); }\n"
    old += "inline void put(int a) {}\ninline void put(int a, int b) {}\n"
    new = old.replace("int b) {}", "int b) {\n    log();\n}") + "inline void fresh() { tick(); }\n"
    report = mapdiff.compare_paths(*docs(tmp_path, {"a.h": old}, {"a.h": new}, settings))
    assert sorted(said(report)) == ["new function fresh()", "put(int, int) now calls log()"]
    assert (cause(report, "put").location.line, cause(report, "fresh").brought[0].text) == (5, "tick()")


@pytest.fixture(scope="module")
def layers(tmp_path_factory):
    old = {"db/db.h": '#include "util/log.h"\n#include <map>\n', "util/log.h": "#include <set>\n"}
    old |= {"app/main.cpp": '#include "util/log.h"\n', "util/text.h": "#include <string>\n"}
    edits = {"util/log.h": '#include <set>\n#include "db/db.h"\n', "util/text.h": "#include <list>\n"}
    return docs(tmp_path_factory.mktemp("layers"), old, edits)


def test_an_include_that_closes_a_cycle(layers):
    report = mapdiff.compare_paths(*layers, ignore="text.h")
    assert said(report) == ["log.h now includes db.h"]
    assert report.causes[0].details == ("so util/ now depends on db/",)
    cycles = [(each.change, each.relation, [ref.name for ref in each.path]) for each in report.cycles]
    assert cycles[0] == ("added", "includes", ["log.h", "db.h"])
    assert [each[:2] for each in cycles[1:]] == [("added", "depends")]
    assert {(each.header.name, each.gained, each.exact) for each in report.reach} == {
        ("db.h", 2, True),
        ("map", 2, True),
    }


def test_directory_dependencies_in_their_own_words(layers):
    assert changes(layers, kinds="directory") == ["util/ now depends on db/"]


def test_ignore_matches_paths(layers):
    assert changes(layers, ignore="db/*") == ["text.h no longer includes <string>", "text.h now includes <list>"]


def test_a_call_that_is_only_likely_is_no_real_change(tmp_path):
    def source(name, call):
        return f'#include "a.h"\nnamespace n {{\nstatic void init() {{ {call} }}\nvoid {name}() {{ init(); }}\n}}\n'

    header = "namespace n {\ninline void beep() {}\ninline void blink() {}\n}\n"
    old = {"a.h": header, "a.cpp": source("run", "beep();"), "b.cpp": source("go", "beep();")}
    trees = docs(tmp_path, old, {"a.cpp": source("run", "beep(); blink();")}, f"{CALLS} EXTRACT_STATIC=YES")
    report = mapdiff.compare_paths(*trees)
    assert (said(report), report.set_aside) == ([], ("n::init() now calls n::blink() (likely)",))


@pytest.mark.parametrize(
    ("text", "old", "new", "found"),
    [
        ('void save() {}\nvoid run() {\n    puts("save");@\n}', "", " save();", ["run() now calls save()"]),
        (
            "int size() { return 0; }\nint f(int n) {\n    return @;\n}",
            "n",
            "n ? f(n - 1) : size()",
            ["f() now calls size()"],
        ),
        ("namespace @ {\nstruct Foo {};\n}", "v1", "v2", ["v1::Foo was renamed to v2::Foo"]),
        (
            "void f(int a,\n       @ b);\nvoid g() { f(1, 2); }",
            "int",
            "long",
            ["f() has a new signature: void f(int a, int b) → void f(int a, long b)"],
        ),
        (
            "struct A {};\nstruct B {};\ntypedef @ Base;\nstruct D : Base {};",
            "A",
            "B",
            ["Base has a new type: A → B"],
        ),
        ("@#include <map>\n#include <set>", "", "/** Said before. */ ", []),
    ],
    ids=["string", "recursion", "namespace", "signature", "alias", "comment"],
)
def test_the_listing_is_read_as_a_source_is(tmp_path, text, old, new, found):
    files = ({"a.h": text.replace("@", each) + "\n"} for each in (old, new))
    assert changes(docs(tmp_path, *files, f"{CALLS} DOT_CLEANUP=NO")) == found


def test_references_that_lead_to_lines(tmp_path):
    old = "int g() { return 1; }\nint h() { return 2; }\nint f() { return g(); }\nint e() { return g(); }\n"
    new = "int unrelated;\n" + old.replace("e() { return g", "e() { return h")
    trees = docs(tmp_path, {"a.cpp": old}, {"a.cpp": new}, "REFERENCES_RELATION=YES SOURCE_BROWSER=YES")
    assert changes(trees) == ["e() no longer calls g()", "e() now calls h()", "new variable unrelated (int)"]


def test_things_that_only_have_a_name_or_a_library_in_common(tmp_path):
    library = "#include <string>\n#include <vector>\n"
    old = {"net/util.h": "#include <set>\nint port;\nint host;\n", "json.cpp": library}
    edits = {
        "net/util.h": None,
        "gfx/util.h": "#include <map>\nint red;\nint blue;\n",
        "json.cpp": None,
        "net.cpp": library,
    }
    assert changes(docs(tmp_path, old, edits)) == [
        "deleted file json.cpp",
        "deleted file net/util.h",
        "new file gfx/util.h",
        "new file net.cpp",
    ]


def test_a_conditional_include_breaks_rules_and_closes_a_cycle(tmp_path):
    old = {"core/a.h": "#include <set>\n", "io/b.h": '#include "core/a.h"\n'}
    trees = docs(tmp_path, old, {"core/a.h": '#include <set>\n#ifdef DEBUG\n#include "io/b.h"\n#endif\n'})
    config = tmp_path / "rules.toml"
    config.write_text('[[rule]]\nname = "layers"\nlayers = ["io/*", "core/*"]\n[[rule]]\nname = "no"\ncycles = "files"')
    report = mapdiff.compare_paths(*trees, config=config)
    assert [(each.rule, each.location.line) for each in report.violations] == [("layers", 3), ("no", 3)]
    assert report.cycles[0].conditions == ("defined(DEBUG)",)


def test_maps_alone_know_a_specialisation_that_gains_a_parameter(tmp_path):
    head = "struct Base {};\ntemplate <class... T> struct List {};\ntemplate <class T> struct Of {};\n"
    old = head + "template <class T> struct Of<List<T>> : Base {};\n"
    new = head + "template <class T, class A> struct Of<List<T, A>> : Base {};\n"
    trees = copy_with(docs(tmp_path / "built", {"a.h": old}, {"a.h": new}), tmp_path, "maps")
    assert changes(trees) == ["Of< List< T > > was renamed to Of< List< T, A > >"]
