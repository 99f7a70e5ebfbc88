"""Compare revisions of Doxygen and Graphviz image maps, and report the real changes apart from layout.

The names in `__all__` are the whole public interface; docs/json-and-api.md describes them.
"""

from mapdiff.api import compare_git, compare_patch, compare_paths
from mapdiff.errors import MapdiffError
from mapdiff.report import Report

__version__ = "0.1.0"
__all__ = ["MapdiffError", "Report", "compare_git", "compare_patch", "compare_paths"]
