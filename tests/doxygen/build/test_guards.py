"""Nothing in the sources or the config can make Doxygen read, write or run anything. DOXYGEN names another build."""

import os
import random
import re
import subprocess

import pytest

from mapdiff.cpp.expressions import UNKNOWN
from mapdiff.doxygen.build.aliases import Aliases, copy_names
from mapdiff.doxygen.build.guards import guard_with_macros, guard_without_macros
from mapdiff.doxygen.build.prepare import BracedFile, other_code
from mapdiff.errors import MapdiffError
from tests.doxygen.sources import added, compare
from tests.support import doxygen_program, said, write
from tests.test_fuzz import ROUNDS

SECRET = "top_secret_word"


@pytest.fixture
def xml_of(fake_doxygen, tmp_path):
    """All that Doxygen writes for some new files, as one text."""
    fake_doxygen(f"{doxygen_program()} $* && cat xml/*.xml > {tmp_path}/written")

    def build(files, **settings):
        assert not compare(added(files), **settings).left_out
        return (tmp_path / "written").read_text()

    return build


def test_macros_come_from_the_config_and_from_headers_that_are_not_built(xml_of):
    files = {
        "vendor/x/names.h": "#define OPEN namespace from_header {\n#define MASK 0xFF'FF\n",
        "vendor/y/names.h": "#define OPEN namespace wrong {\n",
        "src/a.h": "#include <names.h>\nOPEN\n#if LEVEL == 2\nLINKAGE { struct NAME(x, y) {}; }\n#endif\n}\n",
    }
    macros = ("LEVEL=2", "NAME(a, b)=a##b", 'LINKAGE=extern "C"')
    xml = xml_of(files, input=("src",), include_path=("vendor/x",), predefined=macros)
    assert "<compoundname>from_header::xy<" in xml


def reading_attempts(outside):
    """Ways in which plain Doxygen shows a file outside the sources, or might."""
    header, text = outside / "secret.h", outside / "secret.txt"
    up = "../" * 12 + str(header)
    show = "\nstruct LEAK {};\n"
    includes = [
        f'#include "{header}"',
        f"#include <{header}>",
        f'#include "{up}"',
        f'#import "{header}"',
        f'#include_next "{header}"',
        f'import "{header}";',
        f'#define WHERE "{header}"\n#include WHERE',
        f'# /* a\n b */ include "{header}"',
        f'#inc\\\nlude "{header}"',
        f'#include/**/"{header}"',
        f'\r#include "{header}"',
        f'#include\0"{header}"',
        f'#include <a> include "{header}"',
    ]
    commands = ("include", "verbinclude", "includedoc", "include{doc}", "htmlinclude", "xmlinclude", "includelineno")
    comments = [f"/** {sign}{command} {text} */" for command in commands for sign in "\\@"] + [
        f"/** \\dontinclude {text}\n\\line top */",
        f"/** \\snippet {text} mark */",
        f"/** \\brief a \\verbinclude {text} */",
        f"/** ![a]({text}) <img src='{text}'> \\image xml {text}\n \\dotfile {text} */",
        f"#define DOC(X) /** @X {text} */\nDOC(verbinclude)",
        f"#define JOIN(a, b) /** a##b {text} */\nJOIN(@, verbinclude)",
        f"#define JOIN(a, b) /** a##b {text} */\nJOIN(\\\n, verbinclude)",
        f"@interface A\n@end\n#define DOC(end) /** @end {text} */\nDOC(verbinclude)",
    ]
    files = {f"c{at}.h": each + show.replace("LEAK", f"S{at}") for at, each in enumerate(comments)}
    for at, each in enumerate(includes):
        files[f"i{at}.h"] = f"{each}\nvoid LEAK(struct T{at});\n"
        files[f"j{at}.h"] = f'#include "i{at}.h"\nvoid LEAK(struct U{at});\n'
    for ending in "cs", "java", "JAVA", "d", "pyw", "PY", "PHP", "cu", "idl", "inc", "m", "F90", "vhd":
        files[f"a.{ending}"] = f"{includes[0]}\n/** \\verbinclude {text} */\nclass In{ending} {{ void LEAK() {{}} }};\n"
    files["a.php"] = f"<?php\n{includes[0]}\n/** @verbinclude {text} */\nclass InPhp {{ function LEAK() {{}} }}\n"
    files["a.py"] = f'{includes[0]}\n## \\verbinclude {text}\nclass LEAK:\n    """! @verbinclude {text}"""\n'
    files["b.f90"] = f"!> \\verbinclude {text}\nsubroutine s()\nend subroutine\n"
    files["asks.h"] = f"#if __has_include(<{header}>)\n#define LEAK(a) Answer##a\n#endif\n"
    files["shows.h"] = '#include "asks.h"\nstruct LEAK(Yes) {};\n'
    files["wide.h"] = f"{includes[0]}\n{comments[2]}{show}".encode("utf-16")
    return files


def test_sources_cannot_make_doxygen_read_outside(xml_of, tmp_path):
    secrets = {"secret.h": f"#define LEAK {SECRET}\n", "secret.txt": f"//! [mark]\n{SECRET}\n//! [mark]\n"}
    files = reading_attempts(write(tmp_path / "outside", secrets))
    xml = xml_of(files)
    assert SECRET not in xml and "AnswerYes" not in xml and "<name>LEAK<" in xml
    # The attempts are real ones: without the guards, both kinds succeed.
    for name in "i0.h", "c2.h":
        plain = write(tmp_path / name, {name: files[name]})
        settings = "EXTRACT_ALL=YES\nMACRO_EXPANSION=YES\nGENERATE_XML=YES\nGENERATE_HTML=NO\nGENERATE_LATEX=NO\n"
        subprocess.run([doxygen_program(), "-"], input=settings.encode(), cwd=plain, capture_output=True, check=True)
        assert any(SECRET in path.read_text() for path in plain.glob("xml/*.xml"))


def test_sources_cannot_make_doxygen_run_a_program(xml_of, tmp_path, monkeypatch):
    tools = ("dot", "perl", "bibtex", "latex", "java", "dia", "mscgen", "mmdc", "filter")
    folder = write(tmp_path / "tools", dict.fromkeys(tools, f"#!/bin/sh\necho $0 >> {tmp_path}/ran\n"))
    for tool in folder.iterdir():
        tool.chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    drawings = "\\dot\ndigraph { a -> b }\n\\enddot\n\\msc\na,b;\n\\endmsc\n\\startuml\na -> b\n\\enduml"
    files = {
        "a.h": f"/** A. \\cite knuth \\f$x\\f$\n{drawings} */\nstruct A {{}};",
        "Doxyfile": f"INPUT_FILTER = {folder}/filter\nGENERATE_TAGFILE = {tmp_path}/ran\n",
    }
    assert "<compoundname>A<" in xml_of(files)
    assert not (tmp_path / "ran").exists()


def test_odd_names_stay_names(tmp_path):
    names = ["a b.h", 'q".h', "$(HOME).h", "new\nline.h", "back\\slash.h", "é/ü.h", "\udcff.h", "-x.h", "%41.h", "A.h"]
    names += ["a.h", "Dir/b.h", "dir/b.h", "x" * 300 + ".h", "x" * 301 + ".h", f"{tmp_path}/absolute.h", "a//b.h"]
    report = compare({name: ("", f"struct S{at} {{}};") for at, name in enumerate(names)})
    assert {each.text: each.location.path for each in report.changes} == {
        f"new class S{at}": name for at, name in enumerate(names)
    }
    assert [path.name for path in tmp_path.iterdir()] == ["scratch"]


def test_copies_need_no_file_system_that_knows_case_or_odd_bytes():
    paths = ["A.h", "a.h", "Dir/x.h", "dir/y.h", "dir/x.h", "\udcff.h", "é.h", "e\u0301.h", "vector", "../up.h"]
    copies = copy_names(paths).values()
    assert len({each.lower() for each in copies}) == len(paths)
    assert all(each.isascii() and each.endswith(".h") and not each.startswith(".") for each in copies)
    assert len({each.lower().partition("/")[0] for each in copies if each.endswith("x.h")}) == 2


@pytest.mark.parametrize(
    "macro", ["A=1\nINPUT_FILTER = touch", "A=1\rB", "A=\\", "A=$(HOME)", "A=@INCLUDE", '" "B', "", "A B", "A=\x85"]
)
def test_a_macro_that_could_be_more_is_refused(macro):
    with pytest.raises(MapdiffError, match="predefined under "):
        compare(added({"a.h": ""}), predefined=(macro,))


def test_quotes_in_a_macro_start_no_setting(xml_of, tmp_path):
    macros = ('A="', f'B=" GENERATE_TAGFILE = {tmp_path}/tags #', "NAME=Last")
    assert "<compoundname>Last<" in xml_of({"a.h": "struct NAME {};"}, predefined=macros)
    assert not (tmp_path / "tags").exists()


def test_the_environment_is_minimal(fake_doxygen, monkeypatch, tmp_path):
    monkeypatch.setenv("SOME_TOKEN", SECRET)
    fake_doxygen(f"env > {tmp_path}/seen; exec {doxygen_program()}")
    assert "new class A" in said(compare(added({"a.h": "struct A {};"})))
    assert "PATH=" in (seen := (tmp_path / "seen").read_text()) and SECRET not in seen


def test_no_text_gets_past_the_guards_or_changes_its_lines():
    words = [*"\\@#\"'(){}<>/*\n ", "/**", "*/", "///", "//!", "@brief", "@end", "@interface", "include", "import"]
    words += ["\\\n", "#include ", "#define A ", '"x.h"', "<x.h>", "class A B : ", "x GUARDED_BY(", "def f(", "[", "]"]
    words += ["TEST(a) {", "void f(a) int a; {", ";", "\n#if A\n", "\n#else\n", "\n#endif\n", 'R"(', "namespace {"]
    rng = random.Random(0)
    for _ in range(ROUNDS * 8):
        source = "".join(rng.choices(words, k=rng.randint(1, 25)))
        file = BracedFile(rng.choice(["a.h", "a.h", "a.cs"]), source, lambda _: UNKNOWN)
        texts = (
            file.as_changed(Aliases(), (), lambda _: False, {"A"}),
            file.as_included(Aliases(), ()),
            source,
            file.directives(),
        )
        copies = [guard_with_macros(each, lambda *_: "ours") for each in texts]
        for copy in copies:
            assert not re.search(r'\\|@(?!end\b|interface\b|class\b)|(?:include(?! <ours>)|import)[ \t"<]', copy), (
                source
            )
        plain = guard_without_macros(other_code(rng.choice(["a.py", "a.java"]), source, Aliases()))
        assert not re.search(r"[@\\][a-z]|# *(?:include|import)[^\f]", plain), source
        assert {each.count("\n") for each in (*copies[:3], plain)} == {source.count("\n")}, source
