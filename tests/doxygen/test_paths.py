"""From a path as Doxygen shows it to the repository's."""

import pytest

from mapdiff.doxygen.paths import SourcePaths

REPOSITORY = {
    *("lib/src/main.cpp", "lib/src/boat.cpp", "lib/src/oar.h", "lib/src/io/log.h", "lib/src/io/file.h"),
    *("test/main.cpp", "test/io/mock.h", "vendor/io/pipe.h", "vendor/io/log.h", "tool.c", "vendor/tool.c"),
}
WINDOWS = "C:/Users/me/work/"


@pytest.mark.parametrize(
    ("shown", "others", "expected"),
    [
        ("lib/src/oar.h", [], "lib/src/oar.h"),
        ("oar.h", [], "lib/src/oar.h"),
        ("./src/../src/oar.h", [], "lib/src/oar.h"),
        ("/home/me/work/lib/src/oar.h", [], "lib/src/oar.h"),
        ("C:\\work\\lib\\src\\oar.h", [], "lib/src/oar.h"),
        ("work/lib/src/oar.h", [], "lib/src/oar.h"),
        ("/home/me/work/vendor/tool.c", [], "vendor/tool.c"),
        ("/home/me/work/tool.c", [], "tool.c"),
        ("/usr/include/oar.h", [], None),
        ("raft.h", ["oar.h"], None),
        ("main.cpp", [], None),
        ("main.cpp", ["oar.h"], "lib/src/main.cpp"),
        ("main.cpp", ["io/mock.h"], "test/main.cpp"),
        ("main.cpp", ["io/file.h", "io/mock.h"], None),
        ("main.cpp", ["oar.h", "main.cpp"], None),
        ("io/log.h", ["oar.h"], "lib/src/io/log.h"),
        ("io/pipe.h", ["io/file.h"], None),
        ("tool.c", ["io/pipe.h"], "vendor/tool.c"),
        (WINDOWS + "main.cpp", [WINDOWS + "oar.h"], "lib/src/main.cpp"),
        (WINDOWS + "io/log.h", [WINDOWS + "oar.h"], "lib/src/io/log.h"),
    ],
)
def test_the_other_files_of_the_site_settle_namesakes(shown, others, expected):
    assert SourcePaths(REPOSITORY, lambda: [shown, *others]).find(shown) == expected


def test_a_missing_file_has_a_usual_place():
    paths = SourcePaths(REPOSITORY, lambda: [WINDOWS + each for each in ("oar.h", "boat.cpp", "io/gone.h")])
    assert paths.usual_places(WINDOWS + "io/gone.h") == ["lib/src/io/gone.h"]
    assert paths.usual_places("/usr/include/gone.h") == []
