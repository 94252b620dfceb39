"""What the tools for tests cost, beside a run without them."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from nes6502 import load
from nes6502.benchmark.comparison import Comparison, seconds
from nes6502.benchmark.startup import numba_line
from nes6502.core.timing import NTSC
from nes6502.machine import Machine
from nes6502.probes.checking import check
from nes6502.program.opening import open_game
from nes6502.testing.coverage import Meter
from nes6502.testing.workbench import Workbench

_ON_MEMORY = "[$7F0] == 77 || frame == {frame}"
_ON_THE_TIME = {"cycles": "cycles >= {cycle}", "the beam": "scanline == 100 && frame == {frame}"}


def _milliseconds(work: Callable[[], object]) -> float:
    return 1000 * seconds(work)


def _run_until(machine: Machine, frames: int, condition: str = _ON_MEMORY) -> None:
    cycle = machine.cycles + round(frames * NTSC.cycles_per_frame)
    machine.run_until(condition.format(frame=machine.frame + frames, cycle=cycle), frames + 2)


def _check(machine: Machine, frames: int) -> None:
    check(machine, partial(machine.run_frames, frames))


def _covered(source: str | Path) -> Machine:
    machine = load(source)
    machine.console.count_in(Meter(machine).tallies)
    return machine


def _cycle_range() -> float:
    game = open_game(Path(__file__).parent / "programs" / "multiplying.asm")
    workbench = Workbench(game)
    return seconds(lambda: workbench.cycle_range("Multiply", {"Factor": range(256)}, a=range(256)))


def tools(folder: Path) -> Iterator[Comparison]:
    """`doki` mostly idles, and `slots` never does."""
    slots = Path(__file__).parent / "programs" / "frame.asm"
    for name, source, frames in (("doki", "doki", 30_000), ("slots", slots, 3000)):
        bare = partial(_milliseconds, partial(load(source).run_frames, frames))
        until = partial(_milliseconds, partial(_run_until, load(source), frames))
        covered = partial(_milliseconds, partial(_covered(source).run_frames, frames))
        checked = partial(_milliseconds, partial(_check, load(source), frames))
        yield Comparison(f"check, {name}", "ms", checked, "run_frames", bare, at_most=3)
        yield Comparison(f"run_until, {name}", "ms", until, "run_frames", bare, at_most=5)
        yield Comparison(f"coverage, {name}", "ms", covered, "run_frames", bare, at_most=5)
    bare = partial(_milliseconds, partial(load("doki").run_frames, 30_000))
    for name, condition in _ON_THE_TIME.items():
        until = partial(_milliseconds, partial(_run_until, load("doki"), 30_000, condition))
        yield Comparison(f"run_until on {name}, doki", "ms", until, "run_frames", bare, at_most=5)
    measure, trial = "cycle_range over 65,536 inputs", _cycle_range
    yield Comparison(measure, "s", trial, *numba_line(folder), at_most=1)
