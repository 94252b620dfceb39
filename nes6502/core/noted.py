"""What a run notes for the console to read, and the entries of its logs."""

from typing import Any

from nes6502.core.structs import I32, U8, U16, array, byte_array, struct

NO_BANK = 0xFF


@struct
class Noted:
    instruction: int  # the address of the last one that ran on the bus
    instruction_shift: int  # and the `shift_of` that
    cell: int  # which the last cycle on the bus has written, or read through a port
    after_rts: int  # the address that follows the last RTS to run
    scrolled: int  # $2000 or $2005 has been written
    sprite_zero_hit_place: int  # of the last one
    frame_until_met: int
    untranslated: int  # cycles that the opcodes' own code ran, where a translation could have
    unmodelled: int  # the program has asked its board for something that is left out

    # Traps.
    hit_count: int  # in the last instruction
    all_hits: int  # since the console last cleared this
    hit: int  # the one that the guard is looking at
    found_at: int  # the cycle of a search's last hit before `job.search_before`

    # How full each log is.
    step_count: int
    bus_count: int
    sample_count: int
    sound_count: int
    sound_from: int  # the cycle on which the sound log begins
    last_sounds: Any = array(int, 8)  # each channel's last entry in it, packed


@struct
class LoggedCycle:
    cycle: int
    address: int = U16
    value: int = U8
    kind: int = U8
    pc: int = U16  # of its instruction
    is_dma_read: int = U8
    cell: int = I32  # which it read or wrote, or NO_CELL


@struct
class LoggedStep:
    """An instruction or an interrupt entry, with the registers before it."""

    cycle: int
    offset: int = I32  # into PRG ROM, or -1
    beam: int = I32  # dots since the start of line 0
    pc: int = U16
    address: int = U16  # that an indexed or indirect operand leads to
    a: int = U8
    x: int = U8
    y: int = U8
    s: int = U8
    p: int = U8
    kind: int = U8
    code: Any = byte_array(3)
    banks: Any = byte_array(5)  # for each page from $6000: its offset in 8 KiB, or NO_BANK


@struct
class LoggedSound:
    """What a channel plays from this cycle on."""

    cycle: int
    period: int = U16  # cycles a step
    volume: int = U16  # the triangle's is 1 while it runs; the DMC's and a board's is its level
    shape: int = U8  # a pulse's duty, or the noise's mode
    channel: int = U8
    restarts: int = U8  # a pulse goes back to its first step, or a board's log begins
