"""What Doxygen is given, and what happens when it is missing, fails or is left behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mapdiff.doxygen.build import doxygen
from tests.doxygen.sources import compare
from tests.support import doxygen_program, said, write

NEW_CLASS = {"a.h": ("", "#include <map>\nstruct A {};")}
TWO_FILES = {"a.h": ("", "struct A {};"), "b/bad.h": ("", "struct Bad {};"), "c.h": ("", "struct C {};")}


def test_doxygen_gets_the_edited_files_and_their_headers(fake_doxygen, tmp_path):
    fake_doxygen(f"find input -type f >> {tmp_path}/given; exec {doxygen_program()} Doxyfile")
    files = {"a.c": ('#include "a.h"', '#include "a.h"\nvoid f() {}'), "a.h": '#include "b.h"', "b.h": ""}
    files |= {"far.h": "", "user.c": '#include "a.h"', "comment.c": ("int n;", "int n; // Counts.")}
    told = []
    assert said(compare(files, progress=lambda *step: told.append(step))) == ["new function f()"]
    assert sorted((tmp_path / "given").read_text().split()) == sorted(["input/a.c", "input/a.h", "input/b.h"] * 2)
    assert ("running Doxygen", 6) in {(stage, total) for stage, _, total in told}


def test_the_two_revisions_run_side_by_side(fake_doxygen):
    wait = "[ -e ../old/started -a -e ../new/started ]"
    fake_doxygen(f"touch started; for _ in $(seq 200); do {wait} && exec {doxygen_program()}; sleep 0.05; done")
    assert "new class A" in said(compare(NEW_CLASS))


@pytest.mark.parametrize(
    ("version", "message"),
    [
        ("echo 1.8.17", "is version 1.8.17, which is too old. Install Doxygen 1.9.1 or later"),
        ("echo no libclang >&2; false", "does not tell its version (no libclang). Install"),
    ],
)
def test_a_doxygen_that_will_not_do_costs_only_classes_and_calls(fake_doxygen, version, message):
    fake_doxygen("", version)
    report = compare(NEW_CLASS)
    assert (said(report), report.left_out) == (["a.h now includes <map>"], ("classes", "calls"))
    assert message in report.warnings[0]


def test_doxygen_is_missed_only_where_it_is_needed(fake_doxygen, tmp_path, monkeypatch):
    fake_doxygen("")
    monkeypatch.chdir(tmp_path / "bin")  # One in the working folder is not run.
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.pathsep}../bin")
    assert "Doxygen is not on the PATH" in compare(NEW_CLASS).warnings[0]
    assert compare({"a.py": ("", "class A: pass")}).left_out == ("classes", "calls")
    for report in compare(NEW_CLASS, kinds=["include"]), compare({"start.S": ("", "#include <asm.h>")}):
        assert (len(report.causes), report.warnings, report.left_out) == (1, (), ())


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        ("echo first >&2; echo error: no room >&2; exit 3", "exited with 3 (error: no room)"),
        ("echo Parsing file $PWD/input/b/bad.h...; kill -9 $$", "was ended by signal 9"),
        ("echo Preprocessing $PWD/input/b/bad.h...; exec sleep 60", "passed its time limit of 2 s"),
        ("exit 0", "wrote no XML"),
        (
            "$REAL; : > xml/struct_bad.xml; exit",
            "left its XML unfinished, as on a full disk; TMPDIR chooses another folder",
        ),
    ],
)
def test_a_failure_costs_one_file(fake_doxygen, monkeypatch, failure, message):
    monkeypatch.setattr(doxygen, "LEAST_SECONDS", 2)
    fake_doxygen(f"REAL={doxygen_program()}; if grep -rq Bad input; then {failure}; fi; exec $REAL")
    report = compare(TWO_FILES)
    assert (said(report), report.left_out) == (["new class A", "new class C"], ("classes", "calls"))
    assert report.warnings == (f"Classes and calls of b/bad.h were not compared: Doxygen {message}.",)


def test_a_doxygen_that_always_fails_names_every_file(fake_doxygen):
    fake_doxygen("exit 1")
    (warning,) = compare(TWO_FILES).warnings
    assert warning == "Classes and calls of a.h, b/bad.h, c.h were not compared: Doxygen exited with 1."


def wait_until(is_done):
    deadline = time.monotonic() + 30
    while not is_done():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    """One that nobody has waited for is still listed."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", process], capture_output=True, text=True).stdout.strip()
    return state[:1] in ("", "Z")


def test_doxygen_and_its_folder_do_not_outlive_a_killed_mapdiff(fake_doxygen, tmp_path, scratch):
    fake_doxygen(f"echo $$ >> {tmp_path}/started; exec sleep 60")
    script = "from tests.doxygen.sources import compare; compare({'a.h': ('struct A {};', 'struct B {};')})"
    started = write(tmp_path, {"started": ""}) / "started"
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parents[3]) as run:
        wait_until(lambda: len(started.read_text().split()) == 2)
        time.sleep(0.3)
        run.send_signal(signal.SIGKILL)
    wait_until(lambda: not list(scratch.iterdir()) and all(map(has_ended, started.read_text().split())))
