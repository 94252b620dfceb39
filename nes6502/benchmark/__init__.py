"""Speed, measured as ratios to peers in the same run."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from nes6502.benchmark import (
    assembling,
    debugging,
    emulation,
    experiments,
    growth,
    odds,
    panels,
    startup,
)
from nes6502.benchmark.comparison import Comparison, Row, Trial

# A part sets its comparisons up in a scratch folder.
PARTS: dict[str, Callable[[Path], Iterable[Comparison]]] = {
    "cycles": emulation.cycles,
    "frames": emulation.frames,
    "states": emulation.states,
    "start": startup.start,
    "compile": startup.first_compile,
    "memory": startup.memory,
    "odds": odds.odds,
    "machines": odds.machines,
    "experiments": experiments.experiments,
    "growth": growth.growth,
    "history": debugging.history,
    "breakpoints": debugging.breakpoints,
    "panels": panels.panels,
    "assembler": assembling.assembler,
}


def measure(parts: Sequence[str], rounds: int, report: Callable[[int, int], None]) -> list[Row]:
    """Runs each part's trials in turn, round after round, so that noise falls on all alike."""
    rows = []
    for index, part in enumerate(parts):
        with TemporaryDirectory() as folder:
            comparisons = list(PARTS[part](Path(folder)))
            samples: dict[Trial, list[float]] = {
                trial: [] for each in comparisons for trial in (each.ours, each.theirs) if trial
            }
            for done in range(rounds):
                for trial, results in samples.items():
                    results.append(trial())
                    report(index * rounds + done, len(parts) * rounds)
        for each in comparisons:
            theirs = median(samples[each.theirs]) if each.theirs else None
            rows.append(Row(each, median(samples[each.ours]), theirs))
    return rows
