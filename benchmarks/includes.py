"""`--build --kind include` against `git grep`."""

import random

from benchmarks.timing import MAPDIFF, best_times, inside, megabytes
from tests.support import Repo

UNITS_IN_A_MODULE = 25
STANDARD_HEADERS = ["vector", "string", "map", "memory", "atomic", "mutex", "chrono", "cstdint", "optional", "array"]
CONFIG = "#pragma once\n#define WITH_THREADS 1\n#ifndef WITH_TRACE\n#define WITH_TRACE 0\n#endif\n"
TESTS = ["defined(_WIN32)", "WITH_THREADS", "WITH_TRACE && !defined(NDEBUG)"]


def stem(number):
    """One unit of each module has the name `util`, so the lookup has ties to break."""
    return f"module{number // UNITS_IN_A_MODULE}/{f'part{number}' if number % UNITS_IN_A_MODULE else 'util'}"


def code(rng, functions):
    """It has comments and strings to lex, and compresses about as well as real code."""
    names = [f"{rng.choice(STANDARD_HEADERS)}_{rng.getrandbits(24):x}" for _ in range(functions * 3)]
    lines = (
        "/** Takes the {} of a part. */\nint {}(int {}) {{\n    log(\"{} is '%d'\", {}); // {}\n    return {};\n}}\n\n"
    )
    return "".join(lines.format(*rng.choices(names, k=7)) for _ in range(functions))


def unit(number):
    """A header of 6 kB and a source of 18 kB with nine includes each on average, as in Bitcoin Core and RocksDB."""
    rng = random.Random(number)
    earlier = sorted({*range(min(number, UNITS_IN_A_MODULE)), *range(number - number % UNITS_IN_A_MODULE, number)})

    def includes(count):
        names = [f"<{stem(each)}.h>" for each in rng.sample(earlier, min(len(earlier), count))]
        names += [f"<{each}>" for each in rng.sample(STANDARD_HEADERS, 3)]
        text = "".join(f"#include {each}\n" for each in names)
        return text + f"#if {rng.choice(TESTS)}\n#include <thread>\n#endif\n" * (rng.random() < 0.2)

    header = (
        f'#ifndef PART{number}_H\n#define PART{number}_H\n#include "config.h"\n{includes(3)}{code(rng, 35)}#endif\n'
    )
    source = f'#include "{stem(number)}.h"\n#include "util.h"\n{includes(6)}{code(rng, 105)}'
    return {f"src/{stem(number)}.h": header, f"src/{stem(number)}.cpp": source}


def repository(folder, files):
    """Its last commit edits the README. The one before adds a file, and an include that most files come to reach."""
    repo = Repo(folder)
    tree = {"src/config.h": CONFIG, "README.md": "A library.\n"}
    for number in range(files // 2):
        tree |= unit(number)
    repo.commit(tree)
    base = f"src/{stem(1)}.h"
    edited = tree[base].replace("#include", '#include "clock.h"\n#include', 1)
    tree |= {base: edited, "src/clock.h": "#pragma once\n#include <regex>\n"}
    repo.commit(tree)
    repo.commit(tree | {"README.md": "A small library.\n"})
    repo.git("repack", "-adq", "--window=0")
    return repo


def includes(folder):
    for files in 1500, 15000:
        here = inside(repository(folder / str(files), files).path)
        ours = [*here, MAPDIFF, "--git", "HEAD~2..HEAD~1", "--build", "--kind", "include"]
        grep = [*here, "git", "grep", "--threads=1", "-E", r"^\s*#\s*include", "HEAD"]
        taken, baseline = best_times(3, ours, grep)
        yield f"--build --kind include on {files:,} files / git grep", taken / baseline, "<=", 2.5
        readme = [*here, MAPDIFF, "--git", "HEAD~1..HEAD", "--build"]
        taken, baseline = best_times(7, readme, [*here, MAPDIFF, "--version"])
        yield f"--build on no source among {files:,} files / --version", taken / baseline, "<=", 1.5
    yield f"--build --kind include on {files:,} files, MB", megabytes(ours), "<=", 300
