"""What a pixel is made of, and breakpoints on video memory."""

import random

import numpy as np
import pytest
from programs import on_console
from raster import BLACK, CORNER, GREEN, RED, SOLID, WHITE, finish_frame, stage

import nes6502
from nes6502.debug import Debugger
from nes6502.debug.why.asking import pixel_in_words
from nes6502.video.colours import colours


@pytest.mark.parametrize("game", ["doki", "roulette", "pit"])
def test_the_parts_of_a_pixel_make_its_colour(game):
    """`roulette` has a split and moves its banks, and `pit` has sprites."""
    machine, chance = nes6502.load(game), random.Random(2)
    machine.run_frames(90)
    picture, sprites = machine.screen(), machine.video().sprites.reshape(-1, 4).tolist()
    on_sprites = [(min(x + 3, 255), y + 4) for y, _, _, x in sprites if y < 230]
    for x, y in [
        *on_sprites,
        *((chance.randrange(256), chance.randrange(240)) for _ in range(150)),
    ]:
        *parts, colour = machine.console.pixel_parts(x, y)
        assert (colours()[colour.value] == picture[y, x]).all()
        entry = machine.console.stores.video_address(colour.cell)[1]
        planes = [bool(part.value & part.bits) for part in parts if part.role == "pattern"]
        assert entry & 3 == sum(bit << plane for plane, bit in enumerate(planes))
    assert np.array_equal(machine.screen(), picture)


def test_a_sprite_owns_a_pixel_only_where_it_shows():
    behind, flipped = 0x20, 0x40
    sprites = (19, CORNER, flipped, 16), (19, SOLID, 0, 18), (39, SOLID, behind, 36)
    machine = stage(*sprites, tiles=[0x2000 + 5 * 32 + 5])
    finish_frame(machine)

    def owner(x, y):
        heading, parts = pixel_in_words(machine, x, y)
        return heading.partition(" to ")[2], parts[0].address, parts[-1].value

    assert owner(23, 20) == ("sprite 0", 1, RED) and owner(22, 20) == ("sprite 1", 5, RED)
    assert owner(38, 42) == ("sprite 2", 9, RED)
    assert owner(41, 42) == ("row 5, column 5 of nametable 0", 0x20A5, WHITE)
    assert owner(16, 20) == ("row 2, column 2 of nametable 0", 0x2042, BLACK)


def test_a_pixel_of_a_word_leads_to_that_word_in_rom():
    debugger = Debugger("doki")
    debugger.run_frames(5)
    [word] = debugger.search_rom("STOP A REEL", "relative")
    image, names = debugger.machine.game.image, debugger.machine.vram[0x2000:0x23C0]
    row, column = divmod(names.index(word.data), 32)
    trail = debugger.why_pixel(8 * column + 3, 8 * row + 3)
    assert word.offset in [each.offset for each in trail.sources if each.through == "value"]
    assert f"at file:{word.offset:X} " in str(trail).partition("In short:\n")[2].splitlines()[0]
    assert trail.parts[0].value == image[word.offset]


def test_a_colour_that_changes_further_down_is_that_of_its_line():
    paint = "lda #$3F\n sta $2006\n lda #0\n sta $2006\n lda #{}\n sta $2007\n"
    paint += " lda #0\n sta $2006\n sta $2006\n"
    nmi = f"{paint.format(RED)} ldy #12\n-- dex\n bne --\n dey\n bne --\n {paint.format(GREEN)} rti"
    debugger = Debugger(on_console("lda #$80\n sta $2000\n- jmp -", nmi=nmi))
    debugger.run_frames(3)
    for y, colour in ((10, RED), (230, GREEN)):
        trail = debugger.why_pixel(100, y)
        assert [trail.value, *(each.value for each in trail.sources)] == [colour, colour]


def test_a_pixel_needs_a_picture(doki):
    with pytest.raises(nes6502.Error, match="pixel's y"):
        doki.why_pixel(0, 240)
    with pytest.raises(nes6502.Error, match="no picture"):
        Debugger(nes6502.flat()).why_pixel(0, 0)


def writing(*addresses, **board):
    stores = (
        f"lda #>{at}\n sta $2006\n lda #<{at}\n sta $2006\n inx\n stx $2007" for at in addresses
    )
    return Debugger(on_console("\n".join(stores) + "\n- jmp -", **board))


def stops(debugger):
    return list(iter(lambda: debugger.run_frames(1).message.partition(" wrote ")[2], ""))


def test_a_breakpoint_on_video_memory_covers_its_mirrors():
    debugger = writing(0x2043, 0x2044, 0x2443, 0x2843, 0x3043, 0x3F10, 0x3F01, 0x3F20)
    debugger.add_breakpoint("write", 0x2043, memory="vram")
    assert str(debugger.add_breakpoint("write", 0x3F00, memory="vram")) == "write vram $3F00"
    mirror = 3 if debugger.machine.game.rom.mirroring.name == "HORIZONTAL" else 4
    expected = [(1, 0x2043), (mirror, 0x2043), (5, 0x2043), (6, 0x3F00), (8, 0x3F00)]
    assert stops(debugger) == [f"${value:02X} to vram ${at:04X}" for value, at in expected]
    assert debugger.run_back().message.endswith("wrote $08 to vram $3F00")


def test_its_condition_has_the_address_in_that_memory():
    debugger = writing(0x0123, 0x07FF, 0x1800, 0x3F05, chr_kib=0)
    debugger.add_breakpoint("write", 0, 0x3FFF, "address == $7FF || address == $3F05", "vram")
    debugger.add_breakpoint("write", 0x1800, memory="chr")
    assert stops(debugger) == ["$02 to vram $07FF", "$03 to chr $1800", "$04 to vram $3F05"]


def test_sprite_dma_and_a_read_of_video_memory_stop_a_run():
    source = "lda #7\n sta $209\n lda #2\n sta $4014\n"
    source += "lda #0\n sta $2006\n sta $2006\n lda $2007\n- jmp -"
    debugger = Debugger(on_console(source))
    debugger.add_breakpoint("write", 9, memory="oam")
    debugger.add_breakpoint("read", 0, memory="vram")
    assert debugger.run_frames(1).message.endswith("wrote $07 to oam $0009")
    assert debugger.run_frames(1).message.endswith("from vram $0000")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("execute", 0, None, "", "vram"), "a read or a write"),
        (("write", 0, None, "", "prg"), "vram, oam, chr"),
        (("write", 9, 3, "", "oam"), "backwards"),
        (("write", 0x4000, None, "", "vram"), "past the end"),
    ],
)
def test_a_bad_breakpoint_on_video_memory(doki, arguments, words):
    with pytest.raises(nes6502.Error, match=words):
        doki.add_breakpoint(*arguments)
