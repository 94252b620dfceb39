"""When rendering raises the PPU's address line 12, which is how an MMC3 counts lines.

The line is high for a pattern fetch from $1000. The MMC3 overlooks the short dips between two such
fetches, so it sees a rise only after a whole fetch from $0000.
"""

from nes6502.core.jit import inline, jit
from nes6502.core.ppu import bits, sprites
from nes6502.core.ppu.beam import FRAME_START, HEIGHT, PICTURE_END
from nes6502.core.record import Nes
from nes6502.core.timing import DOTS_PER_LINE

_PATTERN_DOT = 4  # of a fetch's eight
_FIRST_BACKGROUND_FETCH = FRAME_START + 1 + _PATTERN_DOT
_FIRST_SPRITE_DOT = sprites.FIRST_FETCH_DOT + _PATTERN_DOT
_FETCHES = sprites.SPRITES_A_LINE + 1  # then the next line's first tile
_LAST_DOT = _FIRST_SPRITE_DOT + 8 * (_FETCHES - 1)


@inline
def _has_tall_sprites_from_0000(nes: Nes) -> bool:
    found = False
    for sprite in range(64 if nes.ppu.control & bits.TALL_SPRITES else 0):
        found |= (nes.oam[4 * sprite] < HEIGHT) & ((nes.oam[4 * sprite + 1] & 1) == 0)
    return found


@inline
def _tall_sprite_tables(nes: Nes, line: int) -> int:
    """A bit for each of the line's sprite fetches. An empty one is of tile $FF."""
    sprites.evaluate(nes, line, sprites.FIRST_FETCH_DOT)
    tables = 0
    for slot in range(sprites.SPRITES_A_LINE):
        tables |= (nes.job.secondary_oam[4 * slot + 1] & 1) << slot
    return tables


@jit
def count_rises(nes: Nes, start: int, end: int, most: int) -> tuple[int, int]:
    """How many follow place `start` up to `end`, and the place of the `most`th if there is one."""
    control, count = nes.ppu.control, 0
    background = 1 if control & bits.BACKGROUND_TABLE else 0
    # Until rendering starts, the line shows `v`.
    if background and start < _FIRST_BACKGROUND_FETCH <= end and not nes.ppu.v & bits.A12:
        count = 1
        if most == 1:
            return count, _FIRST_BACKGROUND_FETCH
    first_line = max((start - _LAST_DOT) // DOTS_PER_LINE + 1, -1)
    last_line = min((end - _FIRST_SPRITE_DOT) // DOTS_PER_LINE, HEIGHT - 1)
    varies = first_line <= last_line and _has_tall_sprites_from_0000(nes)
    tables = 0xFF if control & (bits.TALL_SPRITES | bits.SPRITE_TABLE) else 0
    for line in range(first_line, last_line + 1):
        high = (_tall_sprite_tables(nes, line) if varies else tables) | (background << 8)
        rises, place = high & ~((high << 1) | background), line * DOTS_PER_LINE + _FIRST_SPRITE_DOT
        while rises:
            if rises & 1 and start < place <= end:
                count += 1
                if count == most:
                    return count, place
            rises, place = rises >> 1, place + 8
    return count, PICTURE_END
