"""Sets of files as bits."""

import random

import pytest

from mapdiff.graphs.bitsets import Numbering, columns


@pytest.mark.parametrize("most_in_a_row", [2, 300], ids=["sparse", "dense"])
def test_columns_are_the_rows_turned_round(most_in_a_row):
    rng, names = random.Random(1), [f"h{number}" for number in range(500)]
    rows = {f"f{number}": set(rng.sample(names, rng.randint(0, most_in_a_row))) for number in range(300)}
    headers, files = Numbering(names), Numbering(rows)
    column = columns([sum(map(headers.bit, row)) for row in rows.values()], headers)
    for header in (*names, "unknown"):
        assert files.members(column(header)) == [file for file, row in rows.items() if header in row]
