"""Reads the `[[rule]]` tables of the config file."""

import re

from mapdiff.config_file.values import Table, check_choice, check_keys, flag, listed, shown, text, texts
from mapdiff.errors import MapdiffError, within
from mapdiff.options import NAME, Budget, Rule

# Each kind of rule, with the other keys that mean something for it.
_KINDS = {
    "forbid": ("from", "indirect", "allow"),
    "layers": ("indirect", "allow"),
    "cycles": ("from", "allow", "components"),
    "max-cost": ("from",),
}
_COMMON_KEYS = "name", "message", "level"
_KEYS = *_COMMON_KEYS, "from", "indirect", "allow", "components", *_KINDS


def _check_keys(table: Table) -> None:
    check_keys(table, _KEYS)
    if "name" not in table:
        raise MapdiffError('it needs a name, as in name = "core stays light"')
    kinds = [kind for kind in _KINDS if kind in table]
    if len(kinds) != 1:
        has = " and ".join(kinds) or "none"
        raise MapdiffError(f"it needs one of forbid, layers, cycles and max-cost, and has {has}")
    for key in table:
        if key not in (*_COMMON_KEYS, kinds[0], *_KINDS[kinds[0]]):
            raise MapdiffError(f"{key} does not go with {kinds[0]}")


def _pattern(key: str, value: object) -> str:
    pattern = text(key, value)
    if pattern.startswith("!") and not pattern[1:2].strip():
        raise MapdiffError(f'{key} has {shown(pattern)}; a pattern follows the ! at once, as in "!core/legacy.h"')
    if any(NAME in part and re.search(r"[*?[]", part) for part in pattern.split("/")):
        raise MapdiffError(f'{key} has a wildcard beside {NAME} in {shown(pattern)}; write as in "libs/{NAME}/*"')
    if pattern.count(NAME) > 1:
        raise MapdiffError(f"{key} has {NAME} twice in {shown(pattern)}; write * for one of them")
    return pattern


def _patterns(table: Table, key: str) -> tuple[str, ...]:
    if table.get(key) == []:
        raise MapdiffError(f"{key} is empty, so nothing could break the rule")
    return tuple(_pattern(key, each) for each in texts(table, key))


def _allowed(table: Table) -> tuple[tuple[str, str], ...]:
    pairs = table.get("allow", [])
    if not isinstance(pairs, list) or not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        raise MapdiffError('allow must be a list of pairs, as in allow = [["includer.h", "included.h"]]')
    return tuple((_pattern("allow", source), _pattern("allow", target)) for source, target in pairs)


def _layers(table: Table) -> tuple[tuple[str, ...], ...]:
    """The patterns of each layer. One with `!` that stands alone takes its files out of every layer."""
    layers, taken_out = [], []
    for each in listed(table, "layers"):
        if each == []:
            raise MapdiffError("layers has an empty list where a layer belongs")
        if isinstance(each, list):
            layers.append([_pattern("layers", pattern) for pattern in each])
        elif (pattern := _pattern("layers", each)).startswith("!"):
            taken_out.append(pattern)
        else:
            layers.append([pattern])
    patterns = [pattern for layer in layers for pattern in layer if not pattern.startswith("!")]
    if "layers" in table and (len(layers) < 2 or len(set(patterns)) < len(patterns)):
        raise MapdiffError("layers needs two patterns or more, each of them once, in two layers or more")
    return tuple((*layer, *taken_out) for layer in layers)


def _components(table: Table) -> tuple[str, ...]:
    components = _patterns(table, "components")
    named = [each for each in components if not each.startswith("!")]
    if table.get("cycles") != "components":
        if components:
            raise MapdiffError('components goes only with cycles = "components"')
    elif not named:
        raise MapdiffError('cycles = "components" needs to know them, as in components = ["libs/{name}/*"]')
    elif len(named) == 1 and NAME not in named[0]:
        raise MapdiffError(f"components has one component, and a cycle needs two; add a pattern, or use {NAME}")
    return components


def _budget(value: object) -> Budget:
    if isinstance(value, int) and not isinstance(value, bool) and value >= 0:
        return Budget(value, is_percent=False)
    if isinstance(value, str) and (found := re.fullmatch(r"\s*([0-9]{1,9}(?:\.[0-9]+)?)\s*%\s*", value)):
        return Budget(float(found[1]), is_percent=True)
    given = value if type(value) in (int, float) else shown(value)
    raise MapdiffError(f'max-cost is {given}, and must be a share, as in "5%", or a number of lines, as in 20000')


def _message(table: Table) -> str:
    """The rule's message on one line, however it is written."""
    if (message := table.get("message")) is None:
        return ""
    return text("message", " ".join(message.split()) if isinstance(message, str) else message)


def _rule(table: Table) -> Rule:
    _check_keys(table)
    if "cycles" in table:
        check_choice("cycles", table["cycles"], ("files", "directories", "modules", "components"))
    check_choice("level", table.get("level", "error"), ("error", "warning"))
    return Rule(
        name=text("name", table["name"]),
        sources=_patterns(table, "from"),
        forbid=_patterns(table, "forbid"),
        indirect=flag(table, "indirect"),
        allow=_allowed(table),
        layers=_layers(table),
        cycles=table.get("cycles"),
        components=_components(table),
        max_cost=_budget(table["max-cost"]) if "max-cost" in table else None,
        message=_message(table),
        level=table.get("level", "error"),
    )


def read_rules(tables: object) -> tuple[Rule, ...]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise MapdiffError("each rule starts with the line [[rule]], in double brackets")
    rules: dict[str, Rule] = {}
    for number, table in enumerate(tables, 1):
        name = table.get("name")
        with within(f"rule {number}" + (f" ({shown(name)})" if isinstance(name, str) else "")):
            rule = _rule(table)
            if rule.name in rules:
                raise MapdiffError("an earlier rule has the same name")
            rules[rule.name] = rule
    return tuple(rules.values())
