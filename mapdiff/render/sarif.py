"""SARIF 2.1.0, for GitHub's code scanning and for reviewdog."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import quote

from mapdiff.render import annotations, headline, words
from mapdiff.render.annotations import Annotation, Category, Locate
from mapdiff.render.json import Object, harmless
from mapdiff.render.markdown import prose
from mapdiff.report import Report
from mapdiff.report.basics import Location, plural

MOST_RESULTS = 25_000
"""GitHub refuses a run with more."""
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def _message(*lines: str) -> Object:
    """In SARIF's plain text, braces mark a placeholder and `[a](b)` is a link."""
    text = "\n".join(map(words.printable, lines))
    if "](" in text:
        text = re.sub(r"[][\\]", r"\\\g<0>", text)
    forms = {"text": text, "markdown": "\n\n".join(map(prose, lines))}
    return {name: form.replace("{", "{{").replace("}", "}}") for name, form in forms.items()}


def _descriptor(kind: Category) -> Object:
    title = _message(kind.title)["text"]
    return {
        "id": kind.id,
        "shortDescription": {"text": title},
        "fullDescription": {"text": f"{title}. {kind.help}"},
        "help": {"text": kind.help},
        "defaultConfiguration": {"level": kind.level},
    }


def _location(place: Location) -> Object:
    """Code scanning wants a file and a region, so the start of the file stands for the file as a whole."""
    region = {"startLine": place.line or 1, "startColumn": 1, "endLine": place.line or 1, "endColumn": 1}
    uri = quote(place.path, errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _results(found: Sequence[Annotation], rule_ids: Sequence[str]) -> Iterator[Object]:
    """GitHub's upload makes each result's fingerprint from its source line, and warns of each that is given.

    So a result gets its own only if it has no line, as a removal, or shares its line with another of its kind.
    """
    on_line, seen = Counter((each.kind.id, each.place) for each in found), Counter[str]()
    for each in found:
        path = each.place and each.place.path
        digest = hashlib.sha256(json.dumps([each.kind.id, path, each.sentence]).encode()).hexdigest()[:16]
        seen[digest] += 1
        result: Object = {"ruleId": each.kind.id, "ruleIndex": rule_ids.index(each.kind.id), "level": each.level}
        result |= {"message": _message(*each.message), "locations": [_location(each.place or Location("."))]}
        if not (each.place and each.place.line) or on_line[each.kind.id, each.place] > 1:
            result["partialFingerprints"] = {"primaryLocationLineHash": f"{digest}:{seen[digest]}"}
        yield result


def _invocation(report: Report, left_out: int, *, verbose: bool) -> Object:
    """A file that was not compared is a result. Were the run called a failure, GitHub would refuse all the others."""
    said = [("error", text) for text in headline.asides(report)["not compared"]]
    if left_out:
        said.append(("warning", f"{plural(left_out, 'more result')} left out, to stay within GitHub's limit"))
    said += [("warning", each) for each in report.warnings]
    notes = headline.line(report), *annotations.remarks(report, verbose=verbose), *report.notes
    said += [("note", each) for each in notes]
    return {
        "executionSuccessful": True,
        "toolExecutionNotifications": [{"level": level, "message": _message(text)} for level, text in said],
    }


def render(
    report: Report, locate: Locate, *, version: str, fail_on: Collection[str] = (), verbose: bool = False
) -> str:
    found = list(annotations.of_report(report, locate, fail_on, verbose=verbose))
    kept = found[:MOST_RESULTS]
    kinds = {each.kind.id: each.kind for each in kept}
    run = {
        "tool": {"driver": {"name": "mapdiff", "version": version, "rules": [*map(_descriptor, kinds.values())]}},
        "invocations": [_invocation(report, len(found) - len(kept), verbose=verbose)],
        "results": list(_results(kept, list(kinds))),
    }
    return harmless(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)) + "\n"
