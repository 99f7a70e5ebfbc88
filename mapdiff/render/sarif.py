"""SARIF 2.1.0, for GitHub's code scanning and for reviewdog."""

import json
import re
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import quote

from mapdiff.render import annotations, words
from mapdiff.render.annotations import Locate, Spot
from mapdiff.render.json import Object, harmless
from mapdiff.render.markdown import prose
from mapdiff.render.outline import Entry, Item
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.changes import Cause
from mapdiff.report.impact import Cycle, Violation

MOST_RESULTS = 25_000
"""GitHub refuses a run with more."""
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_FOR_REVIEW = "This is a change between the two revisions, for the reviewer to know of. It breaks no rule by itself."


class _Rule(NamedTuple):
    """A kind of result. Code scanning keeps its alerts by the id, so an id must not change."""

    id: str
    title: str
    help: str = _FOR_REVIEW
    level: str = "note"


def _rule(item: Item) -> _Rule:
    if isinstance(item, Violation):
        advice = "Remove the include, or change the rule or its `allow` list in mapdiff's config file."
        return _Rule(f"rule/{item.rule}", f"Breaks the rule: {item.rule}", advice, "error")
    if isinstance(item, Cycle):
        noun = "include" if item.relation == "includes" else "directory"
        if item.change == "removed":
            return _Rule(f"{noun}-cycle/removed", f"Broken {noun} cycle")
        return _Rule(f"{noun}-cycle/added", f"New {noun} cycle", "Remove one of the cycle's includes.", "warning")
    if isinstance(item, Cause):
        noun = words.what_changed(item)
        return _Rule(f"{noun}/{item.change}", f"{noun.capitalize()} {item.change}")
    return _Rule(f"finding/{item.aspect or item.change}", f"Other change: {item.aspect or item.change}")


def _message(*lines: str) -> Object:
    """In SARIF's plain text, braces mark a placeholder and `[a](b)` is a link."""
    text = "\n".join(map(words.printable, lines))
    if "](" in text:
        text = re.sub(r"[][\\]", r"\\\g<0>", text)
    forms = {"text": text, "markdown": "\n\n".join(map(prose, lines))}
    return {name: form.replace("{", "{{").replace("}", "}}") for name, form in forms.items()}


def _descriptor(rule: _Rule) -> Object:
    title = _message(rule.title)["text"]
    return {
        "id": rule.id,
        "shortDescription": {"text": title},
        "fullDescription": {"text": f"{title}. {rule.help}"},
        "help": {"text": rule.help},
        "defaultConfiguration": {"level": rule.level},
    }


def _spot(entry: Entry, report: Report, locate: Locate) -> Spot:
    """Every result needs a file. Outside a repository, that is the path that the report gives."""
    found, item = annotations.spot(entry, report, locate), entry.item
    if found.file:
        return found
    if item.location:
        return annotations.in_source(item, item.location)
    change = annotations.change_behind(entry, report)
    return Spot(change.place.file, change.place.new_line) if change else Spot()


def _location(spot: Spot) -> Object:
    """Code scanning wants a region, so the start of the file stands for the file as a whole."""
    region = {"startLine": spot.line or 1, "startColumn": 1, "endLine": spot.line or 1, "endColumn": 1}
    uri = quote(spot.file or ".", errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _invocation(report: Report, left_out: int) -> Object:
    said = [("error", f"{each.path}: {each.error}") for each in report.errors]
    said += [("warning", f"{plural(left_out, 'more result')} left out, to stay within GitHub's limit")] * (left_out > 0)
    said += [("warning", each) for each in report.warnings]
    said += [("note", each) for each in (words.verdict(report), *report.notes)]
    return {
        "executionSuccessful": not report.errors,
        "toolExecutionNotifications": [{"level": level, "message": _message(text)} for level, text in said],
    }


def render(report: Report, locate: Locate, *, version: str, fail_on: Collection[str] = ()) -> str:
    """Results have no fingerprints: GitHub's upload action works them out from the source lines."""
    entries = annotations.entries(report)
    rules: dict[_Rule, int] = {}
    results = []
    for entry in entries[:MOST_RESULTS]:
        item, rule = entry.item, _rule(entry.item)
        result = {
            "ruleId": rule.id,
            "ruleIndex": rules.setdefault(rule, len(rules)),
            "level": "error" if annotations.fails(item, fail_on) else rule.level,
            "message": _message(annotations.headline(item), *words.consequences(item)),
            "locations": [_location(_spot(entry, report, locate))],
        }
        results.append(result)
    run = {
        "tool": {"driver": {"name": "mapdiff", "version": version, "rules": [_descriptor(rule) for rule in rules]}},
        "invocations": [_invocation(report, len(entries) - MOST_RESULTS)],
        "results": results,
    }
    return harmless(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)) + "\n"
