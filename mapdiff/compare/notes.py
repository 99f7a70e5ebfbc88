"""What happened to maps without being a change to the code, and what could not be seen. Each is said once."""

import os
from collections.abc import Sequence

from mapdiff.report import MapDiff, plural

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
    "partial": "the patch holds only part of the map; run inside the repository, or diff with more context",
    "unlinked-unseen": "external headers have no area in this old dialect, so a change in them is not seen",
    "edges-unseen": "not every edge has an area, so a new edge between old nodes would look like layout",
    "label-unseen": "a new .md5 but no visible change, as after a Doxygen upgrade or a rename to the same width",
}


def _example(maps: Sequence[MapDiff]) -> str:
    """The first changed label, less the directories that both of its forms start with."""
    for attribute, old, new in (each for diff in maps for altered in diff.altered for each in altered.differences):
        if attribute == "label" and old and new:
            start = os.path.commonprefix([old, new]).rfind("/") + 1
            return f"{old[start:]} → {new[start:]}" + ", ..." * (len(maps) > 1)
    return ""


def sentences(maps: Sequence[MapDiff], *, single: bool) -> tuple[str, ...]:
    found = []
    for code, template in NOTES.items():
        if noted := [each for each in maps if code in each.notes]:
            text = template.format(example=_example(noted))
            found.append(text if single else f"{text} ({plural(len(noted), 'map')})")
    return tuple(found)
