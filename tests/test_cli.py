"""The command line: output, statuses, and the faults of the world around it."""

import errno
import importlib.util
import json
import os
import pty
import resource
import shlex
import signal
import subprocess
import sys
import termios

import jsonschema
import pytest

import mapdiff
from mapdiff import limits, output
from mapdiff.render.words import printable
from tests.support import MAPDIFF, ROOT, SAMPLES, run, run_json, shell, write

TREES = SAMPLES / "edgeless/old", SAMPLES / "edgeless/new"
CASES = sorted((ROOT / "tests/expected").glob("*.txt"))


def pair(name):
    return [tree / name for tree in TREES]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_expected_output(case):
    """The first line of each file is the command, run in samples/; the rest is what it prints."""
    command, expected = case.read_text(encoding="utf-8").split("\n", 1)
    assert run(*shlex.split(command)[2:], cwd=SAMPLES).stdout == expected


@pytest.mark.parametrize(
    ("name", "added", "change"),
    [("series_8h__incl.map", 1, 1), ("sensor_8h__incl.map", 0, 1), ("clock_8h__incl.map", 0, 0)],
)
def test_exit_status(name, added, change):
    options = [], ["--fail-on", "added"], ["--fail-on", "change"], ["--exit-code"]
    assert [run(*pair(name), *each).returncode for each in options] == [0, added, change, change]


@pytest.mark.parametrize(
    "arguments",
    [["a", "b", "c"], ["--format", "xml"], [TREES[0]], [TREES[0], ROOT / "README.md"], [*TREES, "--split", "x"]],
)
def test_misuse_is_status_2(arguments):
    done = run(*arguments)
    assert (done.returncode, done.stdout) == (2, "")


def test_help_and_version():
    assert "git diff | mapdiff" in run("--help").stdout
    assert run("--version").stdout == f"mapdiff {mapdiff.__version__}\n"


def _closed(schema):
    """The schema with no field allowed that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    closed = {key: _closed(value) for key, value in schema.items()}
    return closed | {"additionalProperties": False} if "required" in schema else closed


@pytest.mark.parametrize("dialect", ["edgeless", "edged"])
def test_json_is_described_by_its_schema_and_deterministic(dialect):
    arguments = SAMPLES / dialect / "old", SAMPLES / dialect / "new", "-v"
    reports = [run_json(*arguments, env={"PYTHONHASHSEED": seed}) for seed in "12"]
    assert reports[0] == reports[1]
    jsonschema.validate(reports[0], _closed(json.loads((ROOT / "mapdiff/render/schema.json").read_text())))


def on_terminal(*arguments, rows=50, **env):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (rows, 100))
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", "CI": "", **env}
    done = subprocess.run(
        [*MAPDIFF, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=environment, timeout=60
    )
    os.close(theirs)
    with open(ours, "rb", buffering=0) as terminal:
        return done.returncode, terminal.read(1 << 16).decode()


def test_colour_on_a_terminal_only():
    assert "\x1b[32m+ series.h" in on_terminal(*TREES)[1]
    assert "\x1b[32m" not in on_terminal(*TREES, NO_COLOR="1")[1] + run(*TREES).stdout


@pytest.mark.parametrize(
    ("rows", "flags", "env", "paged"),
    [
        (4, [], {}, True),
        (50, [], {}, False),
        (4, ["--no-pager"], {}, False),
        (4, [], {"CI": "true"}, False),
        (4, [], {"PAGER": ""}, False),
        (4, [], {"PAGER": "no-such-pager"}, False),
    ],
)
def test_a_report_too_tall_for_the_terminal_is_paged(rows, flags, env, paged):
    status, text = on_terminal(*TREES, "--exit-code", *flags, rows=rows, **{"PAGER": "sed s/^/paged:/", **env})
    assert (status, "paged:\x1b[32m+ series.h" in text, "2 real changes" in text) == (1, paged, True)


def test_ctrl_c_in_the_pager_is_left_to_the_pager():
    status, text = on_terminal(*TREES, "--exit-code", rows=4, PAGER="kill -INT $PPID; cat")
    assert (status, "2 real changes" in text) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["HEAD~1..HEAD"], "HEAD~1..HEAD"),
        (["main...HEAD", "docs"], "main...HEAD docs"),
        (["HEAD~1", "HEAD", "docs"], "HEAD~1..HEAD docs"),
        (["main", "--build", "src/*.h"], "main --build 'src/*.h'"),
        (["../absent.diff"], None),
        (["absent", "docs"], None),
    ],
)
def test_commits_in_place_of_files_suggest_git(repo, arguments, advice):
    repo.commit({"docs/a": ""})
    repo.commit()
    done = run(*arguments, cwd=repo.path)
    hint = f"; to compare commits, use: mapdiff --git {advice}" if advice else ""
    assert (done.returncode, done.stderr) == (2, f"mapdiff: {arguments[0]}: no such file or directory{hint}\n")


def test_bare_command_on_a_terminal_prints_usage():
    status, text = on_terminal()
    assert (status, text.startswith("Usage: mapdiff")) == (2, True)


def test_progress_appears_once_a_run_is_long(capfd, monkeypatch):
    line = output.ProgressLine()
    line("reading", 1, 2000)
    monkeypatch.setattr(output.time, "monotonic", lambda: float("inf"))
    line("reading", 1500, 2000)
    line.close()
    assert capfd.readouterr().err == "\rreading: 1,500 of 2,000\x1b[K\r\x1b[K"


@pytest.mark.parametrize("form", ["text", "json", "markdown", "html"])
def test_text_from_a_map_stays_text(tmp_path, form):
    title = "\x1b[2J\x9b\u202e&#10;::error::x ##[error]y"
    write(tmp_path, {"a": '<map name="::stop"></map>', "b": f'<map name="::stop"><area title="{title}"></map>'})
    printed = run("a", "b", "-v", "--format", form, cwd=tmp_path).stdout
    assert "::error::x" in printed
    assert all(line.isprintable() and not line.lstrip().startswith("::") for line in printed.split("\n"))
    assert "##[" not in printed


@pytest.mark.parametrize("form", ["text", "json", "markdown", "github", "html"])
def test_undecodable_name_and_ascii_terminal(tmp_path, form):
    name = os.fsdecode(b"\xff.map") if sys.platform == "linux" else "a.map"  # Other file systems take only Unicode.
    for side, title in ("old", "é"), ("new", "ö"):
        write(tmp_path / side, {name: f'<map><area href="a" title="{title}"></map>'})
    done = run("old", "new", "-v", "--format", form, cwd=tmp_path, env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0
    assert ('title "\\xe9" -> "\\xf6"' if form == "text" else "title") in done.stdout


def test_closed_pipe_keeps_the_status():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*MAPDIFF, *TREES], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_closed_pipe_as_windows_reports_it(monkeypatch):
    def refuse(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(output, "_write", refuse)
    with pytest.raises(mapdiff.MapdiffError, match="invalid argument"):
        output.say("text")
    monkeypatch.setattr(sys, "platform", "win32")
    output.say("text")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")
@pytest.mark.parametrize("arguments", [TREES, ["--help"]])
def test_full_disk(arguments):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*MAPDIFF, *arguments], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"mapdiff: standard output: no space left on device\n")


def limited(kind, amount, *arguments):
    def limit():
        resource.setrlimit(kind, (amount, amount))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    return subprocess.run([*MAPDIFF, *arguments], capture_output=True, text=True, preexec_fn=limit)


def test_failed_output_leaves_the_previous_file_whole(tmp_path):
    report = write(tmp_path, {"report": "previous"}) / "report"
    done = limited(resource.RLIMIT_FSIZE, 100, *TREES, "-o", report)
    assert (done.returncode, done.stderr) == (2, f"mapdiff: {report}: file too large\n")
    assert (report.read_text(), os.listdir(tmp_path)) == ("previous", ["report"])
    assert (run(*TREES, "-o", report).stdout, report.read_text()) == ("", run(*TREES).stdout)


@pytest.mark.parametrize("output", ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>", "link >>"])
def test_output_to_an_open_file_keeps_what_it_holds(tmp_path, output):
    (write(tmp_path, {"log": "before\n"}) / "link").symlink_to("/dev/stdout")
    shell(f"{shlex.join(map(str, [*MAPDIFF, *TREES]))} -o {output} log", tmp_path)
    assert (tmp_path / "log").read_text() == "before\n" + run(*TREES).stdout


@pytest.mark.parametrize("path", ["new/", "new/.", "new/report", ".", ""])
def test_output_to_what_is_no_file(tmp_path, path):
    done = run(*TREES, "-o", path, cwd=tmp_path)
    assert (done.returncode, "directory" in done.stderr, os.listdir(tmp_path)) == (2, True, [])


def test_an_ending_does_not_choose_the_format_but_gets_a_hint(tmp_path):
    done = run(*TREES, "-o", "r.html", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "r.html").read_text()) == (0, run(*TREES).stdout)
    assert "add --format html" in done.stderr
    assert run(*TREES, "-o", "r.html", "--format", "text", cwd=tmp_path).stderr == ""


@pytest.mark.skipif(sys.platform != "linux", reason="the address space limit is enforced on Linux only")
@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "32 MiB"), (b"<area>" * 5_000_000, "100,000 areas"), (b"<map>" + b"<p>" * 9_000_000, "1,000,000 tags")],
    ids=["size", "areas", "tags"],
)
def test_refusal_under_a_cap_on_memory_and_time(tmp_path, content, cause):
    write(tmp_path, {"big.map": content or b""})
    if not content:
        os.truncate(tmp_path / "big.map", limits.MAX_FILE_BYTES * 100)
    done = limited(resource.RLIMIT_AS, 400 << 20, tmp_path / "big.map", tmp_path / "big.map")
    assert done.returncode == 2
    assert f"than the limit of {cause}" in done.stderr


def test_interrupt():
    def listen():  # A test run in the background inherits an ignored SIGINT.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen([*MAPDIFF, "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=listen) as process:
        process.stdin.write(b"text\n" * 100_000)  # More than a pipe holds, so mapdiff is reading by now.
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


@pytest.mark.parametrize(("count", "flags", "lines"), [(10, [], 10), (11, [], 1), (11, ["-v"], 11)])
def test_many_errors_with_one_cause_share_a_line(tmp_path, count, flags, lines):
    whole = pair("main_8cpp__incl.map")[0].read_text()
    texts = {"old": whole, "new": whole[:-20]}
    write(tmp_path, {f"{side}/f{at}_8h__incl.map": texts[side] for side in texts for at in range(count)})
    done = run("old", "new", *flags, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("cut off")) == (2, lines)


def test_the_packages_that_two_threads_import_load_none_of_their_own_modules():
    code = """if 1:
        import importlib, pkgutil, sys, mapdiff.cli
        for _, name, is_package in pkgutil.walk_packages(mapdiff.__path__, "mapdiff."):
            if is_package and name not in sys.modules and name != "mapdiff.render.html":
                importlib.import_module(name)
                print(*(each for each in sys.modules if each.startswith(name + ".")), end="")
    """
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout == b""


def test_one_pair_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *MAPDIFF[1:], *pair("main_8cpp__incl.map")], capture_output=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "lxml.etree" in imported
    heavy = {"click", "deepdiff", "unidiff", "subprocess", "json", "tempfile", "tomllib"}
    ours = {f"mapdiff.{each}" for each in ("cpp.sources", "impact", "gate.commits", "render.html")}
    assert [name for name in sorted(heavy | ours) if name in imported or not importlib.util.find_spec(name)] == []


@pytest.mark.parametrize("content", [b"--- a\n+++ b\n", "--- a\n+++ b\n"])
def test_a_patch_that_is_given_as_its_content(content):
    with pytest.raises(mapdiff.MapdiffError, match=r"io\.BytesIO"):
        mapdiff.compare_patch(content)


def test_public_names():
    assert mapdiff.__all__ == ["MapdiffError", "Report", "compare_git", "compare_patch", "compare_paths", "survey"]
    assert isinstance(mapdiff.compare_paths(*TREES, ignore="log.h"), mapdiff.Report)
    with pytest.raises(mapdiff.MapdiffError, match="nowhere: no such file"):
        mapdiff.compare_paths("nowhere", TREES[1])


def test_invisible_characters_are_shown_and_spaces_are_kept():
    assert printable("a\u200bb\U000e0041\u3000c\xa0d") == "a\\u200bb\\U000e0041\u3000c\xa0d"
