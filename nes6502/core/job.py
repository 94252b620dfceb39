"""What the console asks of a run. None of it is the machine's state."""

from typing import Any

from nes6502.core.sizes import MOST_SAMPLED
from nes6502.core.structs import array, struct


@struct
class Job:
    """An expression is given by where it starts in `nes.program`, or 0 for none."""

    skip_idle: int  # idle loops may be skipped
    translating: int  # translations may run, and arrivals at other code are noted
    until: int  # an expression that stops the run, tested after every instruction
    frame_until: int  # the same, tested as each frame ends
    checking: int  # `nes.checker` takes notes
    c_stack: int  # while it does: the address of a C program's stack pointer, plus one
    tally: int  # the address of a `Tally` that counts the instructions, or 0
    code_log: int  # the address of a `CodeLog` that is kept, or 0
    brk_halts: int  # as a jam does, while its vector is zero

    # Calls.
    hold_interrupts: int
    as_in_vblank: int  # the video ports act so, wherever the beam is; also for pokes
    return_pc: Any = array(int, 2)  # where the call is over, after an RTS and after an RTI
    return_sp: Any = array(int, 2)
    calls_left: int  # if the call is to be repeated, with a sample after each
    call_entry: int
    call_sp: int

    # Whether any address has one of those flags.
    has_watches: int
    has_frozen: int
    has_unwritten: int

    # Traps.
    guard: int  # an expression that says whether a hit stops the run
    watch_interrupts: int  # entering one is a hit
    watch_new_code: int  # so is coming from code that is in the log to code that is not
    search_before: int  # a cycle; if not 0, the run is a search of the past and hits do not stop it

    # Logs.
    log_steps: int
    log_bus: int
    logs_may_skip: int  # those two can do without the turns of an idle loop
    listening: int

    # Samples.
    sampled: Any = array(int, MOST_SAMPLED)  # expressions
    sample_width: int  # how many of them
    sample_every: int  # frames
    sample_from: int  # the frame that those are counted from
