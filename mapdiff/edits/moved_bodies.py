"""When code moves from a function into a new helper, the calls in it are no edits. Nor are they on the way back."""

import functools
from collections import defaultdict
from collections.abc import Sequence

from mapdiff.age import Age
from mapdiff.cpp.definitions import bare_name
from mapdiff.cpp.mentions import called_names
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.model import Edit
from mapdiff.project.model import Entity, Key


class MovedBodies:
    def __init__(self, counterparts: Counterparts, edits: Sequence[Edit]) -> None:
        self._counterparts, self._places = counterparts, counterparts.places
        self._callees: dict[tuple[Age, Key], list[Entity]] = defaultdict(list)
        """For a revision and a caller's new key, what it calls in that revision only."""
        for edit in edits:
            if edit.relation == "calls" and edit.source:
                self._callees[edit.revision, counterparts.new_key(edit.revision, edit.source.key)].append(edit.target)
        self._calls_of = functools.cache(self._find_calls_of)
        self._reached: dict[tuple[Age, Key], set[str]] = {}

    def has_moved(self, edit: Edit) -> bool:
        """Whether the other revision makes the call too, by way of a helper that only it has or only it fills so."""
        if edit.relation != "calls" or not edit.source or not edit.target.name:
            return False
        other, key = edit.revision.other, self._counterparts.new_key(edit.revision, edit.source.key)
        if (other, key) not in self._reached:
            twin = self._counterparts.of(edit.revision, edit.source)
            self._reached[other, key] = self._through_helpers(other, twin, key) if twin else set()
        return bare_name(edit.target.name) in self._reached[other, key]

    def _through_helpers(self, revision: Age, caller: Entity, key: Key) -> set[str]:
        """By the code where there is any, and by the evidence of calls elsewhere."""
        body = self._places[revision].body(caller)
        if body is None:
            helpers = (each for each in self._callees[revision, key] if not self._counterparts.of(revision, each))
            found = filter(None, (self._places[revision].project.dependencies(each, "calls") for each in helpers))
            return {bare_name(each.target.name or "") for own in found for each in own.listed}
        reached: set[str] = set()
        unseen = called_names(body)
        while unseen:
            gained = self._calls_of(revision, name := unseen.pop()) - self._calls_of(revision.other, name)
            unseen |= gained - reached
            reached |= gained
        return reached

    def _find_calls_of(self, revision: Age, name: str) -> set[str]:
        """Of all functions of this name in the changed files. The others call the same in both revisions."""
        found = (each.definition for each in self._places[revision].in_changed_files.get(name, ()))
        return {called for each in found if each.kind == "function" for called in called_names(each.body or "")}
