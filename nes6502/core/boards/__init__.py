"""Cartridge boards, a file for each mapper. Each has its own state, and those of these that apply:

- `write(nes, address, value)`: the CPU writes to $8000-$FFFF. True if banks may have moved.
- `map_banks(nes)`: puts the banks where the mapper's registers say.
- `power_on(nes)`, in plain Python: sets the registers that do not start at zero.
- `switch_in(nes, slot, bank)`, in plain Python: sets the registers that put an 8 KiB PRG bank in
  one of the four slots, as far as any can.
"""

from typing import TYPE_CHECKING

from nes6502.core.boards import (
    axrom,
    bnrom,
    camerica,
    cnrom,
    color_dreams,
    gxrom,
    mmc1,
    mmc3,
    nrom,
    unrom512,
    uxrom,
)
from nes6502.core.jit import inline, jit

if TYPE_CHECKING:
    from nes6502.core.record import Nes

BY_MAPPER = {
    0: nrom,
    1: mmc1,
    2: uxrom,
    3: cnrom,
    4: mmc3,
    7: axrom,
    11: color_dreams,
    30: unrom512,
    34: bnrom,
    66: gxrom,
    71: camerica,
}


@jit
def map_banks(nes: "Nes") -> None:
    mapper = nes.board.mapper
    # fmt: off
    if mapper == 1: mmc1.map_banks(nes)
    elif mapper == 2: uxrom.map_banks(nes)
    elif mapper == 3: cnrom.map_banks(nes)
    elif mapper == 4: mmc3.map_banks(nes)
    elif mapper == 7: axrom.map_banks(nes)
    elif mapper == 11: color_dreams.map_banks(nes)
    elif mapper == 30: unrom512.map_banks(nes)
    elif mapper == 34: bnrom.map_banks(nes)
    elif mapper == 66: gxrom.map_banks(nes)
    elif mapper == 71: camerica.map_banks(nes)
    else: nrom.map_banks(nes)
    # fmt: on


@inline
def write(nes: "Nes", address: int, value: int) -> None:
    mapper, moved = nes.board.mapper, False
    # fmt: off
    if mapper == 1: moved = mmc1.write(nes, address, value)
    elif mapper == 2: moved = uxrom.write(nes, address, value)
    elif mapper == 3: moved = cnrom.write(nes, address, value)
    elif mapper == 4: moved = mmc3.write(nes, address, value)
    elif mapper == 7: moved = axrom.write(nes, address, value)
    elif mapper == 11: moved = color_dreams.write(nes, address, value)
    elif mapper == 30: moved = unrom512.write(nes, address, value)
    elif mapper == 34: moved = bnrom.write(nes, address, value)
    elif mapper == 66: moved = gxrom.write(nes, address, value)
    elif mapper == 71: moved = camerica.write(nes, address, value)
    # fmt: on
    if moved:
        map_banks(nes)
