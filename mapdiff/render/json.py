"""For programs. schema.json, beside this file, describes every field."""

import json
from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any

from mapdiff.report import Report, changes, impact, maps

SCHEMA = 1
Object = dict[str, Any]

_CHANGE = "change text what breaking is_private in_source details maps members location place"
_CHAIN = "location text cause conditions includes"
_HEADER = "header.name header.href header.text"
# Each word is `key=attribute`, or an attribute whose last part is the key. Any other value gives all of its fields.
_FIELDS: dict[type, str] = {
    Report: "real_changes same skipped entities notes warnings set_aside left_out unchecked from_sources changed_pages "
    "at docs cost doxygen_warnings rules=debts violations excused fixed cycles causes findings reach chains headers "
    "cuts maps built_from",
    changes.Cause: f"{_CHANGE} relation certainty conditional from=source to=target brought reach weight pages",
    changes.Finding: f"{_CHANGE} old new pages aspect values",
    changes.Place: "map id line",
    impact.Cut: "from=source to=target location cost conditions own_header",
    impact.HeaderCost: f"{_HEADER} sources cost",
    impact.Chain: "change conditions",
    impact.Cycle: f"change relation {_CHAIN}",
    impact.Debt: "name=rule remaining",
    impact.PlacedInclude: "from=source to=target location",
    impact.Reach: f"{_HEADER} gained lost exact always sources",
    impact.Violation: f"rule {_CHAIN} level",
    maps.Alteration: "id old_id line ref.name ref.href differences real",
    maps.EdgeChange: "from=from_id to=to_id from_name=source.name to_name=target.name line cause",
    maps.MapDiff: "path old_path status kind subject file partial added removed altered edges_added edges_removed "
    "moved resized renumbered notes error nodes",
    maps.NodeChange: "id line ref.name ref.href via cause capped",
    maps.Via: "id ref.name ref.href certainty",
}
# The fields that are a plain pair in the report, each with the keys of its two halves.
_HALVES = dict.fromkeys(("built_from", "pages", "values", "nodes"), ("old", "new"))
_HALVES |= dict.fromkeys(("always", "sources"), ("gained", "lost"))


def _path(item: impact.Chain | impact.Cycle | impact.Violation) -> Object:
    """The names are bare, but have the folders that tell two files of one name apart."""
    return {"path": [ref.text if not ref.name or ref.text.endswith(f"/{ref.name}") else ref.name for ref in item.path]}


def _of_cause(cause: changes.Cause) -> Object:
    found: Object = {"signature": cause.signature or None}
    if not cause.source:
        found["brought"] = [{**target._asdict(), "relation": relation} for relation, target in cause.dependencies]
    return found


# The fields that JSON gives in another form than the report has them.
_DERIVED: dict[type, Callable[[Any], Object]] = {
    **dict.fromkeys((impact.Chain, impact.Cycle, impact.Violation), _path),
    changes.Cause: _of_cause,
    changes.Finding: lambda finding: {"aspect": finding.aspect or ("other" if finding.change == "altered" else None)},
}


@cache
def _keys_and_getter(kind: Any) -> tuple[list[str], Callable[[object], Any]]:
    fields = _FIELDS[kind].split() if kind in _FIELDS else kind._fields
    keys = [field.partition("=")[0].rpartition(".")[2] for field in fields]
    return keys, attrgetter(*(field.rpartition("=")[2] for field in fields))


def _plain(value: tuple[Any, ...], name: str = "") -> Any:
    """Makes an object of each named tuple in the value. `name` is that of the field which holds it."""
    if name in _HALVES:
        return dict(zip(_HALVES[name], value, strict=True))
    kind = type(value)
    if kind is tuple:
        return list(map(_plain, value)) if isinstance(value[0], tuple) else value
    keys, getter = _keys_and_getter(kind)
    pairs = zip(keys, getter(value), strict=True)
    found = {key: _plain(each, key) if each and isinstance(each, tuple) else each for key, each in pairs}
    return found | _DERIVED[kind](value) if kind in _DERIVED else found


def _matches(diff: maps.MapDiff) -> list[Object]:
    return [
        {"id": new.id, "old_id": old.id, "line": new.line, "old_line": old.line, "name": new.ref.name, "rule": new.rule}
        for old, new in diff.matches
    ]


def _written(value: object) -> str:
    """A list of objects has one to a line: it diffs and greps well, and only the compact form has a fast encoder."""
    if not isinstance(value, list):
        return json.dumps(value)
    return "[\n    " + ",\n    ".join(map(json.dumps, value)) + "\n  ]"


def harmless(text: str) -> str:
    """The same to a JSON reader, but not a command to a CI runner that scans the log."""
    return text.replace("##[", "##\\u005b")


def render(report: Report, *, verbose: bool = False) -> str:
    found = {"schema": SCHEMA, **_plain(report)}
    if verbose:
        for each, diff in zip(found["maps"], report.maps, strict=True):
            each["matches"] = _matches(diff)
    return harmless("{\n" + ",\n".join(f'  "{key}": {_written(value)}' for key, value in found.items()) + "\n}\n")
