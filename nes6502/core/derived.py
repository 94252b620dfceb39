"""What the core works out for itself during a run. None of it is the machine's state."""

from typing import Any

from nes6502.core.sizes import MOST_TRACKED
from nes6502.core.structs import U16, array, byte_array, struct


@struct
class Turn:
    """One time round a loop that may be idle."""

    began_at: int
    pc: int
    registers: int  # the others, packed
    changed: int  # memory or a device may not be as it was then
    polls: Any = array(int, 2)  # reads of $2002 and of $4015 since then
    answers: Any = array(int, 2)  # what the next of each should give
    skipped_at: int  # the address at which turns were last skipped
    waited_at: int  # the same for a loop that polled no port, or 0
    # For a tally, the turn that follows a skip stands in for those that were skipped.
    stands_in_for: int
    stands_in_until: int


@struct
class Derived:
    # What the last expression looked at.
    depends_on: int  # besides memory and the frame: as the evaluator has it
    look_ahead: int  # cycles
    bytes_read: Any = array(U16, MOST_TRACKED)
    byte_count: int
    until_holds_to: int  # time alone changes no part of `until` before this cycle
    looks_ahead_from: int  # a cycle, after a look that found nothing steady
    until_is_stale: int  # there is an `until`, and the bus has since written to memory or a mapper

    # For the CPU.
    dma_halted_at: int  # while DMA reads: the address on the CPU's own bus, plus one
    direct_until: int  # the cycle at which running directly stops
    pause_at: int  # the same or, with a tally, 0
    jump_pause_at: int  # that again or, with a code/data log or translations, 0
    notes_arrivals: int  # at code that has no translation
    seeks_entry: int  # the opcodes' own code stops where a translation starts
    arrived: int  # how it came to where it has paused, as `translations` has it
    turn: Turn
    ram_refused: int  # the mapper did not mean this cycle's use of RAM to work
    flagged: int  # the pages, as `nes.flags` has them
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
    video_event_at: int  # the PPU's next event, or 0 if it has caught up since that was found
    quiet_line_start: int
    quiet_until: int  # up to this place on that line, rendering only steps `v`
    # For the sprites.
    next_overflow: int  # its place in the frame, while sprite memory stays as it is
    no_overflow_after: int  # there is none between this place and that
    secondary_oam: Any = byte_array(0x20)
    sprites_starting: Any = byte_array(0x100)  # how many have each Y
    knows_sprite_tables: int
    sprite_tables: Any = byte_array(0x100)  # for each line, a bit for each tall sprite's table
    sprite_tables_vary: int  # some are 0
