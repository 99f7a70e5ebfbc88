"""`--at` against `git grep`, and how it and `--cost` grow.

The project is shaped like a large C++ code base: about 250 lines a file, 10 includes a source and 7 a header, folders
that build on a few common ones, and some cycles.
"""

import random

from benchmarks.timing import MAPDIFF, answer, best_times, inside
from tests.support import Repo

UNITS_IN_A_FOLDER = 25
COMMON_UNITS = 100
STANDARD_HEADERS = """
algorithm array atomic cassert chrono cstddef cstdint cstring deque fstream functional iostream limits list map memory
mutex optional set sstream string string_view thread tuple unordered_map utility variant vector
""".split()  # noqa: SIM905
WORDS = ["block", "count", "entry", "index", "key", "node", "offset", "peer", "result", "size", "state", "value"]
GREP = ["git", "grep", "--threads=1", "-E", "^[ \t]*#[ \t]*include", "HEAD"]


def stem(number):
    return f"folder{number // UNITS_IN_A_FOLDER}/part{number}"


def code(rng, functions):
    """Five lines a function."""
    names = ([f"{word}_{rng.randrange(100)}" for word in rng.sample(WORDS, 4)] for _ in range(functions))
    return "".join(
        f"// Updates the {a} of a {b} from its {c}, and logs it.\nint Update_{a}(const Item& {b}, int {c}) {{\n"
        f'    Log("{d} is now %d", {b}.{a} + {c} * {rng.randrange(9999)});\n    return {b}.{d};\n}}\n'
        for a, b, c, d in names
    )


def unit(number):
    """A header and its source. One header in 50 includes the next, which may close a cycle."""
    rng, first = random.Random(number), number - number % UNITS_IN_A_FOLDER

    def includes(near, common, standard):
        pools = (range(first, number), near), (range(min(first, COMMON_UNITS)), common)
        own = [f'"{stem(each)}.h"' for pool, count in pools for each in rng.sample(pool, min(len(pool), count))]
        external = [f"<{name}>" for name in rng.sample(STANDARD_HEADERS, standard)]
        return "".join(f"#include {each}\n" for each in own + external)

    ahead = f'#include "{stem(number + 1)}.h"\n' * (number % 50 == 1)
    return {
        f"src/{stem(number)}.h": f"#pragma once\n{ahead}{includes(2, 2, 3)}{code(rng, 25)}",
        f"src/{stem(number)}.cpp": f'#include "{stem(number)}.h"\n{includes(3, 3, 3)}{code(rng, 70)}',
    }


def project(folder, files):
    repo, tree = Repo(folder), {}
    for number in range(files // 2):
        tree |= unit(number)
    repo.commit(tree)
    return repo, tree


def at(folder):
    (small, _), (large, _) = (project(folder / str(files), files) for files in (1500, 15000))
    at_small, at_large = (inside(repo.path, MAPDIFF, "--at", "HEAD") for repo in (small, large))
    report = answer(at_small)
    assert report["cost"]["exact"], report["notes"]
    assert len(report["cuts"]) > 1500
    few, many, grep = best_times(3, at_small, at_large, inside(small.path, *GREP))
    yield "--at on 1,500 files / git grep for their includes", few / grep, "<=", 10
    yield "--at on 15,000 / 1,500 files", many / few, "<=", 12


def edits(folder):
    large, tree = project(folder / "repo", 15000)
    headers = random.Random(0).sample([path for path in tree if path.endswith(".h")], 2000)
    for count in 200, 2000:
        large.commit({path: tree[path] + "#include <regex>\n" for path in headers[:count]})
    spans = "HEAD~2..HEAD~1", "HEAD~2..HEAD"
    commands = [inside(large.path, MAPDIFF, "--git", span, "--build", "--kind", "include", "--cost") for span in spans]
    assert [answer(command)["real_changes"] for command in commands] == [200, 2000]
    few, many = best_times(3, *commands)
    yield "--cost of 2,000 / 200 changed includes", many / few, "<=", 12
