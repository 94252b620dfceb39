"""The hook through which other code plays in the window."""

from typing import Protocol

from nes6502.machine import Machine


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
