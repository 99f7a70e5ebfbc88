"""`--check-docs` on committed docs of two sizes, in each of which a few files are stale and a few pages left over."""

from benchmarks.impact import project
from benchmarks.timing import MAPDIFF, answer, best_times, inside, megabytes
from tests.support import Repo
from tests.synthetic import include_map, page

HEAD = '<html><head><meta name="generator" content="Doxygen 1.9.4"/></head><body><div class="contents">\n'
TAIL = "</div></body></html>\n"
CHANGED = 10


def source(files, name):
    includes = [f'#include "{each}"' if each in files else f"#include <{each}>" for each in files[name]]
    return [*includes, *(f"int {name[:-2]}_{number}(int first, int second);" for number in range(60))]


def listing(lines):
    shown = (line.replace("<", "&lt;") for line in lines)
    row = '<div class="line"><a id="l{0:05}" name="l{0:05}"></a><span class="lineno">{0:5}</span>{1}</div>\n'
    return f'{HEAD}<div class="fragment">{"".join(row.format(*each) for each in enumerate(shown, 1))}</div>{TAIL}'


def file_index(names):
    row = '<tr id="row_{}_"><td><a class="el" href="{}.html">{}</a></td></tr>\n'
    rows = (row.format(number, page(name), name) for number, name in enumerate(names))
    return f'{HEAD}<table class="directory">{"".join(rows)}</table>{TAIL}'


def site(folder, count):
    """The command for a commit that edits some files and deletes others, after a check that it finds them."""
    files, folders = project(count)
    paths = {name: f"src/{folders[name]}/{name}" for name in files}
    content = {"docs/index.html": f'{HEAD}<a href="files.html">Files</a>{TAIL}', "docs/files.html": file_index(files)}
    for name, path in paths.items():
        stem, lines = page(name), source(files, name)
        content[path] = "\n".join(lines)
        content[f"docs/{stem}.html"] = f'{HEAD}<img src="{stem}__incl.png"><a href="{stem}_source.html">Code</a>{TAIL}'
        content[f"docs/{stem}_source.html"] = listing(lines)
        content[f"docs/{stem}__incl.map"] = include_map(files, name, edged=True)
        content[f"docs/{stem}__incl.png"] = name
    repo = Repo(folder)
    repo.commit(content)
    edited, deleted = ([f"f{number * 10 + last}.h" for number in range(CHANGED)] for last in (1, 2))
    for name in deleted:
        (folder / paths[name]).unlink()
    edits = {paths[name]: content[paths[name]] + "\nint added;" for name in edited}
    repo.commit(edits | {"docs/files.html": file_index(name for name in files if name not in deleted)})
    command = inside(folder, MAPDIFF, "--git", "HEAD~1..HEAD", "--check-docs")
    docs = answer(command)["docs"]
    assert (len(docs["stale"]), len(docs["leftovers"]), docs["checked"]) == (CHANGED, 4 * CHANGED, len(files) - CHANGED)
    return command


def check_docs(folder):
    small, large = (site(folder / str(count), count) for count in (100, 1000))
    few, many, plain = best_times(2, small, large, large[:-1])
    yield "--check-docs on 1,000 / 100 files", many / few, "<=", 11
    yield "the same for memory", megabytes(large) / megabytes(small), "<=", 10
    yield "a plain comparison of that commit / --check-docs", plain / many, "<=", 0.5
