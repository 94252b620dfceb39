"""The CPU's memory map, for the addresses that are not plain memory."""

from nes6502.core import apu, boards, flags, pads, ppu
from nes6502.core.jit import copy_bytes, inline, int64, jit
from nes6502.core.record import Nes


@inline
def unmirror(nes: Nes, address: int) -> int:
    if address >= 0x4000 or nes.board.flat:
        return address & 0xFFFF
    return address & (0x07FF if address < 0x2000 else 0x2007)


@inline
def rom_offset(nes: Nes, address: int) -> int:
    """Where in PRG ROM the CPU finds `address`, or -1."""
    if address < 0x8000 or nes.board.flat:
        return -1
    return nes.cart.mapping.prg_banks[(address >> 13) & 3] + (address & 0x1FFF)


@jit
def read_port(nes: Nes, address: int) -> int:
    if address < 0x4000:
        return ppu.read_port(nes, address & 7)
    if address == 0x4015:
        return apu.read_status(nes) | (nes.regs.data_bus & 0x20)
    if address == 0x4016 or address == 0x4017:
        return pads.read(nes, address & 1)
    return nes.regs.data_bus


@jit
def write_port(nes: Nes, address: int, value: int) -> None:
    if address < 0x4000:
        ppu.write_port(nes, address & 7, value)
    elif address == 0x4014:
        nes.lines.oam_dma, nes.lines.oam_dma_page = 1, value
    elif address == 0x4016:
        pads.write_strobe(nes, value)
    elif address < 0x4018:
        apu.write_register(nes, address & 0x1F, value)
    elif address >= 0x8000:
        boards.write(nes, address, value)


@jit
def peek(nes: Nes, address: int) -> int:
    """What a read would give now. A port is really read, and then the chips are put back."""
    address = unmirror(nes, address & 0xFFFF)
    if not nes.flags[address] & flags.PORT:
        return int64(nes.memory[address])
    saved, polls = nes.chips_before_peek, nes.job.sprite_zero_polls
    copy_bytes(saved, 0, nes, 0, len(saved))
    nes.pads.ports[address & 1].last_read_at = nes.regs.cycles
    nes.regs.data_bus = address >> 8  # as an absolute read leaves it
    value = read_port(nes, address)
    copy_bytes(nes, 0, saved, 0, len(saved))
    nes.job.sprite_zero_polls = polls
    return value
