"""Where in the source code an edit is: by the docs, and then by the repository if there is one."""

import functools
import posixpath
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mapdiff.age import NEW, Age
from mapdiff.assemble.locations import Locator, line_of
from mapdiff.doxygen import names
from mapdiff.doxygen.parse.markup import decode
from mapdiff.edits.model import Edit
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import SourceTree
from mapdiff.project.model import Dependency, Entity
from mapdiff.project.project import Projects
from mapdiff.report.basics import Location

if TYPE_CHECKING:
    from mapdiff.cpp.code import Code


class Checkout:
    """One revision's source files. The docs are likely of these, but may be older."""

    def __init__(self, tree: SourceTree) -> None:
        self._tree = tree
        self.code = functools.lru_cache(maxsize=64)(self._code)

    @functools.cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._tree.paths():
            found[path.rpartition("/")[2]].append(path)
        return found

    def path(self, shown: str) -> str | None:
        """The one file that Doxygen's path can mean. That may lack leading folders, or have too many."""
        shown = posixpath.normpath(shown)
        namesakes = self._by_name.get(shown.rpartition("/")[2], ())
        found = [path for path in namesakes if path == shown] or [
            path for path in namesakes if path.endswith("/" + shown)
        ]
        if not found and (shown.startswith(("/", "../")) or shown[1:3] == ":/"):
            found = sorted((path for path in namesakes if shown.endswith("/" + path)), key=len)[-1:]
        return found[0] if len(found) == 1 else None

    def _code(self, path: str) -> "Code | None":
        from mapdiff.cpp.code import read_code

        try:
            return read_code(decode(self._tree.read(path)).split("\n"))
        except MapdiffError:
            return None


def _include_lines(code: "Code", target: Entity) -> list[int]:
    """An external header goes by its spelling. One of the project may be spelled with any part of its path."""
    from mapdiff.cpp.code import include_lines

    name = target.name or ""
    lines = include_lines(code)
    return [
        each.line for each in lines if each.spelling == name or (target.link and names.may_name(each.spelling, name))
    ]


def _same_lines(code: "Code", listing: "Code | None", line: int) -> list[int]:
    """Those that read as a line of the listing does."""
    if not listing or line not in listing.numbers:
        return []
    words = "".join(listing.lines[listing.numbers.index(line)].split())
    return [number for number, text in zip(code.numbers, code.lines, strict=True) if "".join(text.split()) == words]


class DocsLocator(Locator):
    def __init__(
        self, projects: Projects, sources: Sequence[SourceTree | None], *, built: bool, prefixes: Sequence[str | None]
    ) -> None:
        super().__init__(projects, prefixes)
        self._checkouts = [tree and Checkout(tree) for tree in sources]
        self._built, self._prefixes = built, prefixes

    def repository_path(self, revision: Age, shown: str) -> str | None:
        checkout = self._checkouts[revision] or self._checkouts[NEW]
        return checkout.path(shown) if checkout else None

    def locate(self, edit: Edit, dependency: Dependency | None) -> Location | None:
        """`dependency` is the edit's own or, for a new or deleted entity, one of that entity's."""
        subject, project = edit.subject, self._projects.sides[edit.revision]
        files = () if edit.part_of_map or subject.is_external else project.details(subject).files
        if not files or not (shown := project.path(files[0]) or files[0].name):
            return None
        line = line_of(project, subject, dependency)
        if subject.noun == "function" and edit.source and not line and project.code(files[0]):
            return None  # The call is in the function's body, and this file only declares it.
        in_docs = Location(shown, line) if line or project.path(files[0]) else None
        if not (path := self.repository_path(edit.revision, shown)):
            return in_docs
        checkout = self._checkouts[edit.revision]
        include = dependency.target if dependency and subject.noun == "file" and dependency.target.name else None
        if self._built or not checkout or not (line or include):
            prefix = self._prefixes[edit.revision]
            return Location((prefix or "") + path, line, in_repository=prefix is not None)
        code = checkout.code(path)
        lines = (
            []
            if not code
            else _include_lines(code, include)
            if include
            else _same_lines(code, project.code(files[0]), line or 0)
        )
        if not lines:
            return in_docs  # The docs are of another revision of this file.
        return Location(path, line if line in lines else lines[0] if len(lines) == 1 else None, in_repository=True)
