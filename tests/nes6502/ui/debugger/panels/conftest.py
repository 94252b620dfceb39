"""The bench that each panel is tried on."""

import pytest
from panel_bench import Bench
from windowless import imgui_context


@pytest.fixture
def bench(monkeypatch):
    with imgui_context():
        yield Bench(monkeypatch)
