"""CI does not run the benchmarks, but it can tell that each still loads."""

import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.mark.skipif(sys.platform == "win32", reason="the benchmarks need POSIX")
def test_every_script_has_a_benchmark_to_run():
    names = subprocess.check_output([sys.executable, "-m", "benchmarks.run", "--list"], cwd=ROOT, text=True).split()
    scripts = {path.stem for path in (ROOT / "benchmarks").glob("*.py")} - {"run", "timing"}
    assert {name.partition(".")[0] for name in names} == scripts
