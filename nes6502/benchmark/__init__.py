"""Speed, measured as ratios to peers in the same run."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import TypeAlias
from unittest.mock import patch

from nes6502.benchmark import (
    assembling,
    cartridges,
    debugging,
    emulation,
    experiments,
    growth,
    looking_back,
    odds,
    panels,
    searching,
    startup,
    timing_games,
    tools,
)
from nes6502.benchmark.comparison import Comparison, Ranked, Row, Trial
from nes6502.console.translating import SWITCH

# A part sets its comparisons up in a scratch folder.
Part: TypeAlias = Callable[[Path], Iterable[Comparison | Ranked]]
PARTS: dict[str, Part] = {
    "cycles": emulation.cycles,
    "frames": emulation.frames,
    "cartridges": cartridges.cartridges,
    "states": emulation.states,
    "tools": tools.tools,
    "start": startup.start,
    "compile": startup.first_compile,
    "memory": startup.memory,
    "odds": odds.odds,
    "machines": odds.machines,
    "timing": timing_games.timing,
    "experiments": experiments.experiments,
    "search": searching.searches,
    "growth": growth.growth,
    "history": debugging.history,
    "breakpoints": debugging.breakpoints,
    "why": looking_back.why,
    "panels": panels.panels,
    "assembler": assembling.assembler,
}


def measure(
    parts: Sequence[str],
    rounds: int,
    report: Callable[[int, int], None],
    core: Path | None = None,
    roms: Path | None = None,
) -> list[Row]:
    """Runs each part's trials in turn, round after round, so that noise falls on all alike."""
    known: dict[str, Part] = PARTS | {
        "cartridges": partial(cartridges.cartridges, core_file=core, folder=roms),
        "search": partial(searching.searches, folder=roms),
    }
    rows = []
    for index, part in enumerate(parts):
        # Or a figure would depend on the cache. The parts that want translations make them first.
        with TemporaryDirectory() as folder, patch.dict(os.environ, {SWITCH: "0"}):
            lines = list(known[part](Path(folder)))
            comparisons = [each for each in lines if isinstance(each, Comparison)]
            samples: dict[Trial, list[float]] = {
                trial: [] for each in comparisons for trial in (each.ours, each.theirs) if trial
            }
            for done in range(rounds):
                for trial, results in samples.items():
                    results.append(trial())
                    report(index * rounds + done, len(parts) * rounds)
        row_of = partial(_medians, samples)
        rows += [each.pick(row_of) if isinstance(each, Ranked) else row_of(each) for each in lines]
    return rows


def _medians(samples: dict[Trial, list[float]], comparison: Comparison) -> Row:
    theirs = median(samples[comparison.theirs]) if comparison.theirs else None
    return Row(comparison, median(samples[comparison.ours]), theirs)
