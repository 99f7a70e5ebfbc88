"""Measures mapdiff against its speed and memory targets, as ratios within one run.

Run `python -m benchmarks.run [NAME...]` from the top of the repository, with the `dev` extra installed.
Every figure is for a whole process, and is the best of several turns taken alternately with its baseline.
"""

import functools
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import build, check_docs, cost, edits, html_report, impact, includes
from tests.support import Repo, write
from tests.synthetic import include_map, random_project, with_include

BIN = Path(sys.executable).parent
MAPDIFF = str(BIN / "mapdiff")
WORKAROUND = """
strip='s/ id="[^"]*"//; s/ coords="[^"]*"//'
for new in "$1"/new/*.map; do
    diff <(sed "$strip" "$1/old/${new##*/}") <(sed "$strip" "$new")
done; true
"""
READ_ATTRIBUTES = """
import glob, sys
from lxml import etree
parser = etree.HTMLParser(encoding="utf-8")
for path in glob.glob(sys.argv[1] + "/*/*.map"):
    with open(path, "rb") as file:
        [dict(area.attrib) for area in etree.fromstring(file.read(), parser).iter("area")]
"""
COUNT_PARSES = """
import atexit, sys
from mapdiff import cli
from mapdiff.doxygen.parse import markup
count, parse = [], markup._parse.__code__
sys.setprofile(lambda frame, event, _: event == "call" and frame.f_code is parse and count.append(1))
atexit.register(lambda: print(len(count), file=sys.stderr))
cli.main(sys.argv[1:])
"""
# A child's peak memory starts from its parent's, so a small process in between does the measuring.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def best_times(turns, *commands):
    times = [[] for _ in commands]
    for _ in range(turns):
        for taken, command in zip(times, commands, strict=True):
            start = time.perf_counter()
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
            taken.append(time.perf_counter() - start)
    return [min(taken) for taken in times]


def megabytes(command):
    return int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, *command])) * 1024 / 1e6


def changed_pair(seed, nodes, **options):
    """Two revisions of a graph unlike any other, in which one file gains a header and every box moves."""
    rng, root = random.Random(seed), f"unit{seed}.cpp"
    old = random_project(rng, root, nodes)
    new = with_include(old, rng.choice(list(old)), "n" * rng.randint(3, 25))
    return include_map(old, root, **options), include_map(new, root, shift=9, **options)


def tree(folder, count, **options):
    for seed in range(count):
        old, new = changed_pair(seed, 45 + seed % 11, **options)
        write(folder, {f"old/unit{seed}_8cpp__incl.map": old, f"new/unit{seed}_8cpp__incl.map": new})
    return [MAPDIFF, folder / "old", folder / "new"]


def pair(folder):
    write(folder, dict(zip(("old.map", "new.map"), changed_pair(0, 129), strict=True)))
    files = folder / "old.map", folder / "new.map"
    imports = [sys.executable, "-c", "import click, lxml.etree"]
    ours, floor, xmldiff = best_times(25, [MAPDIFF, *files], imports, [BIN / "xmldiff", *files])
    yield "130-node pair / importing click and lxml", ours / floor, "<=", 1.5
    yield "xmldiff / 130-node pair", xmldiff / ours, ">=", 3.5


def trees(folder):
    for dialect in "edge-less", "edged":
        small = folder / dialect
        command = tree(small, 2000, edged=dialect == "edged")
        baselines = ["bash", "-c", WORKAROUND, "-", small], [sys.executable, "-c", READ_ATTRIBUTES, small]
        ours, workaround, reading = best_times(3, command, *baselines)
        yield f"sed and diff / 2,000 {dialect} maps", workaround / ours, ">=", 2.5
        yield f"2,000 {dialect} maps / reading them with lxml", ours / reading, "<=", 6


def scaling(folder):
    for dialect in "edge-less", "edged":
        small, large = (tree(folder / f"{dialect}{count}", count, edged=dialect == "edged") for count in (2000, 20000))
        # The best of short runs falls in a quiet moment that no long run gets, so the small tree is run ten times over.
        ten_small, many = best_times(3, ["bash", "-ec", 'for _ in {1..10}; do "$@"; done', "-", *small], large)
        yield f"20,000 / 2,000 {dialect} maps", many / (ten_small / 10), "<=", 11
        yield f"20,000 {dialect} maps, MB", megabytes(large), "<=", 500


def sparse(folder):
    repo, (text, _) = Repo(folder / "repo"), changed_pair(0, 8)
    stems = (f"docs/file{number}_8h" for number in range(20000))
    files = {stem + ending: text + stem for stem in stems for ending in ("__incl.map", "__incl.md5", ".png")}
    pairs = {f"docs/file{number}_8h__incl.map": changed_pair(number, 50) for number in range(10)}
    old = files | {path: sides[0] for path, sides in pairs.items()}
    write(folder / "old", old)
    repo.commit(old)
    repo.commit({path: sides[1] for path, sides in pairs.items()})
    for name, inputs in ("tree", [folder / "old/docs", "docs"]), ("commit", ["--git", "HEAD~1..HEAD"]):
        done = subprocess.run(
            [sys.executable, "-c", COUNT_PARSES, *inputs], cwd=repo.path, capture_output=True, check=True
        )
        yield f"files parsed in a 60,000-file {name} with 10 changed maps", int(done.stderr), "<=", 20


def stream(folder):
    old, new = changed_pair(0, 50)
    lines = "".join(
        f'{sign}<div class="line"><a id="l{at}"></a>{"code " * 20}</div>\n' for sign in "-+" for at in range(2000)
    )
    with open(folder / "big.diff", "w") as patch:
        number = 0
        while patch.tell() < 500e6:
            name, number = f"page{number}.html", number + 1
            patch.write(f"diff --git a/{name} b/{name}\n--- a/{name}\n+++ b/{name}\n@@ -9,2000 +9,2000 @@\n{lines}")
        patch.write(f"--- a/x.map\n+++ b/x.map\n@@ -1,{old.count(chr(10))} +1,{new.count(chr(10))} @@\n")
        patch.writelines(sign + line for sign, text in (("-", old), ("+", new)) for line in text.splitlines(True))
    yield "500 MB patch, MB", megabytes([MAPDIFF, folder / "big.diff"]), "<=", 200


def alike(folder):
    commands = []
    for count in 1000, 10000:
        project = {"a.cpp": [f"h{number}" for number in range(count)]}
        sides = {"old.map": project, "new.map": with_include(project, "a.cpp", "extra", count // 2)}
        write(
            folder / str(count), {name: include_map(each, "a.cpp", width=lambda _: 60) for name, each in sides.items()}
        )
        commands.append([MAPDIFF, *(folder / str(count) / name for name in sides)])
    few, many = best_times(5, *commands)
    yield "10,000 / 1,000 unlinked nodes of one size", many / few, "<=", 15


def report(folder):
    from tests.browser import chromium

    def usable(browser, file):
        page = browser.new_page()
        start = time.perf_counter()
        page.goto(file.as_uri() + "#map-1")
        page.wait_for_selector(".node.added")
        taken = time.perf_counter() - start
        page.close()
        return taken

    files = [folder / f"{count}.html" for count in (1, 1000)]
    for file in files:
        command = tree(folder / file.stem, int(file.stem), edged=True)
        subprocess.run([*command, "--format", "html", "-o", file], check=True)
    with chromium() as browser:
        one, many = map(min, zip(*([usable(browser, file) for file in files] for _ in range(5)), strict=True))
    yield "HTML report of 1,000 edged maps, MB", files[1].stat().st_size / 1e6, "<=", 10
    yield f"seconds to its first drawing, {many / one:.1f} times a one-map report's", many, "<=", 2


def main(names):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    benchmarks = {each.__name__: each for each in (pair, trees, scaling, sparse, stream, alike, report)}
    benchmarks["entries"] = html_report.entries
    for each in edits.one_cause, edits.many_causes, edits.commit, build.build, cost.cost:
        benchmarks[each.__name__] = functools.partial(each, best_times=best_times)
    for each in impact.impact, includes.includes, check_docs.check_docs:
        benchmarks[each.__name__] = functools.partial(each, best_times=best_times, megabytes=megabytes)
    missed = 0
    for name in names or benchmarks:
        with tempfile.TemporaryDirectory() as folder:
            for what, value, relation, target in benchmarks[name](Path(folder)):
                met = value <= target if relation == "<=" else value >= target
                missed += not met
                print(f"{what:62}{value:8.2f}   target {relation} {target}{'' if met else '   MISSED'}", flush=True)
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
