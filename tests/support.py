"""Running mapdiff and git as a user does."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

from mapdiff.inputs.revision import InMemory, Revisions
from mapdiff.options import Options
from mapdiff.pipeline import compare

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


# Text that some terminal, page, Markdown renderer, shell or CI runner would act on.
HOSTILE = (
    "</script><img src=x onerror=alert(1)> #1 @team [a](javascript:b) `c` | $(touch pwned) %0A ##[error]d\n::error::e"
)


def hostile_maps():
    """An old and a new map whose name, title and links are all HOSTILE."""
    text = html.escape(HOSTILE).replace("\n", "&#10;")
    area = f'<area href="javascript:alert(1)//{text}" title="{text}" coords="10,10,400,40">'
    return f'<map name="{text}"></map>', f'<map name="{text}">{area}</map>'


def need(program):
    """The program's path. Without it the test is skipped, except in CI, which installs everything."""
    found = shutil.which(program)
    if not found:
        (pytest.fail if os.environ.get("MAPDIFF_REQUIRE_TOOLS") else pytest.skip)(f"{program} is not installed")
    return found


def doxygen_program():
    return os.environ.get("DOXYGEN") or need("doxygen")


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


def annotations(log):
    """Each workflow command as the runner reads it: its level, its properties and its message."""
    assert "##[" not in log
    found = []
    for line in re.split("[\r\n]", log):
        if line.lstrip().startswith("::"):
            level, properties, message = re.fullmatch(r"::(notice|warning|error) (.*?)::(.*)", line).groups()
            pairs = (each.split("=", 1) for each in properties.split(","))
            found.append({"level": level, "message": unquote(message)} | {key: unquote(value) for key, value in pairs})
    return found


def shell(script, cwd, env=None, *, check=True):
    """Runs a script as a workflow's step is run, with this Python's commands first on the PATH."""
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    environment = os.environ | GIT_ENV | path | {key: str(value) for key, value in (env or {}).items()}
    command = [need("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    done = subprocess.run(command, cwd=cwd, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def code_blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


def documented(page, text):
    """The one shell block of a docs page that holds this text."""
    (block,) = (each for each in code_blocks(page, "sh") if text in each)
    return block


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
