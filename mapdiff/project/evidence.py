"""What each kind of evidence can be asked."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from mapdiff.project.model import Belief, Dependencies, Details, Entity, Key, Twins

if TYPE_CHECKING:
    from mapdiff.cpp.code import Code


class Evidence:
    """One kind of evidence in one revision. It overrides the questions that it can answer.

    An entity that is passed to `find` or `absence` may be of the other revision. All others are of this one.
    """

    covers_all = False
    """It has every entity, and not just those that Doxygen's settings give a page or a graph."""
    presence = Belief.YES
    """How sure we are that what `find` finds is really there."""

    def knows(self, relation: str) -> bool:
        """Whether it shows this relation for any entity."""
        return False

    def invents_recursion(self) -> bool:
        """Whether it shows most functions as calling themselves."""
        return False

    def changed(self) -> Iterable[Entity]:
        """The entities of which this evidence differs from the other revision's."""
        return ()

    def moves(self) -> Sequence[Twins] | None:
        """All the files that were moved or renamed. None if it cannot tell."""
        return None

    def matches(self) -> Iterable[Twins]:
        """Entities with two keys that may be one, since they take each other's place."""
        return ()

    def find(self, entity: Entity) -> Entity | None:
        """The entity as this revision has it."""
        return None

    def absence(self, entity: Entity) -> Belief:
        """Whether an entity that `find` missed exists. Asked only if this evidence has it in the other revision."""
        return Belief.UNKNOWN

    def is_unchanged(self, source: Entity, relation: str) -> bool:
        """A quick way to say that `dependencies` is complete, and the same in both revisions."""
        return False

    def dependencies(self, source: Entity, relation: str) -> Dependencies | None:
        return None

    def details(self, entity: Entity) -> Details | None:
        return None

    def scopes(self, function: Entity) -> Sequence[Key]:
        """The class, namespace or files that a function belongs to. An overload belongs to the same."""
        return ()

    def description(self, entity: Entity) -> str | None:
        """Only for evidence that comes without maps, whose tooltips show a new description."""
        return None

    def code(self, file: Entity) -> "Code | None":
        return None

    def has_code(self) -> bool:
        return False

    def changed_code(self) -> Iterable[Entity]:
        """The files whose code may differ from the other revision's."""
        return ()

    def path(self, file: Entity) -> str | None:
        return None

    def label(self, file: Entity) -> str | None:
        """As much of its path as tells it from the other files of its name. None if there are none."""
        return None

    def page_path(self, entity: Entity) -> str | None:
        """The path of the page that documents it."""
        return None

    def files(self) -> Iterable[Entity]:
        """Every file whose includes this evidence may know."""
        return ()
