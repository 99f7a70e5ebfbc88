"""The direction of a class graph, from its boxes alone."""

import pytest

from mapdiff.maps.parse.areas import Area
from mapdiff.maps.read.ancestry import runs_across


@pytest.mark.parametrize(("gap", "across"), [(24, False), (48, True)])
def test_boxes_that_line_up_both_ways_go_by_the_gap_between_the_widest(gap, across):
    centres_and_widths = [(100, 200, 150), (100, 80, 225), (300 + gap, 80, 0), (300 + gap, 200, 150)]
    boxes = [Area("", 1, "", "", centre - width // 2, y, width, 27) for centre, width, y in centres_and_widths]
    assert runs_across(boxes) is across
