"""Which pages say something else than before. Only those are parsed."""

import pytest

from mapdiff.doxygen.pages import differ, whole_pages_differ

PAGE = """<html><div class="contents">
<p>See <a href="https://example.org/tank.html#a11">start</a>, at line <a href="pump_8h_source.html#l00007">7</a>.</p>
<div class="fragment"><div class="line">start(litres);</div>
<div class="ttc" id="a"><div class="ttname">start</div><div class="ttdef">pump.h:7</div></div>
<div class="line">wait(100);</div>
</div><!-- fragment --><p>Prime it first.</p>
<div class="fragment"><div class="line"><a class="code hl_function" href="pump_8h.html#a22">stop</a>();</div>
<div class="ttc" id="b"><div class="ttname">stop</div><div class="ttdoc">Halts.</div></div>
</div><!-- fragment --><map name="m">
<area coords="1,2,3,4"/>
</map><p>Never dry.</p>
</div><!-- contents -->Generated on Monday</html>"""


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ("#a22", "#a33", False),
        ('00007">7', '00008">8', False),
        ("pump.h:7", "pump.h:8", False),
        ("Halts", "Stops", False),
        ("1,2,3,4", "5,6,7,8", False),
        ("Monday", "Friday", False),
        (">start</a>", ">begin</a>", True),
        ("#a11", "#a33", True),
        ("litres", "gallons", True),
        ("100", "200", True),
        ("first", "last", True),
        ("stop</a>", "halt</a>", True),
        ("Never", "Always", True),
        ("</map>", "</map>\n<p>Wait.</p>", True),
        ("<area", "<area/>\n<area", False),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", ""])
def test_only_what_a_reader_sees_counts(old, new, differs, encoding, line_end):
    pages = (each.replace("\n", line_end).encode(encoding) for each in (PAGE, PAGE.replace(old, new)))
    assert whole_pages_differ(*pages) == differs


def test_a_text_after_tooltips_counts_where_a_patch_leaves_out_their_end():
    part = PAGE.replace("</div><!-- fragment -->", "\n", 1)
    assert differ(part, part.replace("first", "last"))


def test_a_text_after_a_tooltip_that_is_never_closed_counts():
    broken = PAGE.replace("pump.h:7</div></div>", "pump.h:7")
    assert differ(broken, broken.replace("100", "200"))
