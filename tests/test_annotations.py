"""--format github and --format markdown."""

import re
import shutil

import pytest
from lxml import html
from markdown_it import MarkdownIt

from mapdiff.render import markdown
from tests.support import SAMPLES, annotations, compare_files, hostile_maps, run, write
from tests.synthetic import site


def spots(log):
    return [(each["level"], each.get("file"), each.get("line")) for each in annotations(log)]


def many_changes(count):
    old = {f"file{number}.h": ["vector"] for number in range(count)}
    return site(old), site({name: ["vector", "algorithm"] for name in old})


def line_of(path, text):
    return str(next(number for number, line in enumerate(path.read_text().splitlines(), 1) if text in line))


@pytest.fixture
def edited(repo):
    for side in "old", "new":
        shutil.copytree(SAMPLES / "src" / side, repo.path / "src", dirs_exist_ok=True)
        repo.commit(docs=SAMPLES / "edged" / side)
    return repo


@pytest.mark.parametrize("folder", [".", "docs"])
def test_on_the_include_line_or_else_in_the_map(edited, folder):
    log = run("--git", "HEAD~1..HEAD", "--format", "github", cwd=edited.path / folder).stdout
    assert spots(log) == [
        ("warning", "docs/sensor_8h__incl.map", line_of(edited.path / "docs/sensor_8h__incl.map", 'id="Node000001"')),
        ("warning", "src/core/series.h", line_of(edited.path / "src/core/series.h", "<algorithm>")),
        ("notice", None, None),
    ]
    assert annotations(log)[1]["message"] == "series.h now includes <algorithm> (3 maps)"


@pytest.mark.parametrize(
    "files",
    [
        {"vendor/core/series.h": "#include <algorithm>\n"},
        {"src/core/series.h": "#if A\n#include <algorithm>\n#else\n#include <algorithm>\n#endif\n"},
        {"src/core/series.h": "/*\n#include <algorithm>\n*/\n"},
    ],
    ids=["two files", "two lines", "a comment"],
)
def test_a_doubtful_source_line_is_not_used(edited, files):
    edited.commit(files)
    _, file, line = spots(run("--git", "HEAD~2..HEAD", "--format", "github", cwd=edited.path).stdout)[1]
    assert (file, line) == ("docs/series_8h__incl.map", line_of(edited.path / file, 'id="Node000002"'))


def test_directories_are_located_from_the_top_of_the_repository(edited):
    log = run(SAMPLES / "edged/old", ".", "--format", "github", cwd=edited.path / "docs").stdout
    assert spots(log)[0][1] == "docs/sensor_8h__incl.map"


@pytest.mark.parametrize(("value", "levels"), [("added", ["error", "warning"]), ("change", ["error", "error"])])
def test_fail_on_makes_errors(edited, value, levels):
    done = run("--git", "HEAD~1..HEAD", "--format", "github", "--fail-on", value, cwd=edited.path)
    assert (done.returncode, [level for level, _, _ in spots(done.stdout)]) == (1, [*levels, "notice"])


def test_the_tenth_says_how_many_more(tmp_path):
    old, new = many_changes(25)
    log = run(write(tmp_path / "old", old), write(tmp_path / "new", new), "--format", "github").stdout
    warnings = [each["message"] for each in annotations(log) if each["level"] == "warning"]
    assert (len(warnings), "15 more" in warnings[-1]) == (10, True)
    assert all(f"file{number}.h now includes" in log for number in range(25))


def test_hostile_text_is_one_annotation(repo):
    for content in hostile_maps():
        repo.commit({"a,line=9::b%0A.map": content})
    (found,) = annotations(run("--git", "HEAD~1..HEAD", "--format", "github", cwd=repo.path).stdout)
    assert (found["file"], found["line"]) == ("a,line=9::b%0A.map", "1")
    assert "%0A" in found["message"]


def rendered(text):
    return html.fromstring(f"<div>{MarkdownIt('commonmark').enable('table').render(text)}</div>")


def test_markdown():
    page = rendered(run(SAMPLES / "edged/old", SAMPLES / "edged/new", "--format", "markdown").stdout)
    assert page[0].text.startswith("mapdiff: 2 real changes.")
    assert [cell.text_content() for cell in page.xpath("table/tbody/tr[2]/td")] == [
        "+",
        "series.h now includes <algorithm>",
        "3",
    ]
    assert len(page.xpath("details/table/tbody/tr")) == 6


def test_hostile_text_is_only_ever_in_code_spans():
    old, new = hostile_maps()
    page = rendered(markdown.render(compare_files({"@a|`b\\|.map": old}, {"@a|`b\\|.map": new})))
    allowed = {"div", "h3", "table", "thead", "tbody", "tr", "th", "td", "code", "details", "summary"}
    assert {element.tag for element in page.iter()} <= allowed
    assert {len(row) for row in page.iter("tr")} == {3}
    assert "@team" in page.text_content()
    assert not re.search("[@#<:]\\w", "".join(page.xpath("//text()[not(parent::code)]")))


@pytest.mark.parametrize(("count", "cut"), [(600, ["maps"]), (1500, ["changes", "maps"])])
def test_markdown_is_shortened_and_says_so(count, cut):
    report = compare_files(*many_changes(count))
    text = markdown.render(report)
    assert 60_000 < len(text.encode()) <= markdown.COMMENT_BYTES
    left_out = re.findall(r"Shortened to fit: ([\d,]+) more (\w+) not shown", text)
    assert [noun for _, noun in left_out] == cut
    shown = len(rendered(text).xpath("//tbody/tr"))
    assert shown + sum(int(number.replace(",", "")) for number, _ in left_out) == 2 * count
    assert "Shortened" not in markdown.render(report, limit=markdown.SUMMARY_BYTES)
