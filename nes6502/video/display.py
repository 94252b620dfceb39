"""Tiles to pixels: pictures drawn from a copy of video memory.

There is no pixel pipeline, so a picture shows memory and registers as they stand at one instant.
A change made in the middle of a frame, such as a split scroll, does not show.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nes6502.console.chips import Video
from nes6502.video.colours import colours

WIDTH, HEIGHT = 256, 240

_SPRITES_A_LINE = 8
_SPRITE_PALETTES = 16

# Bits of $2000.
_SPRITE_TABLE, _BACKGROUND_TABLE, _TALL_SPRITES = 0x08, 0x10, 0x20
# Bits of $2001.
_GREYSCALE, _BACKGROUND_LEFT, _SPRITES_LEFT, _BACKGROUND, _SPRITES = 0x01, 0x02, 0x04, 0x08, 0x10
# Bits of a sprite's attributes.
_BEHIND, _FLIP_X, _FLIP_Y = 0x20, 0x40, 0x80


def draw(video: Video) -> NDArray[np.uint8]:
    """The picture, as a (240, 256, 3) array."""
    tiles = _tiles(video)
    entries = np.zeros((HEIGHT, WIDTH), np.uint8)
    if video.mask & _BACKGROUND:
        entries[:] = _background(video, tiles)
        if not video.mask & _BACKGROUND_LEFT:
            entries[:, :8] = 0
    if video.mask & _SPRITES:
        sprites, behind = _sprites(video, tiles)
        if not video.mask & _SPRITES_LEFT:
            sprites[:, :8] = 0
        np.copyto(entries, sprites, where=((sprites & 3) != 0) & ~(behind & ((entries & 3) != 0)))
    return _shown_palette(video, video.mask).take(entries, axis=0)


def palette(video: Video) -> NDArray[np.uint8]:
    """The eight palettes as an (8, 4, 3) array: four for the background, then four for sprites."""
    return _shown_palette(video).reshape(8, 4, 3)


def tile_block(video: Video, numbers: ArrayLike, palette_number: int = 0) -> NDArray[np.uint8]:
    """A grid of tiles (0 to 511, as rows of numbers) in one of the eight palettes, as RGB."""
    block = _tiles(video)[np.atleast_2d(numbers)]
    rgb: NDArray[np.uint8] = palette(video)[palette_number].take(_join(block), axis=0)
    return rgb


def pattern_table(video: Video, table: int, palette_number: int = 0) -> NDArray[np.uint8]:
    """Pattern table 0 or 1 as a (128, 128, 3) array."""
    return tile_block(video, 256 * table + np.arange(256).reshape(16, 16), palette_number)


def tile_map(video: Video) -> NDArray[np.uint8]:
    """All four nametables as a (480, 512, 3) array, with no scroll, masking or sprites."""
    rows = np.r_[0:30, 32:62]
    return _shown_palette(video).take(_map_block(video, _tiles(video), rows, np.arange(64)), axis=0)


def _shown_palette(video: Video, mask: int = 0) -> NDArray[np.uint8]:
    """RGB for each of the 32 entries. Every transparent one shows the backdrop."""
    numbers = video.palette & (0x30 if mask & _GREYSCALE else 0x3F)
    numbers[::4] = numbers[0]
    return colours(mask >> 5).take(numbers, axis=0)


def _tiles(video: Video) -> NDArray[np.uint8]:
    """The 512 tiles as (512, 8, 8) pixels of 0 to 3."""
    planes = np.unpackbits(video.patterns).reshape(512, 2, 8, 8)
    return planes[:, 0] + 2 * planes[:, 1]


def _join(block: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """(rows, columns, 8, 8) tiles as one image."""
    return block.swapaxes(1, 2).reshape(8 * block.shape[0], 8 * block.shape[1])


def _map_block(
    video: Video, tiles: NDArray[np.uint8], rows: NDArray[np.int64], columns: NDArray[np.int64]
) -> NDArray[np.uint8]:
    """Palette entries for these rows and columns of the map, counting 32 of each to a nametable."""
    table = 2 * (rows[:, None] // 32) + columns // 32
    row, column = rows[:, None] % 32, columns % 32
    numbers = video.nametables[table, 32 * row + column]
    attributes = video.nametables[table, 0x3C0 + 8 * (row // 4) + column // 4]
    palettes = ((attributes >> (2 * (row & 2) + (column & 2))) & 3).astype(np.uint8)
    pattern_table = tiles[256:] if video.control & _BACKGROUND_TABLE else tiles
    return _join(pattern_table.take(numbers, axis=0) | (palettes << 2)[:, :, None, None])


def _background(video: Video, tiles: NDArray[np.uint8]) -> NDArray[np.uint8]:
    coarse_x, coarse_y = video.scroll & 31, (video.scroll >> 5) & 31
    table_x, table_y = (video.scroll >> 10) & 1, (video.scroll >> 11) & 1
    fine_y = (video.scroll >> 12) & 7
    rows = []
    for _ in range(HEIGHT // 8 + 1):
        rows.append(32 * table_y + coarse_y)
        # Row 29 leads to the other nametable. Rows 30 and 31, the attributes, lead to the same one.
        if coarse_y == 29:
            coarse_y, table_y = 0, table_y ^ 1
        else:
            coarse_y = (coarse_y + 1) % 32
    columns = (32 * table_x + coarse_x + np.arange(WIDTH // 8 + 1)) % 64
    block = _map_block(video, tiles, np.array(rows), columns)
    return block[fine_y : fine_y + HEIGHT, video.fine_x : video.fine_x + WIDTH]


def _sprites(video: Video, tiles: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """The sprites' palette entries, and where they ask to be behind the background.

    The lowest-numbered opaque sprite owns a pixel even when it is behind the background, and so
    hides later sprites that are in front.
    """
    height = 16 if video.control & _TALL_SPRITES else 8
    top, tile, attributes, left = video.sprites.reshape(64, 4).T.astype(np.int64)
    rows = np.arange(HEIGHT)[:, None] - (top + 1)  # A sprite shows one line below its Y.
    in_range = (rows >= 0) & (rows < height)
    line, sprite = np.nonzero(in_range & (in_range.cumsum(axis=1) <= _SPRITES_A_LINE))

    # From here on there is one element for each line of each sprite that shows.
    tile, attributes, row = tile[sprite], attributes[sprite], rows[line, sprite]
    row = np.where(attributes & _FLIP_Y, height - 1 - row, row)
    if height == 16:
        tile = 256 * (tile & 1) + (tile & 0xFE) + row // 8
    elif video.control & _SPRITE_TABLE:
        tile = tile + 256
    pixels = tiles[tile, row % 8]
    pixels = np.where(attributes[:, None] & _FLIP_X, pixels[:, ::-1], pixels)
    x = left[sprite, None] + np.arange(8)

    strip, column = np.nonzero((pixels != 0) & (x < WIDTH))
    place, owner = np.unique(WIDTH * line[strip] + x[strip, column], return_index=True)
    strip, column = strip[owner], column[owner]
    entries, behind = np.zeros((HEIGHT, WIDTH), np.uint8), np.zeros((HEIGHT, WIDTH), np.bool_)
    entries.put(place, _SPRITE_PALETTES + 4 * (attributes[strip] & 3) + pixels[strip, column])
    behind.put(place, (attributes[strip] & _BEHIND) != 0)
    return entries, behind
