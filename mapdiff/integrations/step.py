"""The runner's side of the Action: inputs arrive as INPUT_* variables, and outputs go into files that it names."""

import os

from mapdiff import config
from mapdiff.config import Request
from mapdiff.config_file import Config, check_choice
from mapdiff.options import Options


def text(name: str) -> str:
    return os.environ.get("INPUT_" + name.upper().replace("-", "_"), "").strip()


def lines(name: str) -> list[str]:
    return [line.strip() for line in text(name).splitlines() if line.strip()]


def _words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def switch(name: str) -> bool:
    value = text(name).lower() or "false"
    check_choice(f"the input {name}", value, ("true", "false"))
    return value == "true"


def request() -> Request:
    """An empty input leaves its key of the config file in force."""
    return Request(
        text("config") or None,
        search=True,
        exclude=lines("exclude") or None,
        kinds=_words("kind") or None,
        ignore=lines("ignore") or None,
        fail_on=_words("fail-on") or None,
        options=Options(annotating=True, cost=switch("cost"), check_docs=switch("check-docs")).illustrated(),
    )


def settings() -> Config:
    """The config file with the inputs laid over it, for what must be known before the comparison."""
    asked = request()
    return config.overridden(config.load(asked), asked)


def _append(variable: str, content: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8") as file:
        file.write(content)


def set_outputs(values: dict[str, object]) -> None:
    """No value comes from the pull request or holds a line break, so none needs a delimiter."""
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in values.items()))


def add_to_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)
