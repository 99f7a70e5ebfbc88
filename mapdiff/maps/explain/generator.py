"""Whether Doxygen or its settings changed between the revisions, which makes differences that are no edits."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from mapdiff.age import AGES, Age
from mapdiff.doxygen import names
from mapdiff.doxygen.site import Site
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.model import Edit
from mapdiff.maps.explain.projects import DocsProjects
from mapdiff.project.model import Entity
from mapdiff.project.suffixes import is_code

_DIALECTS = ("imap", "cmap", "sparse", "dense", "edged")


class GeneratorChange(NamedTuple):
    kind: Literal["version", "dialect", "setting"]
    detail: str = ""
    """The two versions, or a setting that would have this effect."""


def _has_other_dialect(projects: DocsProjects) -> bool:
    whole = [pair for pair in projects.compared.pairs if pair.old and pair.new and not pair.graph.partial]
    dialects = [{side.graph.dialect for side in pair.sides} for pair in whole]
    return sum(len(each.intersection(_DIALECTS)) == 2 for each in dialects) * 2 > len(dialects) > 1


def _is_untouched(projects: DocsProjects, counterparts: Counterparts, revision: Age, file: Entity) -> bool:
    """Line for line. A listing leaves documentation comments out, but a new one still shifts the lines below it."""
    twin = counterparts.of(revision, file)
    here = projects.sides[revision].code(file)
    there = projects.sides[revision.other].code(twin) if twin and here else None
    return bool(here and there and here.numbers == there.numbers and here.text == there.text)


def _gained_a_page(projects: DocsProjects, counterparts: Counterparts, revision: Age) -> Iterator[Entity]:
    """The files that both revisions list, and only this one has a page for."""
    here, there = (projects.sites.sides[each].pages for each in (revision, revision.other))
    for file in (each for each in counterparts.changed[revision].values() if each.noun == "file"):
        twin = counterparts.of(revision, file)
        if file.link and twin and twin.link and here.path_of(file.link) and not there.path_of(twin.link):
            yield file


def _documents_other_things(projects: DocsProjects, counterparts: Counterparts, refuted: Iterable[Edit]) -> bool:
    """Whether a file or class gained or lost its page although its file was not touched."""
    classes = [edit for edit in refuted if edit.is_new_or_deleted and edit.target.noun == "class"]
    files = [
        (edit.revision, file)
        for edit in classes
        for file in projects.sides[edit.revision].details(edit.target).files[:1]
    ]
    files += [(revision, file) for revision in AGES for file in _gained_a_page(projects, counterparts, revision)]
    return any(_is_untouched(projects, counterparts, revision, file) for revision, file in files)


def _extracted(site: Site, stem: str) -> set[str]:
    """The settings without which this page would lack some of its members."""
    link = site.resolve(site.link_to_page(stem), "file")
    is_about_something = link.stem == stem and (names.counter(stem) is not None or names.page_noun(link))
    if not (page := site.pages.page(link) if is_about_something else None):
        return set()
    members = page.members.values() if names.is_file_name(link.name or "") else ()
    shown = {
        "EXTRACT_STATIC": any(each.type.startswith("static ") for each in members),
        "EXTRACT_PRIVATE": page.has_private,
    }
    return {name for name in shown if shown[name]}


def _switched_extraction(projects: DocsProjects) -> str | None:
    """A setting whose members several pages gained or lost, while no page of the other revision has any."""
    sites = projects.sites
    both = sorted(sites.changed_pages.intersection(*(site.pages.paths for site in sites.sides)))
    counts = [Counter(name for stem in both for name in _extracted(site, stem)) for site in sites.sides]
    for revision in AGES if sites.revisions.whole else ():
        other = sites.sides[revision.other]
        for name, count in counts[revision].items():
            is_one_sided = count > 1 and not counts[revision.other][name]
            if is_one_sided and not any(name in _extracted(other, stem) for stem in other.pages.paths):
                return name
    return None


def generator_change(
    projects: DocsProjects, counterparts: Counterparts, refuted: Iterable[Edit]
) -> GeneratorChange | None:
    """None if nothing shows a change."""
    versions = projects.sites.versions
    if versions and versions[0] != versions[1]:
        return GeneratorChange("version", " to ".join(versions))
    if not versions and _has_other_dialect(projects):
        return GeneratorChange("dialect")
    if projects.witnesses and not projects.witnesses.lagging:
        return None  # The sources tell what was edited, so there is no need to guess at the settings.
    has_other_pages = _documents_other_things(projects, counterparts, refuted)
    setting = "EXTRACT_ALL" if has_other_pages else _switched_extraction(projects)
    return GeneratorChange("setting", setting) if setting else None


def is_code_unchanged(projects: DocsProjects, counterparts: Counterparts) -> bool:
    """Whether the docs hold code, all of it that both revisions hold is the same, and a patch edits no source."""
    if any(map(is_code, projects.revisions.others)):
        return False
    if not all(side.has_code() for side in projects.sides):
        return False
    for revision, side in zip(AGES, projects.sides, strict=True):
        for file in (file for evidence in side.evidence for file in evidence.changed_code()):
            twin, here = counterparts.of(revision, file), side.code(file)
            there = projects.sides[revision.other].code(twin) if twin else None
            if (here and there and here.text != there.text) or projects.in_other(revision, file).belief < 0:
                return False
    return True
