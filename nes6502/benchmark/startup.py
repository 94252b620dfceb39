"""Whole processes: how long they take to start, and how much memory they hold."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from nes6502.benchmark.comparison import Comparison, Trial, seconds

_FIRST_FRAME = ("run", "--frames", "1")
_ONE_LINER = "import numba; numba.njit(cache=True)(lambda x: x + 1)(1)"
# A process inherits its parent's peak, so a small one in between starts the program and reports.
_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-P", "-c", sys.argv[1]], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak / 1024 if sys.platform == "darwin" else peak)
"""


def _python(*arguments: str, **environment: str) -> str:
    command = [sys.executable, "-P", *arguments]  # -P: nothing from the current folder
    options = {**os.environ, **environment}
    return subprocess.run(command, env=options, check=True, capture_output=True, text=True).stdout


def command(*arguments: str, **environment: str) -> str:
    return _python("-m", "nes6502", *arguments, **environment)


def numba_line(folder: Path) -> tuple[str, Trial]:
    """The yardstick of whole jobs, which nothing in nes6502 can move: its name, and its trial."""
    script = folder / "one_line.py"
    script.write_text(_ONE_LINER)
    run = partial(_python, str(script), NUMBA_CACHE_DIR=str(folder))
    run()
    return "one cached numba line", partial(seconds, run)


def start(_: Path) -> Iterator[Comparison]:
    ours = partial(seconds, partial(command, *_FIRST_FRAME), 5)
    numpy = partial(seconds, partial(_python, "-c", "import numpy"), 5)
    yield Comparison("warm start", "s", ours, "importing numpy", numpy, at_most=2.5)


def first_compile(folder: Path) -> Iterator[Comparison]:
    def cold_start() -> float:
        shutil.rmtree(folder / "cold", ignore_errors=True)
        return seconds(lambda: command(*_FIRST_FRAME, NUMBA_CACHE_DIR=str(folder / "cold")))

    yield Comparison("first compile", "s", cold_start, *numba_line(folder), at_most=20)


def peak_memory(program: str) -> float:
    """In MiB, of a process that runs this Python."""
    return float(_python("-c", _PEAK_MEMORY, program)) / 1024


def memory(_: Path) -> Iterator[Comparison]:
    def after(frames: int) -> Trial:
        return partial(peak_memory, f"import nes6502; nes6502.load('doki').run_frames({frames})")

    if find_spec("resource"):  # Windows has none
        yield Comparison(
            "memory after 1,000,000 frames",
            "MiB",
            after(1_000_000),
            "after 1,000",
            after(1000),
            at_most=1.05,
        )
