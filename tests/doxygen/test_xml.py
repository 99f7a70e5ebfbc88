"""Reading Doxygen's XML."""

import copy
import re

import pytest
from lxml import etree

from mapdiff import limits
from mapdiff.doxygen.xml import XmlPair
from mapdiff.inputs.revision import InMemory, Revisions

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
</memberdef><memberdef kind="function" id="class_car_1a1" static="no"><type>void</type><name>go</name>
<argsstring>(int to[2], const Road &amp;by=near()) const &amp;&amp; noexcept</argsstring>
<param><type>int</type><declname>to</declname><array>[2]</array></param>
<param><type>const <ref refid="class_road" kindref="compound">Road</ref> &amp;</type><declname>by</declname></param>
<briefdescription><para>Goes. </para></briefdescription><references refid="b_1a4">start</references>
<location file="car.h" line="5" bodyfile="car.cpp" bodystart="20" bodyend="-1"/></memberdef></sectiondef>
<briefdescription><para>A <bold>café</bold>
on wheels.</para></briefdescription><location file="car.h" line="3" bodyend="9"/></compounddef></doxygen>"""


def new_car(data):
    """The edits and the errors where the new revision has this as its only compound."""
    old, new = {"index.xml": b"<doxygenindex/>"}, {"index.xml": INDEX, "class_car.xml": data}
    xml = XmlPair(Revisions(InMemory(old), InMemory(new), lambda _: True), "", lambda _: False)
    return xml.edits(), xml.errors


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
    (edit,), errors = new_car(data)
    car, members = edit.subject, {each.subject.text for each in edit.members if not each.relation}
    assert (car.name, car.comment, car.path, car.line) == ("Car", "A café on wheels.", "car.h", 3) and not errors
    assert [base[:2] for base in car.bases] == [("Box<int>", "private"), ("std::exception", "public")]
    assert members == {"List<Seat> seats", "void go(int* to, const Road& by = near()) const && noexcept"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "an empty file"),
        (b"<project/>", "Doxygen did not write"),
        (INDEX, "Doxygen did not write"),
        (b"<doxygen/>", "without a compound"),
        (COMPOUND.encode()[:400], r"not well-formed XML, or cut off \(line 5\)"),
        (b'<!DOCTYPE a [<!ENTITY e SYSTEM "other.xml">]><doxygen>&e;</doxygen>', "document type"),
        (b"<doxygen>" + b"<a>" * 5000 + b"</a>" * 5000 + b"</doxygen>", "not well-formed"),
        (b"<doxygen>" + b"<a/>" * limits.MAX_TAGS + b"</doxygen>", "more than the limit of"),
    ],
    ids=range(8),
)
def test_refusals(data, message):
    edits, errors = new_car(data)
    assert not edits and re.search(message, errors["class_car.xml"])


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
