"""The alignment of sequences that are longer than its window."""

import pytest

from mapdiff.maps.match.alignment import align


@pytest.mark.parametrize("inserted", [1, 10, 60])
def test_an_insertion_leaves_the_rest_paired(inserted):
    short = list(range(100))
    long = [*short[:40], *range(1000, 1000 + inserted), *short[40:]]
    for old, new in (short, long), (long, short):
        assert align(old, new, lambda a, b: a == b) == [(each, each) for each in short]
