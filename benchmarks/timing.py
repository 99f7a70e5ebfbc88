"""The one way in which the benchmarks measure: whole processes, each against a baseline in the same run."""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

BIN = Path(sys.executable).parent
MAPDIFF = str(BIN / "mapdiff")
# A child's peak memory starts from its parent's, so a small process in between does the measuring.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""

clock = time.perf_counter
"""`--cpu` puts `children_cpu_time` in its place."""


def children_cpu_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def best_times(turns, *commands):
    """The shortest time of each command. They take turns, so that a busy moment slows all of them."""
    times = [[] for _ in commands]
    for _ in range(turns):
        for taken, command in zip(times, commands, strict=True):
            start = clock()
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
            taken.append(clock() - start)
    return [min(taken) for taken in times]


def growth(small, large):
    """The time for ten times the input, over that for the small input.

    The best of short runs falls in a quiet moment that no long run gets, so the small command is run ten times over.
    """
    ten_small, many = best_times(3, ["bash", "-ec", 'for _ in {1..10}; do "$@"; done', "-", *small], large)
    return many / (ten_small / 10)


def megabytes(command):
    return int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, *command])) * 1024 / 1e6


def inside(folder, *command):
    return ["env", "-C", folder, *command]


def answer(command):
    """The report of a mapdiff command, for a check that it does the work that is about to be timed."""
    return json.loads(subprocess.check_output([*command, "--format", "json"]))
