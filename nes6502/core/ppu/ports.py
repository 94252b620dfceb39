"""The ports at $2000-$2007.

NESdev: PPU registers.
"""

from nes6502.core import boards, sizes
from nes6502.core.cells import note_written
from nes6502.core.code_log import log_at
from nes6502.core.hits import note_store
from nes6502.core.jit import inline, int64, jit, rare
from nes6502.core.ppu import beam, bits, changes, clock, memory, scroll, sprites
from nes6502.core.ppu.changes import NO_COLOUR
from nes6502.core.record import Nes
from nes6502.core.timing import NTSC
from romkit.log_marks import READ_BY_THE_CPU

_PPUCTRL, _PPUMASK, _PPUSTATUS, _OAMADDR, _OAMDATA, _PPUSCROLL, _PPUADDR, _PPUDATA = range(8)
IO_BUS_FADES_AFTER = int(0.6 * NTSC.cycles_per_second)
_WRITE_DELAY = 2  # dots until rendering sees a new mask or a new `v`


@inline
def _drive_io_bus(nes: Nes, value: int, driven: int) -> int:
    """Puts some bits on the chip's data lines. The others hold their charge for a while."""
    ppu, now = nes.ppu, nes.regs.cycles
    held = 0xC0 * (now - ppu.bits_6_7_driven_at < IO_BUS_FADES_AFTER)
    held |= 0x20 * (now - ppu.bit_5_driven_at < IO_BUS_FADES_AFTER)
    held |= 0x1F * (now - ppu.bits_0_4_driven_at < IO_BUS_FADES_AFTER)
    ppu.io_bus = (value & driven) | (ppu.io_bus & held & ~driven)
    if driven & 0xC0:
        ppu.bits_6_7_driven_at = now
    if driven & 0x20:
        ppu.bit_5_driven_at = now
    if driven & 0x1F:
        ppu.bits_0_4_driven_at = now
    return ppu.io_bus


@inline
def _set_v(nes: Nes, v: int) -> None:
    """When the chip is not rendering, its address lines show `v`, and a mapper sees them."""
    rises = v & ~nes.ppu.v & bits.A12
    nes.ppu.v = v & 0x7FFF
    if rises and nes.board.counts_rises and not clock.is_rendering(nes):
        boards.count_rises(nes.board.kind, (nes, 1))
        nes.lines.next_event_at = 0


@inline
def _step_v(nes: Nes) -> None:
    ppu = nes.ppu
    if clock.is_rendering(nes):
        ppu.v = scroll.lines_down(scroll.tiles_right(ppu.v, 1), 1)
    else:
        _set_v(nes, ppu.v + (32 if ppu.control & bits.STEP_DOWN else 1))


@inline
def _read_status(nes: Nes) -> int:
    ppu = nes.ppu
    value = (ppu.vblank << 7) | (ppu.sprite_zero_hit << 6) | (ppu.sprite_overflow << 5)
    is_movie = ppu.frame < ppu.movie_frames
    if is_movie and ppu.frame != ppu.vblanks:
        # FCEUX starts vertical blank only between instructions, and no read stops its NMI.
        if not ppu.control & bits.NMI_ENABLED:
            ppu.w = 0
            return value & 0x7F
        nes.lines.nmi_pending |= ppu.vblank & ~nes.lines.nmi
    ppu.vblank = ppu.w = nes.lines.nmi = 0
    if ppu.phase_end_dot == beam.dot_at(nes, beam.ACCESS_TICK) + 1:
        if ppu.phase == beam.DRAWING:
            ppu.suppress_vblank = not is_movie
        elif ppu.phase == beam.VBLANK:
            value &= 0x80  # only that flag is latched as the read begins; the others clear in time
    return value


@rare
def _show_the_board(nes: Nes, address: int) -> None:
    if boards.see_video_read(nes.board.kind, (nes, address)):
        boards.map_banks(nes)
        changes.note_banks(nes)


@inline
def _read_data(nes: Nes) -> int:
    ppu = nes.ppu
    old_v, value, driven = ppu.v, ppu.read_buffer, 0xFF
    address = old_v & 0x3FFF
    nes.noted.cell, nes.written[sizes.READ_BUFFER_CELL] = memory.cell_at(nes, address), 1
    if address >= bits.PALETTE and not clock.is_rendering(nes):
        # The palette answers at once, and the buffer gets the nametable beneath it.
        colour = int64(nes.palette[memory.palette_index(address)])
        value, driven = colour & (0x30 if ppu.mask & bits.GREYSCALE else 0x3F), 0x3F
    if address >= 0x2000:
        ppu.read_buffer = nes.vram[memory.vram_index(nes.derived.mirroring, address)]
    else:
        ppu.read_buffer = nes.chr[memory.chr_index(nes, address)]
        if nes.job.code_log and not nes.derived.peeking:
            log_at(nes.job.code_log).chr[memory.chr_index(nes, address)] |= READ_BY_THE_CPU
        if nes.board.sees_video_reads:
            _show_the_board(nes, address)
    changes.expect(nes)
    _step_v(nes)
    changes.note(nes, old_v, NO_COLOUR, 0)
    return _drive_io_bus(nes, value, driven)


@jit
def read(nes: Nes, port: int) -> int:
    clock.catch_up(nes, beam.ACCESS_TICK, 0)
    if port == _PPUSTATUS:
        return _drive_io_bus(nes, _read_status(nes), 0xE0)
    if port == _OAMDATA and clock.is_rendering(nes):
        return _drive_io_bus(nes, sprites.read_while_rendering(nes, nes.ppu.rendered_to), 0xFF)
    if port == _OAMDATA:
        nes.noted.cell = sizes.OAM_CELLS + (nes.ppu.oam_address & 0xFF)
        return _drive_io_bus(nes, sprites.oam_byte(nes, nes.ppu.oam_address), 0xFF)
    return _read_data(nes) if port == _PPUDATA else _drive_io_bus(nes, 0, 0)


@inline
def _write_oam(nes: Nes, value: int) -> None:
    ppu = nes.ppu
    if clock.is_oam_busy(nes):
        ppu.oam_address = (ppu.oam_address + 4) & 0xFC  # and nothing is stored
    else:
        nes.oam[ppu.oam_address & 0xFF] = value
        note_written(nes, sizes.OAM_CELLS + (ppu.oam_address & 0xFF))
        ppu.oam_address = (ppu.oam_address + 1) & 0xFF
        sprites.forget_sprites(nes)


@inline
def _write_data(nes: Nes, value: int) -> tuple[int, int]:
    """Gives the palette entry that it wrote to, if any, and what that held."""
    address, index, old_colour = nes.ppu.v & 0x3FFF, NO_COLOUR, 0
    cell = memory.cell_at(nes, address)
    is_ram = (
        address >= 0x2000 or nes.board.chr_rom_size <= cell - sizes.CHR_CELLS < nes.board.chr_size
    )
    if is_ram and not clock.is_rendering(nes):  # or else the address lines are not the program's
        note_written(nes, cell)
        if address >= bits.PALETTE:
            index = cell - sizes.PALETTE_CELLS
            old_colour, nes.palette[index] = int64(nes.palette[index]), value & 0x3F
        elif address >= 0x2000:
            nes.vram[cell - sizes.NAMETABLE_CELLS] = value
        else:
            nes.chr[cell - sizes.CHR_CELLS] = value
    _step_v(nes)
    return index, old_colour


@inline
def _write_twice(nes: Nes, port: int, value: int) -> None:
    ppu = nes.ppu
    if port == _PPUSCROLL and ppu.w:
        ppu.t = (ppu.t & 0x0C1F) | ((value & 7) << 12) | ((value & 0xF8) << 2)
    elif port == _PPUSCROLL:
        ppu.t, ppu.fine_x = (ppu.t & 0x7FE0) | (value >> 3), value & 7
    elif ppu.w:
        ppu.t = (ppu.t & 0x7F00) | value
        _set_v(nes, ppu.t)
    else:
        ppu.t = (ppu.t & 0x00FF) | ((value & 0x3F) << 8)
    ppu.w ^= 1
    nes.noted.scrolled |= port == _PPUSCROLL


@inline
def _may_move_a12(nes: Nes, port: int, value: int) -> bool:
    """Whether a write may change when rendering will raise that line."""
    ppu = nes.ppu
    if port == _PPUCTRL:
        return ((ppu.control ^ value) & bits.PATTERN_CHOICES) != 0
    if port == _PPUMASK:
        return ((ppu.mask ^ value) & bits.RENDERING) != 0
    if (
        port >= _PPUADDR
    ):  # `v` matters only before a frame's first fetch, and `_set_v` sees to rises
        return ppu.phase != beam.DRAWING
    return port != _PPUSCROLL


@inline
def _write(nes: Nes, port: int, value: int) -> tuple[int, int]:
    """Gives what `_write_data` does."""
    ppu = nes.ppu
    _drive_io_bus(nes, value, 0xFF)
    if clock.rises_until_irq(nes) and _may_move_a12(nes, port, value):
        nes.lines.next_event_at = 0
    if port == _PPUDATA:
        return _write_data(nes, value)
    if port == _PPUCTRL:
        if (ppu.control ^ value) & bits.NMI_ENABLED:
            nes.lines.next_event_at = 0  # the NMI line may have moved
        if (ppu.control ^ value) & bits.TALL_SPRITES:
            sprites.forget_sprites(nes)
        ppu.control, ppu.t, nes.noted.scrolled = value, (ppu.t & 0x73FF) | ((value & 3) << 10), 1
    elif port == _PPUMASK:
        ppu.mask = value
        note_store(nes)  # which decides whether the beam skips a dot
    elif port == _OAMADDR:
        ppu.oam_address = value
    elif port == _OAMDATA:
        _write_oam(nes, value)
    elif port != _PPUSTATUS:
        _write_twice(nes, port, value)
    return NO_COLOUR, 0


@inline
def write(nes: Nes, port: int, value: int) -> None:
    ppu = nes.ppu
    is_delayed = port == _PPUMASK or (port == _PPUADDR and ppu.w != 0)
    clock.catch_up(nes, beam.ACCESS_TICK, _WRITE_DELAY * is_delayed)
    changes.expect(nes)
    old_v = ppu.v
    palette_index, old_colour = _write(nes, port, value)
    changes.note(nes, old_v, palette_index, old_colour)


@inline
def reset(nes: Nes) -> None:
    ppu = nes.ppu
    clock.catch_up(nes, 0, 0)
    changes.expect(nes)
    sprites.forget_sprites(nes)
    ppu.control = ppu.mask = ppu.t = ppu.fine_x = ppu.w = ppu.read_buffer = 0
    changes.note(nes, ppu.v, NO_COLOUR, 0)
