"""Which bytes of video memory one pixel of the picture was drawn from."""

from typing import NamedTuple

import numpy as np

from nes6502.console.link import Link
from nes6502.console.video import pixels_of
from nes6502.core.ppu import beam, bits
from nes6502.core.ppu.memory import palette_index
from nes6502.core.record import Nes
from nes6502.core.sizes import CHR_CELLS, NAMETABLE_CELLS, OAM_CELLS, PALETTE_CELLS

_NO_COLOURS = np.zeros(8 * 64 * 3, np.uint8)
_SPRITE_PALETTES = 0x10
_SECOND_PLANE = 8


class PixelPart(NamedTuple):
    role: str
    cell: int
    bits: int  # those of it that count
    value: int


def parts_of_pixel(link: Link, x: int, y: int) -> list[PixelPart]:
    """The colour is the last, and the only one where nothing is rendered."""
    nes, canvas = link.nes, link.nes.canvas
    canvas.asked = y * beam.WIDTH + x + 1
    try:
        pixels_of(link, _NO_COLOURS)
    finally:
        canvas.asked = 0
    change = nes.changes[canvas.change_index] if canvas.change_count else canvas.only_entry
    entry, parts = canvas.answer if canvas.answer & 3 else 0, []
    if entry & _SPRITE_PALETTES:
        parts = _of_sprite(nes, x)
    elif change.mask & bits.BACKGROUND and (x >= 8 or change.mask & bits.BACKGROUND_LEFT):
        parts = _of_background(nes, x + (change.fine_x & 7))
    elif not change.mask & bits.RENDERING and change.v & bits.PALETTE == bits.PALETTE:
        entry = palette_index(change.v)
    return [*parts, PixelPart("colour", PALETTE_CELLS + entry, 0x3F, canvas.palette[entry])]


def _pattern(nes: Nes, row: int, bit: int) -> list[PixelPart]:
    return [
        PixelPart("pattern", CHR_CELLS + at, bit, nes.chr[at]) for at in (row, row + _SECOND_PLANE)
    ]


def _of_background(nes: Nes, column: int) -> list[PixelPart]:
    canvas, number = nes.canvas, column // 8
    name, (attribute, shift) = canvas.tile_names[number], divmod(canvas.tile_attributes[number], 8)
    return [
        PixelPart("tile", NAMETABLE_CELLS + name, 0xFF, nes.vram[name]),
        *_pattern(nes, canvas.tile_rows[number], 0x80 >> column % 8),
        PixelPart("attributes", NAMETABLE_CELLS + attribute, 3 << shift, nes.vram[attribute]),
    ]


def _of_sprite(nes: Nes, x: int) -> list[PixelPart]:
    """The first that has a pixel there."""
    canvas = nes.canvas
    for at, row in zip(
        canvas.sprite_addresses[: canvas.sprite_count], canvas.sprite_rows, strict=False
    ):
        if 0 <= (column := x - nes.oam[at + 3]) < 8:
            bit = 1 << column if nes.oam[at + 2] & bits.FLIP_X else 0x80 >> column
            if any(part.value & bit for part in _pattern(nes, row, bit)):
                top, tile, attributes, left = (
                    PixelPart(role, OAM_CELLS + at + byte, 0xFF, nes.oam[at + byte])
                    for byte, role in enumerate(("y", "tile", "attributes", "x"))
                )
                return [tile, *_pattern(nes, row, bit), attributes, left, top]
    raise AssertionError("the picture has a sprite's colour where there is no sprite")
