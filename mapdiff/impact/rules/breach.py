"""What a check finds, before it is tied to its rule and to a line."""

from typing import NamedTuple

from mapdiff.impact.search.graph import Edge
from mapdiff.report.basics import Ref


class Breach(NamedTuple):
    edge: Edge
    """The include that is to blame."""
    path: tuple[Ref, ...]
    text: str
    conditions: tuple[str, ...]
    way_back: tuple[Edge, ...] = ()
    """For a cycle, an include for each of its other links."""
    was_conditional: bool = False
    """The old revision had it too, but only in some builds."""


class Outcome(NamedTuple):
    new: list[Breach]
    fixed: list[Breach]
    remaining: list[Edge]
    """One include for each old violation that is still there."""
