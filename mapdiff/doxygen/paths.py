"""Finds the repository's file for a path as Doxygen shows it.

Such a path may lack leading folders, be only a name, or start at the root of the machine that built the docs. What must
be cut from its start and put in its place is much the same for all files of a site, and that settles namesakes.
"""

import functools
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from mapdiff.cpp.endings import PathEndings, normalized


class _Shift(NamedTuple):
    """How a shown path becomes the repository's. Each part is empty or ends with a slash."""

    cut: str
    put: str

    def applied_to(self, shown: str) -> str | None:
        return self.put + shown[len(self.cut) :] if shown.startswith(self.cut) else None


def shift_between(shown: str, path: str) -> _Shift:
    """What is left of two paths of one name without the ending that they share."""
    cut, put = shown.split("/"), path.split("/")
    while cut and put and cut[-1] == put[-1]:
        del cut[-1], put[-1]
    return _Shift("".join(f"{part}/" for part in cut), "".join(f"{part}/" for part in put))


class SourcePaths:
    def __init__(self, paths: Collection[str], shown_in_site: Callable[[], Iterable[str]] = tuple) -> None:
        """`paths` are the repository's. `shown_in_site` gives each documented file's path, and is called late."""
        self._endings, self._shown_in_site = PathEndings(paths), shown_in_site
        self._any_case = functools.cache(lambda: PathEndings(paths, any_case=True))

    @functools.cached_property
    def _shown(self) -> Counter[str]:
        return Counter(map(normalized, self._shown_in_site()))

    def _best_fits(self, shown: str) -> list[_Shift]:
        """The shifts to those namesakes that share the longest ending with it."""
        shifts = [shift_between(shown, path) for path in self._endings.namesakes(shown)]
        least = min((len(each.cut) for each in shifts), default=0)
        return [each for each in shifts if len(each.cut) == least]

    @functools.cached_property
    def _votes(self) -> dict[str | None, Counter[_Shift]]:
        """How many files need each shift, of those with one best fit. By shown folder, and under None for the site."""
        votes: dict[str | None, Counter[_Shift]] = defaultdict(Counter)
        sure = {shown: fits[0] for shown in sorted(self._shown) if len(fits := self._best_fits(shown)) == 1}
        claims = Counter(shift.applied_to(shown) for shown, shift in sure.items())
        for shown, shift in sure.items():
            # Several files that fit one of the repository's are copies, as in build folders, and at most one is right.
            if claims[shift.applied_to(shown)] == 1:
                votes[None][shift] += 1
                votes[posixpath.dirname(shown)][shift] += 1
        return votes

    def _places(self, shown: str, folder: str | None, shifts: Iterable[_Shift]) -> list[tuple[str, int]]:
        """Where those shifts that other files need would put this one, each with its votes. The likeliest is first."""
        fits = self._best_fits(shown)
        own = fits if len(fits) == 1 and shown in self._shown else []
        votes = Counter({each: self._votes[folder][each] - (each in own) for each in shifts}).most_common()
        return [(place, count) for shift, count in votes if count > 0 and (place := shift.applied_to(shown))]

    def _all_places(self, shown: str, folder: str | None) -> list[str]:
        return [place for place, _ in self._places(shown, folder, self._votes[folder])]

    def find(self, shown: str) -> str | None:
        """Gives the repository's path. None if no file fits, or if nothing tells which of several it is."""
        shown = normalized(shown)
        namesakes = self._endings.namesakes(shown)
        if not namesakes:  # Where the docs were built, letter case may not have mattered.
            others = self._any_case().ending_in(shown)
            return others[0] if len(others) == 1 else None
        if list(namesakes) == [shown]:
            return shown
        if self._shown[shown] > 1:
            return None
        for folder in posixpath.dirname(shown), None:
            if found := self._places(shown, folder, (shift_between(shown, path) for path in namesakes)):
                return found[0][0] if len(found) == 1 or found[0][1] > found[1][1] else None
            if folder and self._all_places(shown, folder):
                return None  # The other files of its folder are there, and it is not.
        # With no other file to go by, one of the two paths must be the end of the other.
        fits = self._best_fits(shown)
        fits = [each for each in fits if not each.put] or [each for each in fits if not each.cut]
        return fits[0].applied_to(shown) if len(fits) == 1 else None

    def usual_places(self, shown: str) -> list[str]:
        """Where it would lie, going by the other files of its folder, or else of the site. The likeliest is first."""
        shown = normalized(shown)
        return self._all_places(shown, posixpath.dirname(shown)) or self._all_places(shown, None)
