"""Running one routine in the middle of a program, which then carries on as if nothing had."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from nes6502.console.handle import Console
from nes6502.core import state
from nes6502.core.jit import plain
from nes6502.core.operations import get_status, set_status

_NMI_VECTOR, _IRQ_VECTOR = 0xFFFA, 0xFFFE
_SAVED = ("pc", "a", "x", "y", "s", "nz", "carry", "overflow", "modes")


@contextmanager
def borrowed_cpu(
    console: Console, entry: int, inputs: Mapping[str, int]
) -> Iterator[Callable[[], int]]:
    """Enters a routine with these registers and interrupts held off, and then puts the CPU back.

    A run in the block stops with `RETURNED` after the routine's RTS or RTI. The block gets a
    function for the P that the routine left.
    """
    regs, lines, job = console.regs, console.lines, console.job
    marks = console.record["pushed_by"]
    saved = [getattr(regs, name) for name in _SAVED], marks.copy(), lines.jammed, lines.poll
    outer_run = job.hold_interrupts, job.until, job.call_s, job.return_pc[:], job.return_s[:]
    for name, value in inputs.items():
        if name == "p":
            plain(set_status)(regs, value)
        else:
            setattr(regs, name, value)
    status, is_handler = plain(get_status)(regs), _enter(console, entry)
    job.hold_interrupts, job.until = 1, 0
    barriers = {pc: state.BARRIER & ~int(console.flags[pc]) for pc in job.return_pc}

    def toggle_barriers() -> None:
        for pc, barrier in barriers.items():
            console.flags[pc] ^= barrier

    def status_on_return() -> int:
        # After a JSR, an RTI takes half the return address for P. An interrupt's would be the old.
        return status if regs.s == job.return_s[1] and not is_handler else plain(get_status)(regs)

    toggle_barriers()
    try:
        yield status_on_return
    finally:
        toggle_barriers()
        job.hold_interrupts, job.until, job.call_s, job.return_pc[:], job.return_s[:] = outer_run
        registers, marks[:], lines.jammed, poll = saved
        for name, value in zip(_SAVED, registers, strict=True):
            setattr(regs, name, value)
        lines.poll = lines.nmi_pending | (poll & lines.irq)


def _enter(console: Console, entry: int) -> bool:
    """Does in no time what a JSR would or, for a vector's handler, an interrupt. Says which."""
    regs, job, memory = console.regs, console.job, console.memory
    vectors = {memory[at] | (memory[at + 1] << 8) for at in (_NMI_VECTOR, _IRQ_VECTOR)}
    is_handler = entry in vectors and entry != 0  # flat memory starts with its vectors at zero
    back = regs.pc if is_handler else (regs.pc - 1) & 0xFFFF
    pushes = [(back >> 8, 0), (back & 0xFF, state.IRQ if is_handler else state.CALL)]
    if is_handler:
        pushes.append((plain(get_status)(regs), 0))
        regs.modes |= state.IRQ_DISABLE
    for byte, pushed_by in pushes:
        console.poke(0x100 + regs.s, bytes([byte]))
        console.record["pushed_by"][regs.s] = pushed_by
        regs.s = (regs.s - 1) & 0xFF
    first, second, third = (memory[0x100 + ((regs.s + depth) & 0xFF)] for depth in (1, 2, 3))
    job.return_pc[:] = ((first | (second << 8)) + 1) & 0xFFFF, second | (third << 8)
    job.return_s[:] = (regs.s + 2) & 0xFF, (regs.s + 3) & 0xFF
    regs.pc, job.call_s, console.lines.jammed = entry, regs.s, 0
    return is_handler
