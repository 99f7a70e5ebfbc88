"""For programs. schema.json, beside this file, describes every field."""

import json
from collections.abc import Sequence
from typing import Any

from mapdiff.render.effects import own_dependencies
from mapdiff.report import Report
from mapdiff.report.basics import Location, Ref
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.cost import Cut, HeaderCost
from mapdiff.report.docs import DocsCheck
from mapdiff.report.impact import Chain, Cycle, PlacedInclude, Reach, Violation
from mapdiff.report.maps import Alteration, EdgeChange, MapDiff, NodeChange

SCHEMA = 1
Object = dict[str, Any]


def _fields(value: object, names: str) -> Object:
    """The fields that JSON gives just as the report has them."""
    return {name: getattr(value, name) for name in names.split()}


def _sides(pair: Sequence[object]) -> Object:
    return {"old": pair[0], "new": pair[1]}


def _ref(ref: Ref) -> Object:
    return {"name": ref.name, "href": ref.href}


def _described(ref: Ref) -> Object:
    """Two files can share a name, and without docs they have no link to tell them apart."""
    return {**_ref(ref), "text": ref.text}


def _node(node: NodeChange) -> Object:
    via = node.via and {"id": node.via.id, **_ref(node.via.ref), "certainty": node.via.certainty}
    return {"id": node.id, "line": node.line, **_ref(node.ref), "via": via, "cause": node.cause, "capped": node.capped}


def _edge(edge: EdgeChange) -> Object:
    names = {"from_name": edge.source.name, "to_name": edge.target.name}
    return {"from": edge.from_id, "to": edge.to_id, **names, "line": edge.line, "cause": edge.cause}


def _altered(each: Alteration) -> Object:
    differences = [difference._asdict() for difference in each.differences]
    area = {"id": each.id, "old_id": each.old_id, "line": each.line}
    return {**area, **_ref(each.ref), "differences": differences, "real": each.real}


def _matches(diff: MapDiff) -> list[Object]:
    if not diff.old or not diff.new:
        return []
    pairs = ((diff.old.boxes[box.partner], box) for box in diff.new.boxes if box.partner is not None)
    return [
        {"id": new.id, "old_id": old.id, "line": new.line, "old_line": old.line, "name": new.ref.name, "rule": new.rule}
        for old, new in pairs
        if old.line and new.line
    ]


def _map(diff: MapDiff, *, verbose: bool) -> Object:
    return {
        **_fields(diff, "path old_path status kind subject file partial"),
        "nodes": _sides(diff.nodes),
        "added": [_node(each) for each in diff.added],
        "removed": [_node(each) for each in diff.removed],
        "altered": [_altered(each) for each in diff.altered],
        "edges_added": [_edge(each) for each in diff.edges_added],
        "edges_removed": [_edge(each) for each in diff.edges_removed],
        **_fields(diff, "moved resized renumbered notes error"),
        **({"matches": _matches(diff)} if verbose else {}),
    }


def _location(location: Location | None) -> Object | None:
    return location._asdict() if location else None


def _names(path: Sequence[Ref]) -> list[str]:
    """Bare, but with the folders that tell two files of one name apart."""
    return [ref.text if not ref.name or ref.text.endswith(f"/{ref.name}") else ref.name for ref in path]


def _reach(reach: Reach) -> Object:
    return {
        **_described(reach.header),
        **_fields(reach, "gained lost exact"),
        "always": {"gained": reach.always[0], "lost": reach.always[1]},
        "sources": {"gained": reach.sources[0], "lost": reach.sources[1]},
    }


def _brought(cause: Cause) -> list[Object]:
    if cause.source:
        return [_described(each) for each in cause.brought]
    return [{**_described(target), "relation": relation} for relation, target in own_dependencies(cause)]


def _change(change: Cause | Finding) -> Object:
    """What causes and findings share."""
    return {
        **_fields(change, "change text what breaking is_private in_source details maps"),
        "members": [each._asdict() for each in change.members],
        "location": _location(change.location),
        "pages": _sides(change.pages),
        "place": _fields(change.place, "map id line"),
    }


def _cause(cause: Cause) -> Object:
    return {
        **_change(cause),
        **_fields(cause, "relation certainty conditional"),
        "from": cause.source and _described(cause.source),
        "to": _described(cause.target),
        "signature": cause.signature or None,
        "brought": _brought(cause),
        "reach": [_reach(each) for each in cause.reach],
        "weight": cause.weight and cause.weight._asdict(),
    }


def _finding(finding: Finding) -> Object:
    return {
        **_change(finding),
        "aspect": finding.aspect or ("other" if finding.change == "altered" else None),
        "old": finding.old and _described(finding.old),
        "new": finding.new and _described(finding.new),
        "values": finding.values and _sides(finding.values),
    }


def _include(include: PlacedInclude | Cut) -> Object:
    return {
        "from": _described(include.source),
        "to": _described(include.target),
        "location": _location(include.location),
    }


def _consequence(item: Cycle | Violation) -> Object:
    return {
        "path": _names(item.path),
        "location": _location(item.location),
        **_fields(item, "text cause conditions"),
        "includes": [_include(each) for each in item.includes],
    }


def _violation(violation: Violation) -> Object:
    return {"rule": violation.rule, **_consequence(violation), "level": violation.level}


def _cycle(cycle: Cycle) -> Object:
    return {"change": cycle.change, "relation": cycle.relation, **_consequence(cycle)}


def _chain(chain: Chain) -> Object:
    return {"change": chain.change, "path": _names(chain.path), "conditions": chain.conditions}


def _docs(docs: DocsCheck) -> Object:
    return {
        **docs._asdict(),
        "stale": [each._asdict() for each in docs.stale],
        "sites": [each._asdict() for each in docs.sites],
    }


def _header(header: HeaderCost) -> Object:
    return {**_described(header.header), "sources": header.sources, "cost": header.cost}


def _cut(cut: Cut) -> Object:
    return {**_include(cut), "cost": cut.cost, "conditions": cut.conditions, "own_header": cut.own_header}


def _list(items: list[Object]) -> str:
    """One item to a line: it diffs and greps well, and only the compact form has a fast encoder."""
    return "[\n    " + ",\n    ".join(map(json.dumps, items)) + "\n  ]" if items else "[]"


def harmless(text: str) -> str:
    """The same to a JSON reader, but not a command to a CI runner that scans the log."""
    return text.replace("##[", "##\\u005b")


def render(report: Report, *, verbose: bool = False) -> str:
    values = {
        "schema": SCHEMA,
        **_fields(report, "real_changes same skipped entities notes warnings set_aside left_out unchecked"),
        **_fields(report, "from_sources changed_pages at"),
        "built_from": _sides(report.built_from),
        "docs": report.docs and _docs(report.docs),
        "cost": report.cost and report.cost._asdict(),
    }
    lists: dict[str, list[Object]] = {
        "doxygen_warnings": [{"text": text, "location": _location(at)} for text, at in report.doxygen_warnings],
        "rules": [{"name": each.rule, "remaining": each.remaining} for each in report.debts],
        "violations": [_violation(each) for each in report.violations],
        "excused": [_violation(each) for each in report.excused],
        "fixed": [_violation(each) for each in report.fixed],
        "cycles": [_cycle(each) for each in report.cycles],
        "causes": [_cause(each) for each in report.causes],
        "findings": [_finding(each) for each in report.findings],
        "reach": [_reach(each) for each in report.reach],
        "chains": [_chain(each) for each in report.chains],
        "headers": [_header(each) for each in report.headers],
        "cuts": [_cut(each) for each in report.cuts],
        "maps": [_map(each, verbose=verbose) for each in report.maps],
    }
    lines = [f'  "{name}": {json.dumps(value)}' for name, value in values.items()]
    lines += (f'  "{name}": {_list(items)}' for name, items in lists.items())
    return harmless("{\n" + ",\n".join(lines) + "\n}\n")
