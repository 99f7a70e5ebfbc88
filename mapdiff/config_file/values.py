"""Checks single keys and values of the config file. Each error says what belongs there."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from mapdiff.errors import MapdiffError

Table = Mapping[str, Any]
TOP_KEYS = "exclude", "ignore", "kind", "fail-on", "cost", "public", "rule", "build"


def shown(value: object) -> str:
    """A value for a message: a text by its start, anything else by its type."""
    if isinstance(value, str):
        return repr(value if len(value) <= 60 else value[:60] + "…")
    types = {bool: "true or false", int: "a number", float: "a number", list: "a list", dict: "a table"}
    return types.get(type(value), f"a {type(value).__name__}")


def check_choice(name: str, value: object, allowed: Collection[str]) -> None:
    if not isinstance(value, str) or value not in allowed:
        raise MapdiffError(f"{name} is {shown(value)}, and must be one of: {', '.join(allowed)}")


def check_keys(table: Table, known: Sequence[str]) -> None:
    """Refuses an unknown key. One of the file's own, written below a table's header, gets a message of its own."""
    for key in table:
        if key in known:
            continue
        if key in TOP_KEYS:
            raise MapdiffError(f"the key {key} belongs at the top of the file, above the first [table]")
        raise MapdiffError(f"unknown key {shown(key)}; the keys are: {', '.join(known)}")


def flag(table: Table, key: str) -> bool:
    if not isinstance(value := table.get(key, False), bool):
        raise MapdiffError(f"{key} is {shown(value)}, and must be true or false, without quotes")
    return value


def text(key: str, value: object) -> str:
    if not isinstance(value, str):
        raise MapdiffError(f"{key} has {shown(value)} where a text in quotes belongs")
    if not value.strip():
        raise MapdiffError(f"{key} has an empty text")
    if re.search(r"[\x00-\x1f]", value):  # As "src\third_party" has, where TOML reads a tab.
        raise MapdiffError(f"{key} has a control character in {shown(value)}; write paths with / and not \\")
    return value


def listed(table: Table, key: str) -> list[object]:
    if not isinstance(values := table.get(key, []), list):
        raise MapdiffError(f'{key} is {shown(values)}, and must be a list, as in {key} = ["one", "two"]')
    return values


def texts(table: Table, key: str) -> tuple[str, ...]:
    return tuple(text(key, value) for value in listed(table, key))
