"""How the time for reach, cycles and rules grows with the files, and with the changed includes.

The docs of a project with one new include go through the whole program. Graphs with many changes go through the
stage alone, so that neither start-up nor reading hides how it grows.
"""

import collections
import random
import time

from benchmarks.timing import MAPDIFF, answer, growth, megabytes
from mapdiff import config_file
from mapdiff.cpp.conditions import Term
from mapdiff.impact.assess import assess, survey
from tests.graphs import Graph, changes
from tests.support import write
from tests.synthetic import include_map, page, with_include

RULES = """
[[rule]]
name = "no streams"
from = ["module*"]
forbid = ["<iostream>"]
indirect = true

[[rule]]
name = "layers"
layers = ["module*", "io/*", "base/*"]

[[rule]]
name = "no cycles of files"
cycles = "files"

[[rule]]
name = "no cycles of directories"
cycles = "directories"
"""
GRAPH_RULES = """
rule = [
    {name = "light", from = ["module*"], forbid = ["<s6?>"], indirect = true},
    {name = "layers", layers = ["module*", "base4", "base*"]},
    {name = "independent", from = ["module{name}/*"], forbid = ["module*", "!module{name}/*"]},
    {name = "files", cycles = "files"},
    {name = "modules", cycles = "modules"},
]
"""


def project(count):
    """Each file's includes, and its folder. The chains are equally long at any size, and so are the maps."""
    files = {"base.h": ["cstddef"], "log.h": ["iostream"], "stream.h": ["base.h"]}
    folders = {"base.h": "base", "log.h": "io", "stream.h": "io"}
    for number in range(count):
        module, part = f"f{number - number % 100}.h", f"f{number - number % 10}.h"
        name = f"f{number}.h"
        files[name] = ["base.h"] if name == module else [module, "vector"] if name == part else [part, module, "map"]
        folders[name] = f"module{number // 100}"
    return files, folders


def file_page(files, folders, name):
    lines = (
        f'&quot;<a class="el" href="{page(each)}.html">{each}</a>&quot;' if each in files else f"&lt;{each}&gt;"
        for each in files[name]
    )
    return (
        f"<!DOCTYPE html>\n<html><head><title>{folders[name]}/{name} File Reference</title></head><body>\n"
        f'<div class="headertitle"><div class="title">{name} File Reference</div></div>\n'
        '<div class="contents"><div class="textblock">'
        + "".join(f"<code>#include {line}</code><br />\n" for line in lines)
        + "</div></div>\n</body></html>\n"
    )


def site(folder, count):
    """The command that compares the two revisions, after a check that it gives the whole answer."""
    old, folders = project(count)
    for side, files in ("old", old), ("new", with_include(old, "base.h", "log.h")):
        for name in files:
            text = include_map(files, name, edged=True).replace(f'"{name}"', f'"{folders[name]}/{name}"')
            content = {f"{page(name)}__incl.map": text, f"{page(name)}.html": file_page(files, folders, name)}
            write(folder / side, content)
    write(folder, {"rules.toml": RULES})
    command = [MAPDIFF, folder / "old", folder / "new", "--config", folder / "rules.toml"]
    report = answer(command)
    assert [each["gained"] for each in report["reach"]] == [count + 2] * 2, report["reach"]
    assert (len(report["cycles"]), len(report["violations"])) == (1, 3), report["violations"]
    return command


class QuietGraph(Graph):
    """Keeps no record of its questions."""

    def __init__(self, *arguments, **more):
        super().__init__(*arguments, **more)
        self.asked = collections.deque(maxlen=0)


def revisions(count, edits):
    """Libraries of 100 files on five shared ones. One include in 50 has a condition; one edit in 20 goes upwards."""
    rng = random.Random(1)

    def header(number):
        return f"{'base' if number < 500 else 'module'}{number // 100}/f{number - number % 2}.h"

    def lower(number):
        own = range(number - number % 100, number)
        return header(rng.choice(own if own and rng.random() < 0.7 else range(min(number, 500) + 1)))

    names = [header(number).replace(".h", ".cpp" if number % 2 else ".h") for number in range(count)]
    old = {name: {lower(at) for _ in range(6)} - {name} | {f"<s{rng.randrange(60)}>"} for at, name in enumerate(names)}
    new = {name: set(includes) for name, includes in old.items()}
    for at in rng.choices(range(count), k=edits):
        upper = header(rng.randrange(at - at % 100, at - at % 100 + 100))
        target = rng.choices([upper, lower(at), f"<s{rng.randrange(70)}>", min(old[names[at]])], [1, 9, 5, 5])[0]
        new[names[at]] ^= {target} - {names[at]}
    tests = [((Term(f"M{number}", holds),),) for number in range(2) for holds in (False, True)]
    ways = {(file, each): rng.choice(tests) for file in old for each in sorted(old[file]) if rng.random() < 0.02}
    return [QuietGraph({file: sorted(each) for file, each in side.items()}, ways=ways) for side in (old, new)]


def spread_revisions(count, edits):
    """Each edit gives another source a header of its own, so both the files and the headers that matter grow."""
    old = {f"module{at // 100}/f{at}.{suffix}": [] for at in range(count // 2) for suffix in ("h", "cpp")}
    headers, sources = list(old)[::2], list(old)[1::2]
    new = old | {source: [header] for source, header in zip(sources[:edits], reversed(headers), strict=False)}
    return QuietGraph(old), QuietGraph(new)


def cpu_time(call, *arguments):
    def once():
        start = time.process_time()
        call(*arguments, config_file.parse(GRAPH_RULES.encode()).options)
        return time.process_time() - start

    return min(once() for _ in range(3))


def reach_alone(old, new, options):
    """Rules read every file, which would hide how the time grows with the changes."""
    assess(old, new, changes(old, new), options._replace(rules=()))


def stage(folder):
    def of_change(count, edits):
        old, new = revisions(count, edits)
        return cpu_time(assess, old, new, changes(old, new))

    few, more_files = of_change(1500, 500), of_change(15000, 500)
    yield "impact of 500 edits, 15,000 / 1,500 files", more_files / few, "<=", 12
    yield "impact in 1,500 files, 5,000 / 500 edits", of_change(1500, 5000) / few, "<=", 12
    yield "impact in 15,000 files, 5,000 / 500 edits", of_change(15000, 5000) / more_files, "<=", 12
    small, large = (cpu_time(reach_alone, *spread_revisions(40000, edits)) for edits in (2000, 20000))
    yield "reach of 20,000 / 2,000 new includes, each of another header", large / small, "<=", 12
    small, large = (cpu_time(survey, revisions(count, count // 3)[1]) for count in (1500, 15000))
    yield "violations and cycles of one revision, 15,000 / 1,500 files", large / small, "<=", 12


def docs(folder):
    small, large = (site(folder / str(count), count) for count in (2000, 20000))
    yield "reach, cycles and rules of 20,000 / 2,000 files", growth(small, large), "<=", 11
    yield "the same for memory", megabytes(large) / megabytes(small), "<=", 10
