"""Knows a moved or renamed file again by its content."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from mapdiff.cpp.lexer import blank, decode
from mapdiff.cpp.suffixes import made_from
from mapdiff.errors import MapdiffError
from mapdiff.grouping import collect
from mapdiff.inputs.revision import SourceTree

_INCLUDE = re.compile(r'#\s*(?:include|import)\w*\s*["<](?:[^">]*[/\\])?([^">]*)')
_BOILERPLATE = re.compile(
    r"#\s*(?:pragma|endif|else|ifndef\s+\w+$|define\s+\w+$)|(?:using\s+)?namespace\b|(?:public|protected|private)\s*:"
    r'|\W*$|\W*(?:else|break|return(?: 0)?)\W*$|extern "C"|#\s*ifdef __cplusplus'
)
_WORD = re.compile(r"[A-Za-z]{2,}")
_LINES_OF_FORWARDER = 4
"""Of code, as for a warning or an alias."""
_BYTES_OF_FORWARDER = 4096
_MOST_HOLDERS = 32
"""A line that more files than this have says too little to be worth the comparisons."""


class Move(NamedTuple):
    old: str
    new: str
    leaves_forwarder: bool = False
    """The old path is still there, and does little but include the new one."""


class _Fingerprint(NamedTuple):
    """A file's lines as hashes, without comments, white space or what most files have."""

    path: str
    whole: int
    code: frozenset[int]
    unnamed_code: frozenset[int]
    """With the file's own name taken out, since a class is often renamed with its file."""
    includes: frozenset[str]
    """Without their folders, which a move changes."""
    sizes: Mapping[int, int]
    """The length of each line after the licence, with the comments."""
    words: frozenset[int]
    """The parts of the names in its code, most of which outlast a new prefix on each line."""


def find_moves(old: SourceTree, new: SourceTree, changed: Collection[str]) -> list[Move]:
    """Pairs the files that went with those that came. `changed` has the source files that differ."""
    if not (come := [path for path in changed if path not in old.paths()]):
        return []
    arrivals = sorted(_fingerprints(new, come))
    names = {posixpath.basename(path) for path in come}
    edited = (path for path in changed if path in old.paths() and path in new.paths())
    kept = _fingerprints(new, edited, only_short=True)
    forwarders = {each.path: each for each in kept if len(each.code) <= _LINES_OF_FORWARDER and each.includes & names}
    gone = _fingerprints(old, (path for path in changed if path in forwarders or path not in new.paths()))
    # Among files of one content, the paths with most parts in common are paired.
    scored = sorted(
        (-likeness, -len(_parts(before.path) & _parts(after.path)), before.path, after.path)
        for before, after in _candidates(gone, arrivals)
        if (likeness := _likeness(before, after))
        and (before.path not in forwarders or _forwards(forwarders[before.path], before, after))
    )
    moves, paired = [], set[str]()
    for _, _, before, after in scored:
        if paired.isdisjoint((before, after)):
            moves.append(Move(before, after, before in forwarders))
            paired |= {before, after}
    return sorted(moves)


def _forwards(stub: _Fingerprint, before: _Fingerprint, after: _Fingerprint) -> bool:
    """Whether what is left at the old path includes the new file, and has next to none of the old code."""
    return posixpath.basename(after.path) in stub.includes and len(stub.code & before.code) * 4 < len(before.code)


def _fingerprints(tree: SourceTree, paths: Iterable[str], *, only_short: bool = False) -> Iterator[_Fingerprint]:
    for path, data in tree.read_all(paths):
        if isinstance(data, bytes) and not (only_short and len(data) > _BYTES_OF_FORWARDER):
            try:
                yield _fingerprint(path, decode(data))
            except MapdiffError:  # What is no text is known again only by equal bytes.
                yield _fingerprint(path, str(hash(data)))


def _fingerprint(path: str, text: str) -> _Fingerprint:
    lines = [line.strip() for line in blank(text).split("\n")]
    includes = frozenset(found[1] for line in lines if (found := _INCLUDE.match(line)))
    telling = [line for line in lines if not _BOILERPLATE.match(line) and not _INCLUDE.match(line)]
    code = ["".join(line.split()) for line in telling]
    own_name = _stem(path).replace("_", "") if len(_stem(path)) > 2 else ""
    unnamed = (line.lower().replace("_", "").replace(own_name, "") for line in code)
    after_licence = next((at for at, line in enumerate(lines) if not _BOILERPLATE.match(line)), 0)
    sizes = {hash(line): len(line) for line in map(str.strip, text.split("\n")[after_licence:])}
    words = frozenset(map(hash, _WORD.findall(" ".join(telling))))
    return _Fingerprint(
        path, hash(text), frozenset(map(hash, code)), frozenset(map(hash, unnamed)), includes, sizes, words
    )


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0].lower()


def _parts(path: str) -> set[str]:
    return {*path.split("/"), _stem(path)}


def _candidates(olds: Iterable[_Fingerprint], news: list[_Fingerprint]) -> Iterator[tuple[_Fingerprint, _Fingerprint]]:
    """Each old file with the few new ones that share most with it, so that the work grows in step with the files."""

    def traits(file: _Fingerprint) -> Iterable[object]:
        *_, folder, name = f"/{file.path}".split("/")
        return (folder, name), (file.whole, name), file.whole, _stem(name), *file.unnamed_code, *file.code

    holders = collect((trait, at) for at, new in enumerate(news) for trait in traits(new))
    for old in olds:
        lists = (holders.get(trait, ()) for trait in traits(old))
        shared = Counter(at for found in lists if len(found) <= _MOST_HOLDERS for at in found)
        yield from ((old, news[at]) for at in sorted(shared, key=lambda at: (-shared[at], at))[:_MOST_HOLDERS])


def _likeness(old: _Fingerprint, new: _Fingerprint) -> float:
    """From 0 for two files that are not one, to 2 for equal text. A name that stays needs less to bear it out."""
    keeps_name = _stem(old.path) == _stem(new.path)
    if old.whole == new.whole:
        return 2 if keeps_name or old.code or old.includes else 0
    if made_from(new.path) == old.path or made_from(old.path) == new.path:
        return 1  # A header became its own template, or the other way round.
    if not old.code and not new.code:
        share = _share(old.includes, new.includes)
        return share if keeps_name and share >= 0.5 else 0
    common = sum(old.sizes[line] for line in old.sizes.keys() & new.sizes.keys())
    by_text = common / max(sum(old.sizes.values()), sum(new.sizes.values()))
    by_code = _code_share(old, new, keeps_name=keeps_name)
    less, more = sorted((old.code, new.code), key=len)
    is_part = less and less <= more and old.includes and old.includes == new.includes
    is_alike_in_text = (by_text >= 0.5 and len(less & more) >= 2) or (by_text >= 1 / 3 and is_part)
    if by_code < (0.4 if keeps_name else 0.6) and not is_alike_in_text:
        return 0
    # Of a file that was split, the part with most of its text goes on, as git has it.
    return by_text + 0.1 * by_code + 0.2 * keeps_name


def _code_share(old: _Fingerprint, new: _Fingerprint, *, keeps_name: bool) -> float:
    """How much code two files share. A few common lines count only if they are all there is, or the name stays."""
    share = _share(old.code, new.code)
    has_same_words = len(old.words & new.words) >= (8 if keeps_name else 20) and _share(old.words, new.words) >= 0.75
    if has_same_words and (keeps_name or share >= 1 / 3):
        return max(share, 0.75)
    if len(old.unnamed_code & new.unnamed_code) >= 4:
        return max(share, _share(old.unnamed_code, new.unnamed_code))
    return share if share == 1 or keeps_name or len(old.code & new.code) >= 3 else 0


def _share(first: frozenset[object], second: frozenset[object]) -> float:
    return 1 if first == second else 2 * len(first & second) / (len(first) + len(second))
