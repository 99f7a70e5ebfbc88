"""Where in the source code an edit is."""

from collections.abc import Sequence

from mapdiff.edits.model import Edit
from mapdiff.project.model import Dependency, Entity
from mapdiff.project.project import Project, Projects
from mapdiff.report.basics import Location
from mapdiff.report.changes import InSource


def line_of(project: Project, subject: Entity, dependency: Dependency | None) -> int | None:
    """The line of the subject's definition that names the target, or else its first."""
    if dependency and dependency.line:
        return dependency.line
    if subject.noun == "file" or not project.has_code():
        return project.details(subject).line
    from mapdiff.edits.places import line_in_code

    return line_in_code(project, subject, dependency)


class Locator:
    """For edits that were found in the sources themselves."""

    def __init__(self, projects: Projects, prefixes: Sequence[str | None] = (None, None)) -> None:
        """`prefixes` makes each revision's paths start at the top of the repository. None outside one."""
        self._projects, self._prefixes = projects, prefixes

    def locate(self, edit: Edit, dependency: Dependency | None) -> Location | None:
        """`dependency` is the edit's own or, for a new or deleted entity, one of that entity's."""
        project, prefix = self._projects.sides[edit.revision], self._prefixes[edit.revision]
        files = edit.place[:1] if edit.place else project.details(edit.subject).files
        if not files or not (path := project.path(files[0])):
            return None
        line = edit.place[1] if edit.place else line_of(project, edit.subject, dependency)
        return Location((prefix or "") + path, line, prefix is not None)

    def in_source(self, edit: Edit) -> InSource | None:
        """Only what docs show can be out of step with the source."""
        return None
