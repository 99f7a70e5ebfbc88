"""Bounds on input. Doxygen's own ceiling is 10,000 nodes a graph, and its default is 50."""

from mapdiff.errors import MapdiffError

MAX_FILE_BYTES = 32 * 1024 * 1024
MAX_AREAS = 100_000
MAX_TAGS = 1_000_000
MAX_LINES = 2_000_000


def too_large() -> MapdiffError:
    return MapdiffError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB for one file")


def check_areas(count: int) -> None:
    if count > MAX_AREAS:
        raise MapdiffError(f"more than the limit of {MAX_AREAS:,} areas for one file")


def check_tags(count: int) -> None:
    if count > MAX_TAGS:
        raise MapdiffError(f"more than the limit of {MAX_TAGS:,} tags for one file")
