"""Running mapdiff and git as a user does."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mapdiff.compare.options import Options
from mapdiff.compare.pipeline import compare
from mapdiff.sources.revision import InMemory, Revisions

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "samples"
CORPUS = ROOT.parent / "shared" / "corpus"
MAPDIFF = [sys.executable, "-m", "mapdiff"]
GIT_ENV = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "test",
    "GIT_AUTHOR_EMAIL": "test@example.invalid",
    "GIT_COMMITTER_NAME": "test",
    "GIT_COMMITTER_EMAIL": "test@example.invalid",
}


def need(program):
    """The program's path. Without it the test is skipped, except in CI, which installs everything."""
    found = shutil.which(program)
    if not found:
        (pytest.fail if os.environ.get("MAPDIFF_REQUIRE_TOOLS") else pytest.skip)(f"{program} is not installed")
    return found


def run(*arguments, stdin=b"", cwd=None, env=None):
    """Runs mapdiff in a process of its own. The result's stdout and stderr are text."""
    command = [*MAPDIFF, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, cwd=cwd, env={**os.environ, **(env or {})})
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def run_json(*arguments, **options):
    done = run(*arguments, "--format", "json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def write(root, files):
    """Writes a dict of paths to text or bytes below a folder, and returns the folder."""
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(_bytes(content))
    return root


def git(folder, *arguments, statuses=(0,)):
    done = subprocess.run(
        [need("git"), *map(str, arguments)], cwd=folder, capture_output=True, env={**os.environ, **GIT_ENV}
    )
    assert done.returncode in statuses, done.stderr
    return done.stdout


class Repo:
    """A real git repository."""

    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True)
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments, **options):
        return git(self.path, *arguments, **options)

    def commit(self, files=None, *, docs=None):
        """Commits some files, and with `docs` a folder's content in place of docs/. Returns the commit's id."""
        if docs:
            shutil.rmtree(self.path / "docs", ignore_errors=True)
            shutil.copytree(docs, self.path / "docs", copy_function=shutil.copyfile)
        write(self.path, files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "change")
        return self.git("rev-parse", "HEAD").decode().strip()


def compare_files(old, new, **options):
    """Compares two dicts of paths to text or bytes, as two trees, in this process."""
    sides = [InMemory({name: _bytes(content) for name, content in files.items()}) for files in (old, new)]
    revisions = Revisions(*sides, lambda path: sides[0].read(path) != sides[1].read(path))
    return compare(revisions, Options(**options))


def compare_maps(old, new, name="x.map", **options):
    """Compares two maps given as text or bytes, as two named files."""
    sides = [InMemory({name: _bytes(content)}) for content in (old, new)]
    return compare(Revisions(*sides, lambda _: True, (name, name)), Options(**options))


def said(report):
    """The report's real changes, in its words."""
    return [each.text for each in (*report.causes, *report.findings)]
