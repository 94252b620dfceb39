"""What `why` and the code/data log cost."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nes6502 import load
from nes6502.benchmark.comparison import Comparison, seconds
from nes6502.benchmark.startup import numba_line
from nes6502.console.code_log import CodeLog
from nes6502.core.timing import NTSC
from nes6502.debug import Debugger

_PROGRAMS = Path(__file__).parent / "programs"
_TEN_MINUTES = round(600 * NTSC.frames_per_second)


def _trail(debugger: Debugger) -> None:
    trail = debugger.why("Baton + HANDOVERS")
    frames = trail.steps[0].frame - trail.steps[-1].frame
    if len(trail.steps) != 100 or frames < 0.95 * _TEN_MINUTES or not trail.complete:
        raise AssertionError(f"the trail has {len(trail.steps)} steps across {frames} frames")


def _milliseconds(source: str | Path, frames: int, keeps_log: bool) -> float:
    """With a new log, so that it has everything to learn."""
    machine = load(source)
    if keeps_log and machine.game.rom:
        machine.console.keep_log(CodeLog(machine.game.rom))
    return 1000 * seconds(partial(machine.run_frames, frames))


def why(folder: Path) -> Iterator[Comparison]:
    """The relay never idles, so it is as slow to replay as a busy game."""
    debugger = Debugger(_PROGRAMS / "relay.asm")
    debugger.run_frames(_TEN_MINUTES)
    measure, ours = "why, 100 steps across ten minutes", partial(seconds, partial(_trail, debugger))
    yield Comparison(measure, "s", ours, *numba_line(folder), at_most=2)
    for name, source, frames in (
        ("doki", "doki", 30_000),
        ("slots", _PROGRAMS / "frame.asm", 3000),
    ):
        logged, bare = (partial(_milliseconds, source, frames, keeps) for keeps in (True, False))
        yield Comparison(f"code/data log, {name}", "ms", logged, "run_frames", bare, at_most=2)
