"""Running between events, when nothing but the CPU and plain memory is in play."""

import numpy as np

from nes6502.core.cpu import DIRECT, Cpu, execute, fetch
from nes6502.core.intrinsics import assign, local_copy, switch
from nes6502.core.jit import inline, int64, jit
from nes6502.core.operations import Op
from nes6502.core.state import BARRIER, WATCH_EXECUTE, Record, State
from romkit.opcodes import OPCODES

DECODED = np.array([(Op[each.mnemonic.upper()], each.mode, each.access) for each in OPCODES])
LONGEST_INSTRUCTION = 8

_FETCH_TRAPS = BARRIER | WATCH_EXECUTE
_FIRST_STRETCH = 96

# Programs hardly use the unofficial opcodes, so they stay on the bus, and the loop stays small.
_attempt = switch(
    execute,
    {each.code: DECODED[each.code] for each in OPCODES if each.official and each.mnemonic != "brk"},
)


@jit
def _run_directly(s: State, limit: int) -> bool:
    """Runs an instruction, then more up to `limit` or a trap. False if the next needs the bus."""
    r = local_copy(s.regs)
    cpu = Cpu(r, s, int64(DIRECT))
    while True:
        before = local_copy(r)
        if not _attempt(cpu, fetch(cpu)):
            assign(s.regs, before)
            return False
        if r.cycles >= limit or s.flags[r.pc & 0xFFFF] & _FETCH_TRAPS:
            assign(s.regs, r)
            return True


@inline
def _same_registers(r: Record, other: Record) -> bool:
    difference = r.pc ^ other.pc | r.a ^ other.a | r.x ^ other.x | r.y ^ other.y | r.s ^ other.s
    difference |= r.nz ^ other.nz | r.carry ^ other.carry | r.overflow ^ other.overflow
    difference |= r.irq_disable ^ other.irq_disable | r.decimal ^ other.decimal | r.bus ^ other.bus
    return bool(difference == 0)


@inline
def coast(s: State, limit: int) -> None:
    """Runs the instructions that start before `limit`, for as long as they need no bus.

    Between ever longer stretches it sets a barrier where it stands and runs on. A program that
    comes back there with the same registers, having written nothing, can only do the same again
    until the next event, so whole turns of its loop are skipped.
    """
    r = s.regs
    stretch = _FIRST_STRETCH if s.job.skip_idle else limit - r.cycles
    probing = False
    while r.cycles < limit:
        pc = r.pc & 0xFFFF
        flags = s.flags[pc]
        if flags & _FETCH_TRAPS:
            return
        start = local_copy(r)
        s.job.wrote = 0
        s.flags[pc] = flags | BARRIER * probing
        direct = _run_directly(s, min(limit, r.cycles + stretch))
        s.flags[pc] = flags
        if not direct:
            return
        if probing:
            if not s.job.wrote and r.cycles < limit and _same_registers(r, start):
                r.cycles = limit - (limit - r.cycles) % (r.cycles - start.cycles)
            stretch += stretch >> 1
        probing = not probing
