"""`chances` and `influence`, beside one cached numba line."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nes6502 import load
from nes6502.benchmark.comparison import Comparison, seconds
from nes6502.benchmark.startup import numba_line
from nes6502.lab import chances, influence


def timing(folder: Path) -> Iterator[Comparison]:
    """On `roulette`'s third row, which takes the longest to stop."""
    machine, line = load("roulette"), numba_line(folder)
    for _ in range(2):
        machine.run_frames(1, "A")
        machine.run_frames(1)
    for name, work, limit in (
        ("chances, 76 waits of 256 values", partial(chances, machine, over=76), 20),
        ("influence", partial(influence, machine), 5),
    ):
        yield Comparison(name, "s", partial(seconds, work), *line, at_most=limit)
