"""A small project with one rule, and edits to it."""

from mapdiff import gate, output
from mapdiff.config import Request

RULES = '[[rule]]\nname = "core stays light"\nfrom = ["core/*"]\nforbid = ["<iostream>"]\nindirect = true\n'
CLEAN = {
    ".mapdiff.toml": RULES,
    "src/core/a.h": '#include "b.h"\n',
    "src/core/b.h": "#pragma once\n#include <vector>\n",
    "src/io/log.h": "#include <iostream>\n",
    "tools/t.cpp": "int main() {}\n",
}
BREACH = {"src/core/b.h": '#pragma once\n#include <vector>\n#include "../io/log.h"\n'}
OTHER_BREACH = {"src/core/c.h": "#include <iostream>\n"}
HARMLESS = {"tools/t.cpp": "#include <iostream>\nint main() {}\n"}
ALLOW = 'allow = [["b.h", "log.h"]]\n'


def judged(subject, **request):
    """The exit status and the report, with the config searched for as the command does."""
    outcome = gate.run(subject, Request(**{"search": True, "kinds": ["include"]} | request))
    return output.status(outcome), outcome.report


def places(violations):
    return [each.location.path for each in violations]
