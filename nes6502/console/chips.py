"""Copies of what the PPU and the APU hold, for drawing and for sound."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nes6502.console.link import as_array
from nes6502.core.chips import Channel
from nes6502.core.ppu import NAMETABLES
from nes6502.core.record import Nes
from nes6502.core.sizes import CHR_BANK
from nes6502.core.timing import CYCLES_PER_SECOND

_DUTIES = (0.125, 0.25, 0.5, 0.75)


@dataclass(frozen=True)
class Video:
    patterns: NDArray[np.uint8]  # 8,192 bytes, with banks resolved
    nametables: NDArray[np.uint8]  # (4, 1024), with mirroring resolved
    palette: NDArray[np.uint8]  # 32 bytes, of which $10, $14, $18 and $1C mean nothing
    sprites: NDArray[np.uint8]  # the 256 bytes of OAM
    control: int  # $2000
    mask: int  # $2001
    scroll: int  # `t`: fine Y, nametable, coarse Y and coarse X
    fine_x: int


class Tone(NamedTuple):
    hertz: float
    duty: float  # the share of each wave that is high
    volume: int  # 0 to 15


def video_of(nes: Nes) -> Video:
    ppu, mapping = nes.ppu, nes.cart.mapping
    banks = as_array(nes.chr, np.uint8).reshape(-1, CHR_BANK)
    return Video(
        patterns=banks[as_array(mapping.chr_banks, np.int64) // CHR_BANK].ravel(),
        nametables=as_array(nes.vram, np.uint8).reshape(4, -1)[NAMETABLES[mapping.mirroring]],
        palette=as_array(nes.palette, np.uint8).copy(),
        sprites=as_array(nes.oam, np.uint8).copy(),
        control=ppu.control,
        mask=ppu.mask,
        scroll=ppu.t,
        fine_x=ppu.fine_x,
    )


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
