"""All of `--build`: against its includes alone, and as its input grows."""

import random

from benchmarks.timing import MAPDIFF, answer, best_times, growth, inside, megabytes
from tests.support import Repo, write

UNITS_IN_A_MODULE = 20
STANDARD_HEADERS = ["vector", "string", "map", "memory", "atomic", "mutex", "chrono", "cstdint"]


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


def two_folders(folder, old, new):
    return [MAPDIFF, write(folder / "old", old), write(folder / "new", new), "--build"]


def large_tree(folder):
    repo = Repo(folder / "repo")
    repo.commit(tree(15_000, lambda _: False))
    repo.commit({path: text for number in range(1, 7500, 250) for path, text in unit(number, edited=True).items()})
    command = inside(repo.path, MAPDIFF, "--git", "HEAD^!", "--build")
    assert answer(command)["real_changes"] >= 60
    whole, includes = best_times(3, command, [*command, "--kind", "include"])
    yield "60 edited files among 15,000 / their includes alone", whole / includes, "<=", 6
    yield "the same, in MB", megabytes(command), "<=", 300


def renamed_classes(folder):
    def command(count):
        def header(name):
            methods = "void open(); void close(); int size() const;"
            return "".join(f"class {name}{at} {{ public: {methods} int field{at}; }};\n" for at in range(count))

        return two_folders(folder / str(count), {"a.h": header("Old")}, {"a.h": header("New")})

    small, large = command(50), command(500)
    assert answer(large)["real_changes"] == 500
    yield "500 renamed classes with the same methods / 50", growth(small, large), "<=", 15


def overloads(folder):
    def command(count):
        old = "".join(f"void put(Type{at} value);\n" for at in range(count))
        return two_folders(folder / str(count), {"a.h": old}, {"a.h": old.replace("Type7 value", "Type7 value, int")})

    small, large = command(200), command(2000)
    assert answer(large)["real_changes"] == 1
    yield "one edit among 2,000 overloads / among 200", growth(small, large), "<=", 15
