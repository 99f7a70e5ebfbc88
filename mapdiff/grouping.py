"""Sorts things into groups, which keep the order in which the things come."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import TypeVar

from mapdiff.age import AGES, OLD, Age

_K = TypeVar("_K", bound=Hashable)
_T = TypeVar("_T")


def collect(pairs: Iterable[tuple[_K, _T]]) -> dict[_K, list[_T]]:
    """Gives for each key the values that it is paired with."""
    groups: dict[_K, list[_T]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def grouped(sides: Sequence[Iterable[_T]], key: Callable[[Age, _T], Hashable]) -> list[tuple[list[_T], list[_T]]]:
    """Gives for each key the old and the new things that have it."""
    groups: dict[Hashable, tuple[list[_T], list[_T]]] = defaultdict(lambda: ([], []))
    for age in AGES:
        for each in sides[age]:
            groups[key(age, each)][age].append(each)
    return list(groups.values())


def shared_groups(
    sides: Sequence[Collection[_T]], key: Callable[[Age, _T], Hashable]
) -> list[tuple[list[_T], list[_T]]]:
    """As `grouped`, for only the keys that both sides have. A thing whose key is empty is in no group."""
    groups = grouped(sides, key) if all(sides) else ()
    return [(olds, news) for olds, news in groups if olds and news and key(OLD, olds[0])]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
