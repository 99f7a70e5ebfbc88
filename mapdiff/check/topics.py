"""Puts the entries on a site's pages together with the declarations and guides that they were made from."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from mapdiff.check.prose import Phrase, letters_of, page_text, phrases_in, phrases_of
from mapdiff.check.sources import Versions, texts
from mapdiff.cpp.suffixes import PROSE_SUFFIXES, is_c, is_c_like
from mapdiff.declarations.comments import doc_comments
from mapdiff.declarations.model import Declaration
from mapdiff.declarations.reader import read_file
from mapdiff.docs.trees import TextTree
from mapdiff.doxygen import kinds
from mapdiff.doxygen.entries.entry import without_arguments
from mapdiff.inputs.revision import suffix
from mapdiff.report.docs import StaleFile

Files = Mapping[str, Sequence[Declaration]]
Key = tuple[str, str]
_MARKDOWN = (".md", ".markdown")
_DOC_COMMENT = re.compile(r"/\*[*!]|//[/!]")
_BOILERPLATE = 50
"""A phrase that so many pages have tells none of them apart."""


class Difference(NamedTuple):
    file: StaleFile
    is_proved: bool
    """Otherwise Doxygen or its settings may have made it."""


class Topic(NamedTuple):
    """All that has one name in one class, such as a function's overloads."""

    entries: Sequence[Declaration]
    written: Sequence[Declaration]
    earlier: Sequence[Sequence[Declaration]]
    """What each earlier version of the sources had in place of `written`, if it differs."""
    inheritable: Sequence[Declaration]
    """The members of that name in all classes."""


def _read(tree: TextTree, paths: Iterable[str], unlisted: Collection[str]) -> Files:
    """Reads those files that have text for Doxygen, or whose code only the entries show."""
    found: dict[str, Sequence[Declaration]] = {}
    for path, text in texts(tree, paths):
        if suffix(path) in _MARKDOWN:
            found[path] = [Declaration("page", path, path=path, line=1, comment=text)]
        elif (is_c_like(path) or suffix(path) in PROSE_SUFFIXES) and (path in unlisted or _DOC_COMMENT.search(text)):
            found[path] = read_file(path, text).declarations
    return found


def _comments(versions: Versions, is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, set[Phrase]]]:
    for tree, paths in versions.all.items():
        for path, text in texts(tree, filter(is_wanted, paths)):
            yield from ((path, set(phrases_in(each.words))) for each in doc_comments(text))


def _unnamed_inputs(entries: Iterable[Declaration], versions: Versions, documented: Collection[str]) -> set[str]:
    """Doxygen also takes comments from files that it does not name. Words that no named file has tell which."""
    shown = {phrase for each in entries for phrase in phrases_of(each.comment or "")}
    for _, phrases in _comments(versions, documented.__contains__) if shown else ():
        shown -= phrases
    others = _comments(versions, lambda path: is_c(path) and path not in documented) if shown else ()
    return {path for path, phrases in others if len(phrases & shown) > max(1, len(phrases) / 3)}


def _last_name(name: str) -> str:
    return without_arguments(name).rpartition("::")[2]


class Topics:
    def __init__(
        self, entries: Sequence[Declaration], versions: Versions, documented: Collection[str], unlisted: Collection[str]
    ) -> None:
        """`documented` are the files that the site names, and `unlisted` those of them without a listing."""
        self._classes = {_last_name(each.name) for each in entries if each.what == "class"}
        inputs = {*documented, *_unnamed_inputs(entries, versions, documented)}
        self.files, *before = (
            _read(tree, (path for path in paths if path in inputs or suffix(path) in PROSE_SUFFIXES), unlisted)
            for tree, paths in versions.all.items()
        )
        self._entries = self._grouped(entries, [self.files, *before])
        self._earlier = [
            {path: found for path, found in self.files.items() if path not in changed} | dict(then)
            for changed, then in zip(versions.changed.values(), before, strict=True)
        ]

    def key(self, thing: Declaration) -> Key:
        """Returns what an entry shares with its declarations. Namespaces are left out, since macros may open them."""
        if thing.what in ("file", "page", "group"):
            return f"<{thing.what}>", thing.path if thing.what == "file" else thing.name
        owner = _last_name(thing.scope)
        return owner if thing.access or owner in self._classes else "", _last_name(thing.name)

    def is_shown(self, thing: Declaration) -> bool:
        return self.key(thing) in self._entries

    def _grouped(self, entries: Iterable[Declaration], versions: Sequence[Files]) -> dict[Key, list[Declaration]]:
        """Pages and groups have only titles, so each goes with the text that has most of its words, now or earlier."""
        # Two more words at the start let a text of one word have a phrase.
        holders: dict[tuple[str, Phrase], set[tuple[Key, bool]]] = defaultdict(set)
        for files in versions:
            for each in (each for each in chain(*files.values()) if each.what in ("page", "group")):
                for phrase in phrases_in(f"it starts {each.comment}"):
                    holders[each.what, phrase].add((self.key(each), files is versions[0]))
        found = defaultdict(list)
        for entry in entries:
            key = self.key(entry)
            if entry.what in ("page", "group"):
                phrases, stem = set(phrases_of(f"it starts {page_text(entry)}")), letters_of(kinds.stem_of(entry.page))
                telling = [keys for phrase in phrases if len(keys := holders[entry.what, phrase]) < _BOILERPLATE]
                votes = Counter(chain(*telling))
                # A text may have been copied or moved. Then its name counts, and a present one beats a former one.
                ranked = [
                    (stem.endswith(letters_of(each[1].removesuffix(".md"))), count * (1.1 if is_now else 1), each)
                    for (each, is_now), count in votes.items()
                    if 3 * count > len(telling)
                ]
                key = max(ranked)[-1] if ranked else ("<unknown>", entry.page)
            found[key].append(entry)
        return dict(found)

    def __iter__(self) -> Iterator[Topic]:
        now, *earlier = versions = [defaultdict[Key, list[Declaration]](list) for _ in range(len(self._earlier) + 1)]
        for by_key, files in zip(versions, [self.files, *self._earlier], strict=True):
            for each in chain(*files.values()):
                by_key[self.key(each)].append(each)
        members = defaultdict(list)
        for each in chain(*self.files.values()):
            if each.access and each.comment:
                members[each.name].append(each)
        for key, entries in self._entries.items():
            others = [then[key] for then in earlier if then[key] != now[key]]
            yield Topic(entries, now[key], others, members[key[1]] if key[0] else ())
