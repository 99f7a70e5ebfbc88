"""Docs of small projects, written by real Doxygen and Graphviz. Set DOXYGEN to try another build."""

import shutil
import subprocess

import mapdiff
from tests.support import SAMPLES, doxygen_program, need, said, write

CALLS = "CALL_GRAPH=YES CALLER_GRAPH=YES"
# What is left of the docs: all of them, what Doxygen leaves by default, or only the maps.
EVIDENCE = {"dot": "*.png", "site": "*.dot", "maps": "*.[!m]*"}


def doxygen(source, html, settings="", *, reuse=False):
    need("dot")
    config = (
        (SAMPLES / "Doxyfile").read_text()
        + f"HTML_OUTPUT={html}\nDOT_MULTI_TARGETS=YES\n"
        + settings.replace(" ", "\n")
    )
    if not reuse:
        shutil.rmtree(html, ignore_errors=True)
    program = doxygen_program()
    subprocess.run([program, "-"], input=config.encode(), cwd=source, check=True, capture_output=True)
    return html


def docs(folder, old, edits, settings="", new_settings=None):
    """The two docs trees. `edits` has the files that differ, with None for a deleted one."""
    new = {name: text for name, text in (old | edits).items() if text is not None}
    return [
        doxygen(write(folder / f"src-{side}", files), folder / side, each)
        for side, files, each in (
            ("old", old, settings),
            ("new", new, settings if new_settings is None else new_settings),
        )
    ]


def copy_with(trees, folder, evidence):
    ignore = shutil.ignore_patterns(EVIDENCE[evidence])
    return [shutil.copytree(tree, folder / evidence / tree.name, ignore=ignore) for tree in trees]


def plainly(report):
    """The real changes in order, however sure each is."""
    return sorted(text.replace(" (likely)", "") for text in said(report))


def changes(trees, **options):
    return plainly(mapdiff.compare_paths(*trees, **options))
