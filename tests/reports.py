"""Reports and their parts, for the tests of the formats."""

from mapdiff.report import Report
from mapdiff.report.basics import Location, Ref
from mapdiff.report.changes import Cause, Finding, FoldedMember, Place
from mapdiff.report.impact import Cycle, Reach, Violation
from tests.synthetic import site

PLACE = Place("a.map", "a.map", "node2", 3, 3)
VERBS = {"includes": "includes", "inherits": "derives from", "calls": "calls", "depends": "depends on"}


def ref(text):
    return Ref(text.strip("<>"), None if text.startswith("<") else f"{text}.html", text)


def at(path, line=7):
    return Location(path, line, in_repository=True)


def reach(header, gained=0, lost=0, *, exact=True, **more):
    return Reach(ref(header), gained, lost, exact, **more)


def cause(source, target, change="added", relation="includes", relations=(), **more):
    """With no source, the target itself is new or deleted, and has these `relations` to what it has `brought`."""
    if not source:
        more["dependencies"] = tuple(zip(relations, more.get("brought", ()), strict=True))
    verb = f"{'now' if change == 'added' else 'no longer'} {VERBS[relation]}"
    text = f"{source} {verb} {target}" if source else f"{'new' if change == 'added' else 'deleted'} {target}"
    found = Cause(change, relation, source and ref(source), ref(target), "proved", text, (), (), PLACE)
    return found._replace(**{"location": at(f"src/{source or target}"), **more})


def finding(name, aspect, noun, **more):
    return Finding("altered", f"{name}: new {aspect}", (), PLACE, aspect, ref(name), ref(name), noun, **more)


def declared(text, name, what, change="altered", members="", **more):
    """A change to a declaration. `members` are the names of what came or went with it."""
    ends = None if change == "added" else ref(name), None if change == "removed" else ref(name)
    inside = tuple(FoldedMember(f"{name}::{each}", f"int {each}") for each in members.split())
    found = Finding(change, text, (), PLACE, "other" if change == "altered" else None, *ends, what=what, members=inside)
    return found._replace(**{"location": at("src/pump.h"), "group": name.partition("::")[0], **more})


def reworded(name, old, new, what="function", **more):
    return declared(f"{name}: new text", name, what, aspect="description", values=(old, new), **more)


def cycle(*path, change="added", **more):
    text = f"{'new' if change == 'added' else 'broken'} include cycle: {' → '.join((*path, path[0]))}"
    return Cycle(change, "includes", tuple(map(ref, path)), text, at(f"src/{path[0]}"), **more)


def violation(*path, rule="light", **more):
    return Violation(rule, tuple(map(ref, path)), f"rule {rule}: {' → '.join(path)}", at(f"src/{path[0]}"), **more)


def report(*changes, **more):
    causes, findings = (tuple(each for each in changes if isinstance(each, kind)) for kind in (Cause, Finding))
    return Report((), causes, findings, (), 0, 0, entities=50)._replace(**more)


def release(count=30):
    """So many of everything, with the calls first and the include of the greatest reach last."""
    numbers = range(count)
    reaches = [reach(f"h{n}.h", gained=n + 2) for n in numbers]
    return report(
        *(cause(f"f{n}()", "g()", relation="calls") for n in numbers),
        *(cause(f"C{n}", "Base", "removed", "inherits") for n in numbers),
        *(cause(f"a{n}.h", f"h{n}.h", reach=(reaches[n],)) for n in numbers),
        *(finding(f"D{n}", "description", "class") for n in numbers),
        reach=tuple(reversed(reaches)),
        cycles=tuple(cycle(f"a{n}.h", f"h{n}.h", cause=2 * count + n) for n in numbers),
        violations=tuple(violation(f"a{n}.h", f"h{n}.h", "<iostream>", cause=2 * count + n) for n in numbers),
        notes=tuple(f"remark {n}" for n in numbers),
        warnings=("the pattern x/* matches nothing",),
    )


def many_changes(count):
    old = {f"file{number}.h": ["vector"] for number in range(count)}
    return site(old), site({name: ["vector", "algorithm"] for name in old})
