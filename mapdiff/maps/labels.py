"""What the name of a class or function tells."""

import re


def unscoped(name: str) -> str:
    """A class or function without its scope, and without template arguments."""
    if (operator := name.find("operator")) >= 0 and not name[operator + 8 : operator + 9].isidentifier():
        return name[operator:]
    while name != (shorter := re.sub(r"<[^<>]*>", "", name)):
        name = shorter
    return re.split(r"::|[.\\]", name)[-1].strip()


def template_arguments(label: str) -> str:
    """A label's template arguments without spaces, as `<int,long>`. Empty if it has none."""
    return "".join(label[label.index("<") :].split()) if "<" in label else ""


def is_anonymous(name: str) -> bool:
    """Whether Doxygen made a class's name up. It numbers these through the project, so a new one renames the rest."""
    return bool(re.search(r"__unnamed\d*__|@\d+(?:$|\.)|\[(?:struct|union)\]", name))
