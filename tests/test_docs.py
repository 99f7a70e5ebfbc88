"""The manual says what the product does."""

import re
import shutil

import pytest

from mapdiff import config_file
from mapdiff.assemble.notes import NOTES
from tests.runner import ACTION
from tests.support import ROOT, SAMPLES, code_blocks, need, run, shell

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("block", [block for page in PAGES for block in code_blocks(page, "console")])
def test_console_example(block, tmp_path):
    command, expected = block.removeprefix("$ ").split("\n", 1)
    shutil.copytree(SAMPLES, tmp_path / "samples")
    need("git")
    shell("git init -q && git add samples", tmp_path)  # As in a clone, which gives paths and completes a patch.
    if "--build" in command:
        need("doxygen")
    done = shell(f"set +e; {command}", tmp_path, check=False)
    assert done.stdout + done.stderr == expected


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
        assert not anchor or f"# {anchor}\n" in re.sub(r"(?<=\w) ", "-", read(target).lower()), anchor
