import pytest

from mapdiff.impact.cost import build
from tests.impact.cost.weighed import ask_compiler


@pytest.fixture
def _made_up_compiler(monkeypatch):
    monkeypatch.setattr(build, "ask_compiler", ask_compiler)
