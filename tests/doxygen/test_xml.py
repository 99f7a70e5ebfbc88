"""Reading Doxygen's XML."""

import contextlib
import copy
import random

import pytest
from lxml import etree
from mapdiff.doxygen.parse.xml import Base, Entry, Function, Link, Span, Typed, read_compound, read_index

from mapdiff import limits
from mapdiff.errors import MapdiffError, NotAMap
from tests.test_fuzz import ROUNDS, damaged

ODD_VALUES = ["", " ", "0", "-1", "²", "9" * 5000, ")(", "::", "<", "../x", "/", "_1", "@0"]
INDEX = b"""<?xml version='1.0' encoding='UTF-8'?>
<doxygenindex version="1.9.4"><compound refid="class_car" kind="class"><name>Car</name>
<member refid="class_car_1a1" kind="function"><name>go</name></member>
<member refid="class_car_1a2" kind="variable"><name>seats</name></member></compound></doxygenindex>"""
COMPOUND = """<?xml version='1.0' encoding='UTF-8'?>
<doxygen version="1.9.4"><compounddef id="class_car" kind="class"><compoundname>Car</compoundname>
<basecompoundref refid="class_box" prot="private">Box&lt; int &gt;</basecompoundref>
<basecompoundref prot="public">std::exception</basecompoundref><includes refid="car_8h">car.h</includes>
<sectiondef><memberdef kind="variable" id="class_car_1a2"><name>seats</name><location file="car.h" line="7"/>
<type><ref refid="a_1a3" kindref="member">List</ref>&lt;<ref refid="class_seat" kindref="compound">Seat</ref>&gt;</type>
</memberdef><memberdef kind="function" id="class_car_1a1" static="no"><name>go</name>
<argsstring>(int to[2], const Road &amp;by=near()) const &amp;&amp; noexcept</argsstring>
<param><type>int</type><declname>to</declname><array>[2]</array></param>
<param><type>const <ref refid="class_road" kindref="compound">Road</ref> &amp;</type><declname>by</declname></param>
<briefdescription><para>Goes. </para></briefdescription><references refid="b_1a4">start</references>
<location file="car.h" line="5" bodyfile="car.cpp" bodystart="20" bodyend="-1"/></memberdef></sectiondef>
<briefdescription><para>A <bold>café</bold>
on wheels.</para></briefdescription><location file="car.h" line="3" bodyend="9"/></compounddef></doxygen>"""


def test_the_index():
    assert read_index(INDEX) == ("1.9.4", (Entry("class_car", "class", "Car", (Link("class_car_1a1", "go"),)),))


@pytest.mark.parametrize(
    "data",
    [
        COMPOUND.encode(),
        COMPOUND.encode("utf-8-sig"),
        COMPOUND.encode("utf-16"),
        COMPOUND.replace("\n", "\r\n").encode(),
        f"\n\n{COMPOUND}\n\n".encode(),
    ],
    ids=["clean", "bom", "utf-16", "crlf", "blank lines"],
)
def test_a_compound(data):
    car = read_compound(data)
    assert car[:5] == ("class_car", "class", "Car", "A café on wheels.", Span("car.h", 3, 9))
    assert car.bases == (Base(Link("class_box", "Box< int >"), "private"), Base(Link("", "std::exception"), "public"))
    assert car.variables == (
        Typed("class_car_1a2", "seats", (Link("a_1a3", "List"), Link("class_seat", "Seat")), "List<Seat>"),
    )
    assert car.includes == (Link("car_8h", "car.h"),)
    signature = "go", "", "(int to[2], const Road &by=near()) const && noexcept", ("int[2]", "const Road &"), "const &&"
    places = Span("car.h", 5), Span("car.cpp", 20)
    assert car.functions == (Function("class_car_1a1", *signature, "Goes.", *places, (Link("b_1a4", "start"),)),)


@pytest.mark.parametrize(
    ("data", "kind", "message"),
    [
        (b"", NotAMap, "an empty file"),
        (b"<project/>", NotAMap, "Doxygen did not write"),
        (INDEX, NotAMap, "Doxygen did not write"),
        (b"<doxygen/>", MapdiffError, "without a compound"),
        (COMPOUND.encode()[:400], MapdiffError, r"not well-formed XML, or cut off \(line 5\)"),
        (b'<!DOCTYPE a [<!ENTITY e SYSTEM "other.xml">]><doxygen>&e;</doxygen>', MapdiffError, "document type"),
        (b"<doxygen>" + b"<a>" * 5000 + b"</a>" * 5000 + b"</doxygen>", MapdiffError, "not well-formed"),
        (b"<doxygen>" + b"<a/>" * limits.MAX_TAGS + b"</doxygen>", MapdiffError, "more than the limit of"),
    ],
    ids=range(8),
)
def test_refusals(data, kind, message):
    with pytest.raises(kind, match=message):
        read_compound(data)


def test_damage_gives_a_value_or_a_refusal():
    rng, read = random.Random(0), 0
    for _ in range(ROUNDS * 4):
        reader, data = rng.choice([(read_index, INDEX), (read_compound, COMPOUND.encode())])
        with contextlib.suppress(MapdiffError):
            read += bool(reader(rng.choice([damaged, rearranged])(rng, data)))
    assert read > ROUNDS


def rearranged(rng, data):
    """Damage that leaves the XML well-formed, and so reaches past the parser."""
    root = etree.fromstring(data)
    for _ in range(rng.randint(1, 4)):
        element, other = rng.choices(list(root.iter("*")), k=2)
        value = rng.choice([*ODD_VALUES, *other.values()])
        match rng.randrange(6):
            case 0:
                element.clear()
            case 1:
                element.append(copy.deepcopy(other))
            case 2:
                element.text = value
            case 3:
                element.tag = other.tag
            case 4:
                element.insert(0, etree.ProcessingInstruction("odd"))
            case 5:
                element.set(rng.choice([*element.keys(), "refid"]), value)
    return etree.tostring(root)
