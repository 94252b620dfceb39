"""Copies of what the APU holds, for sound."""

from typing import NamedTuple

from nes6502.core.chips import Channel
from nes6502.core.timing import CYCLES_PER_SECOND

_DUTIES = (0.125, 0.25, 0.5, 0.75)


class Tone(NamedTuple):
    hertz: float
    duty: float  # the share of each wave that is high
    volume: int  # 0 to 15


def pulse_tone(channel: Channel) -> Tone:
    volume = channel.control & 15 if channel.control & 0x10 else channel.envelope
    if channel.envelope_start and not channel.control & 0x10:
        volume = 15
    # The sweep unit mutes a period that it could not raise, even while it is switched off.
    overflows = (
        not channel.sweep & 8 and channel.period + (channel.period >> (channel.sweep & 7)) > 0x7FF
    )
    audible = channel.length and channel.period >= 8 and not overflows
    hertz = CYCLES_PER_SECOND / (16 * (channel.period + 1))
    return Tone(hertz, _DUTIES[(channel.control >> 6) & 3], volume if audible else 0)
