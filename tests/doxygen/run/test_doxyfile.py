"""What is made of a project's Doxyfile. Doxygen does not run here."""

import pytest

from mapdiff.doxygen.run.doxyfile import Doxyfile, adapted, read_doxyfile
from mapdiff.errors import MapdiffError
from tests.support import write

PROJECT = {"CMakeLists.txt": "", "src/a.h": "", "docs/guide.md": "", "docs/theme/a b.css": ""}


def read(tmp_path, text, path="docs/Doxyfile", files=None, checkout=None):
    top = write(tmp_path / "project", PROJECT | {path: text} | (files or {}))
    return read_doxyfile(str(top / path), str(top), path, checkout)


@pytest.mark.parametrize(
    ("text", "start", "inputs"),
    [
        ("INPUT = ../src", "docs", ["../src"]),
        ("INPUT = src docs", ".", ["src", "docs"]),
        ("INPUT = ..", "docs", [".."]),
        ("INPUT = ../../project/src", "docs", ["../../project/src"]),
        ("INPUT = .\nRECURSIVE = YES", ".", ["."]),
        ("INPUT = .\nHTML_EXTRA_FILES = guide.md", "docs", ["."]),
        ('\ufeffINPUT = "src" \\\r\n  docs\r\n# INPUT = other \\\nINPUT += more \\', ".", ["src", "docs", "more"]),
        ("INPUT = @PROJECT_SOURCE_DIR@/src", ".", ["./src"]),
        ("INPUT = @CMAKE_CURRENT_SOURCE_DIR@", ".", ["."]),
        ("INPUT = @CMAKE_CURRENT_SOURCE_DIR@/../src guide.md", "docs", ["./../src", "guide.md"]),
        ('INPUT = "${Pump_SOURCE_DIR}/src" guide.md', "docs", ["../src", "guide.md"]),
        ("INPUT = @top_srcdir@/src @top_builddir@/v.h", ".", ["./src", "../build-folder/v.h"]),
        ("INPUT = $(SRCDIR)/src $(MORE)", "docs", ["../src", "$(MORE)"]),
        ("INPUT = @PUMP_HOME@/src", ".", ["./src"]),
        ("PROJECT_NUMBER = @VERSION@\nINPUT = /work/pump/src /work/pumps", ".", ["./src", "/work/pumps"]),
    ],
)
def test_where_paths_start(tmp_path, text, start, inputs):
    doxyfile = read(tmp_path, text + "\n", checkout="/work/pump")
    top = tmp_path / "project"
    found = [(top / doxyfile.start / each).resolve() for each in doxyfile.settings["INPUT"]]
    assert found == [(top / start / each).resolve() for each in inputs]


def test_a_doxyfile_that_is_run_from_a_build_folder(tmp_path):
    assert read(tmp_path, "INPUT = ../src", "Doxyfile").start == "build"


@pytest.mark.parametrize(
    "include",
    [
        "@INCLUDE = base.cfg",
        "@INCLUDE = docs/base.cfg",
        "@INCLUDE = @CMAKE_BINARY_DIR@/docs/base.cfg",
        "@INCLUDE = made",
    ],
)
def test_includes_are_put_in_place(tmp_path, include):
    files = dict.fromkeys(["docs/base.cfg", "docs/made.in"], "INPUT = @UNFILLED@\nRECURSIVE = YES")
    settings = read(tmp_path, f"{include}\nINPUT = src", files=files).settings
    assert settings == {"INPUT": ["src"], "RECURSIVE": ["YES"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("INPUT = src @DOXYGEN_INPUT@", "INPUT has @DOXYGEN_INPUT@.*@INCLUDE = docs/Doxyfile and then sets INPUT"),
        ("INPUT_FILTER = @PYTHON@ f.py", "INPUT_FILTER has @PYTHON@"),
        ("@INCLUDE = absent", "@INCLUDE = absent: no such file"),
        ("@INCLUDE = Doxyfile", "including itself"),
        ("cmake_minimum_required(VERSION 3.20)", "no Doxyfile"),
        ('FILTER_PATTERNS = "*.py=absent-filter -a"', "the filter absent-filter is neither"),
    ],
)
def test_bad_doxyfiles(tmp_path, text, cause):
    with pytest.raises(MapdiffError, match=cause):
        adapted(read(tmp_path, text), str(tmp_path / "project"), "out", "log")


def test_what_changes_for_the_copy(tmp_path):
    text = f"""INPUT = ../src
        HTML_HEADER = downloaded.html
        HTML_EXTRA_STYLESHEET = "theme/a b.css" downloaded.css
        EXCLUDE_PATTERNS = */{tmp_path.name}/* */tests/*
        GENERATE_LATEX = YES"""
    top = tmp_path / "project"
    settings = Doxyfile(adapted(read(tmp_path, text), str(top), "out", "log"), "").settings
    assert (settings["HTML_HEADER"], settings["HTML_EXTRA_STYLESHEET"]) == ([], ["theme/a b.css"])
    assert settings["EXCLUDE_PATTERNS"] == [f"{tmp_path.as_posix()}*/{tmp_path.name}/*", "*/tests/*"]
    assert settings["GENERATE_LATEX"] == ["NO"]
