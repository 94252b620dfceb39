"""A run that a search has come upon, and how far the search itself has come."""

import re
from enum import Enum
from typing import NamedTuple

from nes6502.machine import Machine
from nes6502.machine.playback import Playback
from nes6502.program.presses import parse_presses
from nes6502.replay.script import Script


class Run(NamedTuple):
    """Its frames count from where the search began."""

    frames: int
    press: str
    score: int | None = None

    @property
    def script(self) -> Script:
        return Script(parse_presses(self.press))

    def press_after(self, frames: int) -> str:
        """The same presses, counted from so many frames earlier."""
        return re.sub(r"\d+", lambda number: str(int(number[0]) + frames), self.press)

    def play_on(self, machine: Machine) -> None:
        """Takes the machine that was searched to its end, even if that is a jam."""
        playback = Playback.of_script(machine, self.script)
        playback.run(stop_frame=machine.frame + self.frames)
        playback.hand_over()


class Ending(Enum):
    MET = "met"
    OUT_OF_FRAMES = "frames"
    DEAD_END = "dead end"  # every run has met `avoid`, or has jammed
    OUT_OF_MEMORY = "memory"
    INTERRUPTED = "interrupted"  # which is all that can be said of one that is under way


class Extent(NamedTuple):
    ending: Ending = Ending.INTERRUPTED
    frames: int = 0  # for which it has run every step
    steps: int = 0
    has_dropped: bool = False  # a machine, to keep to its width

    @property
    def is_cut_short(self) -> bool:
        return self.ending in (Ending.OUT_OF_MEMORY, Ending.INTERRUPTED)
