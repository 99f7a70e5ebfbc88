import pytest
from hypothesis import given
from hypothesis import strategies as st

from mapdiff.doxygen.names import doxygen_link, is_doxyfile, mangle, unmangle

ANCHOR = "a" + "0123456789abcdef" * 2


@pytest.mark.parametrize(
    ("mangled", "name"),
    [
        ("_cl_layer_support_8hpp", "ClLayerSupport.hpp"),
        ("ClLayerSupport_8hpp", "ClLayerSupport.hpp"),
        ("a__b_____c_8h", "a_b__C.h"),
        ("a__b____C_8h", "a_b__C.h"),
        ("core_2_same_8h", "core/Same.h"),
        ("_x86_foo_8h", "X86Foo.h"),
        ("gr_xC3_xB6_xC3_x9Fe_8h", "größe.h"),
        ("_xE2_x82_xAC_x86", "€X86"),
        ("v_3_01int_00_01_t_01_5_01_4", "v< int, T * >"),
        ("a_0Ab_0ac", "a=b=c"),
        ("_xED_xA0_x80", "XEDXA0X80"),
    ],
)
def test_unmangle(mangled, name):
    assert unmangle(mangled) == name


@given(st.text(st.characters(codec="utf-8"), max_size=20).filter(lambda text: "X" not in text), st.booleans())
def test_unmangle_undoes_mangle(name, keep_case):
    assert unmangle(mangle(name, keep_case=keep_case)) == name


@pytest.mark.parametrize(
    ("href", "normal", "key", "name"),
    [
        ("$util_8h.html", "util_8h.html", "util.h", "util.h"),
        ("$util_8h_source.html", "util_8h_source.html", "util.h", "util.h"),
        ("$d5/de0/_util_8h.xhtml", "d5/de0/_util_8h.xhtml", "Util.h", "Util.h"),
        ("../../d5/de0/Util_8h.html", "d5/de0/Util_8h.html", "Util.h", "Util.h"),
        ("$structure_8h.html", "structure_8h.html", "structure.h", "structure.h"),
        ("$class_data_source.html", "class_data_source.html", "DataSource", "DataSource"),
        ("$structns_1_1_mid.html", "structns_1_1_mid.html", "ns::Mid", "ns::Mid"),
        ("/b/x.tag$cpp/header/vector.html.html", "cpp/header/vector.html.html", "cpp/header/vector", "vector"),
        (f"$main_8c.html#{ANCHOR}", f"main_8c.html#{ANCHOR}", f"main.c#{ANCHOR}", None),
        ("$a00017.html", "a00017.html", None, None),
    ],
)
def test_link(href, normal, key, name):
    assert doxygen_link(href)[:3] == (normal, key, name)


def test_the_usual_names_of_a_doxyfile():
    named = ["Doxyfile", "doc/Doxyfile.in", "doxy.conf", "doc/doxygen.cfg.in", "pump.doxyfile", ".doxygen"]
    assert list(filter(is_doxyfile, [*named, "doxygen/main.c", "doxygen.css", "pump.conf"])) == named
