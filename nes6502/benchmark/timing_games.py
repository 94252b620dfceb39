"""`chances` and `influence`, beside a warm start."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nes6502 import load
from nes6502.benchmark.comparison import Comparison, seconds
from nes6502.benchmark.startup import warm_start
from nes6502.lab import chances, influence


def timing(_folder: Path) -> Iterator[Comparison]:
    """On `roulette`'s third row, which takes the longest to stop."""
    machine = load("roulette")
    for _ in range(2):
        machine.run_frames(1, "A")
        machine.run_frames(1)
    for name, work, limit in (
        ("chances, 76 waits of 256 values", partial(chances, machine, over=76), 20),
        ("influence", partial(influence, machine), 5),
    ):
        yield Comparison(name, "s", partial(seconds, work), "warm start", warm_start, at_most=limit)
