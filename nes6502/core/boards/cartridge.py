"""What every board has, and how a mapper moves its banks."""

from typing import TYPE_CHECKING, Any

from nes6502.core.jit import copy_bytes, jit
from nes6502.core.sizes import CHR_BANK, PRG_BANK, PRG_SIZE
from nes6502.core.structs import array, struct

if TYPE_CHECKING:
    from nes6502.core.record import Nes

LOWER_SCREEN, UPPER_SCREEN, VERTICAL, HORIZONTAL, FOUR_SCREEN = range(5)


@struct
class Board:
    """What kind of machine this is. It never changes."""

    flat: int  # no cartridge and no devices: 64 KiB of RAM
    decimal: int  # the CPU has the decimal mode that the NES's lacks
    mapper: int
    submapper: int
    bus_conflicts: int
    prg_size: int
    chr_size: int
    chr_is_ram: int


@struct
class Mapping:
    mirroring: int
    prg_banks: Any = array(int, 4)  # the offset into PRG ROM of each 8 KiB slot from $8000
    chr_banks: Any = array(int, 8)  # the offset into CHR of each 1 KiB slot


@jit
def map_prg(nes: "Nes", address: int, kib: int, bank: int) -> None:
    """Puts a bank of so many KiB at a CPU address. Bank -1 is the last."""
    for part in range(kib >> 3):
        slot = ((address >> 13) + part) & 3
        offset = (bank * kib * 1024 + part * PRG_BANK) % nes.board.prg_size
        nes.cart.mapping.prg_banks[slot] = offset
        if nes.job.copied_banks[slot] != offset:
            nes.job.copied_banks[slot] = offset
            source = offset & (PRG_SIZE - PRG_BANK)
            copy_bytes(nes.memory, 0x8000 + slot * PRG_BANK, nes.prg, source, PRG_BANK)


@jit
def map_chr(nes: "Nes", address: int, kib: int, bank: int) -> None:
    """Puts a bank of so many KiB at a PPU address."""
    for part in range(kib):
        offset = (bank * kib + part) * CHR_BANK % nes.board.chr_size
        nes.cart.mapping.chr_banks[((address >> 10) + part) & 7] = offset
