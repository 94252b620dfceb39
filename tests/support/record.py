"""The core's record, which only tests of the core look into."""

from typing import NamedTuple

from nes6502.core.apu.channels import envelope_volume, sweep_mutes
from nes6502.core.timing import NTSC


class Tone(NamedTuple):
    hertz: float
    duty: float
    volume: int


def record_of(machine):
    return machine.console._nes


def tones_of(machine):
    """What the two pulse channels are set to play."""
    return [
        Tone(
            NTSC.cycles_per_second / (16 * (pulse.period + 1)),
            (0.125, 0.25, 0.5, 0.75)[pulse.control >> 6],
            0 if sweep_mutes(pulse) else envelope_volume(pulse),
        )
        for pulse in record_of(machine).apu.channels[:2]
    ]


def run_one(machine):
    """Runs one instruction, directly if the core can. True if it did."""
    noted = record_of(machine).noted
    noted.instruction = -1  # only the bus notes an instruction's address
    machine.run(cycles=1)
    return noted.instruction == -1
