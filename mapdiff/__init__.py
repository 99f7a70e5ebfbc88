"""Report the edits behind a change of Doxygen docs or of sources, what follows from them, and broken rules.

The names in `__all__` are the whole public interface; docs/json-and-api.md describes them.
"""

from typing import TYPE_CHECKING

__version__ = "0.1.0"
__all__ = ["MapdiffError", "Report", "compare_git", "compare_patch", "compare_paths", "survey"]

if TYPE_CHECKING:
    from mapdiff.api import compare_git, compare_patch, compare_paths, survey
    from mapdiff.errors import MapdiffError
    from mapdiff.report import Report
else:

    def __getattr__(name: str) -> object:
        """Imports on first use, so that the commands can switch the garbage collector off before any import."""
        if name not in __all__:
            raise AttributeError(f"module 'mapdiff' has no attribute {name!r}")
        from mapdiff import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
