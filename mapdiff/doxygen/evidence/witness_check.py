"""Whether the witnesses rule out an edit that the docs show."""

from mapdiff.age import NEW
from mapdiff.doxygen.evidence.source_search import SourceSearch, words
from mapdiff.doxygen.evidence.witness import Witnesses
from mapdiff.edits.model import Edit


class WitnessCheck:
    def __init__(self, search: SourceSearch, witnesses: Witnesses) -> None:
        self._search, self._witnesses = search, witnesses

    def is_only_documented(self, edit: Edit) -> bool:
        """Whether its subject only came into the docs or left them. The docs' own listings cannot tell that."""
        return edit.change != "altered" and (self._is_in_foreign_file(edit) or self._is_old_class(edit))

    def refutes(self, edit: Edit) -> bool:
        if edit.aspect == "description":
            return self._is_description_unedited(edit)
        return bool(edit.source) and edit.change != "altered" and self._refutes_dependency(edit)

    def _is_in_foreign_file(self, edit: Edit) -> bool:
        """As when INPUT takes in a build folder."""
        files = self._search.files(edit)
        return bool(files) and all(self._witnesses.is_foreign(edit.revision, each) for each in files)

    def _is_old_class(self, edit: Edit) -> bool:
        """A class is not new or deleted while the other revision defines it too, if only in a file without docs."""
        witnesses, name = self._witnesses, edit.subject.name
        if edit.source or edit.subject.noun != "class" or not name or edit.subject.is_external:
            return False
        if not (paths := self._search.paths(edit)):
            return not (witnesses.lagging or self._search.files(edit) or witnesses.naming(name))
        if edit.revision is NEW and any(map(witnesses.may_be_ahead, paths)):
            return False
        own, other = (self._search.count(edit, witnesses.trees[age]) for age in (edit.revision, edit.revision.other))
        return (other or 0) >= (own or 1)

    def _refutes_dependency(self, edit: Edit) -> bool:
        witnesses, paths = self._witnesses, self._search.paths(edit)
        if not paths:
            return False
        if witnesses.all_speak_for(paths) and not any(map(witnesses.differs, paths)):
            return edit.relation != "calls"  # A function may be defined in a file that the docs do not name.
        # The new witness alone can rule out an include, which matters where the old docs lag.
        if edit.relation != "includes" or not witnesses.speaks_for(NEW, paths[0]) or self._search.confirms(edit):
            return False
        count = self._search.count(edit, witnesses.trees[NEW])
        return count is not None and bool(count) == (edit.change == "removed")

    def _is_description_unedited(self, edit: Edit) -> bool:
        """Whether both descriptions were in the comments all along, so that a setting made the difference."""
        witnesses, paths = self._witnesses, self._search.paths(edit)
        if not paths or not witnesses.all_speak_for(paths):
            return False
        searched = {*paths, *witnesses.edited_paths}
        texts = [words(" ".join(tree.text(path) or "" for path in searched)) for tree in witnesses.trees]
        counts = [[text.count(words(value)) for text in texts] for value in edit.values if value]
        # A description with a command in it is not found, and then only files that are untouched can tell.
        is_untouched = set(paths).isdisjoint(witnesses.edited_paths)
        return all(old == new and (new or is_untouched) for old, new in counts)
