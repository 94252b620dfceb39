"""Runs the `nes6502` command."""

import os
import subprocess
import sys
from typing import NamedTuple

import pytest

from nes6502.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def in_this_process(capsys, *arguments):
    """Spares a test the second that numba takes to start."""
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ending:
        patch.setattr(sys, "argv", ["nes6502", *map(str, arguments)])
        main()
    return Outcome(ending.value.code, *capsys.readouterr())


def without_display(**more):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY")
    return {name: value for name, value in os.environ.items() if name not in hidden} | more


def python(*arguments, **environment):
    result = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=without_display(**environment),
        capture_output=True,
        text=True,
        timeout=300,
    )
    return Outcome(result.returncode, result.stdout, result.stderr)
