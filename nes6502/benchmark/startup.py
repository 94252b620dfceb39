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


def warm_start() -> float:
    """Seconds from the command to the end of its first frame: the yardstick of other parts."""
    return seconds(lambda: command(*_FIRST_FRAME))


def one_liner(folder: Path) -> Trial:
    script = folder / "one_line.py"
    script.write_text(_ONE_LINER)
    run = partial(_python, str(script), NUMBA_CACHE_DIR=str(folder))
    run()
    return partial(seconds, run)


def start(folder: Path) -> Iterator[Comparison]:
    peer = one_liner(folder)
    yield Comparison("warm start", "s", warm_start, "one cached numba line", peer, at_most=1.75)


def first_compile(folder: Path) -> Iterator[Comparison]:
    def cold_start() -> float:
        shutil.rmtree(folder / "cold", ignore_errors=True)
        return seconds(lambda: command(*_FIRST_FRAME, NUMBA_CACHE_DIR=str(folder / "cold")))

    peer = one_liner(folder)
    yield Comparison("first compile", "s", cold_start, "one cached numba line", peer, at_most=25)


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
