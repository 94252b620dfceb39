"""The video chip without its pixels: the vertical-blank clock and the ports at $2000-$2007."""

from nes6502.core import state
from nes6502.core.jit import inline, int64, jit
from nes6502.core.state import NAMETABLES, State
from nes6502.timing import CYCLES_PER_SECOND, DOTS_PER_CYCLE, DOTS_PER_FRAME, DOTS_PER_LINE

# A frame has three phases. The last ends on the dot that decides whether this frame is short.
_DRAWING, _BLANKING, _PREPARING = range(3)
FIRST_VBLANK = 241 * DOTS_PER_LINE + 1
_BLANKING_DOTS = 20 * DOTS_PER_LINE
_PREPARING_DOTS = 337
_DRAWING_DOTS = DOTS_PER_FRAME - _BLANKING_DOTS - _PREPARING_DOTS

# Of a CPU cycle's three dots, a port sees the first two, and the NMI line is sampled after all.
_ACCESS_DOT = 1
LAST_DOT = 2

_RENDERING = 0x18
_LATCH_FADES_AFTER = int(0.6 * CYCLES_PER_SECOND)
_POLLS_OF_A_LOOP = 100  # in one frame
_POLLS_OF_A_STUCK_PROGRAM = 10_000


@jit
def catch_up(s: State, dot_of_cycle: int) -> None:
    ppu = s.ppu
    while s.regs.cycles * DOTS_PER_CYCLE + dot_of_cycle >= ppu.phase_end:
        if ppu.phase == _DRAWING:
            ppu.phase = _BLANKING
            ppu.phase_end += _BLANKING_DOTS
            ppu.vblank = not ppu.suppress_vblank
            ppu.suppress_vblank = 0
            ppu.vblanks += 1
            if s.job.sprite_zero_polls < _POLLS_OF_A_LOOP:
                s.job.sprite_zero_polls = 0
            if ppu.mask & _RENDERING:
                ppu.oam_address = 0
        elif ppu.phase == _BLANKING:
            ppu.phase = _PREPARING
            ppu.phase_end += _PREPARING_DOTS
            ppu.vblank = s.lines.nmi_line = 0
        else:
            ppu.phase = _DRAWING
            ppu.phase_end += _DRAWING_DOTS - (ppu.odd_frame != 0 and ppu.mask & _RENDERING != 0)
            ppu.odd_frame ^= 1


@inline
def next_vblank(s: State) -> int:
    """The earliest cycle on which the next vertical blank can start."""
    dot: int = s.ppu.phase_end
    if s.ppu.phase != _DRAWING:
        dot += _DRAWING_DOTS - 1 + _PREPARING_DOTS * (s.ppu.phase == _BLANKING)
    return dot // DOTS_PER_CYCLE


@jit
def _video_byte(s: State, address: int, value: int) -> int:
    """Reads video memory, and first writes `value` there unless it is negative."""
    if address >= 0x3F00:
        # Each sprite palette's first colour is the background palette's.
        index = address & (0x1F if address & 3 else 0x0F)
        if value >= 0:
            s.palette[index] = value & 0x3F
        return int64(s.palette[index])
    if address >= 0x2000:
        index = NAMETABLES[s.cart.mirroring % 5, address >> 10 & 3] << 10 | address & 0x3FF
        if value >= 0:
            s.video_ram[index] = value
        return int64(s.video_ram[index])
    index = s.cart.chr_banks[address >> 10 & 7] + (address & 0x3FF) & state.CHR_SIZE - 1
    if value >= 0 and s.board.chr_is_ram:
        s.chr[index] = value
    return int64(s.chr[index])


@jit
def _drive_latch(s: State, value: int, driven: int) -> int:
    """Puts some bits on the chip's data lines. The others hold their charge for a while."""
    ppu, now = s.ppu, s.regs.cycles
    held = 0xC0 * (now - ppu.latch_high_at < _LATCH_FADES_AFTER)
    held |= 0x20 * (now - ppu.latch_bit5_at < _LATCH_FADES_AFTER)
    held |= 0x1F * (now - ppu.latch_low_at < _LATCH_FADES_AFTER)
    latch: int = value & driven | ppu.latch & held & ~driven
    ppu.latch = latch
    if driven & 0xC0:
        ppu.latch_high_at = now
    if driven & 0x20:
        ppu.latch_bit5_at = now
    if driven & 0x1F:
        ppu.latch_low_at = now
    return latch


@inline
def _tests_sprite_zero(s: State) -> bool:
    """Whether the code after a read of $2002 looks at bit 6, in one of the usual ways."""
    pc = s.regs.pc
    opcode, operand = s.memory[pc & 0xFFFF], s.memory[pc + 1 & 0xFFFF]
    branches_on_v = opcode & 0xDF == 0x50
    masks = (opcode == 0x29) & (operand == 0x40) | (opcode & 0xDF == 0xD0) & (s.regs.a == 0x40)
    # ASL or ROL, then another or a branch on N. A branch on carry would be testing bit 7.
    shifts = (opcode & 0xDF == 0x0A) & ((operand & 0xDF == 0x0A) | (operand & 0xDF == 0x10))
    return bool(branches_on_v | masks | shifts)


@jit
def read_port(s: State, port: int) -> int:
    ppu = s.ppu
    value = driven = 0
    if port == 2:
        catch_up(s, _ACCESS_DOT)
        value, driven = ppu.vblank << 7, 0xE0
        ppu.vblank = ppu.second_write = 0
        next_dot = s.regs.cycles * DOTS_PER_CYCLE + _ACCESS_DOT + 1
        if ppu.phase == _DRAWING and ppu.phase_end == next_dot:
            ppu.suppress_vblank = 1
        s.lines.nmi_line = 0
        job = s.job
        job.sprite_zero_polls += _tests_sprite_zero(s)
        if job.sprite_zero_polls > _POLLS_OF_A_STUCK_PROGRAM:
            job.unmodelled |= state.SPRITE_ZERO
    elif port == 4:
        value, driven = int64(s.sprites[ppu.oam_address & 0xFF]), 0xFF
        if ppu.oam_address & 3 == 2:
            value &= 0xE3  # a sprite's attributes have no bits 2 to 4
    elif port == 7:
        address = ppu.address & 0x3FFF
        value, driven = ppu.read_buffer, 0xFF
        if address >= 0x3F00:
            # The palette answers at once, and the buffer gets the nametable beneath it.
            value, driven = _video_byte(s, address, -1) & (0x30 if ppu.mask & 1 else 0x3F), 0x3F
            address -= 0x1000
        ppu.read_buffer = _video_byte(s, address, -1)
        ppu.address = ppu.address + (32 if ppu.control & 4 else 1) & 0x7FFF
    return _drive_latch(s, value, driven)


@jit
def write_port(s: State, port: int, value: int) -> None:
    ppu = s.ppu
    _drive_latch(s, value, 0xFF)
    if port <= 1:
        catch_up(s, _ACCESS_DOT)
    if port == 0:
        if (ppu.control ^ value) & 0x80:
            s.lines.next_event = 0  # the NMI line may have moved
        ppu.control = value
        ppu.scroll = ppu.scroll & 0x73FF | (value & 3) << 10
    elif port == 1:
        ppu.mask = value
    elif port == 3:
        ppu.oam_address = value
    elif port == 4:
        s.sprites[ppu.oam_address & 0xFF] = value
        ppu.oam_address = ppu.oam_address + 1 & 0xFF
    elif port == 7:
        _video_byte(s, ppu.address & 0x3FFF, value)
        ppu.address = ppu.address + (32 if ppu.control & 4 else 1) & 0x7FFF
    elif port != 2:
        if port == 5 and ppu.second_write:
            ppu.scroll = ppu.scroll & 0x0C1F | (value & 7) << 12 | (value & 0xF8) << 2
        elif port == 5:
            ppu.scroll = ppu.scroll & 0x7FE0 | value >> 3
            ppu.fine_x = value & 7
        elif ppu.second_write:
            ppu.address = ppu.scroll = ppu.scroll & 0x7F00 | value
        else:
            ppu.scroll = ppu.scroll & 0x00FF | (value & 0x3F) << 8
        ppu.second_write ^= 1
