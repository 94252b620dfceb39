"""The odds lab, beside one cached numba line."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nes6502 import load
from nes6502.benchmark.comparison import Comparison, seconds
from nes6502.benchmark.startup import numba_line
from nes6502.lab import Skill, exact_odds, measure, run_experiment
from nes6502.lab.experiments.plan import built_in_experiments, read_plan
from nes6502.program.description import built_in_games


def odds(folder: Path) -> Iterator[Comparison]:
    machine, line = load("doki"), numba_line(folder)

    def curve() -> None:
        skill = Skill(machine)
        for point in range(50):
            skill.expected(point / 4)

    for name, work, limit in (
        ("exact odds of doki", partial(exact_odds, machine), 0.2),
        ("a skill curve of 50 points", curve, 2),
    ):
        yield Comparison(name, "s", partial(seconds, work), *line, at_most=limit)


def machines(folder: Path) -> Iterator[Comparison]:
    """The last built-in game with a card to measure, and the last experiment with a sweep."""
    games, line = map(load, reversed(list(built_in_games()))), numba_line(folder)
    carded = next(
        game for game in games if (table := game.game.description.measure) and table.intervals
    )
    card = partial(seconds, partial(measure, carded))
    name = f"measuring the card of {carded.game.name}"
    yield Comparison(name, "s", card, *line, at_most=5)

    *_, game = (name for name in built_in_experiments() if read_plan(name).conditions[0].swept)
    conditions = len(read_plan(game).conditions)
    trials, database = -(-100 // conditions), folder / "runs.sqlite"

    def runs() -> float:
        database.unlink(missing_ok=True)
        return seconds(lambda: run_experiment(game, database, trials=trials))

    name = f"{trials * conditions} autopilot runs of {game}"
    yield Comparison(name, "s", runs, *line, at_most=20)
