"""How the gate grows on the shapes of project that strain it. Each is compared at one size and at ten times that."""

import random

from benchmarks.timing import MAPDIFF, answer, growth, megabytes
from tests.support import write

NO_STREAMS = '[[rule]]\nname = "no streams"\nfrom = ["*.cpp"]\nforbid = ["<iostream>"]\nindirect = true\n'
NO_CYCLES = '[[rule]]\nname = "no cycles"\ncycles = "modules"\n'
STREAM = "#include <iostream>\n"


def rows(folder, what, size, revisions, rules=NO_STREAMS):
    """`revisions` takes a size, and gives the old files and the changed ones. The change must break a rule."""
    commands = []
    for count in size, size * 10:
        old, changed = revisions(count)
        sides = write(folder / f"{count}/old", old), write(folder / f"{count}/new", old | changed)
        config = write(folder, {"rules.toml": rules}) / "rules.toml"
        commands.append([MAPDIFF, "--build", "--kind", "include", *sides, "--config", config])
        assert answer(commands[-1])["violations"]
    small, large = commands
    return [
        (f"{size * 10:,} / {size:,} {what}", growth(small, large), "<=", 15),
        ("the same for memory", megabytes(large) / megabytes(small), "<=", 10),
    ]


def choices(folder):
    def revisions(count):
        picks = "".join(f'#{"elif" if at else "if"} defined(CHIP{at})\n#include "chip{at}.h"\n' for at in range(count))
        old = {f"chip{at}.h": "#pragma once\n" for at in range(count)} | {"chip.h": f"{picks}#endif\n", "a.cpp": ""}
        return old, {"a.cpp": '#include "chip.h"\n', f"chip{count - 1}.h": STREAM}

    yield from rows(folder, "headers that one picks among with #elif", 60, revisions)


def nesting(folder):
    def revisions(count):
        text = "".join(f'#ifdef LEVEL{at}\n#include "level{at}.h"\n' for at in range(count)) + "#endif\n" * count
        old = {f"level{at}.h": "#pragma once\n" for at in range(count)} | {"all.h": text, "a.cpp": ""}
        return old, {"a.cpp": '#include "all.h"\n', f"level{count - 1}.h": STREAM}

    yield from rows(folder, "nested #ifdefs", 200, revisions)


def tangle(folder):
    def revisions(count):
        rng, old = random.Random(1), {}
        for at in range(count):
            others = rng.sample(range(2, count), 5)
            old[f"m{at}.h"] = "#pragma once\n"
            old[f"m{at}.cpp"] = "".join(f'#include "m{each}.h"\n' for each in (at, *others))
        old["m2.cpp"] += '#include "m0.h"\n'
        old["m0.cpp"] += '#include "m1.h"\n'
        return old, {"m1.cpp": old["m1.cpp"] + '#include "m0.h"\n'}

    yield from rows(folder, "tangled modules, with one new include", 200, revisions, NO_CYCLES)


def boards(folder):
    def revisions(count):
        old = {"main.cpp": '#include "board.h"\n'}
        for at in range(count):
            old[f"boards/b{at}/include/board.h"] = f"#pragma once\n#define BOARD {at}\n"
            old[f"boards/b{at}/src/pins.cpp"] = '#include "board.h"\n#if BOARD\n#include <map>\n#endif\n'
            old[f"drivers/d{at}.cpp"] = '#include "board.h"\n'
        return old, {"boards/b0/include/board.h": old["boards/b0/include/board.h"] + STREAM}

    yield from rows(folder, "folders that each have a board.h", 200, revisions)


def chain(folder):
    def revisions(count):
        text = '#pragma once\n#ifdef WITH_{0}\n#include "h{1}.h"\n#endif\n'
        old = {f"h{at}.h": text.format(at, at + 1) for at in range(count)}
        return old | {f"h{count}.h": "", "a.cpp": '#include "h0.h"\n'}, {f"h{count}.h": STREAM}

    yield from rows(folder, "headers in a chain that each test a macro", 300, revisions)


def chain_on_one_macro(folder):
    def revisions(count):
        text = '#pragma once\n#include "config.h"\n#if LEVEL > 1\n#include "h{0}.h"\n#endif\n'
        old = {f"h{at}.h": text.format(at + 1) for at in range(count)} | {"config.h": "#pragma once\n#define LEVEL 2\n"}
        return old | {f"h{count}.h": "", "a.cpp": '#include "h0.h"\n'}, {f"h{count}.h": STREAM}

    yield from rows(folder, "headers in a chain that all test one macro", 300, revisions)
