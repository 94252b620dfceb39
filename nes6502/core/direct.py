"""Running between events, when nothing but the CPU and plain memory is in play."""

import numpy as np

from nes6502.core.chips import Registers
from nes6502.core.cpu import DIRECT, Cpu, execute, fetch
from nes6502.core.flags import BARRIER, WATCH_EXECUTE
from nes6502.core.jit import STOP, inline, int64, threaded
from nes6502.core.operations import Op
from nes6502.core.record import Nes
from romkit.opcodes import OPCODES

DECODED = np.array([(Op[each.mnemonic.upper()], each.mode, each.access) for each in OPCODES])
LONGEST_INSTRUCTION = 8  # cycles

_FETCH_TRAPS = BARRIER | WATCH_EXECUTE
_FIRST_STRETCH = 96  # cycles before the first look for an idle loop


@inline
def _instruction(nes: Nes, regs: Registers, op: int, mode: int, access: int) -> int:
    """Runs one, and gives the next one's opcode or STOP."""
    cpu = Cpu(regs, nes, int64(DIRECT))
    fetch(cpu)
    execute(cpu, op, mode, access)
    pc = regs.pc & 0xFFFF
    if regs.cycles >= nes.job.direct_until or nes.flags[pc] & _FETCH_TRAPS:
        return STOP
    return int64(nes.memory[pc])


# Programs hardly use the unofficial opcodes, so they stay on the bus and the code stays small.
_run_threaded = threaded(
    _instruction,
    {each.code: DECODED[each.code] for each in OPCODES if each.official and each.mnemonic != "brk"},
)


@inline
def _all_registers(regs: Registers) -> tuple[int, int]:
    status = regs.nz | (regs.carry << 16) | (regs.overflow << 17) | (regs.modes << 18)
    return regs.pc | (regs.a << 16) | (regs.x << 24) | (regs.y << 32) | (regs.sp << 40), status


@inline
def run_directly(nes: Nes, limit: int) -> None:
    """Runs the instructions that start before `limit`, for as long as they need no bus.

    Between ever longer stretches it sets a barrier where it stands and runs on. A program that
    comes back there with the same registers, having written nothing, can only do the same again
    until the next event, so whole turns of its loop are skipped.
    """
    regs, job = nes.regs, nes.job
    stretch = _FIRST_STRETCH if job.skip_idle else limit - regs.cycles
    probing = False
    while regs.cycles < limit:
        pc = regs.pc & 0xFFFF
        traps = nes.flags[pc]
        if traps & _FETCH_TRAPS:
            return
        start, registers = regs.cycles, _all_registers(regs)
        job.wrote, job.direct_until = 0, min(limit, start + stretch)
        nes.flags[pc] = traps | (BARRIER * probing)
        direct = _run_threaded(nes, int64(nes.memory[pc]))
        nes.flags[pc] = traps
        if not direct:
            return
        if probing:
            if not job.wrote and regs.cycles < limit and _all_registers(regs) == registers:
                regs.cycles = limit - (limit - regs.cycles) % (regs.cycles - start)
            stretch += stretch >> 1
        probing = not probing
