"""`--build` against Doxygen alone. Run it as `python -m benchmarks.run build`."""

import random
import sys
from pathlib import Path

from mapdiff.doxygen.build import settings

from mapdiff.options import BuildSettings
from tests.support import Repo, write

MAPDIFF = str(Path(sys.executable).parent / "mapdiff")
UNITS_IN_A_MODULE = 20
STANDARD_HEADERS = ["vector", "string", "map", "memory", "atomic", "mutex", "chrono", "cstdint"]
# Doxygen alone gets the same settings, and the sources as they are.
BOTH_IN_TURN = 'for side in old new; do (cd "$1/$side" && rm -rf xml && doxygen Doxyfile); done'


def unit(number, edited):
    """A header with a class, and its source. They depend on earlier units of their module, and on the first module."""
    rng = random.Random(number)
    earlier = sorted({*range(min(number, 5)), *range(number - number % UNITS_IN_A_MODULE, number)})
    used = rng.sample(earlier, min(len(earlier), 4))[: 4 if edited else 3]
    includes = [f"<{name}>" for name in rng.sample(STANDARD_HEADERS, 3)] + [f'"{stem(each)}.h"' for each in used]
    methods = [f"step{number}_{at}" for at in range(9 if edited else 8)]
    header = "#pragma once\n" + "".join(f"#include {each}\n" for each in includes)
    header += f"\nnamespace lib {{\n\n/// One part of the library.\nclass Part{number}"
    header += "".join(f" : public Part{each}" for each in used[:1]) + "\n{\npublic:\n"
    header += "".join(
        f"    /**\n     * \\brief Takes a step.\n     */\n    int {name}(int count);\n" for name in methods
    )
    header += "\nprivate:\n" + "".join(f"    Part{each} *part{each};\n" for each in used[1:]) + "};\n\n}\n"
    source = f'#include "{stem(number)}.h"\n\nnamespace lib {{\n\n'
    for at, name in enumerate(methods):
        calls = "".join(f"        total += part{each}->step{each}_{at % 8}(at);\n" for each in used[1:])
        source += f"int Part{number}::{name}(int count)\n{{\n    int total = 0;\n"
        source += f"    for (int at = 0; at < count; ++at) {{\n{calls}    }}\n    return total;\n}}\n\n"
    return {f"src/{stem(number)}.h": header, f"src/{stem(number)}.cpp": source + "}\n"}


def stem(number):
    return f"module{number // UNITS_IN_A_MODULE}/part{number}"


def tree(files, is_edited):
    found = {}
    for number in range(files // 2):
        found |= unit(number, edited=is_edited(number))
    return found


def commands(folder, files):
    """Ours on a small commit, ours on a release that edits one file in three, and the baseline for both."""
    repo = Repo(folder / "repo")
    doxyfile = settings.config(BuildSettings()) + "INPUT = src\nINCLUDE_PATH = src\nSTRIP_FROM_PATH = .\n"
    old, new = tree(files, lambda _: False), tree(files, lambda number: number % 3 == 1)
    for each in old, tree(files, lambda number: number % 3 == 1 and number not in (37, 58)), new:
        repo.commit(each)
    for side, each in ("old", old), ("new", new):
        write(folder / side, each | {"Doxyfile": doxyfile})
    ours = ["bash", "-ec", 'cd "$1" && exec "$2" --git "$3" --build', "-", repo.path, MAPDIFF]
    return [*ours, "HEAD~1..HEAD"], [*ours, "HEAD~2..HEAD"], ["bash", "-ec", BOTH_IN_TURN, "-", folder]


def build(folder, best_times):
    for files in 400, 4000:
        small, release, alone = best_times(3, *commands(folder / str(files), files))
        yield f"--build, a small commit among {files:,} files / Doxygen on both trees", small / alone, "<=", 0.35
        yield f"--build, a release among {files:,} files / Doxygen on both trees", release / alone, "<=", 1.25
