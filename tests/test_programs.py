"""What depends on the system: child processes, and the ways of Windows. These tests run there too."""

import os
import subprocess
import sys
from types import SimpleNamespace

import click
import pytest

from mapdiff import cli, output
from mapdiff.inputs import git_files
from mapdiff.programs import running
from tests.support import MAPDIFF, SAMPLES, write

TREES = [str(SAMPLES / "edged" / side) for side in ("old", "new")]


def test_a_launcher_is_ended_with_its_child():
    child = "import time; print(flush=True); time.sleep(60); print('alive')"
    launcher = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}], stdout=sys.stdout)"
    reading, writing = os.pipe()
    with open(reading, "rb") as pipe:
        with running([sys.executable, "-c", launcher], stdout=writing):
            os.close(writing)
            assert pipe.readline()
        assert pipe.read() == b""  # The pipe ends when the child does.


def test_click_expands_no_pattern_on_windows(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"a.md": "", "b.md": ""}))
    words, seen = ["--exclude", "*.md", *TREES], []
    monkeypatch.setattr(sys, "argv", ["mapdiff", *words])
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(cli.steps, "run", seen.append)
    with pytest.raises(SystemExit):
        cli.main(words)
    assert (seen[0].request.exclude, list(seen[0].inputs)) == (("*.md",), TREES)


def test_a_report_to_the_null_device_is_not_paged():
    environment = os.environ | {"PAGER": "more", "CI": "", "TERM": ""}
    with open(os.devnull, "wb") as nothing:
        done = subprocess.run([*MAPDIFF, *TREES], stdout=nothing, stderr=subprocess.PIPE, env=environment)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(("is_console", "has_colour"), [(False, False), (True, False), (True, True)])
def test_a_windows_console_is_asked_for_colour(monkeypatch, is_console, has_colour):
    import ctypes

    modes = []
    kernel32 = SimpleNamespace(
        GetConsoleMode=lambda _console, _mode: is_console,
        SetConsoleMode=lambda _console, mode: modes.append(mode) or has_colour,
    )
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=int))
    monkeypatch.setattr(output, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.delenv("TERM", raising=False)
    assert output.is_terminal(SimpleNamespace(isatty=lambda: True, fileno=lambda: 1)) == has_colour
    assert [bool(mode & 4) for mode in modes] == [True] * is_console


@pytest.mark.skipif(sys.platform == "linux", reason="case matters in this file system")
def test_a_folder_that_git_spells_in_another_case(tmp_path):
    files = git_files.GitFiles.empty()
    git_files._look_on_disk(files, os.path.realpath(write(tmp_path, {"Core/a.h": ""})), "core/a.h")
    assert list(files.files) == ["core/a.h"]
