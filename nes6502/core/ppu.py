"""The PPU without its pixels: the vertical-blank clock and the ports at $2000-$2007."""

import numpy as np

from nes6502.core import sizes
from nes6502.core.jit import inline, int64, jit
from nes6502.core.job import SPRITE_ZERO
from nes6502.core.record import Nes
from nes6502.core.timing import CYCLES_PER_SECOND, DOTS_PER_CYCLE, DOTS_PER_FRAME, DOTS_PER_LINE

# A frame has three phases. The last ends on the dot that decides whether this frame is short.
_DRAWING, _VBLANK, _PRE_RENDER = range(3)
FIRST_VBLANK = 241 * DOTS_PER_LINE + 1
_VBLANK_DOTS = 20 * DOTS_PER_LINE
_PRE_RENDER_DOTS = 337
_DRAWING_DOTS = DOTS_PER_FRAME - _VBLANK_DOTS - _PRE_RENDER_DOTS

# Of a CPU cycle's three dots, a port sees the first two, and the NMI line is sampled after all.
_ACCESS_DOT = 1
LAST_DOT = 2

_PPUCTRL, _PPUMASK, _PPUSTATUS, _OAMADDR, _OAMDATA, _PPUSCROLL, _PPUADDR, _PPUDATA = range(8)
# For each kind of mirroring, the KiB of VRAM behind each of the four nametables.
NAMETABLES = np.array([[0, 0, 0, 0], [1, 1, 1, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0, 1, 2, 3]])

_RENDERING = 0x18  # in PPUMASK
_IO_BUS_FADES_AFTER = int(0.6 * CYCLES_PER_SECOND)
_POLLS_OF_A_LOOP = 100  # in one frame
_POLLS_OF_A_STUCK_PROGRAM = 10_000


@jit
def catch_up(nes: Nes, dot_of_cycle: int) -> None:
    ppu = nes.ppu
    while nes.regs.cycles * DOTS_PER_CYCLE + dot_of_cycle >= ppu.phase_end_dot:
        if ppu.phase == _DRAWING:
            ppu.phase = _VBLANK
            ppu.phase_end_dot += _VBLANK_DOTS
            ppu.vblank = not ppu.suppress_vblank
            ppu.suppress_vblank = 0
            ppu.vblanks += 1
            if nes.job.sprite_zero_polls < _POLLS_OF_A_LOOP:
                nes.job.sprite_zero_polls = 0
            if ppu.mask & _RENDERING:
                ppu.oam_address = 0
        elif ppu.phase == _VBLANK:
            ppu.phase = _PRE_RENDER
            ppu.phase_end_dot += _PRE_RENDER_DOTS
            ppu.vblank = nes.lines.nmi = 0
        else:
            ppu.phase = _DRAWING
            ppu.phase_end_dot += _DRAWING_DOTS - (
                ppu.odd_frame != 0 and (ppu.mask & _RENDERING) != 0
            )
            ppu.odd_frame ^= 1


@inline
def next_vblank_at(nes: Nes) -> int:
    """The earliest cycle on which the next vertical blank can start."""
    dot = nes.ppu.phase_end_dot
    if nes.ppu.phase != _DRAWING:
        dot += _DRAWING_DOTS - 1 + _PRE_RENDER_DOTS * (nes.ppu.phase == _VBLANK)
    return dot // DOTS_PER_CYCLE


@jit
def _access_memory(nes: Nes, address: int, value: int) -> int:
    """Reads the PPU's address space, and first writes `value` there unless it is negative."""
    if address >= 0x3F00:
        # Each sprite palette's first colour is the background palette's.
        index = address & (0x1F if address & 3 else 0x0F)
        if value >= 0:
            nes.palette[index] = value & 0x3F
        return int64(nes.palette[index])
    if address >= 0x2000:
        index = (NAMETABLES[nes.cart.mapping.mirroring % 5, (address >> 10) & 3] << 10) | (
            address & 0x3FF
        )
        if value >= 0:
            nes.vram[index] = value
        return int64(nes.vram[index])
    index = (nes.cart.mapping.chr_banks[(address >> 10) & 7] + (address & 0x3FF)) & (
        sizes.CHR_SIZE - 1
    )
    if value >= 0 and nes.board.chr_is_ram:
        nes.chr[index] = value
    return int64(nes.chr[index])


@jit
def _drive_io_bus(nes: Nes, value: int, driven: int) -> int:
    """Puts some bits on the chip's data lines. The others hold their charge for a while."""
    ppu, now = nes.ppu, nes.regs.cycles
    held = 0xC0 * (now - ppu.bits_6_7_driven_at < _IO_BUS_FADES_AFTER)
    held |= 0x20 * (now - ppu.bit_5_driven_at < _IO_BUS_FADES_AFTER)
    held |= 0x1F * (now - ppu.bits_0_4_driven_at < _IO_BUS_FADES_AFTER)
    ppu.io_bus = (value & driven) | (ppu.io_bus & held & ~driven)
    if driven & 0xC0:
        ppu.bits_6_7_driven_at = now
    if driven & 0x20:
        ppu.bit_5_driven_at = now
    if driven & 0x1F:
        ppu.bits_0_4_driven_at = now
    return ppu.io_bus


@inline
def _tests_sprite_zero(nes: Nes) -> bool:
    """Whether the code after a read of $2002 looks at bit 6, in one of the usual ways."""
    pc = nes.regs.pc
    opcode, operand = nes.memory[pc & 0xFFFF], nes.memory[(pc + 1) & 0xFFFF]
    branches_on_v = (opcode & 0xDF) == 0x50
    masks = ((opcode == 0x29) & (operand == 0x40)) | (
        ((opcode & 0xDF) == 0xD0) & (nes.regs.a == 0x40)
    )
    # ASL or ROL, then another or a branch on N. A branch on carry would be testing bit 7.
    shifts = ((opcode & 0xDF) == 0x0A) & (((operand & 0xDF) == 0x0A) | ((operand & 0xDF) == 0x10))
    return bool(branches_on_v | masks | shifts)


@jit
def read_port(nes: Nes, port: int) -> int:
    ppu = nes.ppu
    value = driven = 0
    if port == _PPUSTATUS:
        catch_up(nes, _ACCESS_DOT)
        value, driven = ppu.vblank << 7, 0xE0
        ppu.vblank = ppu.w = 0
        next_dot = nes.regs.cycles * DOTS_PER_CYCLE + _ACCESS_DOT + 1
        if ppu.phase == _DRAWING and ppu.phase_end_dot == next_dot:
            ppu.suppress_vblank = 1
        nes.lines.nmi = 0
        job = nes.job
        job.sprite_zero_polls += _tests_sprite_zero(nes)
        if job.sprite_zero_polls > _POLLS_OF_A_STUCK_PROGRAM:
            job.unmodelled |= SPRITE_ZERO
    elif port == _OAMDATA:
        value, driven = int64(nes.oam[ppu.oam_address & 0xFF]), 0xFF
        if (ppu.oam_address & 3) == 2:
            value &= 0xE3  # a sprite's attributes have no bits 2 to 4
    elif port == _PPUDATA:
        address = ppu.v & 0x3FFF
        value, driven = ppu.read_buffer, 0xFF
        if address >= 0x3F00:
            # The palette answers at once, and the buffer gets the nametable beneath it.
            value, driven = (
                _access_memory(nes, address, -1) & (0x30 if ppu.mask & 1 else 0x3F),
                0x3F,
            )
            address -= 0x1000
        ppu.read_buffer = _access_memory(nes, address, -1)
        ppu.v = (ppu.v + (32 if ppu.control & 4 else 1)) & 0x7FFF
    return _drive_io_bus(nes, value, driven)


@jit
def write_port(nes: Nes, port: int, value: int) -> None:
    ppu = nes.ppu
    _drive_io_bus(nes, value, 0xFF)
    if port <= _PPUMASK:
        catch_up(nes, _ACCESS_DOT)
    if port == _PPUCTRL:
        if (ppu.control ^ value) & 0x80:
            nes.lines.next_event_at = 0  # the NMI line may have moved
        ppu.control = value
        ppu.t = (ppu.t & 0x73FF) | ((value & 3) << 10)
    elif port == _PPUMASK:
        ppu.mask = value
    elif port == _OAMADDR:
        ppu.oam_address = value
    elif port == _OAMDATA:
        nes.oam[ppu.oam_address & 0xFF] = value
        ppu.oam_address = (ppu.oam_address + 1) & 0xFF
    elif port == _PPUDATA:
        _access_memory(nes, ppu.v & 0x3FFF, value)
        ppu.v = (ppu.v + (32 if ppu.control & 4 else 1)) & 0x7FFF
    elif port != _PPUSTATUS:
        if port == _PPUSCROLL and ppu.w:
            ppu.t = (ppu.t & 0x0C1F) | ((value & 7) << 12) | ((value & 0xF8) << 2)
        elif port == _PPUSCROLL:
            ppu.t = (ppu.t & 0x7FE0) | (value >> 3)
            ppu.fine_x = value & 7
        elif ppu.w:
            ppu.v = ppu.t = (ppu.t & 0x7F00) | value
        else:
            ppu.t = (ppu.t & 0x00FF) | ((value & 0x3F) << 8)
        ppu.w ^= 1
