"""Teaches the timing in small steps, on spins that cost nothing."""

import math
from typing import NamedTuple

import numpy as np

from nes6502.console.pad import button_mask
from nes6502.lab.autopilot import Outlook, look_ahead
from nes6502.lab.odds import require_spinning
from nes6502.lab.skill import Skill, Strategy
from nes6502.lab.survey import Survey
from nes6502.machine import Machine
from nes6502.probes.reels import ReelView


class Level(NamedTuple):
    every_reel: bool
    speed: float


LEVELS = (
    Level(False, 0.25),
    Level(False, 0.5),
    Level(False, 0.75),
    Level(True, 0.5),
    Level(True, 0.75),
    Level(True, 1.0),
)
_JUDGED = 6  # presses that decide a change of level
_FINAL_PRESSES = 15  # at the last level, and the most that the player's error is taken from
_FEWEST_FOR_A_VERDICT = 3
_PAUSE = 70  # displayed frames to look at a result


class Press(NamedTuple):
    error: float  # frames after the middle of the nearest good window
    hit: bool
    speed: float


class Trainer:
    """A player for the window. Each spin starts from the state that it was given."""

    def __init__(self, machine: Machine) -> None:
        require_spinning(machine)
        self._reels, self._skill = ReelView(machine), Skill(machine)
        self._survey, self._perfect = Survey(machine), Strategy(0)
        self._start, self._button = machine.save(), button_mask(self._reels.layout.button)
        self.level = 0
        self.presses: list[Press] = []
        self._at_this_level: list[Press] = []
        self._verdict = self._task = ""
        self._was_down = self._every_reel = False
        self._outlook: Outlook | None = None
        self._frame = self._planned_at = self._stops_by = self._spinning = self._pause = 0
        self._begin_spin(machine)

    @property
    def speed(self) -> float:
        return 1.0 if self._pause else LEVELS[self.level].speed

    @property
    def finished(self) -> bool:
        return self.level == len(LEVELS) - 1 and len(self._at_this_level) >= _FINAL_PRESSES

    @property
    def caption(self) -> str:
        if self.finished:
            return f"{self._verdict} {self.summary()}"
        step = f"Step {self.level + 1} of {len(LEVELS)}, {LEVELS[self.level].speed:.0%} speed."
        return f"{self._verdict} {step} {self._task}".strip()

    def sigma(self) -> float | None:
        """The player's error over the last presses, in frames at full speed."""
        recent = self.presses[-_FINAL_PRESSES:]
        if len(recent) < _FEWEST_FOR_A_VERDICT:
            return None
        # Rounding to a whole frame adds a twelfth to the variance. Slow frames are long ones.
        variance = np.mean([(each.error**2 - 1 / 12) / each.speed**2 for each in recent])
        return math.sqrt(max(float(variance), 0))

    def summary(self) -> str:
        if (sigma := self.sigma()) is None:
            return f"It takes {_FEWEST_FOR_A_VERDICT} presses to measure your timing."
        worth = f"{self._skill.expected(sigma):.2f} {self._reels.prize_name} per coin"
        return f"Your sigma is {sigma:.1f} frames, worth {worth}."

    def run_frame(self, machine: Machine, pad: int) -> None:
        if machine.frame != self._frame or self._spinning < self._reels.spinning():
            self._begin_spin(machine)  # the game has moved on by itself
        pressed = bool(pad & self._button) and not self._was_down
        self._was_down = bool(pad & self._button)
        counts = pressed and self._outlook is not None
        if self._outlook and counts:
            self._judge(self._outlook, machine.frame - self._planned_at)
            self._stops_by, self._outlook = machine.frame + 1 + self._outlook.node.slip, None
        machine.run_frames(1, self._button if counts else 0)
        self._frame = machine.frame
        if self._pause:
            self._pause -= 1
            if not self._pause:
                self._begin_spin(machine)
        elif self._reels.spinning() < self._spinning:
            self._aim(machine, self._every_reel)
        elif not self._outlook and machine.frame > self._stops_by:
            self._aim(machine, True)  # the game ignored the press

    def _begin_spin(self, machine: Machine) -> None:
        machine.restore(self._start)
        self._pause, self._frame = 0, machine.frame
        self._every_reel = LEVELS[self.level].every_reel
        self._aim(machine, True)

    def _aim(self, machine: Machine, goes_on: bool) -> None:
        """Sets the next task, or ends the spin if no press is left that matters."""
        self._spinning, self._planned_at = self._reels.spinning(), machine.frame
        outlook = look_ahead(self._survey, machine) if goes_on and self._spinning else None
        self._outlook = outlook if outlook and not self._good(outlook).all() else None
        self._task = ""
        if not self._outlook:
            self._pause = _PAUSE
            return
        node = self._outlook.node
        stop = node.presses[self._perfect.aim(node)].stopped[node.reel]
        strip = self._reels.strip(node.reel)
        self._task = f"Stop reel {node.reel + 1} on the {strip[(stop or 0) % len(strip)].name}."

    def _good(self, outlook: Outlook) -> np.ndarray:
        worth = self._perfect.worth(outlook.node).round(9)
        return np.asarray(worth == worth.max())

    def _judge(self, outlook: Outlook, waited: int) -> None:
        good = np.roll(self._good(outlook), outlook.start - waited)  # from the frame of the press
        # Three turns side by side hold every window whole.
        edges = np.flatnonzero(np.diff(np.tile(good, 3), prepend=False, append=False))
        middles = (edges[::2] + edges[1::2] - 1) / 2 - len(good)
        error = -float(min(middles, key=abs))
        self.presses.append(press := Press(error, bool(good[0]), LEVELS[self.level].speed))
        timing = f"{abs(error):g} frame{'s' * (abs(error) != 1)} {'late' if error > 0 else 'early'}"
        self._verdict = f"{'Hit' if press.hit else 'Missed'}: {timing if error else 'dead on'}."
        self._at_this_level.append(press)
        hits = [each.hit for each in self._at_this_level[-_JUDGED:]]
        step = (sum(hits) >= _JUDGED - 2) - (len(hits) == _JUDGED and not any(hits))
        if step and 0 <= self.level + step < len(LEVELS) and not self.finished:
            self.level, self._at_this_level = self.level + step, []
