"""The manual says what the product does."""

import re
import shutil

import pytest

from mapdiff import config_file
from mapdiff.assemble.notes import NOTES
from tests.runner import ACTION
from tests.support import ROOT, SAMPLES, code_blocks, documented, need, run, shell, write

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]

PUMP = {
    "Doxyfile": "INPUT = src\nHAVE_DOT = NO\nGENERATE_LATEX = NO\n",
    "docs/Doxyfile.in": "INPUT = @PUMP_INPUT@\nHAVE_DOT = NO\n",
    "src/pump.h": """/** \\file */
/** The highest speed. */
#define PUMP_MAX 10
/** Starts the pump.
 * \\param speed In litres a minute. */
void pump_start(int speed);
""",
}
HISTORY = r"""
git init -q -b main && git add . && git commit -qm "Add the pump"
git switch -qc topic
sed -i.old 's/MAX 10/MAX 12/; s/a minute/a second; see \\ref pump_stop/' src/pump.h && git commit -qam "Pump faster"
git init -q -b gh-pages html && git init -q -b versions site
for version in main:v1 topic:v2; do
    git switch -q "${version%:*}" && doxygen > /dev/null 2>&1
    mkdir "site/${version#*:}" && cp html/*.* "site/${version#*:}"
    for docs in html site; do git -C $docs add . && git -C $docs commit -qm "deploy: $(git rev-parse HEAD)"; done
done
git fetch -q html gh-pages:gh-pages && git fetch -q site versions:versions && rm -rf html site src/*.old
"""


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def pump(tmp_path_factory):
    """The project of the manual's examples: a change on `topic`, and its docs on `gh-pages` and in `versions`."""
    need("doxygen"), need("git")
    folder = write(tmp_path_factory.mktemp("pump"), PUMP)
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2025-01-01T00:00Z")  # They decide the hashes.
    shell(HISTORY, folder, dates)
    return folder


def where_it_runs(command, request, tmp_path):
    if "samples/" not in command:
        return request.getfixturevalue("pump")
    shutil.copytree(SAMPLES, tmp_path / "samples")
    need("git")
    shell("git init -q && git add samples", tmp_path)  # As in a clone, which gives paths and completes a patch.
    return tmp_path


@pytest.mark.parametrize("block", [block for page in PAGES for block in code_blocks(page, "console")])
def test_console_example(block, request, tmp_path):
    command, expected = block.removeprefix("$ ").split("\n", 1)
    done = shell(f"set +e; {command}", where_it_runs(command, request, tmp_path), check=False)
    assert done.stdout + done.stderr == expected


@pytest.mark.parametrize(
    ("page", "text", "status", "said"),
    [
        ("docs/review.md", "@INCLUDE", 0, "PUMP_MAX"),
        ("docs/published.md", "gh-pages^!", 0, "PUMP_MAX has a new value: 10 → 12    src/pump.h:3"),
        ("docs/published.md", "versions:v1", 0, "Sources read"),
        ("docs/published.md", "--fail-on stale", 1, "src/pump.h"),
    ],
)
def test_recipe(pump, page, text, status, said):
    done = shell(documented(page, text), pump, check=False)
    assert (done.returncode, said in done.stdout) == (status, True), done.stdout + done.stderr


def test_python_example(monkeypatch):
    monkeypatch.chdir(ROOT)
    (block,) = code_blocks("docs/json-and-api.md", "python")
    exec(block, {})


@pytest.mark.parametrize("block", [block for page in PAGES for block in code_blocks(page, "toml")])
def test_config_example(block):
    assert config_file.parse(block.encode()) != config_file.Config()


def test_every_name_is_documented():
    names = {
        "docs/command-line.md": set(re.findall(r"--[a-z-]+", run("--help").stdout))
        - {"--help", "--version", "--output", "--verbose"},
        "docs/ci.md": [f"`{name}`" for name in (*ACTION["inputs"], *ACTION["outputs"])],
        "docs/json-and-api.md": [f"`{code}`" for code in NOTES],
    }
    assert [name for page, wanted in names.items() for name in wanted if name not in read(page)] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https://)([^)#]+)#?([^)]*)\)", read(page)):
        target = (ROOT / page).parent / path
        assert target.exists(), path
        assert not anchor or f"# {anchor}\n" in re.sub(r"(?<=\w),? ", "-", read(target).lower()), anchor
