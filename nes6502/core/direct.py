"""Running between events, when nothing but the CPU and plain memory is in play."""

import numpy as np

from nes6502.core.cpu import DIRECT, Cpu, execute, fetch
from nes6502.core.jit import inline, int64
from nes6502.core.operations import Op
from nes6502.core.state import BARRIER, WATCH_EXECUTE, Record, State
from nes6502.core.threaded import STOP, threaded
from romkit.opcodes import OPCODES

DECODED = np.array([(Op[each.mnemonic.upper()], each.mode, each.access) for each in OPCODES])
LONGEST_INSTRUCTION = 8

_FETCH_TRAPS = BARRIER | WATCH_EXECUTE
_FIRST_STRETCH = 96


@inline
def _instruction(s: State, r: Record, op: int, mode: int, access: int) -> int:
    cpu = Cpu(r, s, int64(DIRECT))
    fetch(cpu)
    execute(cpu, op, mode, access)
    pc = r.pc & 0xFFFF
    if r.cycles >= s.job.limit or s.flags[pc] & _FETCH_TRAPS:
        return STOP
    return int64(s.memory[pc])


# Programs hardly use the unofficial opcodes, so they stay on the bus and the code stays small.
_run_directly = threaded(
    _instruction,
    {each.code: DECODED[each.code] for each in OPCODES if each.official and each.mnemonic != "brk"},
)


@inline
def _all_registers(r: Record) -> tuple[int, int]:
    flags = r.nz | r.carry << 16 | r.overflow << 17 | r.modes << 18
    return r.pc | r.a << 16 | r.x << 24 | r.y << 32 | r.s << 40, flags


@inline
def coast(s: State, limit: int) -> None:
    """Runs the instructions that start before `limit`, for as long as they need no bus.

    Between ever longer stretches it sets a barrier where it stands and runs on. A program that
    comes back there with the same registers, having written nothing, can only do the same again
    until the next event, so whole turns of its loop are skipped.
    """
    r, job = s.regs, s.job
    stretch = _FIRST_STRETCH if job.skip_idle else limit - r.cycles
    probing = False
    while r.cycles < limit:
        pc = r.pc & 0xFFFF
        flags = s.flags[pc]
        if flags & _FETCH_TRAPS:
            return
        start, registers = r.cycles, _all_registers(r)
        job.wrote, job.limit = 0, min(limit, start + stretch)
        s.flags[pc] = flags | BARRIER * probing
        direct = _run_directly(s, int64(s.memory[pc]))
        s.flags[pc] = flags
        if not direct:
            return
        if probing:
            if not job.wrote and r.cycles < limit and _all_registers(r) == registers:
                r.cycles = limit - (limit - r.cycles) % (r.cycles - start)
            stretch += stretch >> 1
        probing = not probing
