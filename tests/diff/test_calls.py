"""Which function a new call in a body means."""

import pytest

from tests.diff.sources import compare, edited
from tests.support import said

HEADER = """#include <memory>
#include <string>
struct Log { void open(); void clear(); static void reset(); };
struct Gate { void open(); };
struct FileLog : Log {};
struct Both : Log, Gate { void open(); };
template <class T> struct Handle { T *operator->(); };
struct App { Log log; Gate *gate; std::unique_ptr<Log> owned; void start(); void open(); };
namespace net { void open(); void move(); }
void stop();
"""
SOURCE = """#include "app.h"
void App::start()
{
    ;
}
"""


@pytest.mark.parametrize(
    ("statement", "callees"),
    [
        ("open();", ["App::open"]),
        ("this->open();", ["App::open"]),
        ("net::open();", ["net::open"]),
        ("Log::reset();", ["Log::reset"]),
        ("log.open();", ["Log::open"]),
        ("gate->open();", ["Gate::open"]),
        ("owned->open();", ["Log::open"]),
        ("Gate log; log.open();", ["Gate::open"]),
        ("FileLog file; file.open();", ["Log::open"]),
        ("App *other = this; other->gate->open();", ["Gate::open"]),
        ("auto made = std::make_unique<Gate>(); made->open();", ["Gate::open"]),
        ("std::move(log); stop();", ["stop"]),
        ("std::string text; text.clear(); stop();", ["stop"]),
        ("void (*stop)() = nullptr; stop(); open();", ["App::open"]),
        ("{ Gate log; } log.open();", ["Log::open"]),
        ("Both both; both.Gate::open();", ["Gate::open"]),
        ("Handle<Gate> held; held->open();", ["Gate::open"]),
        ("std::vector<Gate> all; all.begin()->open();", ["Gate::open"]),
        ("static_cast<Gate*>(0)->open();", ["Gate::open"]),
        ("((Log*)gate)->open();", ["Log::open"]),
        ("auto made = new Gate; made->open();", ["Gate::open"]),
        ("gate[0].open();", ["Gate::open"]),
        ("Gate().open();", ["Gate::open"]),
        ("stop<<<1, 2>>>();", ["stop"]),
        ("atexit(stop); open();", ["App::open"]),
    ],
)
def test_a_name_is_looked_up_as_a_compiler_would(statement, callees):
    report = compare({"app.h": HEADER, "app.cpp": edited(SOURCE, "    ;", f"    {statement}")})
    assert said(report) == [f"App::start() now calls {each}()" for each in callees]


def test_a_test_calls_the_methods_of_its_fixture():
    source = "struct Other { void fill(); };\nstruct Table { void fill(); };\nTEST_F(Table, Grows)\n{\n    ;\n}\n"
    report = compare({"table_test.cc": edited(source, "    ;", "    fill();")})
    assert said(report) == ["TEST_F(Table, Grows) now calls Table::fill()"]


def test_a_function_with_the_name_of_its_namespace_is_no_constructor():
    source = edited("namespace trace { void trace(); }\nvoid run() { ; }", "{ ; }", "{ trace::trace(); }")
    assert [each.text for each in compare({"a.cpp": source}).changes] == ["run() now calls trace::trace()"]


def test_the_handlers_of_a_function_try_block_are_part_of_its_body():
    source = edited("void stop();\nvoid run() try {} catch (int) {} catch (...) { ; }", "{ ; }", "{ stop(); }")
    assert said(compare({"a.cpp": source})) == ["run() now calls stop()"]
