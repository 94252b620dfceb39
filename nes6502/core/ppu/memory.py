"""Where the PPU's addresses lead, and the addresses that rendering fetches from.

NESdev: PPU memory map; Mirroring.
"""

from nes6502.core import sizes
from nes6502.core.jit import inline, int64
from nes6502.core.ppu.bits import BACKGROUND_TABLE, FLIP_Y, PALETTE, SPRITE_TABLE, TALL_SPRITES
from nes6502.core.record import Nes


@inline
def palette_index(address: int) -> int:
    """Each sprite palette's first colour is the background palette's."""
    return address & (0x1F if address & 3 else 0x0F)


@inline
def vram_index(mirroring: int, address: int) -> int:
    return (((mirroring >> ((address >> 9) & 6)) & 3) << 10) | (address & 0x3FF)


@inline
def chr_index(nes: Nes, address: int) -> int:
    bank = int64(nes.derived.chr_banks[(address >> 10) & 7])
    return bank * sizes.CHR_BANK + (address & 0x3FF)


@inline
def cell_at(nes: Nes, address: int) -> int:
    if address >= PALETTE:
        return sizes.PALETTE_CELLS + palette_index(address)
    if address >= 0x2000:
        return sizes.NAMETABLE_CELLS + vram_index(nes.derived.mirroring, address)
    return sizes.CHR_CELLS + chr_index(nes, address)


@inline
def background_row_address(control: int, tile: int, v: int) -> int:
    return ((control & BACKGROUND_TABLE) << 8) | (tile << 4) | ((v >> 12) & 7)


@inline
def sprite_height(control: int) -> int:
    return 16 if control & TALL_SPRITES else 8


@inline
def sprite_row_address(control: int, tile: int, attributes: int, row: int) -> int:
    if attributes & FLIP_Y:
        row ^= 15
    if control & TALL_SPRITES:
        return ((tile & 1) << 12) | ((tile & 0xFE) << 4) | ((row & 8) << 1) | (row & 7)
    return ((control & SPRITE_TABLE) << 9) | (tile << 4) | (row & 7)
