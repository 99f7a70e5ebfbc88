"""Maps alone: one pair, large trees of them, a large patch, and the HTML report of many."""

import random
import subprocess
import sys
import time

from benchmarks.timing import BIN, MAPDIFF, best_times, growth, megabytes
from tests.support import Repo, write
from tests.synthetic import include_map, random_project, with_include

WORKAROUND = """
strip='s/ id="[^"]*"//; s/ coords="[^"]*"//'
shopt -s globstar; cd "$1/new"
for map in **/*.map; do
    diff <(sed "$strip" "../old/$map") <(sed "$strip" "$map")
done; true
"""
READ_ATTRIBUTES = """
import glob, sys
from lxml import etree
parser = etree.HTMLParser(encoding="utf-8")
for path in glob.glob(sys.argv[1] + "/**/*.map", recursive=True):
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


def against_baselines(trees, what):
    """The rows for the trees `old` and `new`. The workaround is `diff` on each pair, less ids and coordinates."""
    baselines = ["bash", "-c", WORKAROUND, "-", trees], [sys.executable, "-c", READ_ATTRIBUTES, trees]
    ours, workaround, reading = best_times(3, [MAPDIFF, trees / "old", trees / "new"], *baselines)
    yield f"sed and diff / {what}", workaround / ours, ">=", 2.5
    yield f"{what} / reading them with lxml", ours / reading, "<=", 6


def edgeless(folder):
    tree(folder, 2000, edged=False)
    yield from against_baselines(folder, "2,000 edge-less maps")


def edged(folder):
    tree(folder, 2000, edged=True)
    yield from against_baselines(folder, "2,000 edged maps")


def scaling(folder):
    for dialect in "edge-less", "edged":
        small, large = (tree(folder / f"{dialect}{count}", count, edged=dialect == "edged") for count in (2000, 20000))
        yield f"20,000 / 2,000 {dialect} maps", growth(small, large), "<=", 11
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
