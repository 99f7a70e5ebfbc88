"""What a caller may ask of a comparison."""

import fnmatch
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Literal, NamedTuple, TypeVar

_T = TypeVar("_T")
Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the items done and the items in all."""
CODE_KINDS = frozenset(("inheritance", "collaboration", "call", "declaration", "text"))
"""The values of `--kind` that `--build` has, besides `include`."""
NAME = "{name}"
"""In a rule's pattern, it stands for one folder."""


def no_progress(_stage: str, _done: int, _total: int) -> None:
    pass


def with_progress(stage: str, items: Collection[_T], progress: Progress) -> Iterator[_T]:
    """The items, with a report of progress before each."""
    for done, item in enumerate(items):
        progress(stage, done, len(items))
        yield item


class Budget(NamedTuple):
    """The most that one change may add to the cost, net."""

    amount: float
    is_percent: bool
    """Of the old revision's cost. Otherwise the amount is in lines."""


class Rule(NamedTuple):
    """One `[[rule]]` of the config file. It sets one of `forbid`, `layers`, `cycles` and `max_cost`."""

    name: str
    sources: tuple[str, ...] = ()
    """The key `from`. Empty means every file."""
    forbid: tuple[str, ...] = ()
    indirect: bool = False
    allow: tuple[tuple[str, str], ...] = ()
    layers: tuple[tuple[str, ...], ...] = ()
    """The patterns of each layer, the top one first."""
    cycles: Literal["files", "directories", "modules", "components"] | None = None
    components: tuple[str, ...] = ()
    max_cost: Budget | None = None
    message: str = ""
    level: Literal["error", "warning"] = "error"
    is_edited: bool | None = None
    """Whether the change adds or edits the rule. None if the config belongs to neither revision."""


class BuildSettings(NamedTuple):
    """The table `[build]` of the config file."""

    input: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    include_path: tuple[str, ...] = ()
    predefined: tuple[str, ...] = ()
    undefined: tuple[str, ...] = ()


class Options(NamedTuple):
    exclude: Sequence[str] = ()
    kinds: Sequence[str] = ()
    ignore: Sequence[str] = ()
    drawings: bool = False
    is_for_html: bool = False
    """The report also gets what only that format shows: pictures, the chains behind reach, and the shape."""
    progress: Progress = no_progress
    rules: Sequence[Rule] = ()
    why: str | None = None
    """A header's name, for which the report gets chains."""
    build: BuildSettings = BuildSettings()
    annotating: bool = False
    """The report will be tied to a repository's lines, so even one pair of maps is looked up in the checkout."""
    cost: bool = False
    check_docs: bool = False
    public: Sequence[str] = ()
    """The files whose declarations can break others' code. Empty means all headers outside tests and examples."""

    @property
    def wants_code(self) -> bool:
        """Whether a comparison of sources must read more than the includes."""
        return not self.kinds or not CODE_KINDS.isdisjoint(self.kinds)


def _expression(pattern: str) -> str:
    """A regular expression for one glob, to be matched with a path whose slashes are doubled.

    With each slash doubled, in the glob too, a `*` between two single slashes matches where there is no folder.
    """
    glob = pattern.removeprefix("./").removeprefix("/**/").removeprefix("**/").rstrip("/")
    starts = [glob, glob[1:]] if glob.startswith("/") else [glob, f"*/{glob}"]
    forms = (form.replace("/", "//") for start in starts for form in (start, f"{start}/*"))
    return "|".join(fnmatch.translate(re.sub(r"//(?:\*\*//)+", "/*/", form)) for form in forms)


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """A test for any of these globs, each of which may match just some of a path's parts.

    `*` crosses slashes, and `**/` stands for any number of folders, none included. A leading `/` ties a glob to the
    start of the path. What matches a glob with a leading `!` fails the test, wherever that glob stands in the list.
    """
    if not (wanted := [each for each in patterns if not each.startswith("!")]):
        return lambda _: False
    expression = re.compile("|".join(map(_expression, wanted)))
    is_taken_out = matcher([each.lstrip("!") for each in patterns if each.startswith("!")])
    return lambda text: bool(expression.match(text.replace("/", "//"))) and not is_taken_out(text)
