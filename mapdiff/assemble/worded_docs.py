"""The edits of one docs folder as the report's causes and findings, each placed in the sources if they are at hand."""

import functools
import re
from typing import TYPE_CHECKING

from mapdiff.age import NEW, OLD, Age
from mapdiff.assemble.selection import Worded, WordedEdits
from mapdiff.assemble.views import MapView
from mapdiff.assemble.wording import Wording
from mapdiff.declarations.model import Declaration
from mapdiff.diff.model import Edit
from mapdiff.docs.folder import DocsFolder
from mapdiff.doxygen.kinds import FORWARD
from mapdiff.maps.claims.claim import Claim, Entity
from mapdiff.options import Options
from mapdiff.report.basics import Location, Ref, What
from mapdiff.report.changes import Finding, InSource, Place

if TYPE_CHECKING:
    from mapdiff.assemble.edits import EditWriter

_WHAT: dict[str, What] = {"file": "file", "class": "class", "function": "function", "group": "group"}


class WordedDocs(WordedEdits):
    def __init__(self, docs: DocsFolder, options: Options, *, locating: bool) -> None:
        """Without `locating`, the repository is not looked at."""
        self.docs, self.site, self.words = docs, docs.site, Wording(docs.site)
        self._options, self._locating = options, locating
        maps = zip(docs.projects.compared.pairs, self.site.marks, self.site.alterations, strict=True)
        views = [MapView(self, self.site, self.words, *each) for each in maps]
        in_maps = set[int]().union(*(view.edits() for view in views))
        worded = list(map(self._of_edit, docs.edits))
        worded += (self._of_claim(each, at in in_maps) for at, each in enumerate(docs.own_claims, len(docs.edits)))
        detailed = [each._replace(change=self.words.with_details(at, each.change)) for at, each in enumerate(worded)]
        super().__init__(detailed, views)

    def sentence(self, edit: Edit | Claim) -> str:
        change = self._writer.worded(edit).change if isinstance(edit, Edit) else self.words.change(edit)
        return change.text

    @functools.cached_property
    def _writer(self) -> "EditWriter":
        from mapdiff.assemble.breaking import Public
        from mapdiff.assemble.edits import EditWriter  # Maps alone need none of the readers of code.

        assert self.docs.pages
        return EditWriter(self.docs.pages.texts.sources, Public(self._options.public))

    def locate(self, age: Age, shown: str, line: int | None = None) -> Location:
        """Gives a path from the top of the repository if the file is found there, and otherwise as the docs show it."""
        standing = self.docs.standing if self._locating else None
        found = standing.find(age, shown) if standing else None
        return Location(found or shown, line, bool(found))

    def place(self, edit: Edit) -> tuple[Location | None, InSource | None]:
        """Where an edit from a text or a page is, and how it stands to the sources."""
        path, line = edit.place or (edit.subject.path, edit.subject.line)
        texts = self.docs.pages.texts if self.docs.pages else None
        file = texts.of(path) if texts and (path in texts.paths or path in texts.suspects) else None
        if edit.relation == "includes" and not (file and file.has_code):
            line = None
        found, _, in_repository = self.locate(edit.age, path)
        if not in_repository or not (standing := self.docs.standing):
            shown = texts.files[edit.age][path].shown if texts and path in texts.files[edit.age] else path
            is_missing = texts and texts.witnesses and edit.age is NEW and file and texts.witnesses.should_have(path)
            return Location(shown, line) if shown else None, "absent" if is_missing else None
        read = file.texts if file and file.reader == "source" else None
        if texts and texts.witnesses and edit.place and not edit.relation:  # Its words were found there.
            read = texts.witnesses.texts(found)
        location = standing.location(edit, found, line, read[edit.age] if read else None)
        return location, standing.in_source(edit, found, read)

    def place_of_claim(self, claim: Claim, header: Entity | None) -> tuple[Location | None, InSource | None]:
        """As `place`, for a claim about a file. Graphs do not tell in which file a class or a function is."""
        if not (edit := self.docs.as_edit(claim, header)):
            return None, None
        location, in_source = self.place(edit)
        if location and not location.line and header:
            location = location._replace(line=self._listed_line(claim, header))
        is_known = location and (location.in_repository or self.docs.projects.path(claim.age, claim.subject))
        return location if is_known else None, in_source

    def _listed_line(self, claim: Claim, header: Entity) -> int | None:
        """Finds the include in the file's listing, which may lie beside a pair of maps."""
        link, pages = claim.subject.link, self.docs.projects.sites.sides[claim.age].pages
        listing = pages.listing(link, only_directives=True) if link and header.name else None
        pattern = rf'#\s*include\s*["<](?:.*/)?{re.escape(header.name or "")}[">]'
        found = re.search(pattern, listing.text) if listing else None
        return found.string.count("\n", 0, found.start()) + 1 if found else None

    def _with_href(self, age: Age, ref: Ref | None, thing: Declaration | None) -> Ref | None:
        root = self.docs.projects.sites.sides[age].root
        return ref._replace(href=thing.page.removeprefix(root)) if ref and thing and thing.page else ref

    def _as_drawn(self, edit: Edit) -> Edit:
        """A header in angle brackets that the docs leave out is a library's, even if the repository has a copy."""
        header = edit.target
        if edit.relation != "includes" or not header or not header.path or header.page or not self.docs.pages:
            return edit
        texts = self.docs.pages.texts
        line = texts.sources.includes[edit.age].of(edit.subject.path).get(header.path)
        is_library = line and line.written.startswith("<") and header.path not in texts.paths
        return edit._replace(target=header._replace(name=line.spelling, path="")) if line and is_library else edit

    def _of_edit(self, edit: Edit) -> Worded:
        worded, (location, in_source) = self._writer.worded(self._as_drawn(edit)), self.place(edit)
        page = edit.subject.page.partition("#")[0] or edit.subject.path
        worded = worded._replace(needs_map=bool(edit.subject.page) and self.docs.projects.sites.is_excluded(page))
        change = worded.change._replace(location=location, in_source=in_source, place=Place(page, page))
        if isinstance(change, Finding):
            old, new = self._with_href(OLD, change.old, edit.old), self._with_href(NEW, change.new, edit.new)
            return worded._replace(change=change._replace(old=old, new=new))
        source = self._with_href(edit.age, change.source, edit.subject)
        target = self._with_href(edit.age, change.target, edit.target or edit.subject) or change.target
        return worded._replace(change=change._replace(source=source, target=target))

    def _of_claim(self, claim: Claim, is_in_a_map: bool) -> Worded:
        age, projects = claim.age, self.docs.projects
        location, in_source = self.place_of_claim(claim, claim.source and claim.target)
        is_declared = not claim.part_of_map and claim.subject.noun in ("file", "class", "function")
        may_break = is_declared and claim.aspect != "description" and claim.change != "added"
        change = self.words.change(claim)._replace(
            place=Place(claim.file, claim.file),
            location=location,
            in_source=in_source,
            group=self._group(claim),
            what=None if claim.part_of_map else _WHAT.get(claim.subject.noun),
            breaking=None if may_break and (not claim.source or claim.relation == "inherits") else False,
        )
        ends = [each for each in (claim.source, claim.target) if each]
        names = [name for end in ends if end.name for name in (end.name, self.words.ref(age, end).text)]
        if self._options.ignore:  # Only then is a path worth looking up.
            names += (path for end in ends if end.noun == "file" and (path := projects.path(age, end)))
        kinds = ["text"] if claim.aspect == "description" else ["declaration"] * (is_declared and not claim.source)
        if claim.part_of_map:
            return Worded(change, kinds, names, map_file=None if claim.part_of_map == "all" else claim.file)
        # A claim that no map shows goes with the very map that would show it.
        kind, link = FORWARD.get(claim.relation), claim.subject.link
        own_map = projects.sites.sides[age].own_map(link, kind) if link and kind and not is_in_a_map else None
        needs_map = bool(projects.revisions.named or (own_map and projects.sites.is_excluded(own_map)))
        kinds += [kind.name] if kind and not is_in_a_map else []
        return Worded(change, kinds, names, tuple(end.link.href for end in ends if end.link), needs_map=needs_map)

    def _group(self, claim: Claim) -> str:
        """Names the heading that it goes under. For a function, that is the class or file on whose page it is."""
        site, link = self.docs.projects.sites.sides[claim.age], claim.subject.link
        owner = site.page_of(link).name if link and link.anchor and site.pages.path_of(link) else None
        return owner or self.words.ref(claim.age, claim.subject).text
