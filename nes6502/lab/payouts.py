"""Reading what a cartridge pays, by watching the byte that its description names."""

import numpy as np

from nes6502.machine import Machine, game_of
from nes6502.reels import ReelView
from nes6502.sampling import Sampling
from romkit.errors import Error


class Till:
    def __init__(self, machine: Machine) -> None:
        self._machine, reels = machine, ReelView(machine)
        layout = reels.layout
        if layout.payout is None:
            name = game_of(machine).name
            raise Error(f"the description of {name} needs reels.payout: the byte that prizes go to")
        start = machine.mem.address(layout.payout)
        self.addresses = range(start, start + layout.payout_size)
        self.total = reels.total
        self._frames = layout.payout_frames
        total = f"[{start}]" if layout.payout_size == 1 else f"{{{start}}}"
        self._sampling = Sampling(machine, [total], until=reels.spinning_expression)

    def collect(self, before: int) -> int:
        """Lets a spin that has stopped pay out, and gives how far the total rose from `before`.

        Falls are left out, since they are the price of the next spin.
        """
        now = self.total()
        with self._sampling as sampling:
            self._machine.run_frames(self._frames)
        rises = np.diff([before, now, *sampling.take().ravel().tolist()])
        return int(rises[rises > 0].sum())
