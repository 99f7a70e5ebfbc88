"""What a config file may hold, with a message for each way to get it wrong."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import webencodings

from mapdiff.config_file.values import TOP_KEYS, Table, check_choice, check_keys, flag, shown, texts
from mapdiff.doxygen.kinds import KINDS
from mapdiff.errors import MapdiffError, within
from mapdiff.options import BuildSettings, Options

__all__ = ["CHOICES", "Config", "check_choice", "check_choices", "parse"]

CHOICES = {
    "kind": (*(kind.name for kind in KINDS), "declaration", "text"),
    "fail-on": ("added", "change", "breaking", "rule", "stale", "warning", "never"),
}
"""The options whose values come from a fixed list."""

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


def check_choices(name: str, values: Sequence[str]) -> None:
    for value in values:
        check_choice(name, value, CHOICES[name])
    if "never" in values and len(set(values)) > 1:
        raise MapdiffError(f"{name} has 'never' beside other values")


def _choices(table: Table, key: str) -> tuple[str, ...]:
    """The words that a key chooses. One may stand without brackets, unlike a pattern, which can hold a comma."""
    values = (table[key],) if isinstance(table.get(key), str) else texts(table, key)
    check_choices(key, values)
    return values


def _check_macros(build: BuildSettings) -> None:
    for name in build.undefined:
        if not re.fullmatch(_MACRO, name):
            raise MapdiffError(f'undefined has {shown(name)} where a name belongs, as in undefined = ["_WIN32"]')
    for definition in build.predefined:
        if not (found := re.fullmatch(_DEFINITION, definition)) or not definition.isprintable():
            raise MapdiffError(
                f"predefined has {shown(definition)}, which is not NAME, NAME=VALUE or NAME(ARGUMENTS)=VALUE "
                "on one line, without \\, @ or $"
            )
        if found[1] in build.undefined:
            raise MapdiffError(f"{found[1]} is in both predefined and undefined")


def _build(table: object) -> BuildSettings:
    if not isinstance(table, dict):
        raise MapdiffError(f"build is {shown(table)}, and must be a table that starts with the line [build]")
    with within("[build]"):
        check_keys(table, _BUILD_KEYS)
        build = BuildSettings(*(texts(table, key) for key in _BUILD_KEYS))
        _check_macros(build)
        return build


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
        quoted = ": " + shown(text.split("\n")[int(number[1]) - 1].removesuffix("\r")) if number else ""
        raise MapdiffError(f"not valid TOML: {error}{quoted}") from None
    except RecursionError:
        raise MapdiffError("lists or tables are nested too deeply") from None


def parse(data: bytes, path: str | None = None) -> Config:
    """A config file's content. An error names the cause, but not the file."""
    from mapdiff.config_file.rules import read_rules

    table = _toml(data)
    check_keys(table, TOP_KEYS)
    if (public := texts(table, "public")) and all(each.startswith("!") for each in public):
        raise MapdiffError('public has only patterns with !, so nothing would be public; add one such as "include/*"')
    rules = read_rules(table.get("rule", []))
    options = Options(
        exclude=texts(table, "exclude"),
        kinds=_choices(table, "kind"),
        ignore=texts(table, "ignore"),
        public=public,
        rules=rules,
        build=_build(table.get("build", {})),
        cost=flag(table, "cost") or any(rule.max_cost for rule in rules),
    )
    return Config(options, _choices(table, "fail-on"), path)
