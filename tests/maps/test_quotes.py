"""A map that lost a quote is refused, since an HTML parser would read other attributes than were written."""

import itertools
import os
import random

import pytest

from mapdiff.errors import MapdiffError
from mapdiff.maps.parse.imagemap import read_maps
from tests.support import SAMPLES


@pytest.mark.parametrize("dialect", ["edged", "edgeless"])
def test_the_loss_of_any_one_quote_is_refused(dialect):
    data = (SAMPLES / dialect / "new/series_8h__incl.map").read_bytes()
    places = [at for at, byte in enumerate(data) if byte == ord('"')]
    assert len(places) > 50
    for at in places:
        line = data.count(b"\n", 0, at) + 1
        with pytest.raises(MapdiffError, match=f"line {line} has a quote too few"):
            read_maps(data[:at] + data[at + 1 :])


def test_two_lost_quotes_do_not_hide_each_other():
    area = '<area shape="rect" href="a.html" title="a b" alt="" coords="1,2,3,4"/>\n'
    places = [at for at, letter in enumerate(area) if letter == '"']
    for first, second in itertools.product([area[:at] + area[at + 1 :] for at in places], repeat=2):
        with pytest.raises(MapdiffError, match="a quote too few"):
            read_maps(f'<map name="m">\n{first}{area}{second}</map>'.encode())


@pytest.mark.parametrize(
    ("markup", "title"),
    [
        ("""<area title='5" disk' coords=1,2,3,4>""", '5" disk'),
        ("""<area title = "it's > 5" coords="1,2,3,4">""", "it's > 5"),
        ("""<area title="operator=" alt="">""", "operator="),
        ("""<!-- <area title="old> --><area title="a">""", "a"),
        ("""<script>x = "<area " + y + '>'</script><area title="a">""", "a"),
    ],
)
def test_quotes_that_are_in_order(markup, title):
    (found,) = read_maps(f'<map name="m">{markup}</map>'.encode())
    assert [area.title for area in found.areas] == [title]


def test_a_nul_in_a_tag_hides_no_later_area():
    (found,) = read_maps(b'<map name="m"><area title="a\0b"><area title="c"></map>')
    assert [area.title for area in found.areas] == ["a\ufffdb", "c"]


def outcome(data):
    try:
        return read_maps(data)
    except MapdiffError as error:
        return str(error)


@pytest.mark.parametrize("dialect", ["edged", "edgeless"])
def test_a_damaged_map_reads_the_same_line_by_line_as_whole(dialect):
    rng, data = random.Random(0), (SAMPLES / dialect / "new/series_8h__incl.map").read_bytes()
    pieces = [b"", b"", *(bytes([each]) for each in b"\"'<>/=& \n\r\0-_a0"), b' id="', b' coords="', b"<!--", b"&#49;"]
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", "1000"))):
        edited = data
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len("<map "), len(edited))
            edited = edited[:at] + rng.choice(pieces) + edited[at + rng.randrange(2) :]
        # After a space, a file is never read line by line.
        assert outcome(edited) == outcome(b" " + edited), edited
