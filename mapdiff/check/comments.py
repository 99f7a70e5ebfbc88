"""Holds the text of entries against the comments and guides in the sources.

Doxygen hides, copies, inherits and garbles text in many ways. So a difference is proved only if an earlier version of
the source agrees with the page where the present one does not, or if the page has words that no source can have given.
"""

import functools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby

from mapdiff.check.prose import Phrase, Run, letters_of, page_text, phrases_in, phrases_of, read_prose, words_of
from mapdiff.check.sources import Versions, texts
from mapdiff.check.topics import Difference, Topic, Topics
from mapdiff.declarations.model import Declaration
from mapdiff.diff.sameness import overload
from mapdiff.report.docs import StaleFile

_HEADING = re.compile(r"<(?:dt|th)\b[^<>]*>(?:<b>)?(?:<a [^<>]*>)?([^<]*)")
_QUOTED_WORDS = 8


def _about(written: Declaration, verb: str, words: Sequence[str], lines_before: int = 0) -> StaleFile:
    subject = "" if written.what in ("file", "page") else f"has a comment on {written.full_name} that "
    quoted = " ".join(words[:_QUOTED_WORDS]) + ("…" if len(words) > _QUOTED_WORDS else "")
    text = f'{subject}{verb} "{quoted}", which its docs {"lack" if verb == "says" else "show"}'
    return StaleFile(written.path, text, written.line and written.line + lines_before)


def _joined(things: Iterable[Declaration]) -> str:
    return "\n\n".join(each.comment for each in things if each.comment)


def _runs(written: Declaration) -> list[Run]:
    """Leaves out the title of a page, which Doxygen may replace."""
    runs = read_prose(written.comment or "").runs
    return runs[1:] if written.what == "page" else runs


def _shown_letters(topic: Topic) -> str:
    return " ".join(letters_of(page_text(each)) for each in topic.entries)


def _shows_edit(topic: Topic, written: Declaration, then: Sequence[Declaration]) -> bool:
    """Tells whether the entries have some of what a comment has gained since that version."""
    gained = set(phrases_in(written.comment or "")).difference(phrases_in(_joined(then)))
    return any(not gained.isdisjoint(phrases_of(page_text(each))) for each in topic.entries if gained)


def _added(topic: Topic, written: Declaration, shown: str) -> Iterator[Difference]:
    """Finds the words of a comment that no entry has. That proves an edit if the entries show the comment before it."""
    missing = [run for run in _runs(written) if run.letters not in shown]
    edited: list[Run] = []
    for then in topic.earlier if missing else ():
        before = [each for each in then if each.path == written.path and overload(each) == overload(written)]
        is_held = [run.letters in shown for each in before for run in _runs(each)] or [True]
        if before and 2 * sum(is_held) > len(is_held) and not _shows_edit(topic, written, then):
            old = letters_of(_joined(then))
            edited += (run for run in missing if run.letters not in old)
    for run in (edited or missing)[:1]:
        yield Difference(_about(written, "says", run.text.split(), run.lines_before), is_proved=bool(edited))


def _removed(topic: Topic, shown: str, is_rarer: Callable[[str], bool]) -> Iterator[Difference]:
    """Finds a sentence of an entry that only an earlier comment has. New markup, as `\\copydoc`, may give the same."""
    now = read_prose(_joined(topic.written))
    kept = f"{letters_of(_joined(topic.written))} {''.join(run.letters for run in now.runs)}"
    for old in chain(*(then for then in topic.earlier if now.markup <= read_prose(_joined(then)).markup)):
        for sentence in re.split(r"(?<=[.?!])\s|\n|[@\\][a-z]+", old.comment or ""):
            is_deleted = (letters := letters_of(sentence)) not in kept and letters in shown and is_rarer(letters)
            if is_deleted and letters not in letters_of(_joined(topic.inheritable)):
                place = next((each for each in topic.written if each.path == old.path), old._replace(line=None))
                yield Difference(_about(place, "no longer says", sentence.split()), is_proved=True)


def _stretches(phrases: Iterable[Phrase], test: Callable[[Phrase], bool]) -> list[list[Phrase]]:
    """Returns the stretches of three or more that pass the test. Where two texts only meet, there are two."""
    found = (list(group) for passes, group in groupby(phrases, test) if passes)
    return [each for each in found if len(each) > 2]


def _words(stretch: Sequence[Phrase]) -> list[str]:
    return [*stretch[0], *(each[-1] for each in stretch[1:])]


class CommentCheck:
    def __init__(self, topics: Topics, versions: Versions, read_page: Callable[[str], str]) -> None:
        self._topics, self._versions = topics, versions
        # The words above the sections of a text are Doxygen's own, and in the language of the docs.
        self._headings = functools.cache(lambda page: set(words_of(" ".join(_HEADING.findall(read_page(page))))))

    @functools.cached_property
    def _edits(self) -> list[list[str]]:
        """For each earlier version, the letters of the files that changed since, then and now."""
        return [
            [" ".join(letters_of(text) for _, text in texts(tree, paths)) for tree in (then, self._versions.now)]
            for then, paths in self._versions.changed.items()
        ]

    def _is_rarer(self, letters: str) -> bool:
        """Tells words that were deleted from words that moved to where Doxygen still finds them."""
        return any(then.count(letters) > now.count(letters) for then, now in self._edits)

    def _surplus(self, topic: Topic) -> Iterator[list[Phrase]]:
        """Yields what the entries say and their comments do not. INPUT_ENCODING may garble what is beyond ASCII."""
        own = set(phrases_in(_joined(topic.written)))

        def is_surplus(page: str, phrase: Phrase) -> bool:
            return phrase not in own and "".join(phrase).isascii() and self._headings(page).isdisjoint(phrase)

        for entry in (each for each in topic.entries if each.comment):
            yield from _stretches(
                phrases_of(page_text(entry)), functools.partial(is_surplus, entry.page.partition("#")[0])
            )

    def _written_nowhere(self, suspects: Sequence[tuple[Topic, list[Phrase]]]) -> Iterator[Difference]:
        """Looks for such stretches in all sources, and for what is left in their earlier versions."""
        suspected = {phrase for _, stretch in suspects for phrase in stretch}
        lost, holders = set(suspected), dict[Phrase, str]()
        for tree, paths in self._versions.all.items():
            for path, text in texts(tree, paths if lost else ()):
                if tree is self._versions.now:
                    lost.difference_update(phrases_in(text))
                else:
                    holders |= dict.fromkeys(suspected.intersection(phrases_in(text)), path)
        for topic, stretch in suspects:
            # A file that had only a few of the words is not where they came from.
            was_written = 2 * sum(phrase in holders for phrase in stretch) > len(stretch)
            if was_written and (edited := _stretches(stretch, lambda phrase: phrase in lost and phrase in holders)):
                file = Declaration("file", "", path=holders[edited[0][1]])
                yield Difference(_about(file, "no longer says", _words(edited[0])), is_proved=True)
            elif gone := _stretches(stretch, lost.__contains__):
                yield from self._unexplained(topic, _words(max(gone, key=len)))

    def _unexplained(self, topic: Topic, words: Sequence[str]) -> Iterator[Difference]:
        """Judges words that stand so in no source. They prove an edit if the comment has others in their place."""
        comments = [each.comment for each in topic.written if each.comment]
        # The text of a class or a file ends with the headings of its groups of members, which are in the same file.
        code = (
            self._versions.now.text(each.path) if each.what in ("class", "file") else each.text
            for each in topic.written
        )
        foreign = set(words).difference(*map(words_of, filter(None, [*comments, *code])))
        page = Declaration("page", "", path=topic.entries[0].path or topic.entries[0].page.partition("#")[0])
        place = max(topic.written, key=lambda each: bool(each.comment), default=page)
        may_inherit = len(comments) < sum(bool(each.comment) for each in topic.entries)
        may_expand = place.what == "page" or self._versions.is_filtered(place.path)
        is_plain = not (may_inherit or may_expand) and all(read_prose(each).is_plain for each in comments)
        if len(words) > _QUOTED_WORDS or len(foreign) > (0 if is_plain else 2):
            shown = _shown_letters(topic)
            is_replaced = bool(foreign) and any(run.letters not in shown for run in _runs(place))
            yield Difference(_about(place, "no longer says", words), is_plain and is_replaced)

    def _is_rebuilt(self, topic: Topic, written: Declaration) -> bool:
        """Tells whether the docs show an edit to this comment, and changed after the last edit to its file."""
        is_edit_shown = any(_shows_edit(topic, written, then) for then in topic.earlier)
        return is_edit_shown and not self._versions.when_built.differs(self._versions.now, written.path)

    def differences(self) -> Iterator[Difference]:
        added, removed, suspects, rebuilt = list[Difference](), list[Difference](), [], set[str]()
        for topic in self._topics:
            shown, overloads = _shown_letters(topic), set(map(overload, topic.entries))
            hides_some = len(set(map(overload, topic.written))) > len(overloads)
            for written in (each for each in topic.written if not hides_some or overload(each) in overloads):
                added += _added(topic, written, shown)
            rebuilt.update(each.path for each in topic.written if self._is_rebuilt(topic, each))
            removed += _removed(topic, shown, self._is_rarer) if topic.earlier else ()
            suspects += [(topic, stretch) for stretch in self._surplus(topic)]
        # What the docs lack of a file whose other edits they have, Doxygen may have dropped.
        yield from (Difference(file, is_proved and file.path not in rebuilt) for file, is_proved in added)
        yield from (*removed, *self._written_nowhere(suspects))
