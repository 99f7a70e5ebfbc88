"""Finding the edits: one over many maps, many in one map, and in a commit of real docs."""

import random
import subprocess

from benchmarks.timing import MAPDIFF, best_times, inside
from tests.support import Repo, doxygen_program, write
from tests.synthetic import file_page, include_map, page, site, with_include

DOXYFILE = """
INPUT = src
INCLUDE_PATH = src
EXTRACT_ALL = YES
HAVE_DOT = YES
DOT_IMAGE_FORMAT = svg
INTERACTIVE_SVG = YES
SOURCE_BROWSER = YES
REFERENCES_RELATION = YES
REFERENCED_BY_RELATION = YES
DOT_GRAPH_MAX_NODES = 200
DOT_MULTI_TARGETS = YES
INCLUDED_BY_GRAPH = NO
CLASS_GRAPH = NO
COLLABORATION_GRAPH = NO
GRAPHICAL_HIERARCHY = NO
GENERATE_LATEX = NO
SEARCHENGINE = NO
HTML_OUTPUT = docs
QUIET = YES
WARNINGS = NO
"""


def library(rng, headers, externals):
    """Each header includes a few before it, and all of them reach the first."""
    names = [f"part{number}.h" for number in range(headers)]
    outside = [f"{'s' * (number % 9)}{number}" for number in range(externals)]
    return {
        name: rng.sample(names[max(at - 12, 0) : at], min(at, 2)) + rng.sample(outside, 2)
        for at, name in enumerate(names)
    }


def with_users(rng, project, count):
    last = list(project)[-10:]
    return project | {f"unit{number}.cpp": rng.sample(last, 3) for number in range(count)}


def one_cause(folder):
    """Every map has the new include, and every file has its page."""
    commands = []
    for count in 500, 5000:
        rng = random.Random(0)
        old = with_users(rng, library(rng, 30, 20), count)
        for side, project, shift in ("old", old, 0), ("new", with_include(old, "part0.h", "a_new_header"), 9):
            pages = {f"{page(name)}.html": file_page(project, name, shift=shift) for name in project}
            write(folder / str(count) / side, site(project, shift=shift) | pages)
        commands.append([MAPDIFF, folder / str(count) / "old", folder / str(count) / "new"])
    few, many = best_times(3, *commands)
    yield "one cause in 5,000 / 500 maps with their pages", many / few, "<=", 11


def many_causes(folder):
    """Each child of the root is replaced by another."""
    commands = []
    for count in 500, 5000:
        for side in "old", "new":
            children = [f"{side}{number}.h" for number in range(count)]
            project = {"a.cpp": children} | {name: [] for name in children}
            write(folder / str(count), {f"{side}.map": include_map(project, "a.cpp")})
        commands.append([MAPDIFF, folder / str(count) / "old.map", folder / str(count) / "new.map"])
    few, many = best_times(3, *commands)
    yield "5,000 / 500 replaced children in one map", many / few, "<=", 11


def source_text(name, includes):
    """All functions are in one namespace, and call those of the included headers. A fifth also call `part0`'s."""
    stem = name.partition(".")[0]
    lines = ["/** @file */", *(f'#include "{each}"' if "." in each else f"#include <{each}>" for each in includes)]
    callees = [each.partition(".")[0] for each in includes if "." in each] + ["part0"] * stem.endswith(("3", "8"))
    lines.append("namespace library {")
    for at in range(8):
        calls = "".join(f" + {callee}_step{at}(a)" for callee in callees)
        lines += ["/** Takes a step. */", f"inline int {stem}_step{at}(int a)", "{", f"    return a{calls};", "}"]
    return "\n".join([*lines, "}", ""])


def docs_commit(folder):
    """Real Doxygen, with graphs of up to about 80 nodes as a large library has. 130 of them get one new include.

    That shifts the lines of its header, and so changes every page and listing that refers to a function there. One of
    those functions gets a new signature too. Two things keep `git diff` as quick as on a real commit: the graphs
    already have the included header, so that few nodes are renumbered, and the objects are packed.
    """
    rng, repo = random.Random(0), Repo(folder / "repo")
    first = with_users(rng, library(rng, 55, 25), 75)
    old = {name: ["common"] * (name != "part0.h") + includes for name, includes in first.items()}
    # Every listing names the line that first opens the namespace, so that line must not move.
    write(repo.path, {"src/library.h": "namespace library {}\n"})
    for project in old, with_include(old, "part0.h", "common"):
        files = {f"src/{name}": source_text(name, includes) for name, includes in project.items()}
        if project is not old:
            files["src/part0.h"] = files["src/part0.h"].replace("step7(int a)", "step7(long a)")
        write(repo.path, files)
        subprocess.run([doxygen_program(), "-"], input=DOXYFILE.encode(), cwd=repo.path, check=True)
        repo.commit()
    subprocess.run(["git", "repack", "-adq"], cwd=repo.path, check=True)
    return repo.path


def commit(folder):
    here = inside(docs_commit(folder))
    ours, git = best_times(7, [*here, MAPDIFF, "--git", "HEAD~1..HEAD"], [*here, "git", "diff", "HEAD~1..HEAD"])
    yield "130 changed maps with pages, listings and SVG files / git diff", ours / git, "<=", 3
