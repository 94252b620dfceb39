"""The hook through which other code plays in the window, and the player that records."""

from typing import Protocol

from nes6502.machine import Machine
from nes6502.replay.playback import Playback
from nes6502.replay.recording import Reset


class Player(Protocol):
    """Stands between the person's pad and the machine."""

    @property
    def speed(self) -> float:
        """1 for real time, less for slow motion, more to hurry. It may change at any time."""

    @property
    def caption(self) -> str:
        """A line to show under the picture."""

    def run_frame(self, machine: Machine, pad: int) -> None:
        """Runs one frame. `pad` is the mask of the buttons that the person has down."""


class Recorder:
    """A player that plays a recording to its end, and then adds the person's input to it."""

    speed = 1.0

    def __init__(self, playback: Playback) -> None:
        self.playback = playback

    @property
    def caption(self) -> str:
        frame, last = self.playback.machine.frame, self.playback.recording.last_frame
        return f"Replay: frame {frame} of {last}" if frame < last else "The pad is yours"

    def run_frame(self, machine: Machine, pad: int) -> None:
        if machine.frame >= self.playback.recording.last_frame:
            self._take_over()
            self.playback.recording.hold(machine.frame, 1, (pad, 0))
        self.playback.run_frames(1)

    def reset(self) -> None:
        """Presses the reset button, which also ends a replay."""
        self._take_over()
        self.playback.act(Reset())

    def _take_over(self) -> None:
        playback = self.playback
        playback.recording.last_frame = playback.machine.frame
        del playback.recording.events[playback.applied :]
