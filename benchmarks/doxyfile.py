"""`--doxyfile` against the project's own two Doxygen runs.

It needs two idle cores.
"""

from benchmarks.timing import MAPDIFF, best_times, inside
from tests.support import Repo, write

DOXYFILE = "INPUT = src\nRECURSIVE = YES\nEXTRACT_ALL = YES\nGENERATE_LATEX = NO\nQUIET = YES\nHAVE_DOT = {}\n"
BOTH_IN_TURN = 'for side in old new; do (cd "$1/$side" && rm -rf html && doxygen 2> /dev/null); done'


def unit(number, *, is_edited):
    """A documented class in a header and a source. Its header includes that of the class with half its number."""
    name, steps = f"Part{number}", range(9 if is_edited else 8)
    include = f'#include "part{number // 2}.h"\n' if number else ""
    methods = "".join(
        f"/** Takes step {at}.\n * \\param times How often. */\nint step{at}(int times);\n" for at in steps
    )
    bodies = "".join(f"int {name}::step{at}(int times) {{ return times + {at}; }}\n" for at in steps)
    return {
        f"src/part{number}.h": f"#pragma once\n{include}/** A part. */\nclass {name} {{\npublic:\n{methods}}};\n",
        f"src/part{number}.cpp": f'#include "part{number}.h"\n{bodies}',
    }


def commands(folder, files, has_dot):
    """Ours and the baseline, on a commit that edits two classes."""
    repo, settings = Repo(folder / "repo"), {"Doxyfile": DOXYFILE.format(has_dot)}
    for side, edited in ("old", ()), ("new", (27, 38)):
        sources = settings.copy()
        for number in range(files // 2):
            sources |= unit(number, is_edited=number in edited)
        repo.commit(sources)
        write(folder / side, sources)
    ours = inside(repo.path, MAPDIFF, "--git", "HEAD^!", "--doxyfile", "Doxyfile")
    return ours, ["bash", "-ec", BOTH_IN_TURN, "-", folder]


def _row(folder, files, has_dot):
    ours, own = best_times(2, *commands(folder, files, has_dot))
    return f"--doxyfile, {files:,} files, HAVE_DOT = {has_dot} / two runs of {own / 2:.0f} s", ours / own, "<=", 0.75


def without_graphs(folder):
    yield _row(folder, 1600, "NO")


def with_graphs(folder):
    yield _row(folder, 150, "YES")
