"""What happened to maps without being a change to the code, and what could not be seen. Each is said once."""

from collections.abc import Sequence

from mapdiff.report import MapDiff, plural

NOTES = {
    "renamed": "{maps} renamed or renumbered",
    "moved-subject": "{maps} of a file or class with a new path: {example}",
    "relinked": "{maps} with links to renamed pages",
    "reordered": "{maps} with the same nodes in another order, as after reordering #include lines",
    "capped": "{maps} with nodes likely let in or pushed out by Doxygen's node or depth limit",
    "too-big": "{maps} on one side only, likely too big for Doxygen to draw on the other",
    "switched": "{maps} of a kind that the other side lacks altogether, as after a change of setting",
    "empty": "{maps} on one side only, with no linked node",
    "dialect": "{maps} changed dialect; nodes and edges that only one dialect holds were not compared",
    "partial": "the patch holds only part of {maps}; run inside the repository, or diff with more context, to see all",
    "unlinked-unseen": "{maps} from an old Doxygen, which writes no area for an external header",
    "edges-unseen": "{maps} cannot show every edge, so a new edge between old nodes would look like layout",
    "label-unseen": "{maps} with no visible change but a new .md5, as after a Doxygen upgrade or a same-width rename",
}


def sentences(maps: Sequence[MapDiff], *, single: bool) -> tuple[str, ...]:
    found = []
    for code, template in NOTES.items():
        if noted := [each for each in maps if code in each.notes]:
            labels = (
                one
                for each in noted
                for altered in each.altered
                for one in altered.differences
                if one.attribute == "label"
            )
            label = next(labels, None) if code == "moved-subject" else None
            example = f"{label.old} → {label.new}" + (", ..." if len(noted) > 1 else "") if label else ""
            found.append(template.format(maps="this map" if single else plural(len(noted), "map"), example=example))
    return tuple(found)
