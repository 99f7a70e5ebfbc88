"""--doxyfile from end to end, with the real Doxygen and with stand-ins that misbehave."""

import json
import os
import select
import signal
import subprocess
import time

import pytest

import mapdiff
from mapdiff.doxygen.run import build
from tests.support import MAPDIFF, Repo, run, said, write

DOXYFILE = "INPUT = src\nHAVE_DOT = NO\n"
TAP = "/** \\file */\n/** Shuts it.\n * \\param force How hard. */\nvoid shut(int strength);\n"
OPEN = "/** Opens the \\ref Tapp. */\nvoid open_tap(void);\n"
LAST = "--git", "HEAD^!", "--doxyfile"


@pytest.fixture
def project(repo, chosen_doxygen):
    repo.commit({"Doxyfile": DOXYFILE, "src/tap.h": TAP})
    return repo


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Puts a shell script in Doxygen's place, and gives the folder for temporary files."""

    def install(script):
        program = write(tmp_path / "bin", {"doxygen": f"#!/bin/sh\n{script}\n"}) / "doxygen"
        program.chmod(0o755)
        monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
        monkeypatch.setenv("TMPDIR", str(write(tmp_path / "scratch", {})))
        return tmp_path / "scratch"

    return install


def compare(repo, span="HEAD^!", doxyfile="Doxyfile", **options):
    return mapdiff.compare_git(span, repository=repo.path, doxyfile=doxyfile, **options)


def test_a_new_warning_fails_and_nothing_is_left(tmp_path, project):
    settings = "WARN_AS_ERROR = YES\nWARNINGS = NO\nGENERATE_HTML = NO\nMAN_OUTPUT = {0}\n"
    settings += (
        "OUTPUT_DIRECTORY = {0}\nHTML_OUTPUT = {0}\nGENERATE_TAGFILE = {0}\nWARN_LOGFILE = {0}\nGENERATE_MAN = YES\n"
    )
    project.commit({"Doxyfile": DOXYFILE + settings.format(tmp_path / "outside")})
    project.commit({"src/tap.h": TAP.replace("\n", f"\n{OPEN}", 1)})
    scratch = write(tmp_path / "scratch", {})
    flags = "Doxyfile", "--fail-on", "warning", "--format", "json"
    done = run(*LAST, *flags, cwd=project.path, env={"TMPDIR": str(scratch)})
    report = json.loads(done.stdout)
    assert done.returncode == 1
    assert [(each["location"]["path"], each["location"]["line"]) for each in report["doxygen_warnings"]] == [
        ("src/tap.h", 2)
    ]
    assert ["open_tap" in each["text"] for each in report["causes"]] == [True]
    assert str(tmp_path) not in done.stdout
    assert sorted(each.name for each in tmp_path.iterdir()) == ["repo", "scratch"]
    assert (list(scratch.iterdir()), project.git("status", "--porcelain", "--ignored")) == ([], b"")


def test_ignoring_a_file_leaves_out_its_changes_and_its_warnings(project):
    project.commit({"src/tap.h": TAP + OPEN})
    report = compare(project, ignore="src/tap.h")
    assert (said(report), report.doxygen_warnings) == ([], ())


def test_the_same_sources_give_the_same_docs(project):
    """The two copies lie in different folders, which no page, name or warning may show."""
    settings = "INPUT = ../src ../more\nHAVE_DOT = NO\nRECURSIVE = YES\nEXTRACT_ALL = YES\nEXTRACT_ANON_NSPACES = YES\n"
    files = {"more/deep/tap.h": "namespace { struct A {}; }\nenum { B };\n", "more/guide.md": "# Guide\n\\ref Tapp\n"}
    project.commit({"docs/Doxyfile": settings} | files)
    report = compare(project, "HEAD", "docs/Doxyfile")
    assert (said(report), report.doxygen_warnings, report.changed_pages, report.maps) == ([], (), 0, ())


def test_a_new_doxyfile_serves_both_sides_with_its_filter(project):
    script = '#!/bin/sh\nsed s/Tapp/Filtered/ "$1"\n'
    project.commit({"new.cfg": DOXYFILE + "INPUT_FILTER = ./tools/f\n", "tools/f": script, "src/tap.h": TAP + OPEN})
    report = compare(project, doxyfile="new.cfg")
    assert ["Filtered" in each.text for each in report.doxygen_warnings] == [True]
    assert "both sides were built with the new new.cfg" in " ".join(report.notes).lower()


def test_submodules_are_built_at_their_commits(tmp_path, project):
    library = Repo(tmp_path / "library")
    library.commit({"valve.h": TAP})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.path, "src/lib")
    project.commit({"Doxyfile": DOXYFILE + "RECURSIVE = YES\n"})
    write(project.path, {"src/lib/valve.h": TAP + OPEN})
    project.git("-C", "src/lib", "commit", "-qam", "more")
    project.commit()
    assert [each.location.path for each in compare(project).doxygen_warnings] == ["src/lib/valve.h"]
    project.git("submodule", "deinit", "-q", "src/lib")
    assert "submodules src/lib" in " ".join(compare(project).notes)


@pytest.mark.parametrize(
    ("files", "arguments", "cause"),
    [
        ({}, "absent", "absent: no such file"),
        ({"Doxyfile": "INPUT = source\n"}, "Doxyfile", "INPUT = source finds no file"),
        ({"new.cfg": DOXYFILE + "INPUT_FILTER = false\n"}, "new.cfg", "nothing to document"),
        ({}, "Doxyfile --build", "does not go with --build"),
        ({}, "Doxyfile --fail-on stale", "does not go with --doxyfile"),
        ({}, "Doxyfile src", "use --ignore"),
    ],
)
def test_bad_input(project, files, arguments, cause):
    project.commit(files)
    done = run(*LAST, *arguments.split(), cwd=project.path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_without_doxygen(project, monkeypatch):
    monkeypatch.setattr(build, "find_program", lambda _: None)
    with pytest.raises(mapdiff.MapdiffError, match="needs Doxygen"):
        compare(project)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ('echo "error: token=$GITHUB_TOKEN." >&2; exit 3', r"Doxygen exited with 3 \(error: token=\.\)"),
        ("kill -SEGV $$", "ended by signal 11"),
        ("true", "did not finish its XML"),
        ("sleep 600", "time limit"),
    ],
)
def test_a_doxygen_that_fails(project, stand_in, monkeypatch, script, cause):
    stand_in(script)
    monkeypatch.setenv("GITHUB_TOKEN", "secret")
    if "sleep" in script:
        monkeypatch.setattr(build, "TIME_LIMIT", 0)
    with pytest.raises(mapdiff.MapdiffError, match=cause):
        compare(project)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_no_process_and_no_file(tmp_path, project, stand_in, number):
    """The stand-in is a wrapper, and its child holds a pipe open for as long as it lives."""
    os.mkfifo(tmp_path / "pipe")
    pause = "sleep 1; " if number == signal.SIGKILL else ""  # The janitor can end only a program that it was told of.
    scratch = stand_in(f"{pause}(echo started; exec sleep 600) > {tmp_path / 'pipe'}; true")
    command = [*MAPDIFF, *LAST, "Doxyfile"]
    # A test run in the background ignores SIGINT, and so would mapdiff.
    options = {"cwd": project.path, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, **options) as process, open(tmp_path / "pipe", "rb") as pipe:
        assert [pipe.readline(), pipe.readline()] == [b"started\n"] * 2
        process.send_signal(number)
        assert select.select([pipe], [], [], 30)[0], "a program lives on"
        assert pipe.read() == b""
    deadline = time.monotonic() + (60 if number == signal.SIGKILL else 0)  # The janitor works on after mapdiff.
    while any(scratch.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert list(scratch.iterdir()) == []
