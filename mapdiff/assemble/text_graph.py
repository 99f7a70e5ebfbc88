"""The includes between a docs folder's files as their texts have them, in the form that the `impact` stage asks for."""

from collections.abc import Collection, Mapping

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.assemble.sources import as_selected, changed_includes
from mapdiff.assemble.worded_docs import WordedDocs
from mapdiff.cpp.graph import SourceGraph
from mapdiff.cpp.outline import IncludeLine
from mapdiff.docs.texts import FileTexts
from mapdiff.impact.graph import ChangedInclude
from mapdiff.options import Options
from mapdiff.report.basics import Location, Ref


class TextGraph(SourceGraph):
    """One revision's includes. A file that the docs leave out has none here, unless the graph `has_all`."""

    def __init__(
        self,
        folder: WordedDocs,
        texts: FileTexts,
        age: Age,
        left_out: Collection[tuple[str, str]],
        *,
        has_all: bool = False,
    ) -> None:
        super().__init__(texts.sources, age)
        self._folder, self._texts, self._left_out, self._has_all = folder, texts, left_out, has_all

    def _find_edges(self, file: str) -> Mapping[str, IncludeLine]:
        edges = super()._find_edges(file) if self.is_reported(file) else {}
        return {header: line for header, line in edges.items() if (file, header) not in self._left_out}

    def is_reported(self, file: str) -> bool:
        return self._has_all or file in self._texts.paths or self.stored_at(file) in self._texts.paths

    def files(self) -> Collection[str]:
        return list(filter(self.is_reported, super().files()))

    def path(self, file: str) -> str:
        path = super().path(file)
        return path if file.startswith("<") else self._folder.locate(self._age, path).path

    def location(self, file: str, header: str) -> Location | None:
        path, line = self.stored_at(file), self.edges(file).get(header)
        return self._folder.locate(self._age, path, line.line if line and self._texts.of(path).has_code else None)

    def ref(self, file: str) -> Ref:
        documented = self._texts.files[NEW].get(file) or self._texts.files[OLD].get(file)
        return super().ref(file)._replace(href=documented.link.href if documented and documented.link else None)

    def widest(self) -> SourceGraph:
        """With the sources at hand, the graph that also has the includes of the files that the docs leave out."""
        if self._has_all or not self._texts.witnesses:
            return self
        return TextGraph(self._folder, self._texts, self._age, self._left_out, has_all=True)


def text_graphs(
    folder: WordedDocs, texts: FileTexts, options: Options
) -> tuple[TextGraph, TextGraph, list[ChangedInclude]]:
    """The two graphs and their difference. Neither has what was set aside, or what the source does not bear out."""
    changed, left_out = [], set()
    for each in changed_includes(texts.include_diff, folder.docs.edits) if texts.changed else ():
        told = None if each.cause is None else folder.worded[each.cause].change
        is_absent = told and told.in_source == "absent" and each.change == "added"
        if each.source in texts.paths and not is_absent and (told or texts.of(each.source).has_code):
            changed.append(each)
        elif each.source in texts.paths or not texts.witnesses:
            left_out.add((each.source, each.target))
    old, new = (TextGraph(folder, texts, age, left_out) for age in AGES)

    def located(include: ChangedInclude) -> ChangedInclude:
        if include.cause is not None and folder.docs.edits[include.cause].relation:
            return include._replace(location=folder.worded[include.cause].change.location)
        graph = new if include.change == "added" else old
        return include._replace(location=graph.location(include.source, include.target))

    return old, new, as_selected(list(map(located, changed)), folder, options)
