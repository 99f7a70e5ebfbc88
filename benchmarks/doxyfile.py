"""`--doxyfile` against the project's own two Doxygen runs.

It needs two idle cores.
"""

from benchmarks.build import tree
from benchmarks.timing import MAPDIFF, best_times, inside
from tests.support import Repo, write

DOXYFILE = "INPUT = src\nRECURSIVE = YES\nEXTRACT_ALL = YES\nGENERATE_LATEX = NO\nQUIET = YES\nHAVE_DOT = {}\n"
BOTH_IN_TURN = 'for side in old new; do (cd "$1/$side" && rm -rf html && doxygen 2> /dev/null); done'


def commands(folder, files, has_dot):
    """Ours and the baseline, on a commit that edits two classes."""
    repo, settings = Repo(folder / "repo"), {"Doxyfile": DOXYFILE.format(has_dot)}
    for side, edited in ("old", ()), ("new", (27, 38)):
        sources = tree(files, edited.__contains__) | settings
        repo.commit(sources)
        write(folder / side, sources)
    ours = inside(repo.path, MAPDIFF, "--git", "HEAD^!", "--doxyfile", "Doxyfile")
    return ours, ["bash", "-ec", BOTH_IN_TURN, "-", folder]


def doxyfile(folder):
    for files, has_dot, graphs in (3000, "NO", "without"), (100, "YES", "with"):
        ours, own = best_times(2, *commands(folder / graphs, files, has_dot))
        yield f"--doxyfile, {files:,} files {graphs} graphs / two runs of {own / 2:.0f} s", ours / own, "<=", 0.75
