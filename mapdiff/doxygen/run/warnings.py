"""Reads Doxygen's warnings, and tells the new ones from old ones that have only moved."""

import functools
import os
import posixpath
import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from mapdiff.age import Age
from mapdiff.grouping import grouped
from mapdiff.inputs.reading import read_file
from mapdiff.report import DoxygenWarning
from mapdiff.report.basics import Location

_START = re.compile(r"^(?:(\S.*?):(-?\d+): ?)?(?:warning|error): ", re.MULTILINE)
_COUNTER = re.compile(r"(?<=line )\d+|(?<=@)\d+|(?<=\w:)\d+")
"""Line numbers in a warning's text, and the numbers that Doxygen gives to unnamed things."""


class Logged(NamedTuple):
    warning: DoxygenWarning
    source_line: bytes
    """What stands on the warning's line."""


def read_warnings(log: str, top: str) -> list[Logged]:
    """Each warning once, since Doxygen repeats most for the XML. `top` is the copy that it documented."""
    top = top.replace(os.sep, "/")
    log = log.replace(f"{top}/", "").replace(posixpath.dirname(top), "..")

    @functools.cache
    def lines(path: str) -> list[bytes] | None:
        file = os.path.join(top, path)
        is_source = not (os.path.isabs(path) or path.startswith("../")) and os.path.isfile(file)
        return read_file(file).split(b"\n") if is_source else None

    found = []
    parts = _START.split(log)[1:]
    for path, number, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        location, source_line = None, b""
        if path and (source := lines(path)):
            location = Location(path, int(number) if 0 < int(number) <= len(source) else None, in_repository=True)
            source_line = source[location.line - 1].strip() if location.line else b""
        found.append(Logged(DoxygenWarning(" ".join(text.split()), location), source_line))
    return list(dict.fromkeys(found))


def _likeness(same_file: bool, same_line: bool, _age: Age, logged: Logged) -> Hashable:
    text, location = logged.warning
    text, path = _COUNTER.sub("", text), location.path if location else ""
    if path and not same_file:  # The text may name the file, which may have been renamed.
        text = text.replace(path, "").replace(posixpath.basename(path), "")
    return text, path if same_file else "", logged.source_line if same_line else b""


def new_warnings(old: Sequence[Logged], new: Sequence[Logged]) -> tuple[DoxygenWarning, ...]:
    """The warnings that remain when each old one has taken out a new one with its text, the likeliest pairs first."""
    for same_file, same_line in (True, True), (True, False), (False, True), (False, False):
        groups = grouped((old, new), functools.partial(_likeness, same_file, same_line))
        old = [each for before, after in groups for each in before[len(after) :]]
        new = [each for before, after in groups for each in after[len(before) :]]
    return tuple(sorted((each.warning for each in new), key=_order))


def _order(warning: DoxygenWarning) -> tuple[str, int, str]:
    path, line, _ = warning.location or Location("")
    return path, line or 0, warning.text
