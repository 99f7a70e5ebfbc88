"""Small docs folders as dicts. Real Doxygen and Graphviz write each once."""

import functools
import subprocess
import tempfile
from pathlib import Path

from mapdiff.inputs.revision import InMemory, Revisions
from tests.support import doxygen_program, need, write

PROJECT = {
    "README.md": "# Boats\n\nThey float on water, most of the time.\n",
    "src/oar.h": """/** \\file */
#pragma once
#include <vector>
/** \\defgroup gear Gear */
/** Oar. \\ingroup gear */
struct Oar { /** Rows. */ void row(); };
/** Splashes. */
void splash();
namespace plain { /** Nested. */ namespace inner {} }
""",
    "src/boat.cpp": """/** \\file */
#include "oar.h"
/** Paddle. */
struct Paddle : Oar { int blades; };
void splash() {}
void Oar::row() { splash(); }
""",
    "src/raft/raft.cpp": '/** \\file */\n#include "../oar.h"\n/** Raft. */\nstruct Raft { Oar oar; };\n',
    "doc/pages.dox": "/** \\page structure Structure\n * Text. */\n",
}
_SETTINGS = "RECURSIVE=YES QUIET=YES WARNINGS=NO GENERATE_LATEX=NO HAVE_DOT=YES CALL_GRAPH=YES DOT_MULTI_TARGETS=YES"


@functools.cache
def _built(settings, files):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write(folder / "project", dict(files))
        write(folder, {"header.html": "<html><body><div>"})
        need("dot")
        config = f"{_SETTINGS} DOT_NUM_THREADS=1 HTML_OUTPUT={folder}/html {settings}".replace(" ", "\n")
        subprocess.run([doxygen_program(), "-"], input=config.encode(), cwd=folder / "project", capture_output=True)
        paths = (path for path in (folder / "html").rglob("*") if path.is_file())
        return {path.relative_to(folder / "html").as_posix(): path.read_bytes() for path in paths}


def built(settings="", edits=None, under=""):
    """The docs of PROJECT in a clean folder. `edits` has the files that differ, with None for a deleted one."""
    files = tuple((path, text) for path, text in (PROJECT | (edits or {})).items() if text is not None)
    return {under + path: data for path, data in _built(settings, files).items()}


class Counting(InMemory):
    def __init__(self, files):
        super().__init__(files)
        self.was_read = set()

    def read(self, path):
        self.was_read.add(path)
        return super().read(path)


def revisions(old, new):
    return Revisions(Counting(old), Counting(new), lambda path: old[path] != new[path])
