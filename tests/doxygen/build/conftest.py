import os
import tempfile

import pytest

from tests.support import write


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch, chosen_doxygen):
    """Where the builds of a test happen. It must be empty afterwards."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert not list(folder.iterdir())


@pytest.fixture
def fake_doxygen(tmp_path, monkeypatch):
    """Puts a shell script in Doxygen's place."""

    def install(script, version="echo 1.9.4"):
        folder = write(
            tmp_path / "bin", {"doxygen": f'#!/bin/sh\n[ "$1" = --version ] && {{ {version}; exit; }}\n{script}\n'}
        )
        (folder / "doxygen").chmod(0o755)
        monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    return install
