"""Which of Doxygen's warnings are new."""

import pytest

from mapdiff.doxygen.run.warnings import new_warnings, read_warnings
from tests.support import write

UNRESOLVED = "warning: unable to resolve reference to 'X'"


@pytest.fixture
def new(tmp_path):
    """Takes each side's files and log, in which TOP is the copy. Gives each new warning's place and text."""

    def logged(side, files, log):
        top = write(tmp_path / side / "project", files).as_posix()
        return read_warnings(log.replace("TOP", top), top)

    def compare(old_files, old_log, new_files, new_log):
        found = new_warnings(logged("old", old_files, old_log), logged("new", new_files, new_log))
        return [(each.location and each.location[:2], each.text) for each in found]

    return compare


def test_line_numbers_in_the_text_do_not_count(new):
    log = "TOP/a.c:{}: warning: no matching member for @{}\nPossible candidates:\n  'f()' at line {} of file TOP/a.h\n"
    files = {"a.c": "\n\n"}
    assert new(files, log.format(1, 0, 5), files, log.format(2, 1, 9)) == []
    assert new(files, "", files, log.format(2, 1, 9) * 2) == [
        (("a.c", 2), "no matching member for @1 Possible candidates: 'f()' at line 9 of file a.h")
    ]


def test_a_second_of_the_same_text_is_put_on_the_new_line(new):
    old, log = f"TOP/a.h:1: {UNRESOLVED}\n", f"TOP/a.h:1: {UNRESOLVED}\nTOP/a.h:2: {UNRESOLVED}\n"
    assert [place for place, _ in new({"a.h": "one"}, old, {"a.h": "two\none"}, log)] == [("a.h", 1)]


def test_a_renamed_file_keeps_its_warnings(new):
    log = "TOP/{0}:1: warning: Member f() (function) of file {0} is not documented.\n"
    assert new({"a.h": "f"}, log.format("a.h"), {"b.h": "f"}, log.format("b.h")) == []


def test_a_warning_without_a_source_has_no_place(new):
    log = f"<unknown>:1: {UNRESOLVED}\nerror: Problems running dot on TOP/../.docs/a.dot\n"
    assert new({}, log, {}, log) == []
    assert [place for place, _ in new({}, "", {}, log)] == [None, None]
