"""The odds lab, beside a warm start."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nes6502.benchmark.comparison import Comparison, seconds
from nes6502.benchmark.startup import warm_start
from nes6502.lab import Skill, exact_odds
from nes6502.loading import load


def odds(_: Path) -> Iterator[Comparison]:
    machine = load("doki")

    def curve() -> None:
        skill = Skill(machine)
        for point in range(50):
            skill.expected(point / 4)

    for name, work, limit in (
        ("exact odds of doki", partial(exact_odds, machine), 0.2),
        ("a skill curve of 50 points", curve, 2),
    ):
        yield Comparison(name, "s", partial(seconds, work), "warm start", warm_start, at_most=limit)
