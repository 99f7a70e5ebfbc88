"""Measures mapdiff against its speed and memory targets, as ratios within one run.

Run `python -m benchmarks.run [NAME...]` from the top of the repository, with the `dev` extra installed.

A benchmark is a generator function of a module in this folder, whose first parameter is `folder`, an empty one for its
inputs. It yields rows: what was measured, the value, "<=" or ">=", and the target. Those of `clone.py` also take a
repository and a range of its commits, and run only when --clone gives them.
"""

import importlib
import inspect
import os
import sys
import tempfile
from pathlib import Path

import click

from benchmarks import timing

MODULES = sorted({path.stem for path in Path(__file__).parent.glob("*.py")} - {"run", "timing"})


def benchmarks_named(name):
    """The benchmarks that MODULE or MODULE.FUNCTION stands for, by their full names."""
    stem, _, wanted = name.partition(".")
    if stem not in MODULES:
        raise click.UsageError(f"no benchmark is named {name}; --list shows them")
    module = importlib.import_module(f"benchmarks.{stem}")
    found = {
        f"{stem}.{own}": function
        for own, function in vars(module).items()
        if inspect.isgeneratorfunction(function)
        and function.__module__ == module.__name__
        and function.__code__.co_varnames[:1] == ("folder",)
        and wanted in ("", own)
    }
    if not found:
        raise click.UsageError(f"no benchmark is named {name}; --list shows them")
    return found


def missed_targets(benchmark, *arguments):
    """Prints a benchmark's rows, and counts those that miss."""
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        for what, value, relation, target in benchmark(Path(folder), *arguments):
            met = value <= target if relation == "<=" else value >= target
            missed += not met
            print(f"  {what:72}{value:8.2f}   target {relation} {target}{'' if met else '   MISSED'}", flush=True)
    return missed


@click.command()
@click.argument("names", nargs=-1, metavar="[MODULE | MODULE.FUNCTION]...")
@click.option("--list", "only_names", is_flag=True, help="Print the names, and run nothing.")
@click.option("--cpu", is_flag=True, help="Take CPU time, which is steadier on a busy machine than elapsed time.")
@click.option("--clone", type=(click.Path(exists=True), str), metavar="DIR A..B", help="Real docs, for `clone`.")
def main(names, only_names, cpu, clone):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if cpu:
        timing.clock = timing.children_cpu_time
    names = names or [name for name in MODULES if name != "clone" or clone or only_names]
    chosen = {full: function for name in names for full, function in benchmarks_named(name).items()}
    missed = 0
    for name, benchmark in chosen.items():
        print(name, flush=True)
        if only_names:
            continue
        needs_clone = name.startswith("clone.")
        if needs_clone and not clone:
            raise click.UsageError(f"{name} needs --clone")
        missed += missed_targets(benchmark, *(clone if needs_clone else ()))
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
