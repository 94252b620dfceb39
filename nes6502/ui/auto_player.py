"""The autopilot, as a player for the window."""

from nes6502.console.pad import button_mask
from nes6502.lab.autopilot import Autopilot
from nes6502.lab.payouts import PrizeReader
from nes6502.lab.statistics import Tally
from nes6502.machine import Machine
from nes6502.probes.reels import ReelView
from nes6502.ui.player import Recorder


class AutoPlayer:
    speed = 1.0

    def __init__(self, recorder: Recorder, sigma: float, seed: int) -> None:
        machine = recorder.playback.machine
        self._recorder, self._sigma = recorder, sigma
        self._reels, self._reader = ReelView(machine), PrizeReader(machine)
        moves = Autopilot(machine, sigma, seed).moves()
        self._pads = (button_mask(hold) for frames, hold in moves for _ in range(frames))
        self.prizes = Tally()

    @property
    def caption(self) -> str:
        text = f"Autopilot, sigma {self._sigma:g}"
        if count := self.prizes.count:
            mean = f"{self.prizes.estimate().mean:.2f} {self._reels.prize_name} per coin"
            text += f": {mean} over {count} spin{'s' * (count > 1)}"
        return text

    def run_frame(self, machine: Machine, pad: int) -> None:
        self._recorder.run_frame(machine, next(self._pads))
        reader = self._reader
        is_full = reader.total() == 256 ** len(reader.addresses) - 1  # which hides prizes
        if (prize := reader.follow()) is not None and not is_full:
            self.prizes.add(prize)
