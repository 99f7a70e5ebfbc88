"""Order-preserving alignment of two sequences. Nothing here knows about maps."""

from collections.abc import Callable, Sequence

Score = Callable[[int, int], float]
"""How well two items agree; 0 if they cannot be the same."""

_WINDOW = 24


def _best(old: Sequence[int], new: Sequence[int], score: Score) -> list[tuple[int, int]]:
    """The positions of the pairs with the highest total, by dynamic programming. Most pairs score 0."""
    gains = [[score(before, after) for after in new] for before in old]
    totals = [[0.0] * (len(new) + 1)] * (len(old) + 1)
    for i in reversed(range(len(old))):
        below = totals[i + 1]
        totals[i] = row = below.copy()
        for j, gain in enumerate(gains[i]):
            if gain:
                # The pair raises the total for each start at or before it that did no better.
                total, start = below[j + 1] + gain, j
                while start >= 0 and row[start] < total:
                    row[start] = total
                    start -= 1
    pairs = []
    i = j = 0
    while i < len(old) and j < len(new):
        gain = gains[i][j]
        if gain and totals[i][j] == totals[i + 1][j + 1] + gain:
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif totals[i][j] == totals[i + 1][j]:
            i += 1
        else:
            j += 1
    return pairs


def align(old: Sequence[int], new: Sequence[int], score: Score) -> list[tuple[int, int]]:
    """Pairs of items. Long sequences are aligned through a moving window, which keeps the work linear."""
    if len(old) == len(new) and all(map(score, old, new)):
        return list(zip(old, new, strict=True))
    pairs: list[tuple[int, int]] = []
    i = j = 0
    while i < len(old) and j < len(new):
        if len(old) - i <= _WINDOW and len(new) - j <= _WINDOW:
            return pairs + [(old[i + a], new[j + b]) for a, b in _best(old[i:], new[j:], score)]
        if all(map(score, old[i : i + 4], new[j : j + 4])):
            found = [(0, 0)]
        else:
            found = _best(old[i : i + _WINDOW], new[j : j + _WINDOW], score)[: _WINDOW // 2]
        pairs += [(old[i + a], new[j + b]) for a, b in found]
        if found:
            i, j = i + found[-1][0] + 1, j + found[-1][1] + 1
        elif len(old) - i > len(new) - j:
            i += _WINDOW
        else:
            j += _WINDOW
    return pairs
