from dataclasses import replace

import numpy as np
import pytest

import romkit
from nes6502.video import display
from nes6502.video.colours import colours
from nes6502.video.display import Video, draw

BLACK, RED, GREEN, BLUE, WHITE = 0x0F, 0x16, 0x1A, 0x12, 0x30
SHOW_ALL = 0x1E
BEHIND = 0x20


def scene(*sprites, tile=0, **changes):
    """A black backdrop. Tile 1 is solid: white in the background, red, green or blue as sprites."""
    patterns = np.zeros(8192, np.uint8)
    patterns[16:24] = 0xFF
    nametables = np.zeros((4, 1024), np.uint8)
    nametables[:, :960] = tile
    palette = np.full(32, BLACK, np.uint8)
    palette[[1, 17, 21, 25]] = WHITE, RED, GREEN, BLUE
    oam = np.full((64, 4), 0xFF, np.uint8)
    oam[: len(sprites)] = np.reshape(sprites, (-1, 4))
    video = Video(patterns, nametables, palette, oam.ravel(), 0, SHOW_ALL, 0, 0)
    return replace(video, **changes)


def where(picture, colour):
    return (picture == colours()[colour]).all(axis=2)


def test_a_sprite_shows_one_line_below_its_y():
    lines, columns = np.nonzero(where(draw(scene((9, 1, 0, 20))), RED))
    assert (lines.min(), lines.max(), columns.min(), columns.max()) == (10, 17, 20, 27)


def test_a_sprite_is_cut_off_at_the_edges():
    assert where(draw(scene((236, 1, 0, 254))), RED).sum() == 3 * 2


def test_the_ninth_sprite_on_a_line_is_dropped_on_that_line_only():
    blanks = [(9, 0, 0, 0)] * 8
    lines = np.nonzero(where(draw(scene(*blanks, (13, 1, 0, 100))), RED))[0]
    assert set(lines) == {18, 19, 20, 21}


def test_a_sprite_behind_the_background_hides_a_later_one_in_front():
    hidden, in_front = (9, 1, BEHIND, 20), (9, 1, 1, 24)
    picture = draw(scene(hidden, in_front, tile=1))
    assert not where(picture, RED).any()
    assert set(np.nonzero(where(picture, GREEN))[1]) == {28, 29, 30, 31}


def test_greyscale_keeps_only_brightness():
    picture = draw(scene((9, 1, 0, 20), mask=SHOW_ALL | 1))
    assert where(picture, RED & 0x30).sum() == 64


@pytest.mark.parametrize("channel", range(3))
def test_emphasis_favours_its_own_channel(channel):
    white = draw(scene(tile=1, mask=SHOW_ALL | 0x20 << channel))[0, 0]
    assert white.argmax() == channel
    assert white.min() < 220


def test_the_colours_are_where_artists_expect_them():
    rgb = colours()
    assert [rgb[colour].argmax() for colour in (RED, GREEN, BLUE)] == [0, 1, 2]
    assert not rgb[[0x0D, 0x0E, 0x0F, 0x1D, 0x3F]].any()
    assert (rgb[[0x20, 0x30]] == 255).all()
    assert (np.diff(rgb.reshape(4, 16, 3)[:, 1:13] @ [0.3, 0.59, 0.11], axis=0) > 0).all()


def random_video(seed):
    """Noise in vertically mirrored nametables, with sprites crowded enough to overflow."""
    random = np.random.default_rng(seed)

    def noise(*shape):
        return random.integers(256, size=shape, dtype=np.uint8)

    sprites = noise(64, 4)
    sprites[::2, 0] = 100 + sprites[::2, 0] % 24
    distinct = [16 * brightness + hue for brightness in range(3) for hue in range(1, 13)]
    return Video(
        patterns=noise(8192),
        nametables=np.tile(noise(2, 1024), (2, 1)),
        palette=random.permutation(distinct)[:32].astype(np.uint8),
        sprites=sprites.ravel(),
        control=(seed % 8) << 3,
        mask=SHOW_ALL,
        scroll=int(random.integers(1 << 15)),
        fine_x=int(random.integers(8)),
    )


# Copies a scene from $E000 (two nametables, sprites, palette, four registers) to the video chip.
VIEWER = """
    org $C000
    ldx #3
wait:
    bit $2002
    bpl wait
    dex
    bne wait
    lda #$20
    sta $2006
    stx $2006
    stx $00
    lda #$E0
    sta $01
    ldy #0
tiles:
    lda ($00),y
    sta $2007
    iny
    bne tiles
    inc $01
    inx
    cpx #8
    bne tiles
    lda #$3F
    sta $2006
    sty $2006
palette:
    lda $E900,y
    sta $2007
    iny
    cpy #32
    bne palette
    lda #$E8
    sta $4014
    lda $E920
    sta $2000
    lda $E921
    sta $2005
    lda $E922
    sta $2005
    lda $E923
    sta $2001
idle:
    jmp idle
"""


def draw_with_cynes(video, folder):
    cynes = pytest.importorskip("cynes")
    palette = video.palette.copy()
    palette[16::4] = palette[:16:4]
    registers = [
        video.control | video.scroll >> 10 & 3,
        (video.scroll & 31) << 3 | video.fine_x,
        (video.scroll >> 5 & 31) << 3 | video.scroll >> 12,
        video.mask,
    ]
    data = b"".join(map(bytes, [video.nametables[:2], video.sprites, palette, registers]))
    program = romkit.assemble(VIEWER).data.ljust(0x2000, b"\0") + data.ljust(0x1FFA, b"\0")
    header = b"NES\x1a\x01\x01\x01".ljust(16, b"\0")
    rom = folder / "scene.nes"
    rom.write_bytes(header + program + b"\x00\xc0" * 3 + bytes(video.patterns))
    nes = cynes.NES(str(rom))
    return nes.step(10).copy()


def assert_same_up_to_palette(ours, theirs):
    ours, theirs = (picture.reshape(-1, 3) @ [1 << 16, 1 << 8, 1] for picture in (ours, theirs))
    pairs = np.unique(ours << 24 | theirs)
    assert len(pairs) == len(np.unique(ours)) == len(np.unique(theirs))


@pytest.mark.parametrize("seed", range(16))
def test_scenes_match_another_emulator(seed, tmp_path):
    video = random_video(seed)
    assert_same_up_to_palette(draw(video), draw_with_cynes(video, tmp_path))


@pytest.mark.parametrize("mask", [0x00, 0x08, 0x0A, 0x10, 0x14, 0x18, 0x1A, 0x1C])
def test_masking_matches_another_emulator(mask, tmp_path):
    video = replace(random_video(4), mask=mask)
    assert_same_up_to_palette(draw(video), draw_with_cynes(video, tmp_path))


@pytest.mark.parametrize("coarse_y", [0, 29, 30, 31])
def test_scrolling_into_the_attributes_matches_another_emulator(coarse_y, tmp_path):
    video = replace(random_video(1), scroll=0x3011 | coarse_y << 5)
    assert_same_up_to_palette(draw(video), draw_with_cynes(video, tmp_path))


@pytest.mark.parametrize(("coarse_y", "white_lines"), [(29, 232), (30, 0), (31, 0)])
def test_only_row_29_leads_to_the_nametable_below(coarse_y, white_lines):
    video = scene(scroll=coarse_y << 5)
    video.nametables[2, :960] = 1
    assert where(draw(video), WHITE).all(axis=1).sum() == white_lines


@pytest.mark.parametrize("table", range(4))
def test_the_tile_map_holds_each_nametable(table):
    nametables = np.random.default_rng(0).integers(256, size=(4, 1024), dtype=np.uint8)
    video = replace(random_video(2), nametables=nametables, mask=0x0A, scroll=table << 10, fine_x=0)
    top, left = 240 * (table // 2), 256 * (table % 2)
    assert (display.tile_map(video)[top : top + 240, left : left + 256] == draw(video)).all()


def test_tiles_can_be_seen_in_any_palette():
    video = scene()
    assert where(display.pattern_table(video, 0, 5), GREEN)[:8, 8:16].all()
    assert where(display.pattern_table(video, 1), BLACK).all()
    block = where(display.tile_block(video, [[1, 0, 0], [0, 0, 1]], 6), BLUE)
    assert block[::8, ::8].tolist() == [[True, False, False], [False, False, True]]


def test_every_palette_begins_with_the_backdrop():
    video = random_video(0)
    assert (display.palette(video)[:, 0] == colours()[video.palette[0]]).all()
    assert (display.palette(video)[5, 2] == colours()[video.palette[22]]).all()
