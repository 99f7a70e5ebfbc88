"""What a reader makes of a source file, a listing, a page or XML."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from mapdiff.cpp.suffixes import is_compiled
from mapdiff.report.basics import What

EMPTY: Mapping[Any, Any] = MappingProxyType({})
UNNAMED_TYPE = "{…}"
"""It stands for the body in the type of `struct { int x; } point;`."""
_MODULE_INTERFACES = (".cppm", ".ccm", ".cxxm", ".c++m", ".ixx", ".mpp")


def is_implementation(path: str) -> bool:
    """Tells whether a file keeps its declarations to itself, as neither a header nor a module's interface does."""
    return is_compiled(path) and not path.endswith(_MODULE_INTERFACES)


class Parameter(NamedTuple):
    type: str
    name: str = ""
    default: str = ""


class Base(NamedTuple):
    name: str
    """As it is written, with its template arguments."""
    access: str = "public"
    is_virtual: bool = False


class Body(NamedTuple):
    """A function's code from its initializers or its first brace on, without comments or the contents of strings."""

    text: str
    path: str
    line: int
    """Where `text` starts. It keeps its line breaks."""
    parameters: tuple[Parameter, ...] = ()
    """As this definition names them."""


class TextLink(NamedTuple):
    """A link from a text to another place in the docs. A diagram whose name is a hash counts as a link to that hash."""

    words: str
    href: str
    end: int
    """Where its words end in the text."""


class Declaration(NamedTuple):
    """A named thing. Its types are in one spelling, so `T const&` and `const T &` are both `const T&`."""

    what: What
    name: str
    """Without its scope, as in `push`, `~Stack`, `operator==` or `hash<Key>`. For a file, its path."""
    scope: str = ""
    """As in `box::Stack`: no inline or unnamed namespace, and template arguments only of a specialization."""
    path: str = ""
    """Of the source file. Empty where the docs do not tell."""
    line: int | None = None
    text: str = ""
    """For people: the declaration on one line, without a body."""
    type: str = ""
    """Of a variable or a field; a function's result; what an alias stands for; an enum's underlying type."""
    parameters: tuple[Parameter, ...] | None = None
    """Of a function, or of a macro that takes some."""
    bases: tuple[Base, ...] = ()
    parts: Mapping[str, str] = EMPTY
    """All else that can be altered, by name: `value`, `template`, `noexcept`. A keyword is its own name and value."""
    access: str = ""
    """`public`, `protected` or `private` for a member of a class, and otherwise empty."""
    comment: str | None = None
    """The words of its documentation. Empty if it has none, and None if the input does not show comments."""
    comment_lines: tuple[tuple[str, int, str], ...] = ()
    """The path, number and text of each line of that documentation, where it was read from a source."""
    links: tuple[TextLink, ...] = ()
    """Those in `comment`, where it was read from a page."""
    placeholders: tuple[str, ...] = ()
    """The names of its template parameters, after those of the classes around it. Only their positions matter."""
    is_local: bool = False
    """Other source files cannot name it, since it is `static` outside a class, or in an unnamed namespace."""
    is_hidden: bool = False
    """It is inside a private class or an unnamed namespace."""
    is_only_text: bool = False
    """A comment names it, as with `@class`, and its file does not declare it."""
    written: str = ""
    """Its statement before macros are expanded. Where that is unchanged, any difference follows from a macro's."""
    bodies: tuple[Body, ...] = ()
    """A function has one for each branch of an `#if` that defines it."""
    page: str = ""
    """The path of the page that documents it, with any anchor. Set only where it was read from the docs."""

    @property
    def full_name(self) -> str:
        return f"{self.scope}::{self.name}" if self.scope else self.name


class Unread(NamedTuple):
    """Text that could not be parsed."""

    path: str
    line: int
    text: str
    """Any name in it may be declared there, so none is called new or deleted."""


class Parsed(NamedTuple):
    declarations: Sequence[Declaration]
    """In the order of the text. A prototype and its definition are still two."""
    unread: Sequence[Unread] = ()
