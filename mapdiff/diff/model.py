"""The one value that stands for a change, until the report makes it a cause or a finding."""

from typing import Literal, NamedTuple

from mapdiff.age import NEW, OLD, Age
from mapdiff.declarations.model import Declaration

CHANGES: tuple[Literal["removed"], Literal["added"]] = "removed", "added"
"""What it means for something to be in the old revision only, and in the new one only."""
EITHER = " or "
"""It joins what a thing has in the branches of an `#if`."""


class Altered(NamedTuple):
    """One way in which a declaration differs. A value is empty on the side that lacks the part."""

    part: str
    """`name`, `file`, `scope`, `base class` (where it moved), `comment`, `access`, `linkage`, `type`, `parameters`,
    `default`, `base` (its kind), `bases` (their order), or a key of `Declaration.parts`."""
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
    def edited_line(self) -> tuple[str, int] | None:
        """The path and number of the first line of a comment that the old revision lacks."""
        if not (self.is_about_text and self.old and self.new):
            return None
        before = {text for _, _, text in self.old.comment_lines}
        return next(((path, number) for path, number, text in self.new.comment_lines if text not in before), None)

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


def lone_edit(age: Age, found: Declaration) -> Edit:
    """Makes the edit for a thing that only this revision has."""
    return Edit("added", None, found) if age is NEW else Edit("removed", found, None)
