"""Running Doxygen for `--build`: what it is given, what it can reach, and how it ends. DOXYGEN names another build."""

import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from mapdiff.doxygen.build import open_build, text
from mapdiff.doxygen.build.stumbles import plain_python
from mapdiff.errors import MapdiffError
from mapdiff.options import BuildSettings
from tests.support import write
from tests.test_fuzz import ROUNDS

SECRET = "top_secret_word"


class Tree:
    """Sources in a dict, which can have names that no file system would take. None is a file that cannot be read."""

    def __init__(self, files):
        self._files = files

    def paths(self):
        return self._files.keys()

    def prefetch(self, paths):
        pass

    def read(self, path):
        content = self._files[path]
        if content is None:
            raise MapdiffError("permission denied")
        return content if isinstance(content, bytes) else content.encode()


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch, chosen_doxygen):
    """Where the builds of a test happen. It must be empty afterwards."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert not list(folder.iterdir())


@pytest.fixture
def fake_doxygen(tmp_path, monkeypatch):
    def install(script, version="echo 1.9.4"):
        folder = write(
            tmp_path / "bin", {"doxygen": f'#!/bin/sh\n[ "$1" = --version ] && {{ {version}; exit; }}\n{script}\n'}
        )
        (folder / "doxygen").chmod(0o755)
        monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    return install


def xml_of(files, **settings):
    """All that Doxygen writes for these files, as one text."""
    with open_build(Tree({}), Tree(files), BuildSettings(**settings)) as revisions:
        return "".join(revisions.new.read(path).data.decode() for path in sorted(revisions.new.paths()))


def refusal(files=None, **settings):
    with pytest.raises(MapdiffError) as caught:
        xml_of({"a.h": ""} if files is None else files, **settings)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_both_sides_are_built_and_progress_is_told():
    old, new = (
        Tree({"a.h": "struct A {};", "b.h": "struct B {};"}),
        Tree({"a.h": "struct A : C {};", "b.h": "struct B {};"}),
    )
    told = []
    with open_build(old, new, BuildSettings(), lambda *step: told.append(step)) as revisions:
        assert revisions.built and revisions.sources[1].read("a.h") == b"struct A : C {};"
        assert revisions.differs("xml/struct_a.xml") and not revisions.differs("xml/struct_b.xml")
    assert ("copying sources", 1, 2) in told and ("running Doxygen", 4) in {(stage, total) for stage, _, total in told}


def test_the_two_run_side_by_side(fake_doxygen):
    fake_doxygen(
        "touch started; for _ in $(seq 200); do"
        " [ -e ../old/started -a -e ../new/started ] && mkdir xml && exec touch xml/index.xml; sleep 0.05; done"
    )
    with open_build(Tree({"a.h": ""}), Tree({"a.h": "\n"}), BuildSettings()) as revisions:
        assert revisions.old.has("xml/index.xml") and revisions.new.has("xml/index.xml")


def test_input_and_exclude_choose_the_files(fake_doxygen):
    fake_doxygen("mkdir xml; touch xml/index.xml")
    names = ["src/a.c", "src/vendor/b.c", "src/.cache/c.c", "src/notes.txt", "srcs/d.c", "one.h", ".config/e.h"]
    tree = Tree(dict.fromkeys(names, ""))

    def chosen(**settings):
        with open_build(tree, tree, BuildSettings(**settings)) as revisions:
            return sorted(revisions.sources[0].paths()), revisions.notes

    assert chosen() == (["one.h", "src/a.c", "src/vendor/b.c", "srcs/d.c"], ())
    assert chosen(input=("./src/", "one.h", ".config", "../up"), exclude=("src/vendor",)) == (
        [".config/e.h", "one.h", "src/a.c"],
        ("The input ../up of [build] holds no source file in either revision.",),
    )


def test_a_file_unreadable_on_one_side_is_left_out_of_both():
    with open_build(Tree({"a.h": "", "b.h": ""}), Tree({"a.h": None, "b.h": ""}), BuildSettings()) as revisions:
        assert revisions.unreadable == (("a.h", "permission denied"),)
        assert [list(side.paths()) for side in revisions.sources] == [["b.h"], ["b.h"]]


def test_macros_come_from_the_config_and_from_headers_that_are_not_built():
    files = {
        "vendor/x/names.h": "#define OPEN namespace from_header {\n#define MASK 0xFF'FF\n",
        "vendor/y/names.h": "#define OPEN namespace wrong {\n",
        "src/a.h": "#include <names.h>\nOPEN\n#if LEVEL == 2\nLINKAGE { struct NAME(x, y) {}; }\n#endif\n}\n",
    }
    macros = ("LEVEL=2", "NAME(a, b)=a##b", 'LINKAGE=extern "C"')
    xml = xml_of(files, input=("src",), include_path=("vendor/x",), predefined=macros)
    assert "<compoundname>from_header::xy<" in xml and "names.h" not in xml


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
        f'#if __has_include("{up}")\nstruct {SECRET} {{}};\n#endif',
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
    files["wide.h"] = f"{includes[0]}\n{comments[2]}{show}".encode("utf-16")
    return files


def test_sources_cannot_make_doxygen_read_outside(tmp_path):
    secrets = {"secret.h": f"#define LEAK {SECRET}\n", "secret.txt": f"//! [mark]\n{SECRET}\n//! [mark]\n"}
    files = reading_attempts(write(tmp_path / "outside", secrets))
    xml = xml_of(files | {".java": files["i0.h"]}, input=(".", ".java"))
    assert SECRET not in xml and "<name>LEAK<" in xml
    # The attempts are real ones: without the guards, both kinds succeed.
    for name in "i0.h", "c2.h":
        plain = write(tmp_path / name, {name: files[name]})
        settings = "EXTRACT_ALL=YES\nMACRO_EXPANSION=YES\nGENERATE_XML=YES\nGENERATE_HTML=NO\nGENERATE_LATEX=NO\n"
        subprocess.run(["doxygen", "-"], input=settings.encode(), cwd=plain, capture_output=True, check=True)
        assert any(SECRET in path.read_text() for path in plain.glob("xml/*.xml"))


def test_sources_cannot_make_doxygen_run_a_program(tmp_path, monkeypatch):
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
    names += ["x" * 300 + ".h", "x" * 301 + ".h", f"{tmp_path}/absolute.h", "a//b.h", "../../../up.h"]
    xml = xml_of({name: f"struct S{at} {{}};" for at, name in enumerate(names)}, input=(".", "../../.."))
    assert [name for at, name in enumerate(names) if f"<compoundname>S{at}<" not in xml] == []
    assert [path.name for path in tmp_path.iterdir()] == ["scratch"]


@pytest.mark.parametrize(
    "macro", ["A=1\nINPUT_FILTER = touch", "A=1\rB", "A=\\", "A=$(HOME)", "A=@INCLUDE", '" "B', "", "A B", "A=\x85"]
)
def test_a_macro_that_could_be_more_is_refused(macro):
    assert refusal(predefined=(macro,)).startswith("predefined under [build]: ")


def test_quotes_in_a_macro_start_no_setting(tmp_path):
    macros = ('A="', f'B=" GENERATE_TAGFILE = {tmp_path}/tags #', "NAME=Last")
    assert "<compoundname>Last<" in xml_of({"a.h": "struct NAME {};"}, predefined=macros)
    assert not (tmp_path / "tags").exists()


def test_the_environment_is_minimal(fake_doxygen, monkeypatch):
    monkeypatch.setenv("SOME_TOKEN", SECRET)
    fake_doxygen("mkdir xml; env > xml/index.xml")
    environment = xml_of({"a.h": ""})
    assert "PATH=" in environment and SECRET not in environment


def test_a_doxygen_in_the_working_folder_is_not_run(fake_doxygen, tmp_path, monkeypatch):
    fake_doxygen("")
    monkeypatch.chdir(tmp_path / "bin")
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.pathsep}../bin")
    assert refusal().startswith("--build needs doxygen, which is not on the PATH; install ")


@pytest.mark.parametrize(
    ("version", "script", "message"),
    [
        ("echo 1.8.17", "", "is version 1.8.17, which is too old; install Doxygen 1.9.1 or later"),
        ("echo no libclang >&2; false", "", "does not tell its version (no libclang); install"),
        (
            "echo 1.10.0",
            "echo first >&2; echo error: no room >&2; exit 3",
            "exited with 3 on the new revision (error: no",
        ),
        ("echo 2.0.0 '(abc)'", "kill -9 $$", "Doxygen was ended by signal 9 on the new revision; try another"),
        ("echo 1.9.1", "true", "Doxygen wrote no XML on the new revision"),
    ],
)
def test_a_doxygen_that_will_not_do(fake_doxygen, version, script, message):
    fake_doxygen(script, version)
    assert message in refusal()


def test_no_sources():
    assert refusal({"README.md": ""}).startswith("no source files that Doxygen reads in either revision; give the")
    assert refusal(input=("src",)).endswith("check input and exclude under [build]")


def test_an_interrupt_ends_doxygen_and_removes_its_folder(fake_doxygen, tmp_path):
    fake_doxygen(f"echo $$ >> {tmp_path}/started; exec sleep 60")
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from tests.doxygen.test_build_runner import *\n"
        "open_build(Tree({'a.h': ''}), Tree({'b.h': ''}), BuildSettings()).__enter__()"
    )
    started = write(tmp_path, {"started": ""}) / "started"
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parents[2], stderr=subprocess.PIPE) as run:
        while len(started.read_text().split()) < 2 and run.poll() is None:
            time.sleep(0.05)
        time.sleep(0.1)
        run.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in run.communicate(timeout=30)[1]
    for process in started.read_text().split():
        with pytest.raises(ProcessLookupError):
            os.kill(int(process), 0)


def test_no_text_gets_past_the_guards_or_changes_its_lines():
    words = [*"\\@#\"'(){}<>/*\n ", "/**", "*/", "///", "//!", "@brief", "@end", "@interface", "include", "import"]
    words += ["\\\n", "#include ", "#define A ", '"x.h"', "<x.h>", "class A B : ", "x GUARDED_BY(", "def f(", "[", "]"]
    rng = random.Random(0)
    for _ in range(ROUNDS * 8):
        source = "".join(rng.choices(words, k=rng.randint(1, 25)))
        guarded = text.guard_with_macros(source, verbatim_strings=rng.random() < 0.2)
        copies = [text.replace_includes(each, lambda _: "ours") for each in (guarded, text.directives(guarded))]
        for copy in copies:
            assert not re.search(r'\\|@(?!end\b|interface\b|class\b)|(?:include(?! <ours>)|import)[ \t"<]', copy), (
                source
            )
        plain = text.guard_without_macros(plain_python(source))
        assert not re.search(r"[@\\][a-z]|# *(?:include|import)[^\f]", plain), source
        assert source.count("\n") == copies[0].count("\n") == plain.count("\n"), source
