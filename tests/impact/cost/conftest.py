import pytest

from mapdiff.impact.cost import compilation
from tests.impact.cost.weighed import ask_compiler


@pytest.fixture
def _made_up_compiler(monkeypatch):
    monkeypatch.setattr(compilation, "ask_compiler", ask_compiler)
