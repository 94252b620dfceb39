"""Pixels, from video memory and the frame's changes. It is compiled apart from the CPU.

A tile shows the registers of the moment that it was fetched, and a pixel the mask, the fine scroll
and the palette of the moment that it came out. Eight pixels are handled at a time, as the bytes of
a word.

NESdev: PPU rendering; PPU sprite priority.
"""

import numpy as np
from numpy.typing import NDArray

from nes6502.core.chips import Change
from nes6502.core.jit import (
    LANES,
    entry_point,
    inline,
    int64,
    interleave,
    jit,
    load_word,
    look_up,
    rare,
    record_at,
    seldom,
    store_word,
    unsigned,
)
from nes6502.core.mapping import follow_video_mapping
from nes6502.core.ppu import beam, bits, changes, memory, scroll
from nes6502.core.ppu.beam import FRAME_START, HEIGHT, WIDTH
from nes6502.core.ppu.canvas import LINE_ROOM
from nes6502.core.ppu.changes import NO_COLOUR
from nes6502.core.ppu.sprites import FIRST_FETCH_DOT, SPRITES_A_LINE
from nes6502.core.record import Nes
from nes6502.core.sizes import CHANGES_SIZE, CHR_BANK
from nes6502.core.timing import DOTS_PER_LINE, NEVER

ROOM = 3 * (WIDTH * HEIGHT + LANES)  # for the picture, and for its last pixels to run over

_nes_at = record_at(Nes)
_SPRITE_PALETTES = 0x10
_PATTERN_DOT = 4  # of a fetch's eight
_FIRST_TILE_DOT = 321
_TILES_SHOWN = scroll.TILES_A_LINE - 1
_ONES = 0x0101010101010101
# A byte's bits, a byte each: from the left, and then from the right.
_BITS = np.unpackbits(np.arange(0x100, dtype=np.uint8)[:, None], axis=1)
_SPREAD = np.concatenate([_BITS, _BITS[:, ::-1]]).view("<i8").ravel()


@inline
def _change(nes: Nes, index: int) -> Change:
    canvas = nes.canvas
    return nes.changes[index & (CHANGES_SIZE - 1)] if canvas.change_count else canvas.only_entry


@inline
def _lasts_until(nes: Nes, index: int) -> int:
    is_last = index + 1 >= nes.canvas.change_count
    return NEVER if is_last else int64(_change(nes, index + 1).place)


@jit
def _in_force(nes: Nes, index: int, place: int) -> int:
    """The last change made before the dot at `place`. `index` is no later than that one."""
    while _lasts_until(nes, index) < place:
        index += 1
    return index


@inline
def _chr_index(change: Change, address: int) -> int:
    return int64(change.chr_banks[(address >> 10) & 7]) * CHR_BANK + (address & 0x3F7)


@inline
def _row(nes: Nes, at: int, is_flipped: int) -> int:
    low, high = int64(nes.chr[unsigned(at)]), int64(nes.chr[unsigned(at + 8)])
    return int64(_SPREAD[(is_flipped << 8) | low]) + 2 * int64(_SPREAD[(is_flipped << 8) | high])


@inline
def _opaque(pixels: int) -> int:
    return (pixels | (pixels >> 1)) & _ONES


@inline
def _sort_sprites(nes: Nes) -> None:
    canvas = nes.canvas
    for line in range(0x100):
        canvas.nearby_count[line] = 0
    for at in range(0, 0x100, 4):
        top = int64(nes.oam[at]) + 1
        for line in range(top, min(top + 16, HEIGHT)):
            count = int64(canvas.nearby_count[line])
            canvas.nearby[64 * line + count], canvas.nearby_count[line] = at, count + 1


@inline
def _fetch_sprites(nes: Nes, index: int, line: int) -> bool:
    """The lowest-numbered opaque sprite owns a pixel, even when it is behind the background."""
    canvas, found = nes.canvas, 0
    place = (line - 1) * DOTS_PER_LINE + FIRST_FETCH_DOT + _PATTERN_DOT
    change = _change(nes, _in_force(nes, index, place))
    height = memory.sprite_height(int64(change.control)) if change.mask & bits.RENDERING else 0
    for number in range(int64(canvas.nearby_count[line])):
        at = int64(canvas.nearby[64 * line + number]) & 0xFC
        row = line - 1 - int64(nes.oam[at])
        if found == SPRITES_A_LINE or row >= height:
            continue
        if not found:
            for x in range(0, WIDTH + 8, 8):
                store_word(canvas.sprites, x, 0)
        change = _change(nes, _in_force(nes, index, place + 8 * found))
        found += 1
        tile, attributes, x = int64(nes.oam[at + 1]), int64(nes.oam[at + 2]), int64(nes.oam[at + 3])
        address = memory.sprite_row_address(int64(change.control), tile, attributes, row)
        in_chr, slot = _chr_index(change, address), (found - 1) & 7
        canvas.sprite_addresses[slot], canvas.sprite_rows[slot] = at, in_chr
        pixels = _row(nes, in_chr, int64((attributes & bits.FLIP_X) != 0))
        marks = _SPRITE_PALETTES | ((attributes & 3) << 2) | (attributes & bits.BEHIND)
        earlier = load_word(canvas.sprites, x)
        won = (_opaque(pixels) & ~_opaque(earlier)) * 0x3F
        store_word(canvas.sprites, x, earlier | ((pixels | (marks * _ONES)) & won))
    canvas.sprite_count = found
    return found > 0


@inline
def _names_at(mirroring: int, v: int) -> tuple[int, int, int]:
    """Where in VRAM a tile is named, where its attributes are, and their shift there."""
    at = memory.vram_index(mirroring, v) & 0xFFF
    return at, (at & 0xC00) | 0x3C0 | ((v >> 4) & 0x38) | ((v >> 2) & 7), ((v >> 4) & 4) | (v & 2)


@seldom
def _look_up_tiles(nes: Nes, row: int, stop: int) -> None:
    """Along one nametable's row, as far as a column. `row` is the bits of `v` that say which."""
    canvas, banks = nes.canvas, nes.canvas.tile_banks
    names, attributes, shift = _names_at(canvas.tile_mirroring, row << 5)
    for column in range(int64(canvas.tiles_known[row & 0x7F]), stop):
        tile = int64(nes.vram[(names & 0xFE0) | column])
        palette = int64(nes.vram[(attributes & 0xFF8) | (column >> 2)]) >> (shift | (column & 2))
        in_chr = ((banks >> ((tile >> 3) & 0x18)) & 0xFF) * CHR_BANK + ((tile & 0x3F) << 4)
        canvas.tiles[((row << 5) | column) & 0xFFF] = (in_chr << 4) | ((palette & 3) << 2)
    canvas.tiles_known[row & 0x7F] = stop


@inline
def _follow_tables(nes: Nes, names: Change, patterns: Change) -> None:
    """Tiles that have been looked up hold for as long as the nametables and the banks do."""
    canvas, table = nes.canvas, int64((patterns.control & bits.BACKGROUND_TABLE) != 0)
    banks = (load_word(patterns.chr_banks, 0) >> (32 * table)) & 0xFFFFFFFF
    if banks != canvas.tile_banks or names.mirroring != canvas.tile_mirroring:
        canvas.tile_banks, canvas.tile_mirroring = banks, names.mirroring
        for row in range(0x80):
            canvas.tiles_known[row] = 0


@seldom
def _fetch_tiles(nes: Nes, v: int, first: int, stop: int) -> None:
    canvas, number, fine_y = nes.canvas, first, (v >> 12) & 7
    while number < stop:
        count = min(stop - number, 0x20 - (v & 0x1F))  # in this nametable
        if canvas.tiles_known[(v >> 5) & 0x7F] < (v & 0x1F) + count:
            _look_up_tiles(nes, (v >> 5) & 0x7F, (v & 0x1F) + count)
        for step in range(count):
            tile = int64(canvas.tiles[unsigned((v & 0xFFF) + step)])
            pixels = _row(nes, (tile >> 4) + fine_y, 0)
            store_word(canvas.background, 8 * (number + step), pixels | ((tile & 0xF) * _ONES))
        number, v = number + count, scroll.tiles_right(v, count)


@rare
def _note_tiles(nes: Nes, v: int, first: int, stop: int) -> None:
    """For someone who asks what a pixel is made of."""
    canvas = nes.canvas
    for number in range(first & 0x3F, stop & 0x3F):
        name, attribute, shift = _names_at(canvas.tile_mirroring, v)
        canvas.tile_names[number], canvas.tile_attributes[number] = name, 8 * attribute + shift
        canvas.tile_rows[number] = (int64(canvas.tiles[v & 0xFFF]) >> 4) + ((v >> 12) & 7)
        v = scroll.tiles_right(v, 1)


@inline
def _fetches_alike(nes: Nes, first: Change, second: Change) -> bool:
    """Whether a line's tiles go on across a change, as if it had not come."""
    if not (first.mask & bits.RENDERING and second.mask & bits.RENDERING):
        return not ((first.mask | second.mask) & bits.RENDERING or nes.canvas.asked)
    alike = first.control == second.control and first.mirroring == second.mirroring
    alike &= load_word(first.chr_banks, 0) == load_word(second.chr_banks, 0)
    v = scroll.moved(int64(first.v), int64(first.t), int64(first.place), int64(second.place))
    return alike and v == second.v


@inline
def _next_for_tiles(nes: Nes, index: int) -> int:
    """The last change before the next one that the tiles would show."""
    canvas = nes.canvas
    if canvas.fetches_alike_to < index:
        while index + 1 < canvas.change_count and _fetches_alike(
            nes, _change(nes, index), _change(nes, index + 1)
        ):
            index += 1
        canvas.fetches_alike_to = index
    return canvas.fetches_alike_to


@inline
def _fetch_background(nes: Nes, index: int, line: int) -> None:
    canvas, number = nes.canvas, 0
    while number < _TILES_SHOWN:
        dot = _FIRST_TILE_DOT - DOTS_PER_LINE + 8 * number if number < 2 else 8 * number - 15
        place = line * DOTS_PER_LINE + dot
        index = _in_force(nes, index, place + 1)
        names, alike_to = _change(nes, index), _next_for_tiles(nes, index)
        patterns = _change(nes, _in_force(nes, index, place + _PATTERN_DOT + 1))
        # The tiles up to this one are fetched whole before the next change.
        last = (_lasts_until(nes, alike_to) - line * DOTS_PER_LINE - _PATTERN_DOT + 14) >> 3
        stop = min(max(last if last >= 2 else 0, number) + 1, _TILES_SHOWN)
        if patterns.mask & bits.RENDERING or canvas.asked:
            v = scroll.moved(int64(names.v), int64(names.t), int64(names.place), place)
            _follow_tables(nes, names, patterns)
            _fetch_tiles(nes, v, number, stop)
            if canvas.asked:
                _note_tiles(nes, v, number, stop)
        for blank in range(number, number if patterns.mask & bits.RENDERING else stop):
            store_word(canvas.background, 8 * blank, 0)
        number = stop


@inline
def _colour_at(nes: Nes, mask: int, entry: int) -> int:
    """Where a palette entry's red lies in the table of all colours."""
    colour = int64(nes.canvas.palette[entry & 0x1F]) & (0x30 if mask & bits.GREYSCALE else 0x3F)
    return 3 * (((mask >> 5) << 6) | colour)


@inline
def _tint_of(mask: int) -> int:
    return ((mask >> 4) & 0xE) | (mask & bits.GREYSCALE)


@seldom
def _mix_colours(nes: Nes, mask: int, colours: NDArray[np.uint8]) -> None:
    nes.canvas.mixed_tints |= 1 << _tint_of(mask)
    for entry in range(LANES):
        at = _colour_at(nes, mask, entry if entry & 3 else 0)
        for channel in range(3):
            plane = 3 * _tint_of(mask) + channel
            nes.canvas.colours[LANES * plane + entry] = colours[unsigned(at + channel)]


@inline
def _put_out_blank(
    nes: Nes,
    change: Change,
    colours: NDArray[np.uint8],
    pixels: NDArray[np.uint8],
    start: int,
    stop: int,
) -> None:
    """With rendering off, eight pixels at a time. These places count from the picture's start."""
    v = int64(change.v)
    entry = memory.palette_index(v) if (v & bits.PALETTE) == bits.PALETTE else 0
    at, rgb = _colour_at(nes, int64(change.mask), entry), 0
    for channel in range(3):
        rgb |= int64(colours[unsigned(at + channel)]) << (8 * channel)
    twice = rgb | (rgb << 24)
    for x in range(start, stop, 8):
        for pair in range(4):
            store_word(pixels, 3 * x + 6 * pair, twice)
    nes.canvas.answer = 0


@inline
def _put_out(
    nes: Nes,
    change: Change,
    pixels: NDArray[np.uint8],
    line: int,
    start: int,
    stop: int,
    has_sprites: bool,
) -> None:
    """A stretch on one side of the left edge. What it draws beyond `stop` is drawn again later."""
    canvas, mask, fine_x = nes.canvas, int64(change.mask), int64(change.fine_x) & 7
    edge = bits.BACKGROUND_LEFT | bits.SPRITES_LEFT if start >= 8 else mask
    shown = mask & (edge << 2)  # each layer's bit for the edge lies two below its own
    source, shift = canvas.background, fine_x
    if not shown & bits.BACKGROUND or (has_sprites and shown & bits.SPRITES):
        backgrounds = -1 if shown & bits.BACKGROUND else 0
        fronts = _ONES if has_sprites and shown & bits.SPRITES else 0
        for word in range((stop - start + 7) >> 3):
            x = start + 8 * word
            background = load_word(canvas.background, x + fine_x) & backgrounds
            sprites = load_word(canvas.sprites, x)
            front = ((sprites >> 4) & fronts & ~(_opaque(background) & (sprites >> 5))) * 0x1F
            store_word(canvas.merged, x, (background & ~front) | (sprites & front))
        source, shift = canvas.merged, 0
    if start <= canvas.asked - 1 - line * WIDTH < stop:
        canvas.answer = source[((canvas.asked - 1) & 0xFF) + shift]
    for plane in range(3):
        for x in range(start, stop, LANES):
            look_up(
                canvas.planes,
                plane * LINE_ROOM + x,
                source,
                x + shift,
                canvas.colours,
                (3 * _tint_of(mask) + plane) * LANES,
            )
    for x in range(start, stop, LANES):
        interleave(pixels, 3 * (line * WIDTH + x), canvas.planes, x, LINE_ROOM)


@inline
def _shows_alike(first: Change, second: Change) -> bool:
    """Whether pixels that have been fetched come out the same after a change."""
    alike = first.mask == second.mask and first.fine_x == second.fine_x
    return alike and (first.mask & bits.RENDERING) != 0 and second.palette_index == NO_COLOUR


@inline
def _go_to_frame_start(nes: Nes) -> None:
    ppu, canvas, palette = nes.ppu, nes.canvas, nes.canvas.palette
    is_new = beam.has_begun_unseen(nes, beam.dot_at(nes, 0))
    canvas.change_count = count = 0 if is_new else ppu.change_count
    follow_video_mapping(nes)
    changes.fill(nes, canvas.only_entry, FRAME_START)
    canvas.tile_banks, canvas.fetches_alike_to, canvas.mixed_tints = -1, -1, 0
    canvas.only_entry.v = ppu.v if is_new else ppu.first_v
    for entry in range(0x20):
        palette[entry] = nes.palette[entry]
    for index in range(count - 1, -1, -1):
        change = _change(nes, index)
        if change.palette_index < NO_COLOUR:
            palette[change.palette_index] = change.old_colour


@entry_point
def draw(nes_address: int, colours: NDArray[np.uint8], pixels: NDArray[np.uint8]) -> int:
    """`colours` is RGB by emphasis and colour number, and `pixels` has `ROOM` bytes."""
    nes = _nes_at(nes_address)
    _go_to_frame_start(nes)
    _sort_sprites(nes)
    canvas, fetching, showing = nes.canvas, 0, 0
    for line in range(HEIGHT):
        line_start, x = line * DOTS_PER_LINE, 0
        fetching = _in_force(nes, fetching, line_start - DOTS_PER_LINE + FIRST_FETCH_DOT)
        has_sprites = _fetch_sprites(nes, fetching, line)
        _fetch_background(nes, fetching, line)
        while x < WIDTH:
            change, stop = (
                _change(nes, showing),
                min(WIDTH, _lasts_until(nes, showing) - line_start),
            )
            if stop < WIDTH and _shows_alike(change, _change(nes, showing + 1)):
                stop = x
            if x >= stop:
                showing += 1
                change = _change(nes, showing)
                if change.palette_index < NO_COLOUR:
                    canvas.palette[change.palette_index], canvas.mixed_tints = change.new_colour, 0
                continue
            if change.mask & bits.RENDERING:
                is_clipped = x < 8 and ~change.mask & (bits.BACKGROUND_LEFT | bits.SPRITES_LEFT)
                stop = min(stop, 8) if is_clipped else stop
                if not (canvas.mixed_tints >> _tint_of(int64(change.mask))) & 1:
                    _mix_colours(nes, int64(change.mask), colours)
                _put_out(nes, change, pixels, line, x, stop, has_sprites)
            else:
                _put_out_blank(nes, change, colours, pixels, line * WIDTH + x, line * WIDTH + stop)
            x = stop
            if 0 < canvas.asked <= line * WIDTH + x:
                canvas.change_index = showing
                return 0
    return 0


@entry_point
def address_at(t: int, place: int) -> int:
    """`v` at a place in a frame that has kept one scroll."""
    return scroll.moved(t, t, FRAME_START, place)
