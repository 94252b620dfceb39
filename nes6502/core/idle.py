"""Skipping idle loops.

A program that comes round to the same registers, with memory as it was and no device disturbed,
can only do the same again until the next event. That also covers a loop that polls a status port,
for as long as the answer holds, and an IRQ that is taken again and again.
"""

from nes6502.core.checker.entry import IDLE_TURNS, to_checker
from nes6502.core.devices import to_bus
from nes6502.core.jit import inline, jit
from nes6502.core.record import Nes
from nes6502.core.requests import FORECAST

_USUAL_SIZE = 8  # bytes, of a loop


@inline
def forget(nes: Nes) -> None:
    nes.derived.turn.changed, nes.derived.turn.stands_in_until = 1, 0


@inline
def _may_recall(nes: Nes) -> bool:
    """What a check reports must not depend on earlier runs."""
    return nes.job.skip_idle != 0 and not nes.job.checking


@inline
def last_loop(nes: Nes) -> int:
    """The address at which the program was last found idle, with no port to show it, or 0."""
    return nes.derived.turn.waited_at * _may_recall(nes)


@inline
def was_near(nes: Nes) -> bool:
    """Whether the CPU seems to be in the last loop that was skipped, as after an event."""
    return _may_recall(nes) and abs(nes.regs.pc - nes.derived.turn.skipped_at) < _USUAL_SIZE


@jit
def come_round(nes: Nes, limit: int) -> bool:
    """Ends one turn and begins the next. If it was idle, skips turns up to cycle `limit`.

    The last of them is left to run, so that the devices' clocks end up as they would have.
    """
    regs, lines, turn = nes.regs, nes.lines, nes.derived.turn
    registers = regs.a | (regs.x << 8) | (regs.y << 16) | (regs.sp << 24) | (regs.nz << 32)
    bits = regs.carry | (regs.overflow << 1) | regs.modes
    registers |= (bits | (lines.interrupt_due << 4) | (lines.nmi_pending << 5)) << 48
    length, turns = regs.cycles - turn.began_at, 0
    is_idle = not turn.changed and regs.pc == turn.pc and registers == turn.registers
    if is_idle and length > 0 and regs.cycles >= turn.stands_in_until:
        if turn.polls[0] | turn.polls[1]:
            limit = min(limit, to_bus(nes, FORECAST, 0, 0))
        turns = (limit - regs.cycles) // length
    if turns > 1:
        regs.cycles += (turns - 1) * length
        turn.stands_in_for, turn.stands_in_until = turns, regs.cycles + length
        turn.skipped_at = regs.pc
        if not turn.polls[0] | turn.polls[1]:
            turn.waited_at = regs.pc
    if nes.job.checking and is_idle and length > 0:
        to_checker(nes, IDLE_TURNS, turn.began_at, length)
    turn.began_at, turn.pc, turn.registers = regs.cycles, regs.pc, registers
    turn.changed = turn.polls[0] = turn.polls[1] = 0
    return turns > 1
