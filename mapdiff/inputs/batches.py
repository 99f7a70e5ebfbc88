"""Which blobs a partial clone fetches together.

Each fetch is a round trip to the server, and nobody knows in advance which files a comparison will read. So the first
read of a file fetches all that are like it. That takes a few fetches for any number of maps, and leaves the rest of the
repository where it is.
"""

import re

from mapdiff.inputs.listing import GitFiles
from mapdiff.inputs.revision import differing, has_docs_suffix, suffix

# With CREATE_SUBDIRS, Doxygen spreads one site over folders such as d3/d4f/.
_NAME_IN_SITE = re.compile(r"(?:(?<![^/])d[0-9a-f]/d[0-9a-f]{2}/)?(?<![^/])[^/]*$")


def _is_docs_text(path: str) -> bool:
    return has_docs_suffix(path) and suffix(path) != ".png"


def batch(path: str, old: GitFiles, new: GitFiles) -> set[str]:
    """The ids of the files that are like this one, in both listings."""
    changed = differing(old.files, new.files)
    changed_sites = tuple({_NAME_IN_SITE.sub("", each) for each in changed if _is_docs_text(each)})

    def likeness(each: str) -> tuple[str, str]:
        if each in changed:
            return "changed", "docs" if _is_docs_text(each) else "other"
        place = "in a changed site" if each.startswith(changed_sites) else "elsewhere"
        return place, "docs" if _is_docs_text(each) else suffix(each)

    wanted = likeness(path)
    return {
        name
        for side in (old, new)
        for each, name in side.files.items()
        if each not in side.on_disk and likeness(each) == wanted
    }
