"""The one record that holds a whole machine."""

import ctypes
from typing import Any

from nes6502.core import sizes
from nes6502.core.boards import Cartridge
from nes6502.core.checker.state import KIND_COUNT, PLACES_A_KIND, Checker, Guide, Note
from nes6502.core.chips import Apu, Change, Clocks, Dmc, Lines, Pads, Ppu, Registers, Schedule
from nes6502.core.derived import Derived
from nes6502.core.genie import Genie
from nes6502.core.job import Job
from nes6502.core.mapping import Board, Mapping
from nes6502.core.noted import LoggedCycle, LoggedSound, LoggedStep, Noted
from nes6502.core.ppu.canvas import Canvas
from nes6502.core.structs import U32, array, byte_array, struct

_CHIPS: tuple[Any, ...] = (Registers, Lines, Schedule, Ppu, Apu, Dmc, Pads, Mapping, Cartridge)
_CHIPS_SIZE = sum(map(ctypes.sizeof, _CHIPS))


@struct
class Nes:
    """A saved state is everything up to the end of RAM in `memory`, the cartridge's RAM, the
    bytes that have been flashed, and the changes that count.
    """

    regs: Registers
    lines: Lines
    schedule: Schedule
    ppu: Ppu
    apu: Apu
    dmc: Dmc
    pads: Pads
    mapping: Mapping
    cart: Any = Cartridge  # each board's registers, of which only its own are used
    palette: Any = byte_array(0x20)
    gap: Any = byte_array(-(_CHIPS_SIZE + 0x20) % 0x100)  # so that the memories are aligned
    pushed_by: Any = byte_array(0x100)  # beside the stack: which bytes are return addresses
    oam: Any = byte_array(0x100)
    vram: Any = byte_array(0x1000)  # the nametables; the upper half is a four-screen board's
    memory: Any = byte_array(sizes.MEMORY_SIZE)  # see `layout`
    flags: Any = byte_array(0x10000)

    derived: Derived
    devices: int  # where the code of `devices.enter_bus` lies
    checker_code: int  # and that of `checker.entry.enter_checker`, once a check has begun
    core_code: int  # and that of `engine.enter_core`, for a search
    board: Board
    clocks: Clocks
    job: Job
    noted: Noted
    chips_before_peek: Any = byte_array(_CHIPS_SIZE)
    translations: Any = array(int, sizes.MEMORY_SIZE // sizes.PRG_BANK)  # addresses, or 0
    has_arrivals: Any = byte_array(sizes.PRG_SIZE // sizes.PRG_BANK)
    program: Any = array(int, sizes.PROGRAM_SIZE)  # compiled expressions
    stack: Any = array(int, sizes.STACK_SIZE)  # theirs, not the 6502's
    late_stack: Any = array(int, sizes.STACK_SIZE)
    hits: Any = array(LoggedCycle, sizes.HITS_SIZE)
    samples: Any = array(int, sizes.LOG_SIZE)
    bus_log: Any = array(LoggedCycle, sizes.LOG_SIZE)
    step_log: Any = array(LoggedStep, sizes.LOG_SIZE)
    sound_log: Any = array(LoggedSound, sizes.LOG_SIZE)
    changes: Any = array(Change, sizes.CHANGES_SIZE)
    flashed: Any = byte_array(sizes.PRG_SIZE // sizes.FLASH_SECTOR)  # 1 for a sector that has been
    genie: Genie
    checker: Checker
    canvas: Canvas
    chr: Any = byte_array(sizes.CHR_SIZE)
    flashed_bytes: Any = byte_array(sizes.PRG_SIZE)  # as `flashed`, for each byte
    frozen: Any = byte_array(sizes.PRG_START)  # 1 for each byte of `memory` that is
    written: Any = byte_array(sizes.CELL_COUNT)  # 1 for each cell that may have been, until cleared
    notes: Any = array(Note, KIND_COUNT * PLACES_A_KIND)  # the checker's
    guide: Guide
    arrivals: Any = array(U32, sizes.PRG_SIZE)  # see `translations`


def word_of(field: str) -> int:
    """Where a field of the record starts, counted in words of eight bytes."""
    offset: int = getattr(Nes, field).offset
    return offset // 8
