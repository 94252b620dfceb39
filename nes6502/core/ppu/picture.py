"""Pixels, from copies of video memory and the frame's changes. It is compiled apart from `serve`.

A tile shows the registers of the moment that it was fetched, and a pixel the mask, the fine scroll
and the palette of the moment that it came out.
"""

from typing import Any, NamedTuple

from nes6502.core.chips import Change
from nes6502.core.jit import entry_point, inline, int64, jit
from nes6502.core.ppu import bits, memory, scroll
from nes6502.core.ppu.beam import FRAME_START, HEIGHT, WIDTH
from nes6502.core.ppu.changes import NO_COLOUR
from nes6502.core.ppu.sprites import FIRST_FETCH_DOT, SPRITES_A_LINE
from nes6502.core.timing import DOTS_PER_LINE

LINE_SIZE = 8 * scroll.TILES_A_LINE
_SPRITE_PALETTES = 0x10
_PATTERN_DOT = 4  # of a fetch's eight
_FIRST_TILE_DOT = 321


class Scene(NamedTuple):
    """Arrays, all but the first of bytes."""

    changes: Any  # at least one
    chr: Any
    vram: Any
    oam: Any
    palette: Any  # as the frame left it; drawing uses it up
    colours: Any  # RGB, by emphasis and colour number
    background: Any  # room for one line's palette indexes
    sprites: Any  # and for the sprites', with BEHIND


@inline
def _in_force(scene: Scene, index: int, place: int) -> int:
    """The last change made before the dot at `place`. `index` is no later than that one."""
    while index + 1 < len(scene.changes) and scene.changes[index + 1].place < place:
        index += 1
    return index


@inline
def _row(scene: Scene, change: Change, address: int) -> tuple[int, int]:
    index = ((int64(change.chr_banks[address >> 10]) << 10) | (address & 0x3FF)) % len(scene.chr)
    return int64(scene.chr[index]), int64(scene.chr[index + 8])


@inline
def _pixel(low: int, high: int, bit: int) -> int:
    return ((low >> bit) & 1) | (((high >> bit) & 1) << 1)


@jit
def _fetch_sprites(scene: Scene, index: int, line: int) -> None:
    """The lowest-numbered opaque sprite owns a pixel, even when it is behind the background."""
    for x in range(LINE_SIZE):
        scene.sprites[x] = 0
    place, found = (line - 1) * DOTS_PER_LINE + FIRST_FETCH_DOT + _PATTERN_DOT, 0
    change = scene.changes[_in_force(scene, index, place)]
    height = memory.sprite_height(change.control) if change.mask & bits.RENDERING else 0
    for at in range(0, 0x100, 4):
        row = line - 1 - int64(scene.oam[at])
        if found == SPRITES_A_LINE or not 0 <= row < height:
            continue
        change = scene.changes[_in_force(scene, index, place + 8 * found)]
        found += 1
        tile, attributes = int64(scene.oam[at + 1]), int64(scene.oam[at + 2])
        address = memory.sprite_row_address(int64(change.control), tile, attributes, row)
        low, high = _row(scene, change, address)
        marks = _SPRITE_PALETTES | ((attributes & 3) << 2) | (attributes & bits.BEHIND)
        for column in range(8):
            x = int64(scene.oam[at + 3]) + column
            pixel = _pixel(low, high, column if attributes & bits.FLIP_X else 7 - column)
            if pixel and not scene.sprites[x]:
                scene.sprites[x] = marks | pixel


@jit
def _fetch_background(scene: Scene, index: int, line: int) -> None:
    v, v_is_from = 0, -1
    for number in range(scroll.TILES_A_LINE - 1):  # the last never shows
        dot = _FIRST_TILE_DOT - DOTS_PER_LINE + 8 * number if number < 2 else 8 * number - 15
        place = line * DOTS_PER_LINE + dot
        index = _in_force(scene, index, place + 1)
        change = scene.changes[index]
        if index == v_is_from:
            v = scroll.tiles_right(v, 1)
        else:
            v = scroll.moved(int64(change.v), int64(change.t), int64(change.place), place)
            v_is_from = index
        mirroring = int64(change.mirroring)
        tile = int64(scene.vram[memory.vram_index(mirroring, v)])
        attribute_address = (v & 0xC00) | 0x3C0 | ((v >> 4) & 0x38) | ((v >> 2) & 7)
        attribute = int64(scene.vram[memory.vram_index(mirroring, attribute_address)])
        palette = ((attribute >> (((v >> 4) & 4) | (v & 2))) & 3) << 2
        change = scene.changes[_in_force(scene, index, place + _PATTERN_DOT + 1)]
        address = memory.background_row_address(int64(change.control), tile, v)
        low, high = _row(scene, change, address) if change.mask & bits.RENDERING else (0, 0)
        for column in range(8):
            pixel = _pixel(low, high, 7 - column)
            scene.background[8 * number + column] = palette | pixel if pixel else 0


@inline
def _put_out(scene: Scene, change: Change, pixels: Any, line: int, start: int, stop: int) -> None:
    mask, v, fine_x = int64(change.mask), int64(change.v), int64(change.fine_x)
    background_from = (0 if mask & bits.BACKGROUND_LEFT else 8) if mask & bits.BACKGROUND else WIDTH
    sprites_from = (0 if mask & bits.SPRITES_LEFT else 8) if mask & bits.SPRITES else WIDTH
    shows_v = not mask & bits.RENDERING and (v & bits.PALETTE) == bits.PALETTE
    blank = memory.palette_index(v) if shows_v else 0
    kept = 0x30 if mask & bits.GREYSCALE else 0x3F
    for x in range(start, stop):
        entry = int64(scene.background[x + fine_x]) if x >= background_from else blank
        sprite = int64(scene.sprites[x]) if x >= sprites_from else 0
        if sprite and not (entry and sprite & bits.BEHIND):
            entry = sprite & 0x1F
        colour = int64(scene.palette[entry]) & kept
        for channel in range(3):
            pixels[line, x, channel] = scene.colours[mask >> 5, colour, channel]


@entry_point
def draw(scene: Scene, pixels: Any) -> None:
    changes = scene.changes
    for index in range(len(changes) - 1, -1, -1):
        if changes[index].palette_index < NO_COLOUR:
            scene.palette[changes[index].palette_index] = changes[index].old_colour
    fetching = showing = 0
    for line in range(HEIGHT):
        line_start = line * DOTS_PER_LINE
        fetching = _in_force(scene, fetching, line_start - DOTS_PER_LINE + FIRST_FETCH_DOT)
        _fetch_sprites(scene, fetching, line)
        _fetch_background(scene, fetching, line)
        x = 0
        while x < WIDTH:
            is_last = showing + 1 == len(changes)
            stop = WIDTH if is_last else min(WIDTH, changes[showing + 1].place - line_start)
            _put_out(scene, changes[showing], pixels, line, x, stop)
            x = max(x, stop)
            if x < WIDTH:
                showing += 1
                if changes[showing].palette_index < NO_COLOUR:
                    scene.palette[changes[showing].palette_index] = changes[showing].new_colour


@entry_point
def address_at(t: int, place: int) -> int:
    """`v` at a place in a frame that has kept one scroll."""
    return scroll.moved(t, t, FRAME_START, place)
