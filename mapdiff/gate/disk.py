"""Compares two paths, or a patch, under the config on disk."""

import os
from functools import partial

from mapdiff import config, pipeline
from mapdiff.age import OLD
from mapdiff.config import Request
from mapdiff.config_file import Config, parse
from mapdiff.errors import within
from mapdiff.gate.subjects import Patch, TwoPaths
from mapdiff.gate.verdict import Case, ConfigEdit
from mapdiff.inputs.on_disk import from_disk, sources_of_folders
from mapdiff.inputs.reading import read_inside, real_place
from mapdiff.inputs.revision import Revisions
from mapdiff.inputs.surrounding import SurroundingCheckout
from mapdiff.options import Options
from mapdiff.report import Report


def _old_place(subject: TwoPaths, path: str) -> tuple[str, str] | None:
    """Where the old side would have this file of the new side: a folder, and the path below it.

    The file lies in the new folder, or above it: with `base/src` and `src`, that of `.` is in `base`.
    """
    old, new = os.path.realpath(subject.old), os.path.realpath(subject.new)
    path = real_place(path)
    while not path.startswith(os.path.join(new, "")):
        (old, old_name), (new, new_name) = os.path.split(old), os.path.split(new)
        if old_name != new_name or not new_name:
            return None
    return old, os.path.relpath(path, new)


def _config_edit(subject: TwoPaths, request: Request, used: Config) -> ConfigEdit | None:
    if not os.path.isdir(subject.new):
        return None
    for candidate in config.candidates(request):
        place = _old_place(subject, candidate)
        if place and os.path.lexists(old := os.path.join(*place)):
            if used.path and os.path.realpath(old) == os.path.realpath(used.path):
                return None
            with within(old):
                return parse(read_inside(*place), candidate), used
        if not place and candidate == used.path:
            return None
    return Config(), used


def _compare_docs(revisions: Revisions, subject: TwoPaths | Patch, request: Request, options: Options) -> Report:
    if not (revisions.are_trees or request.sources):  # One pair of maps is quicker than importing what starts git.
        return pipeline.compare(revisions, options)
    from mapdiff.inputs.origins import Origins
    from mapdiff.inputs.repository import Repository

    here = Repository(subject.directory if isinstance(subject, Patch) else ".")
    with Origins(here, request.sources, request.sources_in, request.find_commit) as origins:
        if isinstance(subject, TwoPaths) and revisions.are_trees:
            return pipeline.compare(origins.of_folders(revisions, subject.old, subject.new), options)
        return pipeline.compare(origins.of_files(revisions), options)


def _compare_paths(subject: TwoPaths, request: Request, options: Options) -> Report:
    if subject.build:
        return pipeline.compare_sources(sources_of_folders(subject.old, subject.new, options), options)
    revisions = from_disk(subject.old, subject.new, options.exclude)
    # Annotations are for the repository that mapdiff runs in, even where the docs lie in another checkout.
    if options.annotating and (here := SurroundingCheckout()).paths():
        revisions = revisions._replace(sources=(revisions.sources[OLD], here))
    return _compare_docs(revisions, subject, request, options)


def _compare_patch(subject: Patch, request: Request, options: Options) -> Report:
    from mapdiff.inputs.patch import open_patch

    with open_patch(subject.patch, subject.directory) as revisions:
        report = _compare_docs(revisions, subject, request, options)
    edited = set(map(os.path.basename, config.candidates(request))) & set(map(os.path.basename, revisions.others))
    why = "so what its edit excuses could not be checked; compare the commits with --git"
    warnings = [f"the patch holds only a part of {each}, {why}" for each in edited]
    return report._replace(warnings=(*warnings, *report.warnings))


def case_on_disk(subject: TwoPaths | Patch, request: Request) -> Case:
    used = config.load(request)
    if isinstance(subject, Patch):
        return Case(partial(_compare_patch, subject, request), used)
    return Case(partial(_compare_paths, subject, request), used, partial(_config_edit, subject, request, used))
