"""The sources that one site is held against, their earlier versions, and what their Doxyfiles say."""

import fnmatch
import functools
import re
from collections.abc import Sequence

from mapdiff.age import AGES, OLD
from mapdiff.check.built import BuiltFolder
from mapdiff.cpp.lexer import splice
from mapdiff.cpp.suffixes import is_code
from mapdiff.docs.trees import TextTree
from mapdiff.doxygen.run.doxyfile import Doxyfile
from mapdiff.inputs.revision import Origin, Revisions

_DOXYFILE = re.compile(r"(?i)(?:doxyfile[^/]*|doxygen?[^/]*\.(?:cfg|conf|config|ini)|\.doxy(?:gen)?)(?:\.in)?$")


class Versions:
    def __init__(self, revisions: Revisions, folder: BuiltFolder, origin: Origin, shown: Sequence[str]) -> None:
        """`shown` has the paths of the documented files, as the docs show them."""
        old, new = (
            [each.tree for each in revisions.built_from(age, folder.root) if each.is_named == origin.is_named]
            for age in AGES
        )
        candidates = filter(None, (origin.tree, revisions.sources[OLD], *old, *new))
        trees = {tree: TextTree(Origin(tree, ""), lambda _: shown) for tree in candidates}
        self.now, *others = trees.values()
        self.earlier = [then for then in others if not origin.is_named or any(map(is_code, then.tree.paths()))]
        """One that agrees with the docs where the present one does not proves an edit."""
        built = new[:1] if folder.is_changed(revisions) else (old if origin.is_named else new)[-1:]
        self.when_built = trees[built[0]] if built else self.now
        """The sources as they were when the docs last changed. The present ones, if that is not known."""

    @functools.cached_property
    def _settings(self) -> list[dict[str, list[str]]]:
        """Those of the Doxyfiles that are nearest to the top. Deeper ones are likely those of bundled libraries."""
        paths = [path for path in self.now.tree.paths() if "oxy" in path.lower() and _DOXYFILE.search(path)]
        deepest = max(min((path.count("/") for path in paths), default=0), 1)
        return [
            Doxyfile(splice(self.now.text(path) or ""), "").settings for path in paths if path.count("/") <= deepest
        ]

    def setting(self, key: str) -> list[str]:
        return [word for settings in self._settings for word in settings.get(key, ())]

    def is_filtered(self, path: str) -> bool:
        """Tells whether the file passes through a program before Doxygen reads it."""
        patterns = (each.partition("=")[0] for each in self.setting("FILTER_PATTERNS") if "=" in each)
        return bool(self.setting("INPUT_FILTER")) or any(fnmatch.fnmatch(f"/{path}", f"*{each}") for each in patterns)
