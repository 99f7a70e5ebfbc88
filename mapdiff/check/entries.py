"""Holds the entries on a site's pages against the comments, guides and unlisted declarations in the sources.

Doxygen hides, copies, inherits and garbles text in many ways. So a difference only casts doubt on a file. It makes the
file stale if the pages agree with an earlier version in that, and show none of the file's other edits since.
"""

import functools
import re
from collections import Counter
from collections.abc import Iterator

from mapdiff.check.prose import Run, letters_of, page_text, runs_of, words_of
from mapdiff.check.topics import Topic, Topics, has_code
from mapdiff.cpp.suffixes import is_compiled
from mapdiff.declarations.model import Declaration
from mapdiff.diff.sameness import Sameness, overload
from mapdiff.doxygen.kinds import stem_of
from mapdiff.report import StaleFile

_MACRO = re.compile(r"\b[A-Z_][A-Z\d_]{2,}\b")
_LEFT_OUT = ("value", "friends", "kind", "exported", "template", "linkage", "nodiscard", "deprecated", "mutable")
"""The parts of a declaration that an entry may lack."""
_QUOTED_WORDS = 8


def _quoting(written: Declaration, verb: str, run: Run) -> StaleFile:
    words = run.text.split()
    subject = "" if written.what in ("file", "page") else f"has a comment on {written.full_name} that "
    quoted = " ".join(words[:_QUOTED_WORDS]) + ("…" if len(words) > _QUOTED_WORDS else "")
    text = f'{subject}{verb} "{quoted}", which its docs {"lack" if verb == "says" else "show"}'
    return StaleFile(written.path, text, written.line and written.line + run.lines_before)


@functools.lru_cache(maxsize=256)
def _counted(text: str) -> Counter[str]:
    return Counter(words_of(text))


def _differing_parts(entry: Declaration, written: Declaration) -> set[str]:
    return {each.part for each in Sameness().alterations(entry, written) if each.old or each.part not in _LEFT_OUT}


class _Fit:
    """How the entries of one topic differ from one version of the sources."""

    def __init__(self, topic: Topic, topics: Topics) -> None:
        self.entries, self.written, self.borrowed = topic
        self.shown = " ".join(letters_of(page_text(each)) for each in self.entries)
        self.said = letters_of(" ".join(each.comment or "" for each in self.written))
        overloads = set(map(overload, self.entries))
        hides_some = len(set(map(overload, self.written))) > len(overloads)
        self.runs = [(each, runs_of(each)) for each in self.written if not hides_some or overload(each) in overloads]
        self.lacking = [(each, run) for each, runs in self.runs for run in runs if run.letters not in self.shown]
        self.surplus: Counter[str] = Counter()
        """The words that an entry has more often than the sources and Doxygen can explain."""
        known = [_counted(each.comment) for each in (*self.written, *self.borrowed) if each.comment]
        for entry in self.entries:
            for word, count in _counted(page_text(entry)).items():
                more = count - sum(each[word] for each in known)
                if more > 0 and word not in topics.added_words(stem_of(entry.page)):
                    self.surplus[word] += more

    def closest(self, entry: Declaration) -> tuple[Declaration, set[str]]:
        """Gives the declaration that is most like the entry, and the parts in which it differs."""
        found = [(each, _differing_parts(entry, each)) for each in self.written if each.what == entry.what]
        return min(found, key=lambda each: len(each[1]), default=(entry, set()))


def _is_named_in(text: str | None, thing: Declaration) -> bool:
    """Whether the name is in the file. Then a macro may declare the thing, or the reader may have failed."""
    return bool(re.search(rf"(?<![\w.>]){re.escape(thing.name)}(?!\w)", text or ""))


def _lagging_text(now: _Fit, then: _Fit) -> Iterator[StaleFile]:
    """Yields what the comments have gained or lost since then, while the entries are as before."""
    # Doxygen may take no notice of a declaration, as in another branch of an `#if`. Then its former text lacks too.
    noticed = {
        (each.path, overload(each))
        for each, runs in then.runs
        if 2 * sum(run.letters not in then.shown for run in runs if run.is_certain) < max(len(runs), 1)
    }
    for each, run in now.lacking:
        if run.is_certain and run.letters not in then.said and (each.path, overload(each)) in noticed:
            yield _quoting(each, "says", run)
    lost = now.surplus - then.surplus
    for old in (each for each in (*then.written, *then.borrowed) if lost and each not in now.borrowed):
        for run in runs_of(old):
            if run.letters in now.shown and run.letters not in now.said and lost.keys() & words_of(run.text):
                place = next((each for each in now.written if each.path == old.path), old._replace(line=None))
                yield _quoting(place, "no longer says", run._replace(lines_before=0))
                return


class EntryCheck:
    def __init__(self, topics: Topics) -> None:
        self._topics, self._versions, self._unshown = topics, topics.versions, list(topics.unshown())
        self._now = [_Fit(topic, topics) for topic in topics.of(self._versions.now)]
        self.compared = {each.path for fit in self._now for each in fit.written}

    def doubted(self) -> Iterator[str]:
        """Yields the files that differ from their entries in any way, and the pages whose text has no source."""
        yield from (each.path for each in self._unshown)
        for fit in self._now:
            yield from (each.path for each, run in fit.lacking if run.is_certain or len(words_of(run.text)) > 2)
            if any(map(str.isascii, fit.surplus)):  # INPUT_ENCODING may garble what is beyond ASCII.
                shown = (each for each in fit.entries if each.comment)
                yield from (each.path or each.page.partition("#")[0] for each in fit.written or shown)
            for written, parts in map(fit.closest, filter(has_code, fit.entries)):
                if written.path in self._topics.unlisted and (parts or self._is_deleted(fit, written)):
                    yield written.path

    def _is_deleted(self, fit: _Fit, thing: Declaration) -> bool:
        return not fit.written and not _is_named_in(self._versions.now.text(thing.path), thing)

    def _lagging(self, now: _Fit, then: _Fit) -> Iterator[StaleFile]:
        """Yields the edits to declarations since then, and next those to comments, that the entries do not show."""
        for entry in filter(has_code, now.entries):
            (new, parts), (old, parts_before) = now.closest(entry), then.closest(entry)
            # A macro that the entry lacks was expanded, and by PREDEFINED it may stand for anything.
            has_new_macro = set(_MACRO.findall(new.written)).difference(_MACRO.findall(f"{entry.text} {old.written}"))
            if old is not entry and old.path in self._topics.unlisted and self._is_deleted(now, old):
                yield StaleFile(old.path, f"no longer declares {entry.full_name}, which its docs show")
            elif old is not entry and new.path in self._topics.unlisted and parts_before < parts and not has_new_macro:
                text = f"declares {new.full_name} otherwise than its docs, which show {entry.text}"
                yield StaleFile(new.path, text, new.line)
        yield from _lagging_text(now, then)

    def stale(self) -> Iterator[StaleFile]:
        versions = self._versions
        for tree in versions.earlier:
            behind, rebuilt = list[StaleFile](), set[str]()
            may_be_rebuilt = tree is not versions.when_built
            for now, topic in zip(self._now, self._topics.of(tree), strict=True):
                if topic != (now.entries, now.written, now.borrowed):
                    then = _Fit(topic, self._topics)
                    behind += self._lagging(now, then)
                    if may_be_rebuilt and (then.surplus - now.surplus or any(self._lagging(then, now))):
                        rebuilt.update(each.path for each in (*now.written, *then.written))
            yield from (each for each in behind if each.path not in rebuilt)
        for each in self._unshown:
            may_be_left_out = is_compiled(each.path) or versions.setting("EXCLUDE_SYMBOLS")
            is_old = _is_named_in(versions.when_built.text(each.path), each)
            if not (is_old or may_be_left_out or versions.is_filtered(each.path)):
                yield StaleFile(each.path, f"declares {each.full_name}, which its docs lack", each.line)
