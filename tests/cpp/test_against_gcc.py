"""Random trees of headers, with conditions, odd spellings and twins, held against the files that gcc reads."""

import functools
import os
import posixpath
import random
import re
import subprocess

import pytest

from mapdiff.graphs import walk
from mapdiff.impact.graph import SearchGraph
from mapdiff.impact.routes import file_of
from tests.cpp.trees import graph_of
from tests.support import need, write

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "25"))
MACROS = ["A", "B", "C", "D"]
FOLDERS = ["inc", "inc/sub", "lib", "src"]
INCLUDE_PATH = ("inc", "lib")
DECOYS = [
    '/*\n#include "{}"\n*/',
    '// \\\n#include "{}"',
    'auto s = R"x(\n#include "{}"\n)" /* )x";',
    '#if 0\n#include "{}"\nit\'s /* dead\n#endif',
    'char q = \'"\', *s = "/* \\" {}"; int n = 1000; /*\n#include "none.h" */',
    'auto s = PTR"({}";',
]
FORMS = [
    "#include {}",
    "  #\tinclude{} // why",
    "/* a\nb */ # /* c */ include /* d */ {}",
    "#inc\\\nlude \\\n{}",
    "%:include {}",
    "#undef NAME\n#define NAME {}\n#include NAME",
]


class Author:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.headers = sorted({f"{rng.choice(FOLDERS)}/h{rng.randrange(12)}.h" for _ in range(16)})

    def test(self, depth=0):
        rng, name = self.rng, self.rng.choice(MACROS)
        if depth < 2 and rng.random() < 0.3:
            return f"{rng.choice(['', '!'])}({self.test(depth + 1)} {rng.choice(['&&', '||'])} {self.test(depth + 1)})"
        forms = ["defined({})", "!defined {}", "{}", "!{}", "{} == 0", "{} >= 2", "{} < 2", "{} + 1 != 2", "0", "1"]
        forms += ["{} == 1", "2 == {}", "defined(__cplusplus)"]
        return rng.choice(forms).format(name)

    def spelling(self, path, header):
        """It may find a twin of the header, which is the point."""
        names = [f'"{posixpath.relpath(header, posixpath.dirname(path))}"']
        if header.startswith(INCLUDE_PATH):
            rest = header.partition("/")[2]
            names += [f"<{rest}>", f'"{rest}"', f'"./{rest.replace("/", "//")}"']
        return self.rng.choice(names)

    def part(self, path, depth):
        rng, name = self.rng, self.rng.choice(MACROS)
        kind = rng.choices(["include", "if", "macro", "decoy", "choice"], [10, 8 * (depth < 2), 5, 1, 1])[0]
        if kind == "include":
            return rng.choice(FORMS).format(self.spelling(path, self.header(path)))
        if kind == "macro":
            define = f"#define {name} {rng.randrange(3)}"
            alone = f"#define {name}{name} 1"
            forms = [f"#undef {name}\n{define}", f"#undef {name}", f"#ifndef {name}\n{define}\n#endif"]
            forms += ["#undef PATH_MAX", "#include <lib.h>", f"#if PATH_MAX == 2\n{self.part(path, 2)}\n#endif"]
            return rng.choice([*forms, alone, f"#if {name}{name}\n{self.part(path, 2)}\n#endif"])
        if kind == "decoy":
            return rng.choice(DECOYS).format(self.header(path))
        if kind == "choice":
            first, second = (f"#define NAME {self.spelling(path, self.header(path))}" for _ in "12")
            return f"#undef NAME\n#if {self.test()}\n{first}\n#else\n{second}\n#endif\n#include NAME"
        first = rng.choice([f"#if {self.test()}", f"#ifdef {name}", f"#ifndef {name}"])
        heads = [first, *[f"#elif {self.test()}"] * rng.randrange(2), *["#else"] * rng.randrange(2)]
        return "".join(f"{head}\n{self.body(path, depth + 1)}\n" for head in heads) + "#endif"

    def header(self, path):
        """Mostly a later one, so that there are long chains and a few cycles."""
        later = [each for each in self.headers if each > path]
        return self.rng.choice(later if later and self.rng.random() < 0.9 else self.headers)

    def body(self, path, depth=0):
        return "\n".join(self.part(path, depth) for _ in range(self.rng.randint(depth == 0, 2)))

    def start(self):
        """Sources set macros for their headers."""
        name = self.rng.choice(MACROS)
        return f"#undef {name}\n" + f"#define {name} {self.rng.randrange(3)}" * self.rng.randrange(2)

    def files(self):
        files = {f"app/{name}": f"{self.start()}\n{self.body('app/s')}\n" for name in ("a.cpp", "b.cpp", "c.c", "d.c")}
        for number, path in enumerate(self.headers):
            guard = self.rng.choice(["#pragma once\n{}\n", f"#ifndef G{number}\n#define G{number}\n{{}}\n#endif\n"])
            files[path] = f"// {path}\n" + guard.format(self.body(path))
        return files


def reached(graph, source):
    return set(map(file_of, walk([source], graph.routes.step)))


def read_by_gcc(folder, sources, flags):
    flags = [*(f"-I{each}" for each in INCLUDE_PATH), "-isystem", "outside", *flags]
    command = [need("gcc"), "-MM", "-w", "-nostdinc", *flags, *sources]
    rules = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return [set(map(posixpath.normpath, rule.split()[1:])) for rule in rules.replace("\\\n", "").splitlines()]


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_gcc_reads_all_of_always_and_nothing_but_maybe(seed, tmp_path):
    author = Author(seed)
    files = author.files()
    write(tmp_path, files | {"outside/lib.h": "#undef PATH_MAX\n#define PATH_MAX 2\n"})
    sources = [path for path in files if path.startswith("app/")]
    graph = SearchGraph(graph_of(files, include_path=INCLUDE_PATH))
    for _ in range(3):
        values = [f"{name}={author.rng.randrange(3)}" for name in MACROS if author.rng.random() < 0.5]
        for source, read in zip(sources, read_by_gcc(tmp_path, sources, [f"-D{each}" for each in values]), strict=True):
            assert reached(graph.always, source) - {"<lib.h>"} <= read <= reached(graph, source)


NUMBERS = "0 1 2 7 63 010 0b11 1'000 0u 3UL 0xffffffff 0x7fffffffffffffff 0xffffffffffffffff true false"
BINARY = "|| && | ^ & == != < > <= >= << >> + - * / % or and not_eq bitand bitor xor"


def expression(rng, words, depth=0):
    """`words` are the macros that it may use. A function's name ends in a bracket."""
    inner = functools.partial(expression, rng, words, depth + 1)
    match rng.randrange(3 if depth > 2 else 9):
        case 0:
            return rng.choice(NUMBERS.split())
        case 1 | 2:
            word = rng.choice(words)
            # An argument's macros are replaced first, which would leave `defined` without a name.
            return f"{word}{inner().replace('defined', '')}, {rng.choice('012')})" if word.endswith("(") else word
        case 3:
            return rng.choice(
                ["defined(A)", "defined B", "defined M0", f"({inner()})", f"({inner()} ? {inner()} : {inner()})"]
            )
        case 4:
            return f"{rng.choice(['!', '-', '~', '+', 'not', 'compl'])} {inner()}"
    sign = rng.choice(BINARY.split())
    # A division by zero ends gcc's run.
    return f"{inner()} {sign} " + (rng.choice(["3", "-2", "5u"]) if sign in "/%" else inner())


@pytest.mark.parametrize("seed", range(ROUNDS // 5))
def test_each_test_comes_out_as_with_gcc(seed, tmp_path):
    rng, words, lines = random.Random(seed), ["A", "B"], []
    for number in range(4):
        lines += [f"#define M{number} {expression(rng, words, 2)}"]
        lines += [f"#define F{number}(x, y) {expression(rng, [*words, 'x', 'x', 'y'], 2)}"]
        words += [f"M{number}", f"F{number}("]
    # In an argument, a macro's `defined A` would become `defined 1`. B has no value.
    lines = [re.sub(r"defined(\(A\)| M0)", "defined B", line) for line in lines]
    lines += (f'#if {expression(rng, words)}\n#include "h{number}.h"\n#endif' for number in range(200))
    files = {"a.cpp": "\n".join(lines)} | {f"h{number}.h": "" for number in range(200)}
    write(tmp_path, files)
    value = rng.choice(["0", "1", "-2", "2u"])
    (read,) = read_by_gcc(tmp_path, ["a.cpp"], [f"-DA={value}"])
    unset, known = (
        SearchGraph(graph_of(files, **each)) for each in ({}, {"predefined": (f"A={value}",), "undefined": ("B",)})
    )
    for graph in unset, known:
        assert reached(graph.always, "a.cpp") <= read <= reached(graph, "a.cpp")
    assert len(reached(known, "a.cpp") - reached(known.always, "a.cpp")) < 80
