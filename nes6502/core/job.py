"""What the console asks of a run, and what the core notes. None of it is the machine's state."""

from typing import Any

from nes6502.core.sizes import MOST_SAMPLED, MOST_TRACKED
from nes6502.core.structs import I32, U8, U16, U32, array, byte_array, struct


@struct
class Turn:
    """One time round a loop that may be idle."""

    began_at: int
    pc: int
    registers: int  # the others, packed
    changed: int  # memory or a device may not be as it was then
    polls: Any = array(int, 2)  # reads of $2002 and of $4015 since then
    answers: Any = array(int, 2)  # what the next of each should give
    # For a tally, the turn that follows a skip stands in for those that were skipped.
    stands_in_for: int
    stands_in_until: int


@struct
class Job:
    """An expression is given by where it starts in `nes.program`, or 0 for none."""

    skip_idle: int  # idle loops may be skipped
    until: int  # an expression that stops the run, tested after every instruction
    checking: int  # `nes.checker` takes notes
    tally: int  # the address of a `Tally` that counts the instructions, or 0

    # What the last expression looked at.
    depends_on: int  # besides memory and the frame: the evaluator's REGISTERS and CLOCK
    bytes_read: Any = array(U16, MOST_TRACKED)
    byte_count: int
    until_is_stale: int  # there is an `until`, and the bus has since written to memory or a mapper

    # Calls.
    hold_interrupts: int
    as_in_vblank: int  # the video ports act so, wherever the beam is; also for pokes
    scrolled: int  # $2000 or $2005 has been written
    return_pc: Any = array(int, 2)  # where the call is over, after an RTS and after an RTI
    return_sp: Any = array(int, 2)
    calls_left: int  # if the call is to be repeated, with a sample after each
    call_entry: int
    call_sp: int

    # Traps.
    guard: int  # an expression that says whether a hit stops the run
    watch_interrupts: int  # entering one is a hit
    hit_count: int  # in the last instruction
    hit: int  # the one that the guard is looking at
    search_before: int  # a cycle; if not 0, the run is a search of the past and hits do not stop it
    found_at: int  # the cycle of the search's last hit before that one

    # Logs.
    log_steps: int
    log_bus: int
    step_count: int
    bus_count: int
    listening: int
    sound_count: int
    sound_from: int  # the cycle on which the sound log begins
    last_sounds: Any = array(int, 8)  # each channel's last entry in it, packed

    # Samples.
    sampled: Any = array(int, MOST_SAMPLED)  # expressions
    sample_width: int  # how many of them
    sample_every: int  # frames
    sample_from: int  # the frame that those are counted from
    sample_count: int
    frame_until: int  # an expression that stops the run, tested as each frame ends
    frame_until_met: int

    # The core's own notes.
    dma_halted_at: int  # while DMA reads: the address on the CPU's own bus, plus one
    instruction: int  # the address of the last one that ran on the bus
    instruction_shift: int  # and the `shift_of` that
    direct_until: int  # the cycle at which running directly stops
    pause_at: int  # the same or, with a tally, 0
    turn: Turn
    slot_shifts: Any = array(U32, 8)  # for each 8 KiB, from an address to its place in `nes.memory`
    # The mapping as the PPU has it. A mapper's write reaches it once it has caught up.
    chr_banks: Any = byte_array(8)  # in KiB
    mirroring: int
    chr_moved: int
    peeking: int
    # These cycles matter only within the instruction that set them.
    resumed_at: int  # the CPU went on after DMA
    bus_before_dma: int  # which the CPU's inner data bus still holds then
    strobe_rose_at: int
    frame_irq_lingers_at: int  # $4015 still shows the flag that a read has cleared
    quiet_line_start: int
    quiet_until: int  # up to this place on that line, rendering only steps `v`
    # For the sprites.
    sprite_zero_hit_place: int  # of the last one
    next_overflow: int  # its place in the frame, while sprite memory stays as it is
    no_overflow_after: int  # there is none between this place and that
    secondary_oam: Any = byte_array(0x20)
    sprites_starting: Any = byte_array(0x100)  # how many have each Y
    knows_sprite_tables: int
    sprite_tables: Any = byte_array(0x100)  # for each line, a bit for each tall sprite's table
    sprite_tables_vary: int  # some are 0


@struct
class LoggedCycle:
    cycle: int
    address: int = U16
    value: int = U8
    kind: int = U8
    pc: int = U16  # of its instruction


@struct
class LoggedStep:
    """An instruction or an interrupt entry, with the registers before it."""

    cycle: int
    offset: int = I32  # into PRG ROM, or -1
    beam: int = I32  # dots since the start of line 0
    pc: int = U16
    a: int = U8
    x: int = U8
    y: int = U8
    s: int = U8
    p: int = U8
    kind: int = U8
    code: Any = byte_array(3)
    banks: Any = byte_array(4)  # the 8 KiB bank in each slot


@struct
class LoggedSound:
    """What a channel plays from this cycle on."""

    cycle: int
    period: int = U16  # cycles a step
    volume: int = U8  # the triangle's is 1 while it runs, and the DMC's is its level
    shape: int = U8  # a pulse's duty, or the noise's mode
    channel: int = U8
    restarts: int = U8  # a pulse goes back to its first step
