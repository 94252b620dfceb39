"""How rendering moves the video address `v`, worked out for any stretch of a frame at once."""

from nes6502.core.jit import inline, jit
from nes6502.core.ppu.beam import FRAME_START, HEIGHT
from nes6502.core.ppu.bits import HORIZONTAL, VERTICAL
from nes6502.core.timing import DOTS_PER_LINE

_STEP_DOWN_DOT, _COPY_X_DOT = 256, 257
_FIRST_COPY_Y, _LAST_COPY_Y = FRAME_START + 280, FRAME_START + 304
TILES_A_LINE = 34  # the first two are fetched at the end of the line before


@inline
def tiles_right(v: int, tiles: int) -> int:
    column = ((v & 0x1F) | ((v >> 5) & 0x20)) + tiles
    return (v & VERTICAL) | (column & 0x1F) | ((column & 0x20) << 5)


@jit
def lines_down(v: int, lines: int) -> int:
    y = ((v >> 2) & 0xF8) | ((v >> 12) & 7)
    # Row 29 leads to the other nametable. Rows 30 and 31, the attributes, lead to the same one.
    is_in_attributes = y >= HEIGHT
    y += lines
    if is_in_attributes and y > 0xFF:
        y, is_in_attributes = y - 0x100, False
    if y >= HEIGHT and not is_in_attributes:
        y, v = y - HEIGHT, v ^ 0x800
    return (v & 0x0C1F) | ((y & 0xF8) << 2) | ((y & 7) << 12)


@inline
def _tiles_fetched_by(place: int) -> int:
    line, dot = divmod(place, DOTS_PER_LINE)
    return line * TILES_A_LINE + (min(dot, 256) >> 3) + (dot >= 328) + (dot >= 336)


@jit
def moved(v: int, t: int, start: int, end: int) -> int:
    """`v` after the dots that follow place `start`, up to and with `end`."""
    down_from = start
    if start < _LAST_COPY_Y and end >= _FIRST_COPY_Y:
        v, down_from = (v & HORIZONTAL) | (t & VERTICAL), _FIRST_COPY_Y
    lines = (end - _STEP_DOWN_DOT) // DOTS_PER_LINE - (down_from - _STEP_DOWN_DOT) // DOTS_PER_LINE
    v = lines_down(v, lines)
    last_copy = end - (end - _COPY_X_DOT) % DOTS_PER_LINE
    if last_copy > start:
        v, start = (v & VERTICAL) | (t & HORIZONTAL), last_copy
    return tiles_right(v, _tiles_fetched_by(end) - _tiles_fetched_by(start))
