"""The one value that stands for a change, until the report makes it a cause or a finding."""

from typing import Literal, NamedTuple

from mapdiff.age import NEW, OLD, Age
from mapdiff.declarations.model import Declaration


class Altered(NamedTuple):
    """One way in which a declaration differs. A value is empty on the side that lacks the part."""

    part: str
    """`name`, `file`, `scope`, `comment`, `access`, `type`, `parameters`, `bases`, or a key of `Declaration.parts`."""
    old: str
    new: str


class Edit(NamedTuple):
    """A thing that came, went or was altered, or one that gained or lost a dependency."""

    change: Literal["added", "removed", "altered"]
    old: Declaration | None
    """What the author edited, as the old revision has it. None if it is new."""
    new: Declaration | None
    relation: Literal["", "includes", "calls", "inherits", "uses"] = ""
    """Set where `change` is about the dependency on `target`."""
    target: Declaration | None = None
    place: tuple[str, int | None] | None = None
    """The path and line, where they are not the subject's own: of a call, say. On the old side for a removal."""
    altered: tuple[Altered, ...] = ()
    members: tuple["Edit", ...] = ()
    """What came or went with it: the members of a class, the contents of a file, the field behind a use."""
    proved: bool = True
    is_overloaded: bool = False
    """Another function has the subject's name and scope."""
    copies: tuple["Edit", ...] = ()
    """The same edit to the same code in other files, such as an amalgamated header."""

    @property
    def age(self) -> Age:
        """The revision that has its subject and its place."""
        return OLD if self.change == "removed" else NEW

    @property
    def is_about_text(self) -> bool:
        return [each.part for each in self.altered] == ["comment"]

    @property
    def is_about_files(self) -> bool:
        """A change to a file's text counts as that of any other declaration does."""
        return self.subject.what == "file" and not self.is_about_text

    @property
    def subject(self) -> Declaration:
        """On the old side for a removal."""
        subject = self.old if self.change == "removed" else self.new
        assert subject
        return subject
