"""The config file: what it may hold, where it is found, and how flags and keys go together."""

import json
import os
import random
import subprocess
import sys

import pytest

import mapdiff
from mapdiff import config, config_file, limits
from mapdiff.options import Budget, BuildSettings, Options, Rule, matcher
from tests.support import MAPDIFF, SAMPLES, run, said, write

TREES = SAMPLES / "edged/old", SAMPLES / "edged/new"
WHOLE = """\
# Règles
exclude = ["api/*"]
ignore = ["third_party/*"]
kind = ["include", "call"]
fail-on = "rule"

[[rule]]
name = "café stays light"
from = ["core/*"]
forbid = ["io/*", "<iostream>"]
indirect = true
allow = [["core/legacy.h", "io/log.h"]]

[[rule]]
name = "layers"
layers = ["app/*", ["io/*", "net/*"], "/core/*", "!*_test.h"]

[[rule]]
name = "no new cycles"
cycles = "files"

[[rule]]
name = "libraries"
cycles = "components"
components = ["libs/{name}/*", "!libs/old/*"]
level = "warning"
message = '''Pass a
    callback.'''

[[rule]]
name = "budget"
max-cost = "2.5%"

[build]
input = ["include", "src"]
exclude = ["src/vendor"]
include-path = ["include"]
predefined = ["HAVE_ZSTD=1"]
undefined = ["_WIN32"]
"""
RULE = '[[rule]]\nname = "r"\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_key_as_editors_save_it(encoding, newline):
    components = "libs/{name}/*", "!libs/old/*"
    rules = (
        Rule("café stays light", ("core/*",), ("io/*", "<iostream>"), True, (("core/legacy.h", "io/log.h"),)),
        Rule("layers", layers=(("app/*", "!*_test.h"), ("io/*", "net/*", "!*_test.h"), ("/core/*", "!*_test.h"))),
        Rule("no new cycles", cycles="files"),
        Rule("libraries", cycles="components", components=components, message="Pass a callback.", level="warning"),
        Rule("budget", max_cost=Budget(2.5, is_percent=True)),
    )
    build = BuildSettings(("include", "src"), ("src/vendor",), ("include",), ("HAVE_ZSTD=1",), ("_WIN32",))
    options = Options(("api/*",), ("include", "call"), ("third_party/*",), rules=rules, build=build, cost=True)
    assert config_file.parse(WHOLE.replace("\n", newline).encode(encoding)) == config_file.Config(options, ("rule",))


REFUSED = [
    ("ignore = [", "not valid TOML"),
    ("#\nignore =\xa0['a']\n", "(at line 2, column 9): \"ignore =\\xa0['a']\""),
    ("kind = 1\nkind = 2", "not valid TOML: Cannot overwrite a value (at"),
    ("ignore = " + "1" * 5000, "not valid TOML"),
    ("ignore = " + "[" * 5000, "nested too deeply"),
    ("a." * 50_000 + "a = 1", "a key with more than 20 parts"),
    ("a = {" + '\'a\' . "\\"".' * 50 + "a = 1}", "a key with more than 20 parts"),
    (b'\nignore = ["caf\xe9"]', "line 2 is not UTF-8"),
    (
        "fail_on = 'added'",
        "unknown key 'fail_on'; the keys are: exclude, ignore, kind, fail-on, cost, public, rule, build",
    ),
    ("[[rules]]", "unknown key 'rules'"),
    ("ignore = 'a, b'", "ignore is 'a, b', and must be a list"),
    ("exclude = [1]", "exclude has a number where a text in quotes belongs"),
    ("exclude = [2024-01-02]", "exclude has a date where"),
    ("exclude = ['']", "exclude has an empty text"),
    ('exclude = ["src\\third_party"]', "write paths with /"),
    ("kind = ['includes']", "kind is 'includes', and must be one of: include, included-by"),
    ("fail-on = true", "fail-on is true or false, and must be a list"),
    ("fail-on = ['never', 'added']", "'never' beside other values"),
    ("[rule]\nname = 'r'", "in double brackets"),
    ("[[rule]]\nforbid = ['a']", "rule 1: it needs a name"),
    (RULE, "rule 1 ('r'): it needs one of forbid, layers, cycles and max-cost, and has none"),
    (RULE + "forbid = ['a']\ncycles = 'files'", "and has forbid and cycles"),
    (RULE + "forbids = ['a']", "unknown key 'forbids'"),
    (RULE + "forbid = []", "forbid is empty"),
    (RULE + "from = []\nforbid = ['a']", "from is empty"),
    (RULE + "forbid = ['a']\nindirect = 'true'", "indirect is 'true', and must be true or false"),
    (RULE + "forbid = ['a']\nallow = ['b', 'cd']", "allow must be a list of pairs"),
    (RULE + "forbid = ['a']\nignore = ['b']", "the key ignore belongs at the top of the file"),
    (RULE + "layers = ['a']", "layers needs two patterns or more"),
    (RULE + "layers = ['a', 'b', 'a']", "each of them once"),
    (RULE + "layers = ['a', 'b']\nfrom = ['a']", "from does not go with layers"),
    (RULE + "cycles = true", "cycles is true or false, and must be one of: files, directories"),
    (RULE + "cycles = 'files'\nindirect = true", "indirect does not go with cycles"),
    (f"{RULE}cycles = 'files'\n" * 2, "rule 2 ('r'): an earlier rule has the same name"),
    (RULE + "layers = [['a', 'b']]", "in two layers or more"),
    (RULE + "layers = ['a', '!b']", "in two layers or more"),
    (RULE + "layers = ['a', []]", "layers has an empty list"),
    (RULE + "layers = ['a', [['b']]]", "layers has a list where a text in quotes belongs"),
    (RULE + "forbid = ['a', '! b']", "a pattern follows the ! at once"),
    (RULE + "forbid = ['{name}/a/{name}/*']", "forbid has {name} twice"),
    (RULE + "forbid = ['a/{name}*']", "a wildcard beside {name}"),
    (RULE + "cycles = 'components'", "needs to know them"),
    (RULE + "cycles = 'components'\ncomponents = ['libs/*']", "a cycle needs two"),
    (RULE + "cycles = 'files'\ncomponents = ['a', 'b']", "components goes only with"),
    (RULE + "cycles = 'files'\nlevel = 'warn'", "level is 'warn', and must be one of: error, warning"),
    (RULE + "cycles = 'files'\nmessage = 1", "message has a number where"),
    (RULE + "max-cost = '5'", "max-cost is '5', and must be a share"),
    (RULE + "max-cost = 0.05", "max-cost is 0.05, and"),
    (RULE + "max-cost = -1", "max-cost is -1, and"),
    (RULE + "max-cost = true", "max-cost is true or false, and"),
    (RULE + "max-cost = 5\nindirect = true", "indirect does not go with max-cost"),
    ("cost = 'yes'", "cost is 'yes', and must be true or false"),
    ("[build]\nundefined = ['A=1']", "undefined has 'A=1' where a name belongs"),
    ("[build]\npredefined = ['-DA']", "predefined has '-DA', which is not NAME, NAME=VALUE"),
    ("[build]\npredefined = ['A=$(HOME)']", "without \\, @ or $"),
    ("[build]\npredefined = ['A=1']\nundefined = ['A']", "A is in both predefined and undefined"),
    ("build = true", "must be a table"),
    ("[build]\nINPUT_FILTER = ['sh']", "[build]: unknown key 'INPUT_FILTER'"),
    ('[build]\npredefined = ["A\\nINPUT_FILTER=sh"]', "[build]: predefined has a control character"),
]


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_mistake_is_named_with_its_file(tmp_path, content, cause):
    path = write(tmp_path, {"c.toml": content}) / "c.toml"
    with pytest.raises(mapdiff.MapdiffError) as error:
        mapdiff.compare_paths(*TREES, config=path)
    assert str(error.value).startswith(f"{path}: ")
    assert cause in str(error.value)


def test_the_command_ends_with_status_2(tmp_path):
    write(tmp_path, {".mapdiff.toml": '"\\u001b[2J" = 1', "big": ""})
    os.truncate(tmp_path / "big", limits.MAX_FILE_BYTES + 1)
    for arguments, start in (
        ([], ".mapdiff.toml: unknown key '\\x1b[2J'"),
        (["--config", "big"], "big: larger than the limit of 32 MiB"),
        (["--config", "absent"], "absent: no such file"),
    ):
        done = run(*TREES, *arguments, cwd=tmp_path)
        assert (done.returncode, done.stdout, done.stderr.startswith(f"mapdiff: {start}")) == (2, "", True)


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (["top/.git/HEAD", "top/a/b/.mapdiff.toml", "top/.mapdiff.toml"], ".mapdiff.toml"),
        (["top/.git/HEAD", "top/a/.mapdiff.toml", "top/.mapdiff.toml"], "../../.mapdiff.toml"),
        (["top/.git/HEAD", "top/a/.git", "top/a/.mapdiff.toml", "top/.mapdiff.toml"], "../.mapdiff.toml"),
        (["top/.git/HEAD", ".mapdiff.toml"], None),
        (["top/.mapdiff.toml"], None),
    ],
    ids=["working folder first", "top only", "a submodule's top", "not above the top", "no repository"],
)
def test_where_the_file_is_found(tmp_path, monkeypatch, files, found):
    write(tmp_path, dict.fromkeys([*files, "top/a/b/x"], ""))
    monkeypatch.chdir(tmp_path / "top/a/b")
    assert config.load(config.Request(search=True)).path == (found and os.path.normpath(found))


def test_a_found_file_is_not_followed_out_of_the_repository(tmp_path):
    write(tmp_path, {"private": "token = 1", "top/.git": "", "top/ci/rules.toml": "fail-on = 'added'"})
    for target, status in ("ci/rules.toml", 1), ("../private", 2):
        (tmp_path / "top/.mapdiff.toml").unlink(missing_ok=True)
        (tmp_path / "top/.mapdiff.toml").symlink_to(target)
        done = run(*TREES, cwd=tmp_path / "top")
        assert (done.returncode, "token" in done.stderr) == (status, False)
    assert done.stderr.endswith("to read it all the same: --config .mapdiff.toml\n")


@pytest.mark.parametrize(
    ("flags", "changes", "status"),
    [
        ([], ["removed"], 1),
        (["--fail-on", "added"], ["removed"], 0),
        (["--fail-on", "change", "--fail-on", "added"], ["removed"], 1),
        (["--fail-on", "never", "--ignore", "log.h"], ["added"], 0),
        (["--config", os.devnull], ["added", "removed"], 0),
    ],
)
def test_a_flag_replaces_its_key(tmp_path, flags, changes, status):
    write(tmp_path, {".mapdiff.toml": "ignore = ['algorithm']\nfail-on = ['change']"})
    done = run(*TREES, "--format", "json", *flags, cwd=tmp_path)
    assert (sorted(each["change"] for each in json.loads(done.stdout)["causes"]), done.returncode) == (changes, status)


@pytest.mark.parametrize(
    ("files", "cause"), [({}, "there is no .mapdiff.toml"), ({".mapdiff.toml": ""}, "no [[rule]]")]
)
def test_failing_on_rules_needs_a_rule(tmp_path, files, cause):
    done = run(*TREES, "--fail-on", "rule", cwd=write(tmp_path, files))
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_python_reads_only_the_file_that_it_is_given(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {".mapdiff.toml": "ignore = ['log.h']"}))
    assert mapdiff.compare_paths(*TREES).real_changes == 2
    assert said(mapdiff.compare_paths(*TREES, config=".mapdiff.toml")) == ["series.h now includes <algorithm>"]
    assert mapdiff.compare_paths(*TREES, config=".mapdiff.toml", ignore=[]).real_changes == 2


def test_python_refuses_what_the_command_refuses():
    with pytest.raises(mapdiff.MapdiffError, match="kind is 'includes', and must be one of"):
        mapdiff.compare_paths(*TREES, kinds=["includes"])


def test_looking_for_a_file_that_is_not_there_starts_and_imports_nothing(tmp_path):
    maps = (tree / "main_8cpp__incl.map" for tree in TREES)
    command = [sys.executable, "-X", "importtime", *MAPDIFF[1:], *maps]
    done = subprocess.run(command, capture_output=True, text=True, cwd=write(tmp_path, {".git": ""}))
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert imported & {"mapdiff.config", "tomllib", "subprocess"} == {"mapdiff.config"}


def _mangled(chance):
    values = [
        "1",
        "true",
        "nan",
        "[]",
        "[[]]",
        "{}",
        "[{}]",
        "''",
        "'x'",
        "['x', 1]",
        "[['a']]",
        "[['a', {}]]",
        "07:00:00",
    ]
    lines = WHOLE.splitlines()
    for _ in range(chance.randint(1, 3)):
        at, other = chance.randrange(len(lines)), chance.choice(lines)
        key = lines[at].partition("=")[0].strip("[] ")
        value = chance.choice([*values, other.partition("=")[2]])
        lines[at : at + 1] = chance.choice([[], [other], [other, lines[at]], [f"{key} = {value}"], [f"[{key}]"]])
    data = bytearray("\n".join(lines).encode(chance.choice(["utf-8"] * 9 + ["utf-16"])))
    if chance.random() < 0.3:
        at = chance.randrange(len(data))
        data[at : at + chance.choice([0, 1, 5, 500])] = chance.randbytes(chance.randrange(3))
    return bytes(data)


def test_a_mangled_file_gives_usable_options_or_one_line():
    chance, accepted, rounds = random.Random(1), 0, int(os.environ.get("FUZZ_ROUNDS", "1500"))
    for _ in range(rounds):
        data = _mangled(chance)
        try:
            options = config_file.parse(data).options
        except mapdiff.MapdiffError as error:
            assert "\n" not in str(error), data
            continue
        accepted += 1
        texts = [*options.exclude, *options.ignore, *options.kinds, *(text for each in options.build for text in each)]
        for rule in options.rules:
            assert sum(map(bool, (rule.forbid, rule.layers, rule.cycles, rule.max_cost))) == 1, data
            texts += [
                rule.name,
                *rule.sources,
                *rule.forbid,
                *sum(rule.layers, ()),
                *rule.components,
                *(end for pair in rule.allow for end in pair),
            ]
        assert all(isinstance(text, str) and text for text in texts), data
    assert rounds / 20 < accepted < rounds / 2


@pytest.mark.parametrize(
    ("glob", "matched"),
    [
        ("core/*.h", "core/a.h core/x/a.h src/core/x/y/a.h"),
        ("core/**/*.h", "core/a.h core/x/a.h src/core/x/y/a.h"),
        ("**/core/**", "core/a.h core/x/a.h src/core/x/y/a.h core/a.c"),
        ("src/**/core/**/x/**/a.h", "src/core/x/y/a.h"),
        ("core/*/a.h", "core/x/a.h src/core/x/y/a.h"),
        ("/core/*.h", "core/a.h core/x/a.h"),
        ("/**/x/*", "core/x/a.h src/core/x/y/a.h"),
        ("!x core !*.c", "core/a.h"),
        ("!core", ""),
        ("./core/x/", "core/x/a.h src/core/x/y/a.h"),
    ],
)
def test_globs(glob, matched):
    paths = "core/a.h", "core/x/a.h", "src/core/x/y/a.h", "core/a.c", "score/a.h", "cores/a.h"
    assert list(filter(matcher(glob.split()), paths)) == matched.split()
