"""Puts the entries on a site's pages together with their declarations and guides, in each version of the sources."""

import fnmatch
import functools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD
from mapdiff.check.built import BuiltFolder
from mapdiff.check.prose import letters_of, page_text, phrases_of, words_of
from mapdiff.cpp.lexer import splice
from mapdiff.cpp.suffixes import PROSE_SUFFIXES, is_c, is_c_like, is_code
from mapdiff.declarations.comments import MEMBER_GROUP, doc_comments
from mapdiff.declarations.model import Declaration
from mapdiff.declarations.reader import read_source
from mapdiff.declarations.tokens import WORD
from mapdiff.docs.trees import TextTree
from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.entries.entry import PROSE, without_arguments
from mapdiff.doxygen.entries.shown import Shown
from mapdiff.doxygen.run.doxyfile import read_settings
from mapdiff.grouping import collect
from mapdiff.inputs.revision import Origin, Revisions, suffix

_TopicKey = tuple[str, str]
_DOC_COMMENT = re.compile(r"/\*[*!]|//[/!]")
_BORROWING = re.compile(r"[@\\](?:copy[bd]\w+|\w*include\w*|snippet\w*)(?:\{.*?})?\s+([\w:./-]*\w)")
_ADDED = re.compile(r'<(?:dt|th|a class="el|div class="group[HT]\w+)\b[^<>]*>(?:<(?:b|p|a [^<>]*)>)*([^<]*)')
_MAY_HIDE = re.compile(r"^\s*#\s*(?:if|el)|[@\\](?:cond|internal|private|if|relate|memberof)", re.MULTILINE)
_BOILERPLATE = 50
"""A phrase that so many pages have tells none of them apart."""


class Versions:
    """The sources that one site is held against, their earlier versions, and what their Doxyfiles say."""

    def __init__(self, revisions: Revisions, folder: BuiltFolder, origin: Origin, shown: Sequence[str]) -> None:
        """`shown` has the paths of the documented files, as the docs show them."""
        old, new = (
            [each.tree for each in revisions.built_from(age, folder.root) if each.is_named == origin.is_named]
            for age in AGES
        )
        deployed = [each.tree for each in revisions.deployed_from(folder.root)]
        candidates = filter(None, (origin.tree, revisions.sources[OLD], *old, *new, *deployed))
        trees = {tree: TextTree(Origin(tree, ""), lambda _: shown) for tree in candidates}
        self.now, *others = trees.values()
        self.recent = [then for then in others if not origin.is_named or any(map(is_code, then.tree.paths()))]
        """Those that the comparison or a deploy names. Further back, a file that is now generated may be committed."""
        ancestors = () if deployed else (tree for tree in revisions.history() if tree not in trees)
        self.earlier = [*self.recent, *(TextTree(Origin(tree, ""), lambda _: shown) for tree in ancestors)]
        """One that agrees with the docs where the present one does not proves an edit."""
        built = deployed or (new[:1] if folder.is_changed(revisions) else (old if origin.is_named else new)[-1:])
        self.when_built = trees[built[0]] if built else self.now
        """The sources as they were when the docs last changed. The present ones, if that is not known."""

    @functools.cached_property
    def _settings(self) -> list[dict[str, list[str]]]:
        """The settings of the Doxyfiles nearest to the top. Deeper ones likely belong to bundled libraries."""
        paths = list(filter(names.is_doxyfile, self.now.tree.paths()))
        deepest = max(min((path.count("/") for path in paths), default=0), 1)
        return [read_settings(splice(self.now.text(path) or "")) for path in paths if path.count("/") <= deepest]

    def setting(self, key: str) -> list[str]:
        return [word for settings in self._settings for word in settings.get(key, ())]

    def is_filtered(self, path: str) -> bool:
        """Tells whether the file passes through a program before Doxygen reads it."""
        patterns = (each.partition("=")[0] for each in self.setting("FILTER_PATTERNS") if "=" in each)
        return bool(self.setting("INPUT_FILTER")) or any(fnmatch.fnmatch(f"/{path}", f"*{each}") for each in patterns)


class Topic(NamedTuple):
    """All that has one name in one class, such as a function's overloads."""

    entries: list[Declaration]
    written: list[Declaration]
    borrowed: list[Declaration]
    """The texts that Doxygen may add to theirs: those that they inherit, copy or include."""


def has_code(thing: Declaration) -> bool:
    return thing.what not in ("file", "namespace", *PROSE)


def _last_name(name: str) -> str:
    return without_arguments(name).rpartition("::")[2]


class Topics:
    def __init__(self, shown: Shown, versions: Versions, with_listing: Mapping[str, bool]) -> None:
        """`with_listing` tells of each file that has a page or a listing whether it has the latter."""
        find = functools.cache(versions.now.finder(NEW).find)
        entries = [each for each in shown.all() if not names.is_directory_page(kinds.stem_of(each.page))]
        entries = [each._replace(path=(each.path and find(each.path)) or "") for each in entries]
        self.documented = documented = {*with_listing, *(each.path for each in entries if each.path)}
        self._shown, self.added_words = shown, functools.cache(self._added_words)
        self.unlisted = {path for path in documented if is_c_like(path) and not with_listing.get(path)}
        self.versions = versions
        self._classes = {_last_name(each.name) for each in entries if each.what == "class"}
        inputs = {*documented, *self._unnamed_inputs(entries, documented)}
        now = self._read(versions.now, inputs)
        self._files = {versions.now: now}
        """For each version of the sources, the declarations and guides by their file."""
        for then in versions.earlier:
            kept = {path: found for path, found in now.items() if not then.differs(versions.now, path)}
            self._files[then] = kept | self._read(then, inputs)
        self._entries = collect((self._key_of_entry(each), each) for each in entries)

    def _texts(self, tree: TextTree, paths: Collection[str]) -> Iterator[tuple[str, str]]:
        """Reads these files and all guides, but of an earlier version only those that differ from the present one."""
        now = self.versions.now
        wanted = [path for path in sorted(tree.tree.paths()) if path in paths or suffix(path) in PROSE_SUFFIXES]
        tree.tree.prefetch(wanted := [path for path in wanted if tree is now or tree.differs(now, path)])
        return ((path, tree.text(path) or "") for path in wanted)

    def _unnamed_inputs(self, entries: Iterable[Declaration], documented: Collection[str]) -> Iterator[str]:
        """Finds the files that Doxygen took comments from and does not name, by the words that no named file has."""
        trees = [self.versions.now, *self.versions.earlier]
        stray = set().union(*(phrases_of(each.comment or "") for each in entries))
        for _, text in chain(*(self._texts(tree, documented) for tree in trees)):
            stray.difference_update(*(phrases_of(each.words) for each in doc_comments(text)))
        others = {path for tree in trees for path in tree.tree.paths() if is_c(path) and path not in documented}
        for path, text in chain(*(self._texts(tree, others) for tree in trees if stray)):
            comments = (phrases_of(each.words) for each in doc_comments(text))
            if any(len(phrases & stray) > max(1, len(phrases) / 3) for phrases in comments):
                yield path

    def _read(self, tree: TextTree, paths: Collection[str]) -> dict[str, Sequence[Declaration]]:
        """Parses those files that have text for Doxygen, or whose code only the entries show."""
        found: dict[str, Sequence[Declaration]] = {}
        for path, text in self._texts(tree, paths):
            has_content = path in self.unlisted or _DOC_COMMENT.search(text)
            if suffix(path) in (".md", ".markdown"):
                found[path] = [Declaration("page", path, path=path, line=1, comment=text)]
            elif (is_c_like(path) or suffix(path) in PROSE_SUFFIXES) and has_content:
                found[path] = [each for each in read_source(path, text).declarations if each.name != MEMBER_GROUP]
        return found

    def _key(self, thing: Declaration) -> _TopicKey:
        """Returns what an entry shares with its declarations. Namespaces are left out, since macros may open them."""
        if thing.what in ("file", *PROSE):
            return f"<{thing.what}>", thing.path if thing.what == "file" else thing.name
        owner = _last_name(thing.scope)
        return owner if thing.access or owner in self._classes else "", _last_name(thing.name)

    @functools.cached_property
    def _guides_by_phrase(self) -> dict[tuple[str, ...], list[tuple[bool, _TopicKey]]]:
        """With whether each is of the present version. Two more words at the start give any text a phrase."""
        return collect(
            ((each.what, *phrase), (tree is self.versions.now, self._key(each)))
            for tree, files in self._files.items()
            for each in chain(*files.values())
            for phrase in (phrases_of(f"it starts {each.comment}") if each.what in PROSE else ())
        )

    def _key_of_entry(self, entry: Declaration) -> _TopicKey:
        """Pages and groups have only titles, so each goes with the text that has most of its words, now or earlier."""
        if entry.what not in PROSE:
            return self._key(entry)
        stem = letters_of(names.unmangle(kinds.stem_of(entry.page)))
        phrases = phrases_of(f"it starts {page_text(entry)}")
        holders = (set(self._guides_by_phrase.get((entry.what, *phrase), ())) for phrase in phrases)
        telling = [each for each in holders if len(each) < _BOILERPLATE]
        # A text may have been copied or moved. Then its name counts, and a present one beats a former one.
        ranked = [
            (is_named, count * (1.1 if is_now else 1), key)
            for (is_now, key), count in Counter(chain(*telling)).items()
            if (is_named := stem.endswith(letters_of(key[1].removesuffix(".md")))) or 3 * count > len(telling)
        ]
        return max(ranked)[-1] if ranked else ("<unknown>", entry.page)

    def _added_words(self, stem: str) -> set[str]:
        """Gives the words that Doxygen may have put into a page's entries: headings, and titles of links and groups."""
        return set(words_of(" ".join(_ADDED.findall("".join(self._shown.contents(stem))))))

    def files_named_in(self, page: str) -> set[str]:
        """Gives the files that comment on something without an entry, whose name is on this page."""
        words, things = set(WORD.findall(page)), chain(*self._files[self.versions.now].values())
        named = (each for each in things if each.comment and each.name in words)
        return {each.path for each in named if self._key(each) not in self._entries}

    def unshown(self) -> Iterator[Declaration]:
        """Finds the unlisted declarations without an entry that follow one with, where nothing could hide them."""
        for path in self.unlisted:
            lines = (self.versions.now.text(path) or "").split("\n")
            for previous, each in pairwise(self._files[self.versions.now].get(path, ())):
                is_public = each.comment and each.access != "private" and not each.is_local and has_code(each)
                is_sibling = each.scope in (previous.scope, previous.full_name) and self._key(previous) in self._entries
                if is_public and is_sibling and self._key(each) not in self._entries:
                    between = "\n".join([*lines[(previous.line or 1) - 1 : each.line], each.comment or ""])
                    yield from () if _MAY_HIDE.search(between) else [each]

    def of(self, tree: TextTree) -> Iterator[Topic]:
        """Yields the topics for one version of the sources, always in the same order."""
        things = list(chain(*self._files[tree].values()))
        by_key = collect((self._key(each), each) for each in things)
        by_name = collect((_last_name(each.name), each) for each in things if each.comment)
        for key, entries in self._entries.items():
            own = by_key.get(key, [])
            named = [name for each in own for name in _BORROWING.findall(each.comment or "")]
            # An entry without a declaration is made by a macro, or is in another language.
            paths = [*map(tree.finder(NEW).find, named), *(each.path for each in entries if not own)]
            borrowed = [Declaration("file", "", path=path, comment=tree.text(path)) for path in paths if path]
            borrowed += (each for name in named for each in by_name.get(_last_name(name), ()))
            if key[0] and sum(bool(each.comment) for each in own) < sum(bool(each.comment) for each in entries):
                borrowed += (each for each in by_name.get(key[1], ()) if each.access)
            yield Topic(entries, own, borrowed)
