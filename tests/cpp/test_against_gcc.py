"""Random trees of headers, with conditions, odd spellings and twins, held against the files that gcc reads."""

import posixpath
import random
import subprocess

import pytest

from mapdiff.project.conditions import ALWAYS
from tests.cpp.trees import graph_of
from tests.support import need, write

MACROS = ["A", "B", "C", "D"]
FOLDERS = ["inc", "inc/sub", "lib", "src"]
INCLUDE_PATH = ("inc", "lib")
DECOYS = [
    '/*\n#include "{}"\n*/',
    '// \\\n#include "{}"',
    'auto s = R"x(\n#include "{}"\n)" /* )x";',
    '#if 0\n#include "{}"\nit\'s /* dead\n#endif',
    'char q = \'"\', *s = "/* \\" {}"; int n = 1\'000; /*\n#include "none.h" */',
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
        kind = rng.choices(["include", "if", "macro", "decoy", "choice"], [10, 8 * (depth < 2), 3, 1, 1])[0]
        if kind == "include":
            return rng.choice(FORMS).format(self.spelling(path, self.header(path)))
        if kind == "macro":
            define = f"#define {name} {rng.randrange(3)}"
            alone = f"#define {name}{name} 1"
            forms = [f"#undef {name}\n{define}", f"#undef {name}", f"#ifndef {name}\n{define}\n#endif"]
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

    def files(self):
        files = {f"app/s{number}.cpp": self.body("app/s.cpp") + "\n" for number in range(4)}
        for number, path in enumerate(self.headers):
            guard = self.rng.choice(["#pragma once\n{}\n", f"#ifndef G{number}\n#define G{number}\n{{}}\n#endif\n"])
            files[path] = f"// {path}\n" + guard.format(self.body(path))
        return files


def reached(graph, source, *, always):
    """Along chains that need no condition, or else no condition and its opposite."""
    seen, unseen = set(), [(source, frozenset())]
    while unseen:
        file, passed = state = unseen.pop()
        if any(file == other and terms <= passed for other, terms in seen):
            continue
        seen.add(state)
        for header in graph.includes(file):
            for way in graph.ways(file, header):
                if (not always or way in ALWAYS) and not any(term.opposite in passed for term in way):
                    unseen.append((header, passed | {term for term in way if term.lasts}))
    return {file for file, _ in seen}


def read_by_gcc(folder, sources, flags):
    command = [need("g++"), "-MM", "-w", "-nostdinc", *(f"-I{each}" for each in INCLUDE_PATH), *flags, *sources]
    rules = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return [set(map(posixpath.normpath, rule.split()[1:])) for rule in rules.replace("\\\n", "").splitlines()]


@pytest.mark.parametrize("seed", range(25))
def test_gcc_reads_all_of_always_and_nothing_but_maybe(seed, tmp_path):
    author = Author(seed)
    files = author.files()
    write(tmp_path, files)
    sources = [path for path in files if path.endswith(".cpp")]
    unset = graph_of(files, include_path=INCLUDE_PATH)
    for _ in range(3):
        values = [f"{name}={author.rng.randrange(3)}" for name in MACROS if author.rng.random() < 0.5]
        for source, read in zip(sources, read_by_gcc(tmp_path, sources, [f"-D{each}" for each in values]), strict=True):
            assert reached(unset, source, always=True) <= read <= reached(unset, source, always=False)
