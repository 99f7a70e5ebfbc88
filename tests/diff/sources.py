"""Compares sources that are held in memory, and so can have names that no file system would take."""

from mapdiff.inputs.revision import SourcePair
from mapdiff.options import BuildSettings, Options
from mapdiff.pipeline import compare_sources
from tests.cpp.trees import Files


def compare(files, *, kinds=(), **settings):
    """Each file is its text in both revisions, or a pair of texts, of which None stands for no file."""
    pairs = {path: text if isinstance(text, tuple) else (text, text) for path, text in files.items()}
    old, new = (Files({path: pair[age] for path, pair in pairs.items() if pair[age] is not None}) for age in (0, 1))
    changed = {path for path, (before, after) in pairs.items() if before != after}
    options = Options(kinds=kinds, build=BuildSettings(**settings))
    return compare_sources(SourcePair(old, new, (), changed), options)


def added(files):
    return {path: (None, text) for path, text in files.items()}


def edited(text, old, new):
    assert old in text
    return text, text.replace(old, new)
