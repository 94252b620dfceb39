"""The room in which a picture is drawn. None of it is the machine's state."""

from typing import Any

from nes6502.core.chips import Change
from nes6502.core.structs import I32, array, byte_array, struct

LINE_ROOM = 0x140  # a line's pixels, with room for the last word or vector to run over


@struct
class Canvas:
    """A pixel is an index into the palette."""

    change_count: int
    only_entry: Change  # of a frame that has no changes
    background: Any = byte_array(LINE_ROOM)  # 33 tiles
    sprites: Any = byte_array(LINE_ROOM)  # 0 where there is none, and with BEHIND
    merged: Any = byte_array(LINE_ROOM)
    planes: Any = byte_array(3 * LINE_ROOM)  # the line's reds, greens and blues
    # By video address: where in CHR each tile is, times 16, plus its palette's first entry.
    tiles: Any = array(I32, 0x1000)
    tiles_known: Any = byte_array(0x80)  # how many of each row of 32
    tile_banks: int  # the four that they were looked up with
    tile_mirroring: int
    fetches_alike_to: int  # the change up to which tiles are fetched as they now are
    palette: Any = byte_array(0x20)  # as it was when the pixel came out
    colours: Any = byte_array(
        16 * 3 * 0x20
    )  # its reds, greens and blues, in each of a mask's tints
    mixed_tints: int  # a bit for each of those that is up to date
    nearby_count: Any = byte_array(0x100)  # for each line: the sprites that it has if they are tall
    nearby: Any = byte_array(0x100 * 64)  # and their addresses in OAM

    # For asking what one pixel is made of.
    asked: int  # its number plus one, or 0. Drawing ends there.
    answer: int  # its index into the palette
    change_index: int  # of the one in force as it came out
    tile_names: Any = array(int, 0x40)  # where in VRAM each of the line's tiles is named
    tile_attributes: Any = array(int, 0x40)  # where its attributes are, times 8, plus their shift
    tile_rows: Any = array(int, 0x40)  # in CHR
    sprite_count: int  # on the line
    sprite_addresses: Any = array(int, 8)  # in OAM
    sprite_rows: Any = array(int, 8)  # in CHR
