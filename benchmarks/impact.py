"""Reach, cycles and rules for one new include in a header that every file reaches.

Run it as `python -m benchmarks.run impact`.
"""

import json
import subprocess
import sys
from pathlib import Path

from tests.support import write
from tests.synthetic import include_map, page, with_include

MAPDIFF = str(Path(sys.executable).parent / "mapdiff")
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
    report = json.loads(subprocess.check_output([*command, "--format", "json"]))
    assert [each["gained"] for each in report["reach"]] == [count + 2] * 2, report["reach"]
    assert (len(report["cycles"]), len(report["violations"])) == (1, 3), report["violations"]
    return command


def impact(folder, best_times, megabytes):
    small, large = (site(folder / str(count), count) for count in (2000, 20000))
    # The best of short runs falls in a quiet moment that no long run gets, so the small site is run ten times over.
    ten_small, many = best_times(3, ["bash", "-ec", 'for _ in {1..10}; do "$@"; done', "-", *small], large)
    yield "reach, cycles and rules of 20,000 / 2,000 files", many / (ten_small / 10), "<=", 11
    yield "the same for memory", megabytes(large) / megabytes(small), "<=", 10
