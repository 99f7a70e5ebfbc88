"""Names the two compared revisions: the old one and the new one."""

import enum


class Age(enum.IntEnum):
    """Also the index into a pair of things, one for each revision."""

    OLD = 0
    NEW = 1

    @property
    def other(self) -> "Age":
        return OLD if self else NEW


OLD, NEW = AGES = Age.OLD, Age.NEW
