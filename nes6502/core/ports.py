"""The console's memory map, for the addresses that are not plain memory."""

from nes6502.core import apu, mappers, ppu
from nes6502.core.intrinsics import copy_bytes
from nes6502.core.jit import inline, int64, jit
from nes6502.core.state import PORT, State


@inline
def unmirror(s: State, address: int) -> int:
    if address >= 0x4000 or s.board.flat:
        return address & 0xFFFF
    return address & 0x07FF if address < 0x2000 else address & 0x2007


@inline
def _read_pad(s: State, pad: int) -> int:
    pads = s.pads
    # Reads on consecutive cycles are one long pulse to the pad, and shift it once.
    if s.regs.cycles != pads.last_read_at[pad] + 1:
        if pads.strobe:
            pads.shift[pad] = pads.held[pad]
        pads.last_bit[pad] = pads.shift[pad] >> 7 & 1
        pads.shift[pad] = pads.shift[pad] << 1 & 0xFF | 1
    pads.last_read_at[pad] = s.regs.cycles
    return int64(s.regs.bus & 0xE0 | pads.last_bit[pad])


@jit
def read_port(s: State, address: int) -> int:
    if address < 0x4000:
        return ppu.read_port(s, address & 7)
    if address == 0x4015:
        return apu.read_status(s) | s.regs.bus & 0x20
    if address == 0x4016 or address == 0x4017:
        return _read_pad(s, address & 1)
    return s.regs.bus


@jit
def write_port(s: State, address: int, value: int) -> None:
    if address < 0x4000:
        ppu.write_port(s, address & 7, value)
    elif address == 0x4014:
        s.lines.sprite_dma, s.lines.sprite_page = 1, value
    elif address == 0x4016:
        pads = s.pads
        if pads.strobe or value & 1:
            pads.shift[0], pads.shift[1] = pads.held[0], pads.held[1]
        pads.strobe = value & 1
    elif address < 0x4018:
        apu.write_register(s, address & 0x1F, value)
    elif address >= 0x8000 and mappers.write_register(s, address, value):
        mappers.remap(s)


@jit
def peek(s: State, address: int) -> int:
    """What a read would give now. A port is really read, and then the devices are put back."""
    address = unmirror(s, address & 0xFFFF)
    if not s.flags[address] & PORT:
        return int64(s.memory[address])
    copy_bytes(s.spare, 0, s, 0, len(s.spare))
    polls = s.job.sprite_zero_polls
    s.pads.last_read_at[address & 1] = s.regs.cycles
    s.regs.bus = address >> 8  # as an absolute read leaves it
    value = read_port(s, address)
    copy_bytes(s, 0, s.spare, 0, len(s.spare))
    s.job.sprite_zero_polls = polls
    return value
