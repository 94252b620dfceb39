"""The autopilot, as a player for the window."""

from nes6502.lab.autopilot import Autopilot
from nes6502.lab.payouts import Till
from nes6502.lab.statistics import Tally
from nes6502.machine import Machine
from nes6502.pad import button_mask
from nes6502.reels import ReelView
from nes6502.ui.player import Recorder


class AutoPlayer:
    speed = 1.0

    def __init__(self, recorder: Recorder, sigma: float, seed: int) -> None:
        machine = recorder.playback.machine
        self._recorder, self._sigma = recorder, sigma
        self._reels, self._till = ReelView(machine), Till(machine)
        moves = Autopilot(machine, sigma, seed).moves()
        self._pads = (button_mask(hold) for frames, hold in moves for _ in range(frames))
        self._prize = self._frames_stopped = 0
        self.prizes = Tally()

    @property
    def caption(self) -> str:
        text = f"Autopilot, sigma {self._sigma:g}"
        if count := self.prizes.count:
            mean = f"{self.prizes.estimate().mean:.2f} {self._reels.prize_name} per coin"
            text += f": {mean} over {count} spin{'s' * (count > 1)}"
        return text

    def run_frame(self, machine: Machine, pad: int) -> None:
        before, was_paying = self._till.total(), self._is_paying()
        self._recorder.run_frame(machine, next(self._pads))
        if was_paying or not self._frames_stopped:
            self._prize += max(self._till.total() - before, 0)
        self._frames_stopped = 0 if self._reels.spinning() else self._frames_stopped + 1
        if was_paying and not self._is_paying():
            if (
                self._till.total() < 256 ** len(self._till.addresses) - 1
            ):  # a full total hides prizes
                self.prizes.add(self._prize)
            self._prize = 0

    def _is_paying(self) -> bool:
        return 0 < self._frames_stopped <= self._reels.layout.payout_frames
