"""What the play window shows: a game, a lesson, the autopilot, or another program's player."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Protocol

from nes6502.debug import Debugger
from nes6502.machine import Machine, game_of
from nes6502.ui import keys
from nes6502.ui.play.sheet import Card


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


class Activity(ABC):
    """The window offers, and lists, only the keys that an activity has."""

    held_keys: tuple[str, ...] = ()  # of REWIND and FAST

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.title = game_of(machine).title
        # What each button does. With None the pad does nothing, and with {} all of it is shown.
        self.meanings: Mapping[str, str] | None = game_of(machine).keys
        self.actions: dict[str, Callable[[], str | None]] = {}  # by key; each may give a message

    @property
    def window_title(self) -> str:
        return f"{game_of(self.machine).title} - nes6502"

    @property
    def speed(self) -> float:
        return 1.0

    @property
    def caption(self) -> str | None:
        return None

    def card(self) -> Card | None:
        """What the middle of the side panel shows."""
        return None

    @abstractmethod
    def run_frame(self, pad: int) -> None:
        """`pad` is the mask of the buttons that the person has down."""

    def rewind(self, frames: int) -> bool:
        """False if there is nothing further back."""
        return False

    def debugger(self) -> Debugger:
        """One on a copy of the machine."""
        return Debugger(self.machine)

    def leave(self) -> None:
        """The window is closing, or turning to something else."""
        return None


class Relayed(Activity):
    """A `Player` runs the machine, so there is no history to go back through."""

    held_keys = (keys.FAST,)

    def __init__(self, machine: Machine, player: Player) -> None:
        super().__init__(machine)
        self._player = player
        self.actions[keys.RESET] = machine.reset

    @property
    def speed(self) -> float:
        return self._player.speed

    @property
    def caption(self) -> str:
        return self._player.caption

    def run_frame(self, pad: int) -> None:
        self._player.run_frame(self.machine, pad)
