"""git's external diff driver. git starts it once for each file, and dies if it exits with anything but 0."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from mapdiff import output
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.inputs.reading import read_file
from mapdiff.inputs.revision import InMemory, Revisions, is_map
from mapdiff.options import Options
from mapdiff.pipeline import compare
from mapdiff.render import text, words

_USAGE = """\
mapdiff-git-driver is for git to call. To set it up in a repository:
  git config diff.mapdiff.command mapdiff-git-driver
  echo '*.map diff=mapdiff' >> .git/info/attributes
"""
_STYLES = {"+": "added", "-": "removed", "@": "quiet"}


class _Version(NamedTuple):
    path: str
    file: str
    """Where git put the content: mostly a temporary file."""
    mode: str
    """A dot where this side has no file."""

    @property
    def name(self) -> str | None:
        return None if self.mode == "." else self.path


def _header(old: _Version, new: _Version) -> list[text.StyledLine]:
    names = " → ".join(dict.fromkeys(each.path for each in (old, new) if each.name))
    # Not "new file": Doxygen first draws a map when a source file, however old, gains its first include.
    what = " (new map)" if not old.name else " (deleted)" if not new.name else ""
    modes = f" (mode {old.mode} → {new.mode})" if not what and old.mode != new.mode else ""
    return [("bold", f"mapdiff {names}{what}{modes}")]


def _as_maps(old: _Version, new: _Version, *, colour: bool) -> str:
    before, after = (InMemory({each.path: read_file(each.file)} if each.name else {}) for each in (old, new))
    report = compare(Revisions(before, after, lambda _: True, (old.name, new.name)), Options())
    return text.printed(_header(old, new), colour=colour) + text.render(report, colour=colour)


def _as_lines(old: _Version, new: _Version, *, colour: bool) -> str:
    """git's own diff, under the real paths."""
    from mapdiff.inputs.repository import Repository

    options = "--no-index", "--no-ext-diff", "--no-textconv", "--no-color"
    patch = Repository().run("diff", *options, "--", old.file, new.file, statuses=(0, 1))
    _, found, hunks = patch.partition("\n@@")
    before, after = (f"{side}/{each.path}" if each.name else "/dev/null" for side, each in (("a", old), ("b", new)))
    lines = [("bold", f"diff --git a/{old.path} b/{new.path}")]
    if not old.name or not new.name:
        lines.append(("bold", f"new file mode {new.mode}" if new.name else f"deleted file mode {old.mode}"))
    elif old.mode != new.mode:
        lines += [("bold", f"old mode {old.mode}"), ("bold", f"new mode {new.mode}")]
    if old.path != new.path:
        lines += [("bold", f"rename from {old.path}"), ("bold", f"rename to {new.path}")]
    if found:
        lines += [("bold", f"--- {before}"), ("bold", f"+++ {after}")]
    elif "\nBinary files " in patch:
        lines.append(("", f"Binary files {before} and {after} differ"))
    body = []
    for line in f"@@{hunks}".split("\n") if found else ():
        ending = "\r" if line.endswith("\r") else ""
        safe = "\t".join(map(words.printable, line.removesuffix(ending).split("\t"))) + ending
        body.append(text.styled(_STYLES.get(line[:1], ""), words.line_start(safe), colour=colour))
    return text.printed(lines, colour=colour) + "".join(body)


def _view(old: _Version, new: _Version, *, colour: bool) -> str:
    if all(is_map(each.path) and each.mode.startswith("100") for each in (old, new) if each.name):
        try:
            return _as_maps(old, new, colour=colour)
        except NotAMap:
            pass
        except MapdiffError as error:
            return text.printed([("error", f"mapdiff: {error}")], colour=colour) + _as_lines(old, new, colour=colour)
    return _as_lines(old, new, colour=colour)


def _show(arguments: Sequence[str]) -> int:
    if len(arguments) == 1:
        output.say(words.printable(f"* Unmerged path {arguments[0]}") + "\n")
    else:
        path, old_file, _, old_mode, new_file, _, new_mode, *renamed = arguments
        old, new = _Version(path, old_file, old_mode), _Version(renamed[0] if renamed else path, new_file, new_mode)
        if not old.name or not new.name:  # With --no-index, the absent side's path is /dev/null.
            old, new = (each._replace(path=old.name or new.path) for each in (old, new))
        output.say(_view(old, new, colour=output.wants_colour(paged="GIT_PAGER_IN_USE" in os.environ)))
    return output.SUCCESS


def main(arguments: Sequence[str]) -> int:
    """One argument is an unmerged path. Seven describe a file; a rename adds the new path, and mostly a header."""
    if len(arguments) not in (1, 7, 8, 9) or list(arguments) in (["-h"], ["--help"]):
        output.say(_USAGE)
        return output.SUCCESS if len(arguments) == 1 else output.TROUBLE
    status = output.guarded(lambda: _show(arguments))
    return status if status == output.INTERRUPTED else output.SUCCESS
