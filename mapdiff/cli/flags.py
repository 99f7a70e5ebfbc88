"""The command's flags and help."""

import sys
from collections.abc import Callable
from typing import Any

import click

from mapdiff import __version__
from mapdiff.cli import steps
from mapdiff.config import FILE_NAME, Request
from mapdiff.config_file import CHOICES
from mapdiff.options import Options

FORMATS = ["text", "json", "markdown", "github", "sarif", "html"]
_EXAMPLES = """\b
Docs:
  mapdiff --git main...HEAD --doxyfile Doxyfile
                                     build the docs of both sides
  mapdiff --git gh-pages^!           what the last deploy changed
  mapdiff --git main...HEAD docs     docs that are committed
  mapdiff old/html new/html          two docs trees, pages or maps
  git diff | mapdiff                 a patch, piped or as a file
  mapdiff --git HEAD --check-docs    do the docs match the source?

\b
Sources:
  mapdiff --git main...HEAD --build  includes, declarations and calls
  mapdiff --staged --build --cost    what the staged includes cost
  mapdiff --at . --fail-on rule      all violations in the working tree

\b
Exit status:
  0  compared, whatever was found
  1  --fail-on was met
  2  trouble, or --fail-on could not be decided
"""


def _repeatable(flag: str, *name: str, metavar: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    choices = CHOICES.get(flag.removeprefix("--"))
    kind = click.Choice(choices) if choices else None
    return click.option(flag, *name, multiple=True, type=kind, metavar=metavar, help=f"{help} Repeatable.")


@click.command(epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.argument("inputs", nargs=-1, metavar="[OLD NEW | PATCH | --git RANGE [PATH]... | --at REV [PATH]...]")
@click.option("--git", "span", metavar="RANGE", help="A..B, A...B, A^!, A:PATH..B:PATH, or A and the working tree.")
@click.option("--staged", is_flag=True, help="Compare HEAD, or the A of --git A, with what is staged.")
@click.option("--build", is_flag=True, help="Compare the sources, not docs. It needs no Doxygen.")
@click.option("--doxyfile", metavar="FILE", help="Build the docs of both commits with FILE, which can run any program.")
@click.option("--sources", nargs=2, metavar="OLD NEW", help="The revisions or folders that the docs were built from.")
@click.option("--sources-in", metavar="DIR", help="The repository that has the docs' sources, if it is another one.")
@click.option("--at", metavar="REV", help="Show one revision's violations, cycles and costs; . is the working tree.")
@click.option("--check-docs", is_flag=True, help="Also check the new docs against the source, and list leftovers.")
@click.option("--cost", is_flag=True, help="Weigh changed includes by the lines that the compiler reads.")
@click.option("--pre-commit", is_flag=True, hidden=True, help="Compare what pre-commit is checking.")
@click.option("--format", "form", type=click.Choice(FORMATS), help="Default: text.")
@click.option("-o", "--output", "file", metavar="FILE", help="Write the report to FILE.")
@click.option("--summary", is_flag=True, help="Print only the summary that opens a long report.")
@click.option("--why", metavar="NAME", help="Show how each file came to include this header, or ceased to.")
@click.option("--config", metavar="FILE", help=f"Read FILE in place of {FILE_NAME}.")
@_repeatable(
    "--fail-on",
    metavar="WHAT",
    help="Exit 1 for: added, change (any real one), breaking (it may break others' code), rule (a broken one), "
    "stale (docs), warning (a new one of Doxygen's) or never.",
)
@click.option("--exit-code", is_flag=True, help="The same as --fail-on change.")
@_repeatable("--exclude", metavar="GLOB", help="Leave out maps or sources by path.")
@_repeatable("--kind", "kinds", metavar="KIND", help=f"Report only such changes: {', '.join(CHOICES['kind'])}.")
@_repeatable("--ignore", metavar="NAME-PATTERN", help="Leave out changes to or from such names or paths.")
@click.option("--split", metavar="DIR", help="Write the maps in a patch under DIR/old and DIR/new.")
@click.option("-v", "--verbose", is_flag=True, help="List all that is only counted, and each node that differs.")
@click.option("--no-pager", is_flag=True, help="Print a long report without the pager.")
@click.version_option(__version__, prog_name="mapdiff", message="%(prog)s %(version)s")
def command(**given: Any) -> None:
    """Report the edits behind a change of Doxygen docs or of sources, what follows from them, and broken rules."""
    given = {name: value for name, value in given.items() if value != ()}
    asked = {name: given.pop(name) for name in Request._fields if name in given}
    options = Options(**{name: given.pop(name) for name in ("why", "cost", "check_docs")})
    sys.exit(steps.run(steps.Arguments(**given, request=Request(**asked, search=True, options=options))))
