"""Checks the rules of the config file. Only what the old revision did not have breaks a rule."""

from collections.abc import Iterator

from mapdiff.errors import MapdiffError
from mapdiff.impact import bans, cycles, sentences
from mapdiff.impact.directories import Directories
from mapdiff.impact.patterns import path_test, unmatched, without_allowed
from mapdiff.impact.revision import Direction, Edge
from mapdiff.options import Rule
from mapdiff.report.basics import Location, Ref
from mapdiff.report.impact import Violation


def violations(rule: Rule, forwards: Direction) -> list[Violation]:
    if not (forwards.before.has_evidence() and forwards.after.has_evidence()):
        raise MapdiffError(sentences.no_evidence(rule))
    judged = forwards._replace(
        before=without_allowed(forwards.before, rule), after=without_allowed(forwards.after, rule)
    )
    found = _of_cycles(rule, judged) if rule.cycles else _of_bans(rule, judged)
    return [sentences.with_rule(rule, each) for each in found]


def warnings(rule: Rule, forwards: Direction) -> Iterator[str]:
    """What may have kept the rule from finding a violation."""
    _, old, new, added = forwards
    for pattern, lacks_brackets in unmatched(rule, (new, old)):
        yield sentences.unmatched_pattern(rule, pattern, lacks_brackets)
    if rule.cycles == "directories" and len(Directories(new).files) < 2:
        yield sentences.one_directory(rule)
    names_external = any(pattern.startswith("<") for pattern in rule.forbid)
    if not forwards.is_exact() or (names_external and not all(new.path(target) for _, target in added)):
        yield sentences.incomplete(rule)


def _of_bans(rule: Rule, judged: Direction) -> Iterator[Violation]:
    """One for each include that is to blame."""
    _, old, new, _ = judged
    rule_bans = bans.bans_of(rule)
    chains = {edge: list(edge) for edge in bans.direct(old, new, rule_bans)}
    if rule.indirect:
        chains = dict(bans.indirect(old, new, rule_bans)) | chains
    for edge, files in sorted(chains.items(), key=lambda item: [*map(new.path, item[1])]):
        text = sentences.forbidden_chain(rule, [new.path(file) or new.ref(file).text for file in files])
        yield _violation(rule, judged, edge, tuple(map(new.ref, files)), text)


def _of_cycles(rule: Rule, judged: Direction) -> Iterator[Violation]:
    _, old, new, added = judged
    binds = path_test(rule.sources or ["*"])
    edges = [(file, each) for file in new.files() if binds(new.path(file)) for each in new.includes(file)]
    # An include that was written just now is a better place to point at than one whose file only moved.
    edges.sort(key=lambda edge: edge not in added)
    if rule.cycles == "files":
        known = {(file, each) for file in old.files() for each in old.includes(file)}
        found = cycles.among_files(judged, [edge for edge in edges if edge not in known])
    else:
        found = cycles.among_directories(judged, edges)
    for path, edge in found:
        violation = _violation(rule, judged, edge, path, sentences.forbidden_cycle(rule, path))
        yield violation._replace(cycle="includes" if rule.cycles == "files" else "depends")


def _violation(rule: Rule, judged: Direction, edge: Edge, path: tuple[Ref, ...], text: str) -> Violation:
    _, old, new, added = judged
    if include := added.get(edge):
        return Violation(rule.name, path, text, include.location or Location(new.path(edge[0])), include.cause)
    moves = [(old.path(file), new.path(file)) for file in edge if old.path(file) != new.path(file)]
    return Violation(rule.name, path, text + sentences.after_moves(moves), Location(new.path(edge[0])))
