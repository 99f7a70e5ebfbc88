"""What the code can say of an edit."""

import enum


class Verdict(enum.Enum):
    CONFIRMED = enum.auto()
    REFUTED = enum.auto()
    SILENT = enum.auto()
