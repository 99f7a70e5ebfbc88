"""The patterns of a rule: what they match, and which of them match nothing."""

from collections.abc import Iterator, Sequence
from functools import cache

from mapdiff.impact.revision import Revision
from mapdiff.impact.walks import Test
from mapdiff.options import Rule, matcher


def path_test(patterns: Sequence[str]) -> Test:
    """Only a pattern in angle brackets matches an external header, or `net/*` would take in `<linux/net/a.h>`."""
    external = matcher([each for each in patterns if each.startswith("<")])
    own = matcher([each for each in patterns if not each.startswith("<")])
    return cache(lambda path: external(path) if path.startswith("<") else bool(path) and own(path))


def without_allowed(revision: Revision, rule: Rule) -> Revision:
    """The revision less the includes that the rule allows."""
    pairs = [(path_test([source]), path_test([target])) for source, target in rule.allow]

    def counts(source: str, target: str) -> bool:
        return not any(is_from(revision.path(source)) and is_to(revision.path(target)) for is_from, is_to in pairs)

    return Revision(revision, counts) if pairs else revision


def exists(test: Test, revisions: Sequence[Revision], external: bool) -> bool:
    """Whether the path of some file passes, or with `external` that of some included header."""
    return any(
        test(revision.path(each))
        for revision in revisions
        for file in revision.files()
        for each in (revision.includes(file) if external else [file])
    )


def unmatched(rule: Rule, revisions: Sequence[Revision]) -> Iterator[tuple[str, bool]]:
    """Each pattern that matches nothing, and whether it would match in angle brackets."""
    allowed = (pattern for pair in rule.allow for pattern in pair)
    for pattern in dict.fromkeys([*rule.sources, *rule.forbid, *sum(rule.layers, ()), *allowed]):
        if not exists(path_test([pattern]), revisions, external=pattern.startswith("<")):
            yield pattern, exists(path_test([f"<{pattern}>"]), revisions, external=True)
