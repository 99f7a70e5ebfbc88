"""A program written against the release still works. tests/released records its interface, so no history is needed."""

import inspect
import json
import shutil
import tomllib

import click
import jsonschema
import pytest
import yaml

import mapdiff
from mapdiff import config_file
from mapdiff.api import Flags
from mapdiff.cli.flags import command
from tests.support import ROOT, SAMPLES, run, run_json, write

RECORD = tomllib.loads((ROOT / "tests/released/interface.toml").read_text())
SCHEMAS = [json.loads(path.read_text()) for path in sorted(ROOT.glob("tests/released/schema-*.json"))]
SOURCES = SAMPLES / "src/new", SAMPLES / "src/tangled"
RULES = ROOT / "tests/released/configs/caef789-rules.toml"
OLD, NEW = SAMPLES / "edged/old", SAMPLES / "edged/new"


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """The samples with a changed link in a hand-written map, which is a finding, and a map that cannot be read."""
    folder = shutil.copytree(SAMPLES / "edged", tmp_path_factory.mktemp("released") / "mixed")
    for side in "old", "new":
        area = f'<area shape="rect" id="home" href="{side}.html" title="Home" coords="0,0,90,30">'
        write(folder / side, {"menu.map": f'<map name="menu">{area}</map>'})
    write(folder / "new", {"cut.map": "<map><area"})
    return folder / "old", folder / "new"


@pytest.mark.parametrize(
    "arguments",
    [
        [OLD, NEW],
        [NEW, OLD, "-v"],
        [SAMPLES / "edgeless/old", NEW, "-v"],
        [OLD / "station_8h.html", NEW / "station_8h.html"],
        [SAMPLES / "edgeless/old/series_8h__incl.map", SAMPLES / "edgeless/new/series_8h__incl.map"],
        [*SOURCES, "--build", "--kind", "include", "--config", RULES, "--why", "log.h"],
    ],
    ids=["trees", "backwards", "two dialects", "pages", "maps", "sources"],
)
def test_its_schema_accepts_reports(arguments):
    report = run_json(*arguments)
    assert report["causes"]
    for schema in SCHEMAS:
        jsonschema.validate(report, schema)


def test_its_schema_accepts_findings_and_errors(mixed):
    done = run(*mixed, "--format", "json")
    report = json.loads(done.stdout)
    assert (done.returncode, bool(report["findings"])) == (2, True)
    for schema in SCHEMAS:
        jsonschema.validate(report, schema)


def enums(schema, part, where=""):
    """Each field that has a fixed set of values, with each of those values."""
    if "$ref" in part:
        yield from enums(schema, schema["$defs"][part["$ref"].rpartition("/")[2]], where)
    yield from ((where, value) for value in part.get("enum", ()))
    for name, field in part.get("properties", {}).items():
        yield from enums(schema, field, f"{where}/{name}")
    for inner in [part["items"]] if "items" in part else [*part.get("oneOf", ()), *part.get("allOf", ())]:
        yield from enums(schema, inner, where)


@pytest.mark.parametrize("recorded", SCHEMAS)
def test_no_released_field_has_a_new_value(recorded):
    """This covers the values that no sample shows."""
    schema = json.loads((ROOT / "mapdiff/render/schema.json").read_text())
    released = set(enums(recorded, recorded))
    fields = {field for field, _ in released}
    assert "/causes/relation" in fields
    assert {(field, value) for field, value in enums(schema, schema) if field in fields} == released


def test_flags():
    flags = RECORD["flags"]
    context = click.Context(command, **command.context_settings)
    options = {name: option for option in command.get_params(context) for name in option.opts}
    assert all(options[name].is_flag for name in flags["switches"])
    assert not any(options[name].is_flag for name in flags["with-value"])
    assert all(options[name].multiple for name in flags["repeatable"])
    for name, values in flags["choices"].items():
        assert [options[name].type.convert(value, options[name], context) for value in values] == values


@pytest.mark.parametrize(
    ("arguments", "status"),
    [([OLD, NEW], 0), ([OLD, NEW, "--exit-code"], 1), ([OLD, NEW, "--fail-on", "added"], 1), ([OLD, "missing"], 2)],
)
def test_exit_statuses(arguments, status):
    assert run(*arguments).returncode == status


def test_commands():
    assert set(RECORD["commands"]) <= set(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"])


def test_action():
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    for part in "inputs", "outputs":
        assert set(RECORD["action"][part]) <= set(action[part])
    assert not any(each.get("required") for each in action["inputs"].values())
    defaults = RECORD["action"]["defaults"]
    assert {name: action["inputs"][name]["default"] for name in defaults} == defaults


def test_python_names_and_parameters():
    assert set(RECORD["python"]["names"]) <= set(dir(mapdiff))
    for name, recorded in RECORD["python"]["functions"].items():
        signature = inspect.signature(getattr(mapdiff, name))
        positional = recorded["positional"]
        assert list(signature.bind(*positional).arguments) == positional
        assert set(recorded["keywords"]) <= {*signature.parameters, *Flags.__annotations__}
    with pytest.raises(TypeError, match="'kind'"):
        mapdiff.compare_paths(OLD, NEW, kind="include")


def test_python_attributes(mixed):
    report = mapdiff.compare_paths(*mixed, exclude=(), kinds=(), ignore=())
    nodes = [node for each in report.maps for node in (*each.added, *each.removed)]
    refs = [ref for cause in report.causes for ref in (cause.source, cause.target, *cause.brought) if ref]
    checked = mapdiff.compare_paths(*SOURCES, build=True, kinds=["include"], config=RULES, why="log.h", cost=True)
    surveyed = mapdiff.survey(repository=shutil.copytree(SOURCES[1], mixed[0].parent / "tangled"))
    docs = mapdiff.compare_paths(OLD, OLD, check_docs=True, sources=SOURCES).docs
    values = {
        "debt": checked.debts,
        "cost": [checked.cost],
        "weight": [each.weight for each in checked.causes if each.weight],
        "header": surveyed.headers,
        "cut": surveyed.cuts,
        "docs": [docs],
        "stale": docs.stale,
        "violation": checked.violations,
        "cycle": checked.cycles,
        "reach": checked.reach,
        "chain": checked.chains,
        "location": [each.location for each in checked.causes],
        "report": [report],
        "cause": report.causes,
        "finding": report.findings,
        "map": report.maps,
        "node": nodes,
        "ref": refs + [node.ref for node in nodes],
    }
    for what, names in RECORD["python"]["attributes"].items():
        assert values[what], what
        assert [name for name in names for value in values[what] if not hasattr(value, name)] == []
    assert isinstance(report, mapdiff.Report)
    assert (report.fails("added"), report.fails("change")) == (True, True)
    assert [each.path for each in report.errors] == ["cut.map"]
    with pytest.raises(mapdiff.MapdiffError):
        mapdiff.compare_paths(OLD, "missing")


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/released/configs/*.toml")), ids=lambda path: path.stem)
def test_its_configs_open_whole(path):
    written, config = tomllib.loads(path.read_text()), config_file.parse(path.read_bytes())
    options = config.options
    assert [each.name for each in options.rules] == [each["name"] for each in written.get("rule", [])]
    assert (list(options.exclude), list(options.ignore)) == (written.get("exclude", []), written.get("ignore", []))
    for key, read in ("kind", options.kinds), ("fail-on", config.fail_on):
        values = written.get(key, [])
        assert list(read) == ([values] if isinstance(values, str) else values)
    for key, values in written.get("build", {}).items():
        assert list(getattr(options.build, key.replace("-", "_"))) == values


def test_its_rules_are_broken_by_the_same_includes():
    report = mapdiff.compare_paths(*SOURCES, build=True, kinds=["include"], config=RULES)
    assert [(each.rule, each.location.path.rpartition("/")[2], each.location.line) for each in report.violations] == [
        ("streams stay in io", "reading.h", 6),
        ("layers", "reading.h", 6),
        ("no new cycles", "units.h", 5),
    ]
