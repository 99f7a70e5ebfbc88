"""What happened without being a change to the code, and what could not be seen. Each is said once."""

import os
from collections.abc import Iterator, Mapping, Sequence

from mapdiff.age import AGES
from mapdiff.cpp.suffixes import is_c_like, is_code
from mapdiff.docs.folder import DocsFolder
from mapdiff.doxygen import kinds
from mapdiff.doxygen.pages import STALE
from mapdiff.grouping import collect
from mapdiff.inputs.revision import Revisions, differing, some
from mapdiff.maps.read.sites import Sites
from mapdiff.options import Options
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.maps import MapDiff

NOTES = {
    "renamed": "renamed or renumbered",
    "moved-subject": "new path or name: {example}",
    "relinked": "links to renamed pages",
    "reordered": "the same nodes in another order, as after reordering #include lines",
    "capped": "nodes likely let in or pushed out by Doxygen's node or depth limit",
    "too-big": "on one side only, likely too big for Doxygen to draw on the other",
    "switched": "of a kind that the other side lacks altogether, as after a change of setting",
    "no-other-side": "the other side has no maps at all",
    "blank": "the other revision is an empty file, as a failed build leaves",
    "empty": "on one side only, with no linked node",
    "dialect": "another dialect; nodes and edges that only one side can hold were not compared",
    "evidence": "only one side has the page, .dot or .svg that gives the edges, so those were not compared",
    "directory": "directory graphs that no changed include accounts for, as when a file moves; see --kind directory",
    "unexplained": "drawn differently, though no edit to the code accounts for it",
    "partial": "the patch holds only part of the map; run inside the repository, or diff with more context",
    "unlinked-unseen": "external headers have no area in this old dialect, so a change in them is not seen",
    "edges-unseen": "not every edge has an area, so a new edge between old nodes would look like layout",
    "label-unseen": "a new .md5 but no visible change, as after a Doxygen upgrade or a rename to the same width",
}
"""By the code that a map has in `MapDiff.notes`."""
_GRAPHS = {"inherits": "class", "calls": "call"}


def _example(maps: Sequence[MapDiff]) -> str:
    """The first changed label, less the directories that both of its forms start with."""
    for attribute, old, new in (each for diff in maps for altered in diff.altered for each in altered.differences):
        if attribute == "label" and old and new:
            start = os.path.commonprefix([old, new]).rfind("/") + 1
            return f"{old[start:]} → {new[start:]}" + ", ..." * (len(maps) > 1)
    return ""


def _about_maps(maps: Sequence[MapDiff], *, single: bool) -> Iterator[str]:
    for code, template in NOTES.items():
        if noted := [each for each in maps if code in each.notes]:
            text = template.format(example=_example(noted))
            yield text if single else f"{text} ({plural(len(noted), 'map')})"


def _folder(root: str) -> str:
    return root or "the top folder"


def _about_folders(sites: Sites, revisions: Revisions) -> Iterator[str]:
    for old, new in (pair.sides for pair in sites.pairs if not revisions.named):
        if old.root != new.root:
            yield f"the docs moved from {_folder(old.root)} to {_folder(new.root)}"
    for side, copy, original in sites.copies:
        verb = "is a new" if side else "was a"
        yield f"{_folder(copy)} {verb} second copy of the docs in {_folder(original)}, and was not compared"


def _about_generator(folder: DocsFolder) -> Iterator[str]:
    if folder.set_aside:
        count = plural(len(folder.set_aside), "difference")
        yield f"{folder.generator}, which may account for {count} that no source or listing bears out (-v lists them)"
    elif folder.generator:
        is_unsure = any(not edit.proved for edit in folder.site.edits)
        yield folder.generator + "; what no listing confirms is marked likely" * is_unsure


def _about_left_out(folders: Sequence[DocsFolder]) -> Iterator[str]:
    if calls := sum(len(each.unsure_calls) for each in folders):
        yield f"{plural(calls, 'new or removed call')} left out, as mere guesses of Doxygen's (-v lists them)"
    if names := {name for each in folders if each.pages for name in each.pages.only_documented}:
        count = f"{len(names):,} files or declarations" if len(names) > 1 else "1 file or declaration"
        yield f"{count} only came into the docs or left them, without being new or deleted in the source: {some(names)}"


def _set_aside(what: str, problems: Mapping[str, str]) -> Iterator[str]:
    """One note for each problem, with the paths that have it."""
    by_problem = collect((problem.removeprefix("it is "), path) for path, problem in problems.items())
    yield from (f"{what} set aside, {problem}: {some(paths)}" for problem, paths in by_problem.items())


def _about_pages(folder: DocsFolder) -> Iterator[str]:
    problems = {path: cause for side in folder.projects.sites.sides for path, cause in side.pages.problems().items()}
    problems |= dict.fromkeys(folder.stale_pages.values(), STALE)
    unread = folder.pages.of_entries.unread if folder.pages else {}
    yield from _set_aside("page", {**problems, **unread})
    if folder.pages and folder.pages.of_entries.moved:
        yield f"moved: {some(folder.pages.of_entries.moved)}"


def _about_witnesses(folder: DocsFolder) -> Iterator[str]:
    """How to give the sources where none were found, and for which files those that were found did not do."""
    pages, revisions = folder.pages, folder.projects.revisions
    if not pages or not pages.has_changed or not revisions.are_trees:
        return
    texts, roots = pages.texts, [site.root for site in folder.projects.sites.sides]
    if witnesses := texts.witnesses:
        in_sources = (path for path in texts.suspects if any(path in side.files for side in witnesses.sides))
        unused = {path for path in in_sources if is_c_like(path) and texts.of(path).reader != "source"}
        if unreadable := set(filter(witnesses.is_unreadable, unused)):
            yield f"the sources of {some(unreadable)} could not be read, which leaves only their pages"
        if others := unused - unreadable:
            yield f"the sources are not those of the docs for {some(others)}, so the pages were read instead"
    elif missing := list(filter(None, (revisions.missing_commit(age, roots[age]) for age in AGES))):
        yield (
            f"the docs were built from {' and '.join(missing)}, which this repository lacks, so only the pages were "
            "read; fetch from the remote, or name the sources' repository with --sources-in DIR"
        )
    elif any(each.is_named for age in AGES for each in revisions.built_from(age, roots[age])):
        yield "the sources that were named hold none of the documented files, so only the pages were read"
    elif folder.projects.sites.changed_pages and texts.paths:
        yield "no sources were found for these docs, so only their pages were read; give them with --sources OLD NEW"


def _about_kinds(drawn: set[kinds.Kind], asked: Sequence[str]) -> Iterator[str]:
    """Names each `--kind` that can show nothing. Without graphs, only the edits of the four plain kinds are known."""
    for kind in kinds.KINDS:
        if kind.name in asked and kind not in drawn and kind not in kinds.FORWARD.values():
            yield f"neither side has {kind.name} graphs, so --kind {kind.name} shows nothing"


def _about_missing_graphs(report: Report, folders: Sequence[DocsFolder], drawn: set[kinds.Kind]) -> Iterator[str]:
    """Says what no graph shows, lest "No real change" be overrated. Beside real changes, only includes are named."""
    has_pages = any(each.pages for each in folders)
    if drawn <= {kinds.OTHER} and not has_pages:
        return
    shown = {"inherits" if kind.noun == "class" else kind.relation for kind in drawn}
    if has_pages:
        shown.add("inherits")
    elif "includes" not in shown:
        yield "neither side has include graphs, so #include lines were not compared"
    if any(each.projects.sites.xml and each.projects.sites.xml.has_references for each in folders):
        shown.add("calls")
    if not report.real_changes and (missing := [name for relation, name in _GRAPHS.items() if relation not in shown]):
        yield f"neither side has {' or '.join(missing)} graphs, so changes that only those show were not seen"


def _about_sources(revisions: Revisions) -> Iterator[str]:
    """Counts the changed sources of docs that did not change, so that "No real change" is not taken of the code."""
    trees = filter(None, revisions.sources)
    ids = [{path: tree.content_id(path) for path in tree.paths() if is_code(path)} for tree in trees]
    if len(ids) == 2 and all(ids) and (edited := differing(*ids)):
        yield f"{plural(len(edited), 'source file')} changed and no docs did; --check-docs or --build looks at them"


def sentences(
    report: Report, folders: Sequence[DocsFolder], sites: Sites, revisions: Revisions, options: Options
) -> tuple[str, ...]:
    """All notes in their order, with those that the report already has."""
    found = [*_about_folders(sites, revisions)]
    for folder in folders:
        found += (*_about_generator(folder), *_about_pages(folder), *_about_witnesses(folder))
    found += _about_left_out(folders)
    found += _set_aside("XML", sites.xml_problems(beside_docs=True))
    found += _about_maps(report.maps, single=report.single)
    if revisions.are_trees:
        drawn = {kind for each in folders for side in each.projects.compared.gaps.drawn for kind in side}
        has_changed = report.maps or report.real_changes or any(each.changed_pages for each in sites.pairs)
        if has_changed or not options.check_docs:
            found += _about_missing_graphs(report, folders, drawn)
        if folders and not has_changed and not options.check_docs:
            found += _about_sources(revisions)
        found += _about_kinds(drawn, options.kinds)
    found += *revisions.notes, *report.notes
    if revisions.others and not report.maps and not report.same:
        found.append(f"{plural(len(revisions.others), 'other file')} in the patch passed over")
    return tuple(dict.fromkeys(found))
