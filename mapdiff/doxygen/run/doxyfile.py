"""Reads a project's Doxyfile, and adapts it to a copy of the project in which nothing has been built or configured."""

import codecs
import fnmatch
import os
import posixpath
import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from mapdiff.cpp.suffixes import is_code
from mapdiff.errors import MapdiffError, within
from mapdiff.inputs.reading import as_text, is_inside, read_file
from mapdiff.programs import find_program

BUILD_FOLDER = "build-folder"
"""What only the project's build makes is looked for here, beside the copy, in vain."""
_LOOKS = (
    *("HTML_HEADER", "HTML_FOOTER", "HTML_STYLESHEET", "HTML_EXTRA_STYLESHEET", "HTML_EXTRA_FILES"),
    *("LAYOUT_FILE", "PROJECT_LOGO", "PROJECT_ICON"),
)
"""The docs can do without these files, which a project often downloads. Doxygen would stop for some."""
_FILTERS = "INPUT_FILTER", "FILTER_PATTERNS"
_PATHS = "INPUT", "EXCLUDE", "EXAMPLE_PATH", "IMAGE_PATH", "INCLUDE_PATH", "@INCLUDE", *_FILTERS, *_LOOKS
_ESSENTIAL = "INPUT", "FILE_PATTERNS", "RECURSIVE", *_FILTERS
"""These decide which text is documented, so they must not hold an unfilled variable."""
_OTHER_OUTPUTS = "LATEX RTF MAN DOCBOOK AUTOGEN_DEF PERLMOD SQLITE3 DOCSET HTMLHELP QHP ECLIPSEHELP"
# Names of pages must stay the same between the sides. MathJax keeps formulas as text, and needs no LaTeX.
_ON = "GENERATE_HTML", "GENERATE_XML", "USE_MATHJAX", "DOT_MULTI_TARGETS", "QUIET", "WARNINGS"
_OFF = "CREATE_SUBDIRS", "SHORT_NAMES", "SEARCHENGINE", "SOURCE_TOOLTIPS", "XML_PROGRAMLISTING", "WARN_AS_ERROR"
_OWN_SETTINGS = {
    **{key: ["YES"] for key in _ON},
    **{key: ["NO"] for key in _OFF},
    **{f"GENERATE_{each}": ["NO"] for each in _OTHER_OUTPUTS.split()},
    "HTML_OUTPUT": ["html"],
    "HTML_FILE_EXTENSION": [".html"],
    "XML_OUTPUT": ["xml"],
    "GENERATE_TAGFILE": [],
    "FILE_VERSION_FILTER": [],
    "WARN_FORMAT": ["$file:$line: $text"],
    "WARN_LINE_FORMAT": ["at line $line of file $file"],
}

_SETTING = re.compile(r"^[ \t]*(@?\w+)[ \t]*(\+?=)(.*)", re.MULTILINE)
_VARIABLE = re.compile(r"@\w+@|\$\{\w+\}|\$\(\w+\)")
"""As CMake, Autoconf and Meson write one, or as Doxygen takes one from the environment."""
_SOURCE_VARIABLE = re.compile(r"(?i)(source_?dir|source_root|src_?dir|list_dir)\W$")
_BUILD_VARIABLE = re.compile(r"(?i)(binary_?dir|build_?dir|build_root)\W$")
_OWN_FOLDER_VARIABLE = re.compile(r"(?i)current|^\W+(abs_)?srcdir")
_MOST_INCLUDES = 100

Settings = dict[str, list[str]]


def _words(value: str) -> list[str]:
    return [quoted or bare for quoted, bare in re.findall(r'"((?:\\.|[^"\\])*)"|([^\s,]+)', value)]


def read_settings(text: str) -> Settings:
    settings: Settings = {}
    for key, operator, value in _SETTING.findall(text):
        settings[key] = (settings.get(key, []) if operator == "+=" else []) + _words(value)
    return settings


def _read(path: str) -> str:
    """The text with each setting on one line. Bytes that are not UTF-8 are kept, for DOXYFILE_ENCODING to explain."""
    lines = map(as_text, read_file(path).removeprefix(codecs.BOM_UTF8).splitlines())
    text = "".join(f"{line}\n" for line in lines if not line.lstrip().startswith("#"))
    return re.sub(r"\\[ \t]*\n", " ", text)


class Doxyfile(NamedTuple):
    """A Doxyfile that holds no path of one copy, so that it serves for any."""

    text: str
    """With its included files in place, and its variables for folders filled in."""
    start: str
    """The folder in which Doxygen is to run, from the top of the copy."""

    @property
    def settings(self) -> Settings:
        return read_settings(self.text)

    @property
    def filters(self) -> list[list[str]]:
        """The words of each command through which sources pass."""
        settings = self.settings
        by_pattern = (each.partition("=")[2] for each in settings.get("FILTER_PATTERNS", ()))
        commands = [" ".join(settings.get("INPUT_FILTER", ())), *by_pattern]
        return [[word.strip("'\\\"") for word in command.split()] for command in commands if command.strip()]


class _Folders:
    """Works out which folder of a copy a Doxyfile's paths start from, and which ones its variables stand for.

    Each is the Doxyfile's own folder or one above it: the one from which most of the paths lead to something.
    """

    def __init__(self, top: str, path: str) -> None:
        self._top, self._candidates = top, list(map(str, PurePosixPath(path).parents))

    def _found(self, folder: str, paths: Iterable[str]) -> list[str]:
        places = (os.path.normpath(os.path.join(self._top, folder, path)) for path in paths)
        return [each for each in places if os.path.exists(each) and is_inside(self._top, each)]

    def start(self, settings: Settings) -> str:
        paths = [word for key in _PATHS for word in settings.get(key, ()) if not _VARIABLE.search(word)]
        inputs = [word for word in settings.get("INPUT") or ["."] if not _VARIABLE.search(word)]

        def fit(folder: str) -> tuple[int, int, bool]:
            found = self._found(folder, inputs)
            names = (name for place in found for _, _, files in os.walk(place) for name in files)
            return len(found), len(self._found(folder, paths)), any(map(is_code, names))

        return max([*self._candidates, "build"], key=fit)

    def of_variable(self, variable: str, settings: Settings) -> str | None:
        """The folder that a variable stands for. None if neither its name nor the paths below it point to one."""
        words = (word for key in _PATHS for value in settings.get(key, ()) for word in re.split(r"[\s=]", value))
        below = [word.removeprefix(f"{variable}/") for word in words if word.startswith(f"{variable}/")]
        candidates = self._candidates if _OWN_FOLDER_VARIABLE.search(variable) else self._candidates[::-1]
        best = max(candidates, key=lambda at: (len(self._found(at, below)), len(self._found(at, ["CMakeLists.txt"]))))
        return best if _SOURCE_VARIABLE.search(variable) or self._found(best, filter(None, below)) else None

    def _included(self, name: str, settings: Settings) -> str:
        folders = [".", *settings.get("@INCLUDE_PATH", ())]
        # Its own folder is tried in place of any variable, and a template in place of the file that is made from it.
        paths = [_VARIABLE.sub(".", posixpath.join(each, name + end)) for each in folders for end in ("", ".in")]
        found = [place for folder in self._candidates for place in self._found(folder, paths)]
        with within(f"@INCLUDE = {name}"):
            if not found:
                raise MapdiffError("no such file in the repository")
            return _read(found[0])

    def with_includes(self, text: str) -> str:
        for _ in range(_MOST_INCLUDES):
            include = next((each for each in _SETTING.finditer(text) if each[1] == "@INCLUDE"), None)
            if not include:
                return text
            before = text[: include.start()]
            included = (self._included(name, read_settings(before)) for name in _words(include[3]))
            text = before + "".join(included) + text[include.end() :]
        raise MapdiffError(f"more than {_MOST_INCLUDES} @INCLUDEs; a file may be including itself")


def read_doxyfile(file: str, top: str, path: str, checkout: str | None) -> Doxyfile:
    """Reads `file` as if it lay at `path` in the copy at `top`, with its includes and its folders filled in."""
    folders = _Folders(top, path)
    text = folders.with_includes(_read(file))
    if checkout:  # As in a Doxyfile that CMake has configured. Both sides would document the working tree.
        text = re.sub(rf'(?<=[\s"=]){re.escape(checkout.replace(os.sep, "/"))}(?=[/\s"])', "@top_srcdir@", text)
    settings = read_settings(text)
    if not settings:
        raise MapdiffError("it has no settings, and so is no Doxyfile")
    start = folders.start(settings)
    for variable in set(_VARIABLE.findall(text)):
        folder = f"../{BUILD_FOLDER}" if _BUILD_VARIABLE.search(variable) else folders.of_variable(variable, settings)
        if folder:
            text = text.replace(variable, posixpath.relpath(f"/_/{folder}", f"/_/{start}"))
    doxyfile = Doxyfile(text, start)
    for key in _ESSENTIAL:
        if unfilled := re.search(r"@\w+@|\$\{\w+\}", " ".join(doxyfile.settings.get(key, ()))):
            advice = f"give a Doxyfile that has @INCLUDE = {path} and then sets {key}"
            raise MapdiffError(f"{key} has {unfilled[0]}, which only the project's build fills in; {advice}")
    return doxyfile


def adapted(doxyfile: Doxyfile, top: str, output: str, log: str) -> str:
    """The text to give Doxygen, so that it documents the copy at `top`, and writes only HTML, XML and warnings."""
    top, output, log = (path.replace(os.sep, "/") for path in (top, output, log))
    settings, start = doxyfile.settings, os.path.join(top, doxyfile.start)
    for program, *_ in doxyfile.filters:  # Doxygen takes a filter that cannot start for one that leaves nothing.
        if not (find_program(program) or os.path.isfile(os.path.join(start, program))):
            raise MapdiffError(f"the filter {program} is neither on the PATH nor in the repository")
    own = _OWN_SETTINGS | {"OUTPUT_DIRECTORY": [output], "WARN_LOGFILE": [log]}
    for key in _LOOKS:
        if not os.path.exists(os.path.join(start, " ".join(settings.get(key, ())))):  # One path may have blanks.
            own[key] = [path for path in settings.get(key, ()) if os.path.exists(os.path.join(start, path))]
    # No page may show the temporary folder, and a pattern such as */tmp/* must not match it.
    own["STRIP_FROM_PATH"] = [*(settings.get("STRIP_FROM_PATH") or ["."]), top]
    above, patterns = posixpath.dirname(top), settings.get("EXCLUDE_PATTERNS", ())
    own["EXCLUDE_PATTERNS"] = [above + each if fnmatch.fnmatch(f"{above}/", each) else each for each in patterns]
    if not any(map(os.path.exists, settings.get("DOT_PATH", ()))):
        own |= {"DOT_PATH": []} if find_program("dot") else {"DOT_PATH": [], "HAVE_DOT": ["NO"]}
    lines = (f"{key} =" + "".join(f' "{word}"' for word in words) for key, words in own.items())
    return "\n".join([doxyfile.text, *lines, ""])
