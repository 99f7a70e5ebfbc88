"""A new signature or description shows its difference, however long the rest is."""

import random

import pytest

from mapdiff.render import markdown, text
from mapdiff.report import difference
from tests.render.test_markdown import rendered
from tests.reports import cause, finding, ref, report
from tests.support import HOSTILE

LONG = ", ".join(f"int argument{number}" for number in range(40))


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("void stop(int n)", "void stop(long n)", "void stop([-int-]{+long+} n)"),
        ("void f(int)", "void f(int, bool)", "void f(int{+, bool+})"),
        ("int f() const", "int f()", "int f() [-const-]"),
        ("f(sf::Int16 n)", "f(std::int16_t n)", "f([-sf::Int16-]{+std::int16_t+} n)"),
        ("f(int a, int b)", "f(long a, long b)", "f([-int-]{+long+} a, [-int-]{+long+} b)"),
        ("", "Goes.", "{+Goes.+}"),
        ("Turns the left wheel.", "Turns the right wheel.", "Turns the [-left-]{+right+} wheel."),
        (f"f({LONG}, char c)", f"f({LONG}, bool c)", "… argument38, int argument39, [-char-]{+bool+} c)"),
        (f"f(char c, {LONG})", f"f(bool c, {LONG})", "f([-char-]{+bool+} c, int argument0, int …"),
    ],
)
def test_marks(old, new, marked):
    assert difference.marked(old, new) == marked


@pytest.mark.parametrize("seed", range(20))
def test_short_texts_can_be_read_back_and_long_ones_stay_short(seed):
    chance = random.Random(seed)

    def words(count):
        return " ".join(chance.choices(["a", "bb", "(", ",", "cc"], k=count))

    old, new = words(6), words(6)
    found = difference.pieces(old, new)
    sides = ["".join(part for part, change in found if change != other).split() for other in ("added", "removed")]
    assert sides == [old.split(), new.split()]
    assert len(difference.marked(words(900), words(900))) < 1400


PAGE = " ".join(f"Step {number} fills tank {number}." for number in range(3000))


def test_each_difference_of_a_long_page_is_found_and_the_first_are_shown():
    edited = PAGE
    for number in range(100, 3000, 500):
        edited = edited.replace(f"Step {number} fills", f"Step {number} drains")
    short, whole = difference.marked(PAGE, edited), difference.marked(PAGE, edited, verbose=True)
    assert (short.count("[-fills-]{+drains+}"), whole.count("[-fills-]{+drains+}")) == (3, 6)
    assert short.endswith("(and 3 more differences)")
    assert len(whole) < 600


def test_a_long_passage_that_was_rewritten_is_one_difference():
    found = difference.pieces(PAGE, PAGE.replace("fills", "drains"))
    assert [piece.change for piece in found] == ["removed", "added"]


def changed(old, new):
    return finding("f", "signature", "function", values=(old, new))


def test_a_long_name_that_changed_is_marked_too():
    renamed = finding("C", "renamed", "class")._replace(old=ref(f"C<{LONG}, A>"), new=ref(f"C<{LONG}, B>"))
    assert text.render(report(renamed)).splitlines()[0].endswith("renamed: … argument38, int argument39, [-A-]{+B+}>")


def test_a_signature_that_is_not_known_keeps_its_sentence():
    assert text.render(report(changed("", ""))).startswith("~ f: new signature\n")


def test_one_long_line_pads_no_other():
    long = cause("a.h", "quite/" * 7 + "long.h")
    lines = text.render(report(cause("a.h", "b.h"), cause("a.h", "cc.h"), long, changed(LONG, "int"))).splitlines()
    assert lines[:2] == ["+ a.h now includes b.h     src/a.h:7", "+ a.h now includes cc.h    src/a.h:7"]
    assert lines[3].startswith("~ f() has a new signature: int [-argument0")


def test_markdown_strikes_out_and_underlines():
    page = rendered(markdown.render(report(changed("void f(int a, T<U> b)", f"void f(int a, {HOSTILE[:60]} b)"))))
    assert page.xpath("//del/code/text()")[0].startswith("T")
    assert "onerror" in "".join(page.xpath("//ins/code/text()"))
    assert not page.xpath("//a | //img | //script")
