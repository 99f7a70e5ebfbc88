"""The sources that one site is held against, their earlier versions, and what may explain a difference."""

import contextlib
import fnmatch
import functools
import re
from collections.abc import Iterable, Iterator, Sequence

from mapdiff.age import AGES, NEW, OLD
from mapdiff.check.output import Output
from mapdiff.cpp.lexer import decode, splice
from mapdiff.cpp.suffixes import PROSE_SUFFIXES, is_code, may_be_included
from mapdiff.docs.trees import TextTree
from mapdiff.doxygen.run.doxyfile import Doxyfile
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import Origin, Revisions, suffix

_DOXYFILE = re.compile(r"(?i)(?:doxyfile[^/]*|doxygen?[^/]*\.(?:cfg|conf|config|ini)|\.doxy(?:gen)?)(?:\.in)?$")


def texts(tree: TextTree, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Passes over what is not there or cannot be read. For a documented file, the check of its code reports that."""
    for path, data in tree.tree.read_all(sorted(filter(tree.has, paths))):
        with contextlib.suppress(MapdiffError):
            if isinstance(data, bytes):
                yield path, decode(data)


def _possible_inputs(tree: TextTree) -> set[str]:
    """Returns the files that words on a page may come from. Any may be an example, or a Doxyfile with aliases."""
    paths = tree.tree.paths()
    return {path for path in paths if may_be_included(path) or is_code(path) or suffix(path) in PROSE_SUFFIXES}


def origin_for(output: Output, revisions: Revisions) -> Origin | None:
    """Returns the sources that the user or a deploy message names, or else those beside the docs."""
    origins, beside = revisions.built_from(NEW, output.root), revisions.sources[NEW]
    if origins and origins[0].is_named:
        return origins[0]
    return Origin(beside, ".") if beside else None


class Versions:
    def __init__(self, output: Output, revisions: Revisions, origin: Origin, shown: Sequence[str]) -> None:
        """`shown` has the paths of the documented files, as the docs show them."""
        old, new = (
            [each.tree for each in revisions.built_from(age, output.root) if each.is_named == origin.is_named]
            for age in AGES
        )
        candidates = filter(None, (origin.tree, revisions.sources[OLD], *old, *new))
        trees = {tree: TextTree(Origin(tree, ""), lambda _: shown) for tree in candidates}
        self.now, *others = trees.values()
        inputs = _possible_inputs(self.now)
        self.changed = {
            then: {path for path in inputs | _possible_inputs(then) if then.differs(self.now, path)}
            for then in others
            if not origin.is_named or any(map(is_code, then.tree.paths()))
        }
        """Each earlier version, with the files in which it differs. One that agrees with the docs proves an edit."""
        self.all = {self.now: inputs, **self.changed}
        built = new[:1] if output.is_changed(revisions) else (old if origin.is_named else new)[-1:]
        self.when_built = trees[built[0]] if built else self.now
        """The sources as they were when the docs last changed. The present ones, if that is not known."""

    @functools.cached_property
    def _settings(self) -> list[dict[str, list[str]]]:
        """Those of the Doxyfiles that are nearest to the top. Deeper ones are likely those of bundled libraries."""
        paths = [path for path in self.now.tree.paths() if "oxy" in path.lower() and _DOXYFILE.search(path)]
        deepest = max(min((path.count("/") for path in paths), default=0), 1)
        nearest = texts(self.now, (path for path in paths if path.count("/") <= deepest))
        return [Doxyfile(splice(text), "").settings for _, text in nearest]

    def setting(self, key: str) -> list[str]:
        return [word for settings in self._settings for word in settings.get(key, ())]

    def is_filtered(self, path: str) -> bool:
        """Tells whether the file passes through a program before Doxygen reads it."""
        patterns = (each.partition("=")[0] for each in self.setting("FILTER_PATTERNS") if "=" in each)
        return bool(self.setting("INPUT_FILTER")) or any(fnmatch.fnmatch(f"/{path}", f"*{each}") for each in patterns)
