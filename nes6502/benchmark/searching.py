"""What a search costs beside the frames that it runs."""

import warnings
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from nes6502 import Machine, load
from nes6502.benchmark.cartridges import roms_in
from nes6502.benchmark.comparison import Comparison, seconds
from nes6502.benchmark.startup import command, numba_line, peak_memory
from nes6502.lab import SearchResult, search

_JACKPOT: dict[str, Any] = {"inputs": ["", "A"], "until": "[Lives] == 8", "frames": 44}
# It needs no rule of the game: all runs tie, so those that are kept are the ones that differ most.
_ROAMING: dict[str, Any] = {
    "inputs": ["", "Right", "Right+A"],
    "maximize": "frame",
    "frames": 30,
}
_WAY_IN = ["Start", "Start", "Start", "A"] * 4


def _step(machine: Machine, question: dict[str, Any], workers: int) -> float:
    """In microseconds, with all that the search does between steps. A step is one frame."""
    found: list[SearchResult] = []
    taken = seconds(lambda: found.append(search(machine, **question, workers=workers)))
    return 1e6 * taken / found[0].extent.steps


def _frame(machine: Machine, question: dict[str, Any]) -> float:
    """In microseconds, with whichever input costs least, in the half that has most of the steps."""
    machine, frames = machine.fork(), int(question["frames"]) // 2
    machine.run_frames(frames)
    start = machine.save()

    def run(buttons: str) -> None:
        machine.restore(start)
        machine.run_frames(frames, buttons)

    return 1e6 * min(seconds(partial(run, each), 200) for each in question["inputs"]) / frames


def _megabytes() -> float:
    return (
        peak_memory(f"import nes6502.lab; nes6502.lab.search('doki', **{_JACKPOT})") * 2**20 / 1e6
    )


def _get_into_play(name: str, machine: Machine) -> bool:
    """In a menu or a pause, runs come together at once, and there would be nothing to measure."""
    for buttons in _WAY_IN:
        machine.run_frames(30, buttons)
        machine.run_frames(200)
        if not search(
            machine, inputs="none,Right", maximize="frame", frames=12, width=500
        ).exhaustive:
            return True
    warnings.warn(f"leaving out {name}, which stays in a menu", RuntimeWarning, stacklevel=1)
    return False


def _rows(
    name: str, machine: Machine, question: dict[str, Any], at_most: float
) -> tuple[Comparison, Comparison]:
    one, two = (partial(_step, machine, question, workers) for workers in (1, 2))
    frame = partial(_frame, machine, question)
    return (
        Comparison(f"a search's step, {name}", "µs", one, "its frame", frame, at_most=at_most),
        Comparison(f"on one thread, {name}", "µs", one, "on two", two, at_least=1.7),
    )


def searches(scratch: Path, folder: Path | None = None) -> Iterator[Comparison]:
    games = {rom.stem: load(rom) for rom in roms_in(folder)} if folder else {"pit": load("pit")}
    games = {name: game for name, game in games.items() if _get_into_play(name, game)}
    yield from _rows("doki", load("doki"), _JACKPOT, 8)
    for name, game in games.items():
        yield from _rows(name, game, _ROAMING, 1.5)
    jackpot = partial(seconds, partial(command, "search", "--inputs=none,A", "--until=[Lives]==8"))
    yield Comparison("the jackpot's whole command", "s", jackpot, *numba_line(scratch), at_most=15)
    if find_spec("resource"):
        yield Comparison("the jackpot's memory", "MB", _megabytes, "limit", lambda: 500, at_most=1)
