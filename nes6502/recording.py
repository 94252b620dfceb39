"""A run as data: where it starts, the pads on each frame, and what was changed on the way."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from nes6502.console import State
from nes6502.core.state import NEVER


class Poke(NamedTuple):
    address: int
    values: bytes


class SetRegister(NamedTuple):
    name: str
    value: int


class Freeze(NamedTuple):
    address: int
    frozen: bool


class Reset(NamedTuple):
    pass


Action: TypeAlias = Poke | SetRegister | Freeze | Reset


class Event(NamedTuple):
    """Its time is in frames, so that it still makes sense once the program has been edited."""

    frame: int
    offset: int  # cycles since the frame count became `frame`
    action: Action


class PadChange(NamedTuple):
    """The buttons that are down from the moment the frame count is `frame`."""

    frame: int
    first: int
    second: int


@dataclass
class Recording:
    """Both lists are in order of time."""

    start: State | None = None  # None is power-on
    pads: list[PadChange] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    last_frame: int = 0  # the frame count at its end

    def _changes_by(self, frame: int) -> int:
        return bisect_right(self.pads, (frame, NEVER))

    def held(self, frame: int) -> tuple[int, int]:
        count = self._changes_by(frame)
        return self.pads[count - 1][1:] if count else (0, 0)

    def next_change(self, frame: int) -> int:
        count = self._changes_by(frame)
        return self.pads[count].frame if count < len(self.pads) else NEVER

    def hold(self, frame: int, frames: int, buttons: tuple[int, int]) -> None:
        """Replaces all input from `frame` on: these buttons for so many frames, then none."""
        del self.pads[self._changes_by(frame - 1) :]
        for at, held in ((frame, buttons), (frame + frames, (0, 0))):
            if held != self.held(at):
                self.pads.append(PadChange(at, *held))
