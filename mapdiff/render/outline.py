"""Picks and cuts a report's lines for people: the whole report, the opening of a long one, or one screen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from mapdiff.grouping import collect
from mapdiff.render import cost_words, effects, headline, lines, words
from mapdiff.render.lines import Blocks, Line
from mapdiff.report import Report
from mapdiff.report.basics import first_few, plural
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.difference import pieces
from mapdiff.report.impact import if_clause

_MOST_LINES = {lines.INCLUDES: 30, lines.INTERNAL: 100, lines.CALLS: 100}
"""Without `verbose`, these sections end after so many lines. The includes of the greatest effect come first."""
_SCREEN = 23
"""A terminal of 24 rows shows this many above its prompt."""
_MOST_NOUNS = 3
_MOST_OF_THE_GREATEST = 3
_MOST_NOTES = 2


def _leftovers(report: Report) -> Blocks:
    return collect(("Leftovers", Line(text)) for text in headline.notes(report, "leftover"))


def _without_repeats(texts: Sequence[Line]) -> Iterator[Line]:
    """Many texts in which the same words were replaced are one line, with the names of the others below it."""

    def edit(line: Line) -> object:
        changed = line.values and frozenset((text.casefold(), how) for text, how in pieces(*line.values) if how)
        return changed or line.change

    for first, *others in collect((edit(line), line) for line in texts).values():
        if len(others) < words.FEW:
            yield from (first, *others)
        else:
            names = [lines.subject(each.item) for each in others if isinstance(each.item, Finding)]
            yield first._replace(below=(*first.below, f"the same edit in {first_few(names, 2)}"))


def whole(found: Blocks, report: Report, *, verbose: bool) -> Blocks:
    """The sections as a whole report lists them."""
    if verbose:
        return lines.explained(found, report, verbose=True) | _leftovers(report)
    short = dict(found)
    for title, most in _MOST_LINES.items():
        if len(found) > 1 and (rest := found.get(title, [])[most:]):
            short[title] = [*found[title][:most], Line(f"and {len(rest):,} more, which --verbose lists")]
    short = lines.explained(short, report)
    return short | ({lines.TEXT: list(_without_repeats(short[lines.TEXT]))} if lines.TEXT in short else {})


def _tally(section: Sequence[Line]) -> str:
    """As in `9 includes added, 2 removed; 1 file renamed`, or for many kinds of thing `9 added, 3 altered`."""
    changes = [line.item for line in section if isinstance(line.item, Cause | Finding)]
    kinds = Counter(map(lines.kind_of, changes))
    by_noun = collect((noun, (count, happened)) for (noun, happened), count in sorted(kinds.items()))
    nouns = dict.fromkeys(noun for (noun, _), _ in kinds.most_common())
    text = "; ".join(words.tally(by_noun[noun], noun) for noun in nouns)
    if len(nouns) > _MOST_NOUNS:
        states = sorted(Counter(each.state for each in section).items())
        text = ", ".join(f"{count:,} {state}" for state, count in states)
    likely = sum(each.certainty == "likely" if isinstance(each, Cause) else not each.proved for each in changes)
    return f"{text} ({likely:,} of the {len(changes):,} only likely)" if likely else text


def counts(found: Blocks) -> dict[str, str]:
    """Sums up each section of changes."""
    return {title: _tally(section) for title, section in found.items() if section[0].role == "change"}


def problems(found: Blocks, report: Report, *, verbose: bool) -> Blocks:
    """The sections that hold no changes, such as violations and cycles. One revision's violations go by rule."""
    others = {title: section for title, section in found.items() if section[0].role != "change"}
    rules = collect((line.group, line) for line in (others.pop(lines.VIOLATIONS, []) if report.at else []))
    if verbose or len(rules) < 2:
        return {f'Violations of "{rule}"': broken for rule, broken in rules.items()} | others
    # A screen may have no room for a list for each rule, so one list has a violation of each rule in turn.
    counted = (f'"{rule}" {len(rules[rule]):,}' for rule in sorted(rules, key=lambda rule: -len(rules[rule])))
    in_turn = [line for turn in zip_longest(*rules.values()) for line in turn if line]
    return {f"Violations by rule: {', '.join(counted)}": in_turn} | others


def cuts(report: Report) -> Iterator[Line]:
    """Lists the cuts by their saving, but a source's own header last, since that is no advice."""
    for each in sorted(report.cuts, key=lambda each: each.own_header):
        text = f"{each.source.text} → {each.target.text}{' (its own header)' if each.own_header else ''}"
        yield Line(text + if_clause(each.conditions), each.location, role="cut", figure=each.cost)


def by_cost(found: Blocks, report: Report) -> Blocks:
    """The changed includes, or one revision's headers and cuts, each ranked by its lines."""
    weighed = [
        line._replace(location=None, about=cost_words.weight(line.item, report.cost))
        for section in found.values()
        for line in section
        if line.figure and isinstance(line.item, Cause)
    ]
    return {
        "Greatest changes in cost": sorted(weighed, key=lambda line: -line.figure),
        words.joined("Costliest headers, in lines", cost_words.vagueness(report.cost)): [
            Line(f"{each.header.text}, in {plural(each.sources, 'source')}", figure=each.cost)
            for each in report.headers
        ],
        words.joined("Best cuts, in lines", cost_words.vagueness_of_cuts(report.cost)): list(cuts(report)),
    }


def _greatest(found: Blocks, report: Report) -> Blocks:
    """By cost and by reach. An unnamed header means nothing without its includer, and one file is the edited one."""
    wide = (each for each in report.reach if each.header.name and max(each.gained, each.lost, *each.always) > 1)
    ranked = by_cost(found, report) | {"Greatest changes in reach": list(map(Line, effects.reach_sentences(wide)))}
    return {title: listed for title, listed in ranked.items() if listed}


def _counted(found: Blocks) -> Blocks:
    return collect(("Changes", Line(f"{title}: {said}")) for title, said in counts(found).items())


def opening(found: Blocks, report: Report) -> Blocks:
    """What stands between the headline of a long report and its sections."""
    ranked = _greatest(found, report)
    return _counted(found) | {title: listed[:_MOST_OF_THE_GREATEST] for title, listed in ranked.items()}


def _shared_out(found: Blocks, rows: int) -> Blocks:
    """The blocks, cut to so many rows with their titles. Each keeps a line; a short one leaves room to others."""
    turns = [title for taken in range(1, rows) for title in found if len(found[title]) > taken]
    more, kept = Counter(turns[: max(0, rows - 2 * len(found))]), {}
    for title, listed in found.items():
        first = [line._replace(below=()) for line in listed[: 1 + more[title]]]
        kept[title if len(first) == len(listed) else f"{title} ({len(first)} of {len(listed):,})"] = first
    return kept


def on_one_screen(report: Report, notes: Sequence[str], *, verbose: bool) -> tuple[Blocks, list[str]]:
    """The lists that follow the headline and its `standing`, and the lines that close them. `verbose` cuts nothing."""
    if report.chains and not verbose:  # The answer to --why takes the place of the lists on cost.
        report = report._replace(headers=(), cuts=())
    found = lines.sections(report, verbose=verbose)
    breaking = lines.explained({title: found[title] for title in found.keys() & {lines.BREAKING}}, report)
    counted, listed = _counted(found), problems(found, report, verbose=verbose) | breaking | _greatest(found, report)
    closing = [cost_words.CUT_CAVEAT] if report.cuts else []
    if verbose:
        return counted | listed | _leftovers(report), [*closing, *notes]
    closing += notes[:_MOST_NOTES]
    # The headline and the last line take a row each.
    used = 2 + len(headline.standing(report)) + sum(1 + len(each) for each in counted.values()) + len(closing)
    kept, untold = _shared_out(listed, _SCREEN - used), len(notes[_MOST_NOTES:])
    if untold or kept.keys() != listed.keys():
        more = f", and there {'is' if untold == 1 else 'are'} {plural(untold, 'more note')}" if untold else ""
        closing.append(f"With --verbose, every list is whole{more}.")
    return counted | kept, closing
