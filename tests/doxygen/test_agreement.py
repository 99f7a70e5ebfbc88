"""A listing and a page's includes, held against the source."""

import pytest

from mapdiff.doxygen.agreement import first_line_that_differs, unlisted_includes, unwritten_includes

LISTING = '\nstruct Oar {\n\n    const char* name = "sk\ufffdll";\n};'


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ('/** Oar. */\nstruct Oar {\n/// Name.\n\tconst char *name = "skäll"; ///< Short.\n};\n', None),
        ('struct Oar\n{\nconst char* name = "skäll";\n};', None),
        ('struct Oar {\nconst char* label = "skäll";\n};', 2),
        ('struct Oar {\nconst char* name = "skäll";\n};\n\nint more;', 5),
        ('struct Oar {\nconst char* name = "skäll";\n', 2),
        ("", 1),
    ],
)
def test_only_code_counts_in_a_listing(source, line):
    assert first_line_that_differs(LISTING, source, "oar.h") == line


@pytest.mark.parametrize(("last", "line"), [("    return 1  # One.", None), ("    return 2", 3)])
def test_a_listing_in_another_language_goes_by_its_line_numbers(last, line):
    listing = "\ndef row():\nreturn 1"
    assert first_line_that_differs(listing, f"## Rows.\ndef row():\n{last}\n", "oar.py") == line


@pytest.mark.parametrize(
    ("listed", "source", "unlisted", "unwritten"),
    [
        (["a.h"], '#include "a.h"\n#include "../x/a.h"\n', [], []),
        (["a.h"], '#include "a.h"\n#include <map>\n', [2], []),
        (["time.h"], "#include <sys/time.h>\n", [1], ["time.h"]),
        (["x/a.h"], '#include "y/a.h"\n', [1], ["x/a.h"]),
        (["a.h"], '// #include "a.h"\n#if 0\n#include "a.h"\n#endif\n', [], ["a.h"]),
        (["a.h"], '#ifdef A\n#include "a.h"\n#else\n#include "b.h"\n#endif\n', [], []),
        ([], '#ifndef G\n#define G\n#include "a.h"\n#endif\n', [3], []),
        ([], '/// \\cond\n#include "a.h"\n/** @endcond */\n#include "b.h"\n', [4], []),
        ([], '#include_next <a.h>\n#import <b.h>\n#define C "c.h"\n#include C\n#include /**/ <d.h>\n', [], []),
        (["a.h"], "#include CONFIG\n", [], []),
    ],
)
def test_includes_that_doxygen_would_list(listed, source, unlisted, unwritten):
    assert [each.line for each in unlisted_includes(listed, source)] == unlisted
    assert unwritten_includes(listed, source) == unwritten
