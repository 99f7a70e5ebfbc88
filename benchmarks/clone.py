"""Real docs and sources, from a repository: `--clone DIR A..B`. The repository is only read."""

import itertools
import statistics

from benchmarks.maps import against_baselines
from benchmarks.timing import MAPDIFF, best_times, inside
from tests.support import git, write

MAPS = 2000


def commit(folder, clone, commits):
    ours, plain = best_times(7, inside(clone, MAPDIFF, "--git", commits), inside(clone, "git", "diff", commits))
    yield f"{commits} / git diff", ours / plain, "<=", 2.5


def changed_maps(folder, clone, commits):
    """The maps that changed in the range, and nothing else, in as many copies of the docs folder as make 2,000."""
    listed = git(clone, "diff", "--name-only", "--no-renames", "--diff-filter=M", "-z", commits, "--", "*.map")
    paths = listed.decode().split("\0")[:-1]
    assert paths, f"no map changed in {commits}"
    for side, revision in zip(("old", "new"), commits.split(".."), strict=True):
        maps = {path: git(clone, "cat-file", "blob", f"{revision}:{path}") for path in paths[:MAPS]}
        copies = ((f"{copy}/{path}", data) for copy in itertools.count() for path, data in maps.items())
        write(folder / side, dict(itertools.islice(copies, MAPS)))
    yield from against_baselines(folder, f"2,000 maps, copies of {min(len(paths), MAPS)}")


def sources(folder, clone, commits):
    """Each commit of the range that edits C or C++."""
    patterns = [f"*{suffix}" for suffix in (".c", ".cc", ".cpp", ".h", ".hpp")]
    listed = git(clone, "rev-list", "--no-merges", commits, "--", *patterns).decode()
    ratios = []
    for commit in listed.split():
        command = inside(clone, MAPDIFF, "--git", f"{commit}^!", "--build")
        whole, includes = best_times(2, command, [*command, "--kind", "include"])
        ratios.append(whole / includes)
    yield f"--build / its includes alone, median of {len(ratios)} commits", statistics.median(ratios), "<=", 2
    yield "the same, at worst", max(ratios), "<=", 6
