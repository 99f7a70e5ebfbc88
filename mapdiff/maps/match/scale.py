"""Whether two boxes could hold the same label."""

from collections.abc import Sequence
from typing import NamedTuple

from mapdiff.maps.parse.areas import Area


class Scale(NamedTuple):
    """How a label's box changed in size. With one toolchain it varies by 1 px, and another font stretches it."""

    changed: bool = False
    width: float = 1
    height: float = 1

    def rough_fit(self, old: Area, new: Area) -> float:
        """1 if two boxes could hold one label in two typefaces, which stretch each label differently. Otherwise 0."""
        narrow, wide = sorted((old.width * self.width, new.width))
        return float(abs(self.width - 1) > 0.04 and narrow >= wide * 0.65)

    def fit(self, old: Area, new: Area) -> float:
        """Near 1 for a good fit, 0 for none."""
        if not self.changed:
            off = abs(old.width - new.width)
            return 1 - off / 16 if off <= 1 and -1 <= old.height - new.height <= 1 else 0
        slack = 3 + new.width * (0.02 + min(abs(self.width - 1), 0.08))
        error = abs(old.width * self.width - new.width) / slack
        as_high = abs(old.height * self.height - new.height) <= 3 + new.height * 0.15
        return 1 - error / 2 if error <= 1 and as_high else 0


SAME_TOOLCHAIN = Scale()


def learn_scale(root: tuple[Area, Area] | None, linked: Sequence[tuple[Area, Area]], *, changed: bool) -> Scale:
    """Tells from matched boxes how a label's size changed. `changed` says that the toolchain is known to differ.

    The root's label is known to be the same. A linked file's is not, as it is spelled as in the #include.
    """
    if root and SAME_TOOLCHAIN.fit(*root):
        linked = [(old, new) for old, new in linked if abs(old.width - new.width) <= 4]
    elif root:
        changed = True
    resized = sum(not SAME_TOOLCHAIN.fit(old, new) for old, new in linked)
    if not changed and (resized < 3 or resized * 2 <= len(linked)):
        return SAME_TOOLCHAIN
    sized = [*linked, root, root] if root else linked
    widths = sorted(new.width / old.width for old, new in sized if old.width) or [1]
    heights = sorted(new.height / old.height for old, new in sized if old.height) or [1]
    return Scale(True, widths[len(widths) // 2], heights[len(heights) // 2])
