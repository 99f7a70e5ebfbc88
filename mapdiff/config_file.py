"""What a config file may hold, with a message for each way to get it wrong."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import webencodings

from mapdiff.doxygen.kinds import KINDS
from mapdiff.errors import MapdiffError, within
from mapdiff.options import NAME, Budget, BuildSettings, Options, Rule

CHOICES = {
    "kind": (*(kind.name for kind in KINDS), "declaration", "text"),
    "fail-on": ("added", "change", "breaking", "rule", "stale", "warning", "never"),
}
"""The options whose values come from a fixed list."""

Table = Mapping[str, Any]
_TOP_KEYS = "exclude", "ignore", "kind", "fail-on", "cost", "public", "rule", "build"
# Each kind of rule, with the other keys that mean something for it.
_KINDS = {
    "forbid": ("from", "indirect", "allow"),
    "layers": ("indirect", "allow"),
    "cycles": ("from", "allow", "components"),
    "max-cost": ("from",),
}
_COMMON_KEYS = "name", "message", "level"
_KEYS = *_COMMON_KEYS, "from", "indirect", "allow", "components", *_KINDS
_BUILD_KEYS = "input", "exclude", "include-path", "predefined", "undefined"
_MACRO = "[A-Za-z_][A-Za-z0-9_]*"
# Doxygen would read \, @ and $ in a value as commands of its own.
_DEFINITION = rf"(?a)({_MACRO})(?:\([\w, .]*\))?(?::?=[^\\@$]*)?"
# tomllib needs memory by the square of a key's parts, so 100 kB of "a.a.a" would take gigabytes.
_ENDLESS_KEY = r"""(?m)(?:^|[\[{,])(?:[ \t]*+(?:[\w-]++|"(?>(?:[^"\\\n]|\\.)*)"|'[^'\n]*+')[ \t]*+\.){20}"""


class Config(NamedTuple):
    """What a run is asked to do."""

    options: Options = Options()
    fail_on: Sequence[str] = ()
    path: str | None = None
    """The config file, if one was read."""

    def means_the_same_as(self, other: "Config") -> bool:
        return (self.options, self.fail_on) == (other.options, other.fail_on)


def _shown(value: object) -> str:
    """A value for a message: a text by its start, anything else by its type."""
    if isinstance(value, str):
        return repr(value if len(value) <= 60 else value[:60] + "…")
    types = {bool: "true or false", int: "a number", float: "a number", list: "a list", dict: "a table"}
    return types.get(type(value), f"a {type(value).__name__}")


def check_choice(name: str, value: object, allowed: Collection[str]) -> None:
    if not isinstance(value, str) or value not in allowed:
        raise MapdiffError(f"{name} is {_shown(value)}, and must be one of: {', '.join(allowed)}")


def _check_keys(table: Table, known: Sequence[str]) -> None:
    """Refuses an unknown key. One of the file's own, written below a table's header, gets a message of its own."""
    for key in table:
        if key in known:
            continue
        if key in _TOP_KEYS:
            raise MapdiffError(f"the key {key} belongs at the top of the file, above the first [table]")
        raise MapdiffError(f"unknown key {_shown(key)}; the keys are: {', '.join(known)}")


def _flag(table: Table, key: str) -> bool:
    if not isinstance(value := table.get(key, False), bool):
        raise MapdiffError(f"{key} is {_shown(value)}, and must be true or false, without quotes")
    return value


def _text(key: str, value: object) -> str:
    if not isinstance(value, str):
        raise MapdiffError(f"{key} has {_shown(value)} where a text in quotes belongs")
    if not value.strip():
        raise MapdiffError(f"{key} has an empty text")
    if re.search(r"[\x00-\x1f]", value):  # As "src\third_party" has, where TOML reads a tab.
        raise MapdiffError(f"{key} has a control character in {_shown(value)}; write paths with / and not \\")
    return value


def _listed(table: Table, key: str) -> list[object]:
    if not isinstance(values := table.get(key, []), list):
        raise MapdiffError(f'{key} is {_shown(values)}, and must be a list, as in {key} = ["one", "two"]')
    return values


def _texts(table: Table, key: str) -> tuple[str, ...]:
    return tuple(_text(key, value) for value in _listed(table, key))


def check_choices(name: str, values: Sequence[str]) -> None:
    for value in values:
        check_choice(name, value, CHOICES[name])
    if "never" in values and len(set(values)) > 1:
        raise MapdiffError(f"{name} has 'never' beside other values")


def _choices(table: Table, key: str) -> tuple[str, ...]:
    """The words that a key chooses. One may stand without brackets, unlike a pattern, which can hold a comma."""
    values = (table[key],) if isinstance(table.get(key), str) else _texts(table, key)
    check_choices(key, values)
    return values


def _check_macros(build: BuildSettings) -> None:
    for name in build.undefined:
        if not re.fullmatch(_MACRO, name):
            raise MapdiffError(f'undefined has {_shown(name)} where a name belongs, as in undefined = ["_WIN32"]')
    for definition in build.predefined:
        if not (found := re.fullmatch(_DEFINITION, definition)) or not definition.isprintable():
            raise MapdiffError(
                f"predefined has {_shown(definition)}, which is not NAME, NAME=VALUE or NAME(ARGUMENTS)=VALUE "
                "on one line, without \\, @ or $"
            )
        if found[1] in build.undefined:
            raise MapdiffError(f"{found[1]} is in both predefined and undefined")


def _build(table: object) -> BuildSettings:
    if not isinstance(table, dict):
        raise MapdiffError(f"build is {_shown(table)}, and must be a table that starts with the line [build]")
    with within("[build]"):
        _check_keys(table, _BUILD_KEYS)
        build = BuildSettings(*(_texts(table, key) for key in _BUILD_KEYS))
        _check_macros(build)
        return build


def _check_kind(table: Table) -> None:
    _check_keys(table, _KEYS)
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
    pattern = _text(key, value)
    if pattern.startswith("!") and not pattern[1:2].strip():
        raise MapdiffError(f'{key} has {_shown(pattern)}; a pattern follows the ! at once, as in "!core/legacy.h"')
    if any(NAME in part and re.search(r"[*?[]", part) for part in pattern.split("/")):
        raise MapdiffError(f'{key} has a wildcard beside {NAME} in {_shown(pattern)}; write as in "libs/{NAME}/*"')
    if pattern.count(NAME) > 1:
        raise MapdiffError(f"{key} has {NAME} twice in {_shown(pattern)}; write * for one of them")
    return pattern


def _patterns(table: Table, key: str) -> tuple[str, ...]:
    if table.get(key) == []:
        raise MapdiffError(f"{key} is empty, so nothing could break the rule")
    return tuple(_pattern(key, each) for each in _texts(table, key))


def _allowed(table: Table) -> tuple[tuple[str, str], ...]:
    pairs = table.get("allow", [])
    if not isinstance(pairs, list) or not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        raise MapdiffError('allow must be a list of pairs, as in allow = [["includer.h", "included.h"]]')
    return tuple((_pattern("allow", source), _pattern("allow", target)) for source, target in pairs)


def _layers(table: Table) -> tuple[tuple[str, ...], ...]:
    """The patterns of each layer. One with `!` that stands alone takes its files out of every layer."""
    layers, taken_out = [], []
    for each in _listed(table, "layers"):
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
    given = value if type(value) in (int, float) else _shown(value)
    raise MapdiffError(f'max-cost is {given}, and must be a share, as in "5%", or a number of lines, as in 20000')


def _message(table: Table) -> str:
    """The rule's message on one line, however it is written."""
    if (message := table.get("message")) is None:
        return ""
    return _text("message", " ".join(message.split()) if isinstance(message, str) else message)


def _rule(table: Table) -> Rule:
    _check_kind(table)
    if "cycles" in table:
        check_choice("cycles", table["cycles"], ("files", "directories", "modules", "components"))
    check_choice("level", table.get("level", "error"), ("error", "warning"))
    return Rule(
        name=_text("name", table["name"]),
        sources=_patterns(table, "from"),
        forbid=_patterns(table, "forbid"),
        indirect=_flag(table, "indirect"),
        allow=_allowed(table),
        layers=_layers(table),
        cycles=table.get("cycles"),
        components=_components(table),
        max_cost=_budget(table["max-cost"]) if "max-cost" in table else None,
        message=_message(table),
        level=table.get("level", "error"),
    )


def _read_rules(tables: object) -> tuple[Rule, ...]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise MapdiffError("each rule starts with the line [[rule]], in double brackets")
    rules: dict[str, Rule] = {}
    for number, table in enumerate(tables, 1):
        name = table.get("name")
        with within(f"rule {number}" + (f" ({_shown(name)})" if isinstance(name, str) else "")):
            rule = _rule(table)
            if rule.name in rules:
                raise MapdiffError("an earlier rule has the same name")
            rules[rule.name] = rule
    return tuple(rules.values())


def _toml(data: bytes) -> Table:
    import tomllib

    try:
        text, _ = webencodings.decode(data, webencodings.UTF8, errors="strict")
        if re.search(_ENDLESS_KEY, text):
            raise MapdiffError("a key with more than 20 parts")
        return tomllib.loads(text)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise MapdiffError(f"line {line} is not UTF-8; save the file as UTF-8") from None
    except ValueError as error:
        number = re.search(r"at line (\d+),", str(error))  # Quoted, a line shows its invisible characters.
        quoted = ": " + _shown(text.split("\n")[int(number[1]) - 1].removesuffix("\r")) if number else ""
        raise MapdiffError(f"not valid TOML: {error}{quoted}") from None
    except RecursionError:
        raise MapdiffError("lists or tables are nested too deeply") from None


def parse(data: bytes, path: str | None = None) -> Config:
    """A config file's content. An error names the cause, but not the file."""
    table = _toml(data)
    _check_keys(table, _TOP_KEYS)
    if (public := _texts(table, "public")) and all(each.startswith("!") for each in public):
        raise MapdiffError('public has only patterns with !, so nothing would be public; add one such as "include/*"')
    rules = _read_rules(table.get("rule", []))
    options = Options(
        exclude=_texts(table, "exclude"),
        kinds=_choices(table, "kind"),
        ignore=_texts(table, "ignore"),
        public=public,
        rules=rules,
        build=_build(table.get("build", {})),
        cost=_flag(table, "cost") or any(rule.max_cost for rule in rules),
    )
    return Config(options, _choices(table, "fail-on"), path)
