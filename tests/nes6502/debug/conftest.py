import pytest

from nes6502.debug import Debugger


@pytest.fixture
def doki():
    return Debugger("doki")


@pytest.fixture
def debugging(tmp_path):
    """A debugger on flat source, which is kept as program.asm."""

    def start(source):
        (tmp_path / "program.asm").write_text(f"org $0200\n{source}\n")
        return Debugger(tmp_path / "program.asm")

    return start
