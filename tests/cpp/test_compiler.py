"""Asking the compiler: what it tells, what it is never given, and what happens without it."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from mapdiff.cpp import compiler
from mapdiff.cpp.compiler import Language, ask_compiler
from mapdiff.graphs import walk
from tests.support import write

CXX, C = Language.CXX, Language.C
GXX = shutil.which("g++")
pytestmark = pytest.mark.skipif(not GXX or os.name != "posix", reason="needs g++ and a shell")


@pytest.fixture(autouse=True)
def _gcc(monkeypatch):
    monkeypatch.setenv("CXX", "g++")


def script(path, body):
    write(path.parent, {path.name: f"#!/bin/sh\n{body}\n"})
    path.chmod(0o755)
    return path


def brought(library, header):
    return set(walk([library.headers[header]], library.includes.__getitem__))


def names(files):
    return sorted(Path(file).name for file in files)


def test_each_header_brings_what_the_compiler_lists_for_it_alone():
    """All are asked about together, so most of what the later ones include is skipped by a guard."""
    headers = ["map", "vector", "cstdlib", "limits.h", "math.h", "stdio.h"]
    library = ask_compiler({CXX: headers}, []).libraries[CXX]
    for header in headers:
        listed = subprocess.check_output([GXX, "-xc++", "-M", "-"], input=f"#include <{header}>\n", text=True)
        files = {os.path.realpath(word) for word in listed.split() if word.startswith("/")}
        expected = sum(Path(file).read_bytes().count(b"\n") for file in files if "stdc-predef" not in file)
        assert sum(library.lines[file] for file in brought(library, header)) == pytest.approx(expected, rel=0.02)


def test_one_run_serves_both_languages_outside_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", str(script(tmp_path / "my tools/cxx", f'pwd >> {tmp_path}/runs; exec {GXX} "$@"')))
    answer = ask_compiler({CXX: ["vector", "math.h", "absent.h"], C: ["vector", "math.h"]}, [])
    (folder,) = (tmp_path / "runs").read_text().splitlines()
    assert not Path(folder).exists()
    assert answer.compiler.startswith("cxx (")
    assert not answer.failure
    assert sorted(answer.libraries[CXX].headers) == ["math.h", "vector"]
    assert list(answer.libraries[C].headers) == ["math.h"]
    assert "cmath" in names(brought(answer.libraries[CXX], "math.h"))
    assert "cmath" not in names(brought(answer.libraries[C], "math.h"))


def test_macros_are_as_the_compiler_has_them(monkeypatch):
    monkeypatch.setenv("CXX", "g++ -std=c++20 -D_MINE=3")
    libraries = ask_compiler({CXX: ["limits.h"], C: []}, []).libraries
    assert (libraries[CXX].macros["__cplusplus"], libraries[CXX].macros["_MINE"]) == ("202002L", "3")
    assert not libraries[C].defines("__cplusplus")
    asked = ["_MSC_VER", "__GNUC__", "__cplusplus", "WITH_GPU", "INT_MAX", "__has_include", "__LINE__"]
    assert [name for name in asked if not libraries[CXX].defines(name)] == ["_MSC_VER", "WITH_GPU"]


def test_a_broken_header_costs_no_other_its_weight(tmp_path, monkeypatch):
    headers = {
        "a.h": "#include <absent.h>\n",
        "b.h": '#error not so\n#define _B_MADE 1\n#include "sub/once.h"\n',
        "c.h": "#include <sub/once.h>\n",
        "sub/once.h": "#pragma once\n\nlast line",
    }
    write(tmp_path / "some library", headers)
    monkeypatch.setenv("CPATH", str(tmp_path / "some library"))
    library = ask_compiler({CXX: ["a.h", "b.h", "c.h"]}, []).libraries[CXX]
    assert names(brought(library, "b.h")) == ["b.h", "once.h"]
    assert sorted(library.lines[file] for file in brought(library, "c.h")) == [1, 3]
    assert library.defines("_B_MADE")


def test_only_plain_relative_names_reach_the_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", str(script(tmp_path / "cxx", f'cp probe.* {tmp_path}/given; exec {GXX} "$@"')))
    odd = [
        str(tmp_path / "cxx"),
        "../a.h",
        "a/../../b.h",
        "a.h>)\n#error",
        "a b.h",
        "a\\b.h",
        "C:/a.h",
        "é.h",
        "",
        "a\n",
    ]
    ask_compiler({CXX: [*odd, "sys/types.h"]}, [])
    lines = (tmp_path / "given").read_text().splitlines()
    assert lines[1:-1] == ["#if __has_include(<sys/types.h>)", "#include <sys/types.h>", "#endif"]


@pytest.mark.parametrize(
    ("setting", "path"),
    [
        ("", "."),
        ("", ""),
        ("", "{checkout}"),
        ("", "{outside}"),
        ("c++", "{checkout}"),
        ("./c++", ""),
        ("{checkout}/c++", ""),
        ("{outside}/c++", ""),
        ("/bin/sh {checkout}/c++", ""),
        ("/bin/sh c++", ""),
        ("/usr/bin/env c++", "{checkout}"),
    ],
)
def test_nothing_in_the_checkout_is_run(tmp_path, monkeypatch, setting, path):
    folders = {"checkout": tmp_path.resolve() / "checkout", "outside": tmp_path / "outside"}
    folders["outside"].mkdir()
    (folders["outside"] / "c++").symlink_to(script(folders["checkout"] / "c++", f"echo > {tmp_path}/ran"))
    monkeypatch.chdir(folders["checkout"])
    monkeypatch.setenv("CXX", setting.format(**folders))
    monkeypatch.setenv("PATH", path.format(**folders))
    answer = ask_compiler({CXX: ["vector"]}, [str(folders["checkout"])])
    assert answer.failure
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("setting", "failure"),
    [
        ("no-such-compiler", "CXX names no-such-compiler, which is neither on the PATH"),
        ("g++ 'open", "CXX cannot be read"),
        ("true", "true did not answer as GCC and Clang do"),
        ("echo", "echo did not answer as GCC and Clang do"),
        ("g++ -fno-such-option", "unrecognized command-line option"),
    ],
)
def test_a_compiler_that_gives_no_answer_is_named(monkeypatch, setting, failure):
    monkeypatch.setenv("CXX", setting)
    answer = ask_compiler({CXX: ["vector"]}, [])
    assert (answer.libraries, answer.compiler) == ({}, None)
    assert failure in answer.failure


def test_the_time_limit_ends_the_compiler_and_its_children(tmp_path, monkeypatch):
    monkeypatch.setattr(compiler, "TIME_LIMIT", 0.2)
    monkeypatch.setenv("CXX", str(script(tmp_path / "cxx", f"(sleep 60; echo alive) > {tmp_path}/pipe & wait")))
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        assert ask_compiler({CXX: ["vector"]}, []).failure == "cxx took more than 0.2 seconds"
        os.set_blocking(pipe.fileno(), True)
        assert pipe.read() == ""  # The pipe ends when the child does.
