"""The mixer's record, and running it on a console's log."""

import ctypes
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from nes6502.console.link import Link, as_array
from nes6502.core.apu import mixer
from nes6502.core.apu.channels import NOISE
from nes6502.core.apu.mixer import PHASES, TAPS
from nes6502.core.timing import NTSC, Region

__all__ = ["PHASES", "TAPS", "Mixer", "Samples"]

Samples = NDArray[np.float32]


class Mixer:
    """Give it to `Console.heard_by`. `runs` then gets the samples of each stretch that is run."""

    def __init__(self, rate: int, step: NDArray[np.float64], poles: tuple[float, ...]) -> None:
        """`step` rises from 0 to 1 over `TAPS` samples, in `PHASES` parts of each."""
        self._record = record = cast(Any, mixer.MixerState)()
        self._address = ctypes.addressof(record)
        whole = np.rint(step * (1 << mixer.STEP_BITS))
        places = np.arange(TAPS + 1) * PHASES - np.arange(PHASES)[:, None]
        shapes = np.diff(whole[places.clip(0)])
        shapes[:, -1] += whole[-1] - shapes.sum(axis=1)
        as_array(record.step_shapes, np.int32)[:] = shapes.ravel()
        record.poles[:], record.ended_at, record.voices[NOISE].step = poles, -1, 1
        for voice in record.voices:
            voice.period = 1
        self._steps = self._board_steps = np.zeros(TAPS, np.int32)
        self._samples = np.zeros(0, np.float32)
        self.runs: list[Samples] = []
        self._region = NTSC
        self.set_pace(rate)

    def set_pace(self, rate: float, speed: float = 1) -> None:
        """Samples a second, and how fast the game is run. The speed does not change the pitch."""
        self._pace, samples_per_cycle = (rate, speed), rate / self._region.cycles_per_second
        self._record.samples_per_cycle = round(samples_per_cycle * (1 << mixer.TIME_BITS))
        self._record.stretch = round((1 << mixer.STRETCH_BITS) / speed)

    @property
    def ended_at(self) -> int:
        """The cycle on which the last run that it heard ended."""
        cycle: int = self._record.ended_at
        return cycle

    def take(self) -> Samples:
        """All that it has heard since the last call."""
        runs, self.runs = self.runs, []
        return runs[0] if len(runs) == 1 else np.concatenate([self._samples[:0], *runs])

    def hear(self, link: Link, region: Region) -> None:
        if region is not self._region:
            self._region = region
            self.set_pace(*self._pace)
        while (count := self._mix(link)) < 0:
            self._board_steps = np.pad(self._board_steps[:TAPS], (0, -count))
            self._steps = np.pad(self._steps[:TAPS], (0, -count))
            self._samples = np.empty(len(self._steps), np.float32)
        self.runs.append(self._samples[:count].copy())

    def _mix(self, link: Link) -> int:
        arrays = self._steps, self._board_steps, self._samples
        return mixer.mix.unchecked(self._address, link.address, *arrays)
