"""Rules, reach, cycles and `--why` through the command line, on real Doxygen output and on the sources."""

import json
import shutil
import subprocess

import pytest

from tests.support import SAMPLES, need, run, run_json, write

EDGED = SAMPLES / "edged/old", SAMPLES / "edged/new"
RULES = {
    "direct": 'from = ["core/*"]\nforbid = ["io/*"]',
    "direct, kept": 'from = ["core/*"]\nforbid = ["<iostream>"]',
    "indirect": 'from = ["sensor.h"]\nforbid = ["<iostream>"]\nindirect = true',
    "allowed": 'from = ["sensor.h"]\nforbid = ["<iostream>"]\nindirect = true\nallow = [["reading.h", "io/log.h"]]',
    "layers": 'layers = ["app/*", "io/*", "core/*"]',
    "layers, kept": 'layers = ["app/*", "core/*"]',
    "files": 'cycles = "files"',
    "files, kept": 'cycles = "files"\nfrom = ["io/*"]',
    "directories": 'cycles = "directories"',
    "directories, kept": 'cycles = "directories"\nallow = [["core/*", "io/log.h"]]',
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    rules = "".join(f'[[rule]]\nname = "{name}"\n{keys}\n' for name, keys in RULES.items())
    return write(tmp_path_factory.mktemp("rules"), {"rules.toml": rules})


def doxygen(source, html):
    need("dot")
    config = (SAMPLES / "Doxyfile").read_text() + f'HTML_OUTPUT = "{html}"\nDOT_MULTI_TARGETS = YES\n'
    subprocess.run([need("doxygen"), "-"], input=config.encode(), cwd=source, check=True, capture_output=True)
    return html


@pytest.fixture(scope="module", params=["docs", "sources"])
def sides(request, folder):
    """The arguments for the tidy revision and for the tangled one."""
    sources = [SAMPLES / "src" / side for side in ("new", "tangled")]
    if request.param == "sources":
        return [["--build", "--kind", "include", each] for each in sources]
    return [[doxygen(each, folder / each.name)] for each in sources]


def checked(folder, old, new):
    done = run(*old, new[-1], "--config", folder / "rules.toml", "--fail-on", "rule", "--format", "json")
    assert all("excuses nothing" in line for line in done.stderr.splitlines())
    return done.returncode, json.loads(done.stdout)


def bare(path):
    return " ".join(name.rpartition("/")[2] for name in path)


def test_each_kind_of_rule(folder, sides):
    status, report = checked(folder, *sides)
    found = [(each["rule"], bare(each["path"]), each["location"]["line"]) for each in report["violations"]]
    assert found == [
        ("direct", "reading.h log.h", 6),
        ("indirect", "sensor.h reading.h log.h iostream", 6),
        ("layers", "reading.h log.h", 6),
        ("files", "units.h series.h reading.h", 5),
        ("directories", "core io", 6),
    ]
    assert status == 1
    assert report["violations"][0]["location"]["path"].endswith("core/reading.h")
    assert [(each["change"], each["relation"]) for each in report["cycles"]] == [
        ("added", "includes"),
        ("added", "depends"),
    ]


def test_a_clean_up_passes_and_its_cycles_are_broken(folder, sides):
    status, report = checked(folder, *reversed(sides))
    assert (status, report["violations"], len(report["fixed"]), len(report["warnings"])) == (0, [], 5, 2)
    assert {each["remaining"] for each in report["rules"]} == {0}
    assert [(each["change"], bare(each["path"])) for each in report["cycles"]] == [
        ("removed", "units.h series.h reading.h"),
        ("removed", "core io"),
    ]
    assert {"name": "iostream", "gained": 0, "lost": 6, "exact": True}.items() <= report["reach"][0].items()


def test_old_violations_pass(folder, sides):
    assert checked(folder, sides[1], sides[1])[0] == 0


@pytest.mark.parametrize("dialect", ["edged", "edgeless"])
def test_reach_and_why(dialect):
    report = run_json(SAMPLES / dialect / "old", SAMPLES / dialect / "new", "--why", "<iostream>")
    assert [(each["name"], each["gained"], each["lost"], each["exact"]) for each in report["reach"]] == [
        ("algorithm", 3, 0, True),
        ("iostream", 0, 3, True),
        ("log.h", 0, 3, True),
    ]
    assert [bare(each["path"]) for each in report["chains"]] == [
        "sensor.h log.h iostream",
        "station.h sensor.h log.h iostream",
        "main.cpp station.h sensor.h log.h iostream",
    ]


@pytest.mark.parametrize("name", ["direct", "indirect", "layers", "files", "directories"])
def test_a_rule_needs_include_graphs(tmp_path, name):
    write(tmp_path, {"rules.toml": f'[[rule]]\nname = "{name}"\n{RULES[name]}\n'})
    for side in EDGED:
        shutil.copytree(side, tmp_path / side.name, ignore=lambda _, names: [n for n in names if "class" not in n])
    done = run("old", "new", "--config", "rules.toml", cwd=tmp_path)
    assert done.returncode == 2 and f'rule "{name}" cannot be checked without the include graphs' in done.stderr
    assert "--build" in done.stderr
    way_out = done.stderr.split()[-2:]
    assert run("old", "new", "--config", "rules.toml", *way_out, cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("blind", ["old", "new"])
@pytest.mark.parametrize(("lacking", "status"), [("*_8*", 2), ("*incl*", 1)])
def test_a_rule_does_not_pass_because_one_side_shows_no_includes(tmp_path, blind, lacking, status):
    """Without its graphs, a file's page still lists the includes."""
    write(tmp_path, {"rules.toml": '[[rule]]\nname = "r"\nforbid = ["<algorithm>"]\n'})
    for side in EDGED:
        ignore = shutil.ignore_patterns(lacking) if side.name == blind else None
        shutil.copytree(side, tmp_path / side.name / "docs", ignore=ignore)
        shutil.copytree(SAMPLES / "site/old", tmp_path / side.name / "unchanged")
    done = run("old", "new", "--config", "rules.toml", "--fail-on", "rule", cwd=tmp_path)
    assert (done.returncode, "without the include graphs" in done.stderr) == (status, status == 2)


def test_warnings_do_not_fail_the_run(tmp_path):
    write(tmp_path, {".mapdiff.toml": 'fail-on = "rule"\n[[rule]]\nname = "typo"\nforbid = ["croe/*"]\n'})
    done = run(*EDGED, "--why", "nowhere.h", cwd=tmp_path)
    assert done.returncode == 0
    assert '"croe/*" matches nothing' in done.stderr and '"nowhere.h" matches no header' in done.stderr


def test_a_change_to_no_source_lists_each_rule_without_a_count(tmp_path, folder):
    write(tmp_path, {"old/a.h": "\n", "new/a.h": "\n", "new/README": "\n"})
    report = run_json("--build", tmp_path / "old", tmp_path / "new", "--config", folder / "rules.toml")
    assert report["rules"] == [{"name": name, "remaining": None} for name in RULES]
