#!/usr/bin/env python3
"""Score mapdiff's real changes against the edits that were made to the source. See README.md.

Exits 1 if a figure, pooled over the cases, misses its target.
"""

import argparse
import json
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FIGURES = ["true", "found", "silent", "located", "reach", "cycles"]
TARGETS = {
    "dot": {"true": 0.99, "found": 0.99, "silent": 1.0, "located": 0.98, "reach": 0.99, "cycles": 1.0},
    "site": {"true": 0.98, "found": 0.97, "silent": 1.0, "located": 0.98, "reach": 0.99, "cycles": 1.0},
    "maps": {"true": 0.93, "found": 0.85, "silent": 1.0},
    "build": {"true": 0.99, "found": 0.99, "silent": 1.0, "located": 1.0, "reach": 1.0, "cycles": 1.0},
}
NOUNS = {"includes": "file", "calls": "function", "inherits": "class", "uses": "class", "depends": "directory"}
UNLISTED = "field", "variable", "enum", "enumerator", "alias", "macro", "concept", "page"
"""The answers hold no edits to these kinds of thing, so a line about one is not judged."""
ALSO_TRUE = {"uml-new-base": ["+ function lift"], "calls-drawn-twice": ["~ handleCommand"]}
"""By case, the true lines that its answer lacks, since no graph draws them."""


def bare(name, relation):
    """A file without its folders; a class or function without scope, template arguments or parameters."""
    if name is None:
        return "?"
    if relation in ("includes", "depends"):
        return name.rstrip("/").rpartition("/")[2]
    while name != (shorter := re.sub(r"<[^<>]*>|\([^()]*\)", "", name)):
        name = shorter
    return re.split(r"::|\.", name.strip())[-1]


def claims(report):
    """Each real change in the form of truth.json, with its entry."""
    for cause in report["causes"]:
        sign, relation = "+" if cause["change"] == "added" else "-", cause["relation"]
        target = bare(cause["to"]["name"], relation)
        if cause["from"]:
            yield f"{sign} {bare(cause['from']['name'], relation)} {relation} {target}", cause
        else:
            yield f"{sign} {NOUNS.get(relation, 'node')} {target}", cause
    for finding in report["findings"]:
        yield ("~ " if finding["change"] == "altered" else "? ") + finding["text"], finding


def fits(claim, edit, mode):
    """`<x>` in an edit is a name that maps alone do not give, and `~ a b` any alteration whose text names a and b."""
    if edit[0] == "~":
        return claim[0] == "~" and all(
            re.search(rf"(?<!\w){re.escape(word)}(?!\w)", claim) for word in edit.split()[1:]
        )
    if edit[0] == "?":
        return all(word in claim for word in edit.split()[1:])
    return claim == re.sub("[<>]", "", edit) or (mode == "maps" and claim == re.sub("<.*>", "?", edit))


def judge(report, truth, mode):
    """Yields (figure, good, what)."""
    unseen = truth.get("unseen", {}).get(mode, [])
    waiting = [(edit, edit not in unseen) for edit in truth["edits"]] + [(e, False) for e in truth.get("optional", [])]
    places = list(truth.get("lines", []))
    said = [
        (claim, entry)
        for claim, entry in claims(report)
        if entry.get("what") not in UNLISTED or any(fits(claim, edit, mode) for edit, _ in waiting)
    ]
    for claim, entry in said:
        match = next((each for each in waiting if fits(claim, each[0], mode)), None)
        yield "true", bool(match), f"said: {entry['text']}"
        if not match:
            continue
        waiting.remove(match)
        if match[1]:
            yield "found", True, ""
        for edit, path, line in places:
            if edit == match[0] and (mode == "build" or path.endswith(".h")):  # only headers have listings by default
                got = entry.get("location") or {}
                yield (
                    "located",
                    got.get("line") == line and got["path"].endswith(path),
                    f"{edit}: {got}, not {path}:{line}",
                )
    yield from (("found", False, f"missed: {edit}") for edit, required in waiting if required)
    if not truth["edits"] and not truth.get("optional"):
        yield "silent", not said, f"{len(said)} real changes"
    if "reach" in truth:
        got = Counter((bare(e["name"], "includes"), e["gained"], e["lost"]) for e in report.get("reach", []))
        got = Counter({key: count for key, count in got.items() if key[0] != "zstd.h"})
        wanted = Counter(map(tuple, truth["reach"]))
        for side, other, word in ((got, wanted, "said"), (wanted, got, "missed")):
            yield from (("reach", other[key] >= side[key], f"{word}: {key}") for key in side.elements())
        rings = [
            {bare(name, "includes") for name in each["path"]}
            for each in report.get("cycles", [])
            if each["change"] == "added" and each["relation"] == "includes"
        ]
        if rings or truth["cycles"]:
            inside = all(len(ring) > 1 and any(ring <= set(group) for group in truth["cycles"]) for ring in rings)
            yield "cycles", inside and len(rings) == len(truth["cycles"]), f"{rings}, not within {truth['cycles']}"


def two_commits(case):
    repository = case / "repository"
    repository.mkdir()
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run([*git, "init", "-q"], check=True)
    for side in ("old", "new"):
        shutil.rmtree(repository / "src", ignore_errors=True)
        shutil.copytree(case / f"src-{side}", repository / "src", copy_function=shutil.copy)
        subprocess.run([*git, "add", "-A"], check=True)
        subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", side], check=True)
    return repository


def run(archive, modes, command):
    """Each mode's verdicts. The modes come in the order of TARGETS, and each sees fewer files than the last."""
    verdicts = {}
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(archive) as tar:
        tar.extractall(scratch, filter="data")
        (case,) = Path(scratch).iterdir()
        truth = json.loads((case / "truth.json").read_text())
        truth["optional"] = truth.get("optional", []) + ALSO_TRUE.get(case.name, [])
        for mode in (mode for mode in modes if mode in truth["modes"]):
            for path in (path for side in ("old", "new") for path in (case / side).rglob("*") if path.is_file()):
                if (mode == "site" and path.suffix == ".dot") or (mode == "maps" and path.suffix != ".map"):
                    path.unlink()
            where, args = (
                (two_commits(case), ["--git", "HEAD~1..HEAD", "--build"]) if mode == "build" else (case, ["old", "new"])
            )
            done = subprocess.run([*command, *args, "--format", "json"], cwd=where, capture_output=True, text=True)
            if done.returncode:
                verdicts[mode] = [
                    (figure, False, f"exit {done.returncode}: {done.stderr.strip()[-120:]}")
                    for figure in ("true", "found")
                ]
            else:
                verdicts[mode] = list(judge(json.loads(done.stdout), truth, mode))
    return verdicts


def main():
    here = Path(__file__).parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", nargs="*", type=Path, default=sorted(here.glob("edits/*/*.tar.xz")))
    parser.add_argument("--command", default="mapdiff", help="how to start mapdiff")
    parser.add_argument("--mode", choices=TARGETS, action="append")
    parser.add_argument("--figure", choices=FIGURES, action="append", help="judge only these")
    parser.add_argument("--faults", action="store_true", help="list each miss")
    args = parser.parse_args()
    if not args.archives:
        parser.error("no archives")
    modes, figures = [mode for mode in TARGETS if mode in (args.mode or TARGETS)], args.figure or FIGURES
    program, *rest = shlex.split(args.command)
    command = [Path(shutil.which(program) or program).absolute(), *rest]
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda archive: run(archive, modes, command), args.archives))
    short = []
    print(f"{'':18}" + "".join(f"{figure:>16}" for figure in figures))
    for group in dict.fromkeys(archive.parent.name for archive in args.archives):
        for mode in modes:
            verdicts = [
                (archive.name.removesuffix(".tar.xz"), *each)
                for archive, result in zip(args.archives, results, strict=False)
                if archive.parent.name == group
                for each in result.get(mode, [])
                if each[0] in figures and each[0] in TARGETS[mode]
            ]
            tries, hits = Counter(each[1] for each in verdicts), Counter(each[1] for each in verdicts if each[2])
            if verdicts:
                cells = (f"{hits[f] / tries[f]:.3f} of {tries[f]}" if tries[f] else "-" for f in figures)
                print(f"{group + ' ' + mode:18}" + "".join(f"{cell:>16}" for cell in cells))
            for name, figure, good, what in verdicts if args.faults else ():
                if not good:
                    print(f"    {name}: {figure}: {what}")
            short += [
                f"{group} {mode} {f} {hits[f] / tries[f]:.3f}" for f in tries if hits[f] / tries[f] < TARGETS[mode][f]
            ]
    print("short: " + "; ".join(short) if short else "all targets met")
    return bool(short)


if __name__ == "__main__":
    sys.exit(main())
