"""What the name of a file, class or function tells."""

import re

PROSE_SUFFIXES = (".md", ".markdown", ".dox", ".txt", ".doc")
_OTHER_LANGUAGES = (
    ".py",
    ".pyw",
    ".java",
    ".cs",
    ".php",
    ".js",
    ".d",
    ".f",
    ".f90",
    ".f95",
    ".f03",
    ".f08",
    ".for",
    ".vhd",
    ".vhdl",
)


def is_source_file(name: str | None) -> bool:
    """One that is compiled, as against a header."""
    return (name or "").endswith((".c", ".cc", ".cpp", ".cxx", ".c++", ".m", ".mm", ".cu"))


def is_code(path: str) -> bool:
    """Whether the file is likely a part of a program. A site's own scripts are not."""
    is_other = path.lower().endswith((".h", ".hh", ".hpp", ".hxx", ".ino", *_OTHER_LANGUAGES))
    return is_source_file(path) or (is_other and not path.endswith(".js"))


def is_c_like(file_name: str) -> bool:
    """Whether the file is in a language with `#include` lines and braces. A header need not have an extension."""
    return not file_name.lower().endswith(_OTHER_LANGUAGES + PROSE_SUFFIXES)


def unscoped(name: str) -> str:
    """A class or function without its scope, and without template arguments."""
    if (operator := name.find("operator")) >= 0 and not name[operator + 8 : operator + 9].isidentifier():
        return name[operator:]
    while name != (shorter := re.sub(r"<[^<>]*>", "", name)):
        name = shorter
    return re.split(r"::|[.\\]", name)[-1].strip()


def template_arguments(label: str) -> str:
    """As in `<int,long>`, or empty."""
    return "".join(label[label.index("<") :].split()) if "<" in label else ""


def is_anonymous(name: str) -> bool:
    """Whether Doxygen made a class's name up. It numbers these through the project, so a new one renames the rest."""
    return bool(re.search(r"__unnamed\d*__|@\d+(?:$|\.)|\[(?:struct|union)\]", name))
