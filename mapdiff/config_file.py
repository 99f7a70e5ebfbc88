"""What a config file may hold, with a message for each way to get it wrong."""

import contextlib
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import webencodings

from mapdiff.doxygen.kinds import KINDS
from mapdiff.errors import MapdiffError
from mapdiff.options import BuildSettings, Options, Rule

CHOICES = {"kind": tuple(kind.name for kind in KINDS), "fail-on": ("added", "change", "rule", "stale", "never")}
"""The options whose values come from a fixed list."""

_KEYS = "exclude", "ignore", "kind", "fail-on", "cost", "rule", "build"
_BUILD_KEYS = "input", "exclude", "include-path", "predefined", "undefined"
# Each kind of rule, with the other keys that mean something for it.
_RULE_KINDS = {"forbid": ("from", "indirect", "allow"), "layers": ("indirect", "allow"), "cycles": ("from", "allow")}
_RULE_KEYS = "name", "from", "indirect", "allow", *_RULE_KINDS
# tomllib needs memory by the square of a key's parts, so 100 kB of "a.a.a" would take gigabytes.
_ENDLESS_KEY = r"""(?m)(?:^|[\[{,])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){20}"""

Table = Mapping[str, Any]


class Config(NamedTuple):
    """What a run is asked to do."""

    options: Options = Options()
    fail_on: Sequence[str] = ()
    path: str | None = None
    """The config file, if one was read."""


@contextlib.contextmanager
def within(place: str) -> Iterator[None]:
    """Puts a place before the message of an error."""
    try:
        yield
    except MapdiffError as error:
        raise MapdiffError(f"{place}: {error}") from None


def _shown(value: object) -> str:
    """A value for a message: a text by its start, anything else by its type."""
    if isinstance(value, str):
        return repr(value if len(value) <= 60 else value[:60] + "…")
    types = {bool: "true or false", int: "a number", float: "a number", list: "a list", dict: "a table"}
    return types.get(type(value), f"a {type(value).__name__}")


def check_choice(name: str, value: object, allowed: Collection[str]) -> None:
    if not isinstance(value, str) or value not in allowed:
        raise MapdiffError(f"{name} is {_shown(value)}, and must be one of: {', '.join(allowed)}")


def check_choices(name: str, values: Sequence[str]) -> None:
    for value in values:
        check_choice(name, value, CHOICES[name])
    if "never" in values and len(set(values)) > 1:
        raise MapdiffError(f"{name} has 'never' beside other values")


def _check_keys(table: Table, known: Sequence[str], outside: Sequence[str] = ()) -> None:
    """`outside` holds the file's own keys, which TOML takes for a table's if they are written below its header."""
    for key in table:
        if key in known:
            continue
        if key in outside:
            raise MapdiffError(f"the key {key} belongs at the top of the file, above the first [table]")
        raise MapdiffError(f"unknown key {_shown(key)}; the keys are: {', '.join(known)}")


def _text(key: str, value: object) -> str:
    if not isinstance(value, str):
        raise MapdiffError(f"{key} has {_shown(value)} where a text in quotes belongs")
    if not value.strip():
        raise MapdiffError(f"{key} has an empty text")
    if re.search(r"[\x00-\x1f]", value):  # As "src\third_party" has, where TOML reads a tab.
        raise MapdiffError(f"{key} has a control character in {_shown(value)}; write paths with / and not \\")
    return value


def _texts(table: Table, key: str) -> tuple[str, ...]:
    values = table.get(key, [])
    if not isinstance(values, list):
        raise MapdiffError(f'{key} is {_shown(values)}, and must be a list, as in {key} = ["one", "two"]')
    return tuple(_text(key, value) for value in values)


def _choices(table: Table, key: str) -> tuple[str, ...]:
    """One word may stand without brackets. A pattern may not, since "a, b" could mean one or two."""
    values = (table[key],) if isinstance(table.get(key), str) else _texts(table, key)
    check_choices(key, values)
    return values


def _allowed_edges(table: Table) -> tuple[tuple[str, str], ...]:
    pairs = table.get("allow", [])
    if not isinstance(pairs, list) or not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        raise MapdiffError('allow must be a list of pairs, as in allow = [["includer.h", "included.h"]]')
    return tuple((_text("allow", source), _text("allow", target)) for source, target in pairs)


def _check_rule_keys(table: Table) -> None:
    _check_keys(table, _RULE_KEYS, _KEYS)
    if "name" not in table:
        raise MapdiffError('it needs a name, as in name = "core stays light"')
    kinds = [kind for kind in _RULE_KINDS if kind in table]
    if len(kinds) != 1:
        raise MapdiffError(f"it needs one of forbid, layers and cycles, and has {' and '.join(kinds) or 'none'}")
    for key in table:
        if key not in ("name", kinds[0], *_RULE_KINDS[kinds[0]]):
            raise MapdiffError(f"{key} does not go with {kinds[0]}")


def _rule(table: Table) -> Rule:
    _check_rule_keys(table)
    sources, forbid, layers = (_texts(table, key) for key in ("from", "forbid", "layers"))
    for key in "from", "forbid":
        if table.get(key) == []:
            raise MapdiffError(f"{key} is empty, so nothing could break the rule")
    if "layers" in table and len(set(layers)) < max(2, len(layers)):
        raise MapdiffError("layers needs two patterns or more, each of them once")
    if "cycles" in table:
        check_choice("cycles", table["cycles"], ("files", "directories"))
    if not isinstance(indirect := table.get("indirect", False), bool):
        raise MapdiffError(f"indirect is {_shown(indirect)}, and must be true or false, without quotes")
    name = _text("name", table["name"])
    return Rule(name, sources, forbid, indirect, _allowed_edges(table), layers, table.get("cycles"))


def _rules(tables: object) -> tuple[Rule, ...]:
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


def _build(table: object) -> BuildSettings:
    if not isinstance(table, dict):
        raise MapdiffError(f"build is {_shown(table)}, and must be a table that starts with the line [build]")
    with within("[build]"):
        _check_keys(table, _BUILD_KEYS, _KEYS)
        return BuildSettings(*(_texts(table, key) for key in _BUILD_KEYS))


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


def parse(data: bytes) -> Config:
    """A config file's content. An error names the cause, but not the file."""
    table = _toml(data)
    _check_keys(table, _KEYS)
    options = Options(
        exclude=_texts(table, "exclude"),
        kinds=_choices(table, "kind"),
        ignore=_texts(table, "ignore"),
        rules=_rules(table.get("rule", [])),
        build=_build(table.get("build", {})),
    )
    return Config(options, _choices(table, "fail-on"))
