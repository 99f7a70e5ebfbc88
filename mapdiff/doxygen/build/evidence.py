"""The classes and calls of the changed sources, as evidence. This is the way into the package."""

import contextlib
import functools
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD
from mapdiff.cpp.read import ReadSources
from mapdiff.doxygen.build import doxygen, settings
from mapdiff.doxygen.build.aliases import Aliases
from mapdiff.doxygen.build.attempts import Attempts
from mapdiff.doxygen.build.copy import Copies
from mapdiff.doxygen.build.janitor import scratch_folder
from mapdiff.doxygen.build.xml import evidence_of_copies
from mapdiff.doxygen.xml import XmlPair
from mapdiff.inputs.reading import cause, read_file
from mapdiff.inputs.revision import Content, InMemory, Revision, Revisions, some, suffix
from mapdiff.options import Options
from mapdiff.project.evidence import Evidence
from mapdiff.project.suffixes import is_code

_INSTALL = "Install Doxygen 1.9.1 or later with apt, Homebrew, Chocolatey or conda, or use --kind include."
_NO_FILES = InMemory({"index.xml": b"<doxygenindex/>"})


class Built(NamedTuple):
    evidence: Sequence[Sequence[Evidence]] = ((), ())
    """For each revision, none or one. It reads from a temporary folder, and so is good only inside the `with`."""
    warnings: Sequence[str] = ()

    @property
    def left_out(self) -> tuple[str, ...]:
        """What was not compared in some of the changed files."""
        return ("classes", "calls") if self.warnings else ()


@contextlib.contextmanager
def build_evidence(read: ReadSources, options: Options) -> Iterator[Built]:
    """Whatever goes wrong with Doxygen gives a warning, and costs only the files that it names."""
    config = settings.config(options.build)
    changed = {file.key.name for side in read.evidence for file in side.changed_code()}
    if not (changed := {path for path in changed if is_code(path) or not suffix(path)}):
        yield Built()
        return
    with contextlib.ExitStack() as stack:
        try:
            built = _build(read, sorted(changed), config, options, stack)
        except doxygen.DoxygenError as error:
            built = Built(warnings=[f"Classes and calls were not compared: Doxygen {error}. {_INSTALL}"])
        except OSError as error:
            why = f"{cause(error)}; TMPDIR chooses another folder for Doxygen"
            built = Built(warnings=[f"Classes and calls of {some(changed)} were not compared: {why}."])
        yield built


def _build(
    read: ReadSources, changed: Sequence[str], config: str, options: Options, stack: contextlib.ExitStack
) -> Built:
    program = doxygen.find()
    progress = options.progress or (lambda *_: None)
    copies = Copies(read.sources, changed, options.build, progress)
    if not (wanted := copies.edited):
        return Built()
    attempts = Attempts(program, config, copies, stack.enter_context(scratch_folder()), progress)
    if not attempts.run(wanted):
        return Built(warnings=_warnings(attempts.failures))
    old, new = (_output(os.path.join(attempts.folder(age), settings.XML), copies.aliases) for age in AGES)
    xml = XmlPair(Revisions(old, new, lambda _: True), "", lambda _: False)
    evidence = evidence_of_copies(xml, copies, set(wanted) - attempts.failures.keys())
    unread = [each for each in xml.differing if xml.is_set_aside(each)]
    names = [(xml.entries[NEW].get(each) or xml.entries[OLD][each]).name for each in unread]
    warnings = _warnings(attempts.failures | dict.fromkeys(names, "wrote XML that cannot be read"))
    if lost := {f"{name}() in {path}" for each in evidence for path, name in each.lost_functions()}:
        warnings.append(f"Edits to {some(lost)} were not compared: Doxygen could not make out the definition.")
    return Built([[each] for each in evidence], warnings)


def _warnings(failures: Mapping[str, str]) -> list[str]:
    by_cause = defaultdict(list)
    for path, what in failures.items():
        by_cause[what].append(path)
    return [
        f"Classes and calls of {some(paths)} were not compared: Doxygen {what}." for what, paths in by_cause.items()
    ]


class _Output:
    """The XML that Doxygen wrote in a folder."""

    def __init__(self, folder: str, aliases: Aliases) -> None:
        self._paths = set(os.listdir(folder))
        self._read = functools.lru_cache(16)(lambda path: aliases.restore(read_file(os.path.join(folder, path))))

    def paths(self) -> set[str]:
        return self._paths

    def has(self, path: str) -> bool:
        return path in self._paths

    def read(self, path: str) -> Content:
        return Content(self._read(path))


def _output(folder: str, aliases: Aliases) -> Revision:
    return _Output(folder, aliases) if os.path.isdir(folder) else _NO_FILES
