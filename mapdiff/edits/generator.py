"""Whether Doxygen or its settings changed between the revisions, which makes differences that are no edits."""

from collections.abc import Iterable, Iterator

from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.model import Edit
from mapdiff.project.model import Entity
from mapdiff.project.project import Projects

_DIALECTS = ("imap", "cmap", "sparse", "dense", "edged")


def _versions(projects: Projects) -> Iterator[list[str]]:
    sites = projects.compared.sites
    if sites.xml:
        yield sites.xml.versions
    for stem in sorted(sites.rewritten_pages):
        paths = [site.pages.paths.get(stem) for site in sites.sides]
        yield [site.pages.header(path).version if path else "" for site, path in zip(sites.sides, paths, strict=True)]


def _has_other_dialect(projects: Projects) -> bool:
    whole = [pair for pair in projects.compared.pairs if pair.old and pair.new and not pair.graph.partial]
    dialects = [{side.graph.dialect for side in pair.sides} for pair in whole]
    return sum(len(each.intersection(_DIALECTS)) == 2 for each in dialects) * 2 > len(dialects) > 1


def _is_untouched(projects: Projects, counterparts: Counterparts, revision: int, file: Entity) -> bool:
    """Line for line. A listing leaves documentation comments out, but a new one still shifts the lines below it."""
    twin = counterparts.of(revision, file)
    here = projects.sides[revision].code(file)
    there = projects.sides[1 - revision].code(twin) if twin and here else None
    return bool(here and there and here.numbers == there.numbers and here.text() == there.text())


def _documents_other_things(projects: Projects, counterparts: Counterparts, refuted: Iterable[Edit]) -> bool:
    """Whether something gained or lost its page although its file was not touched."""
    sites = projects.compared.sites.sides
    files = [
        (edit.revision, file)
        for edit in refuted
        if not edit.source
        for file in projects.sides[edit.revision].details(edit.target).files[:1]
        if edit.change != "altered" and edit.target.noun == "class"
    ]
    for revision, changed in enumerate(counterparts.changed):
        for file in (each for each in changed.values() if each.noun == "file" and each.link):
            twin = counterparts.of(revision, file)
            if (
                file.link
                and twin
                and twin.link
                and sites[revision].pages.path_of(file.link)
                and not sites[1 - revision].pages.path_of(twin.link)
            ):
                files.append((revision, file))
    return any(_is_untouched(projects, counterparts, revision, file) for revision, file in files)


def generator_change(projects: Projects, counterparts: Counterparts, refuted: Iterable[Edit]) -> tuple[str, ...] | None:
    """`("version", OLD, NEW)`, `("dialect",)` or `("setting",)`. None if nothing shows a change."""
    if projects.compared.sites.inventory.revisions.built:
        return None
    versions = next((each for each in _versions(projects) if all(each)), None)
    if versions and versions[0] != versions[1]:
        return "version", *versions
    if not versions and _has_other_dialect(projects):
        return ("dialect",)
    return ("setting",) if _documents_other_things(projects, counterparts, refuted) else None


def is_code_unchanged(projects: Projects, counterparts: Counterparts) -> bool:
    """Whether the docs hold code, and all of it that both revisions hold is the same."""
    if not all(any(evidence.has_code() for evidence in side.evidence) for side in projects.sides):
        return False
    for revision, side in enumerate(projects.sides):
        for file in (file for evidence in side.evidence for file in evidence.changed_code()):
            twin, here = counterparts.of(revision, file), side.code(file)
            there = projects.sides[1 - revision].code(twin) if twin else None
            if (here and there and here.text() != there.text()) or projects.in_other(revision, file).belief < 0:
                return False
    return True
