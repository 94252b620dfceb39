"""How the bus adds to the code/data log."""

import numpy as np

from nes6502.core import kinds
from nes6502.core.code_log import RAN_TO_ITS_JUMP, lacks, log_at
from nes6502.core.jit import int64, rare, unsigned
from nes6502.core.layout import offset_at, shift_of
from nes6502.core.record import Nes
from nes6502.core.sizes import PRG_SIZE
from romkit.log_marks import CODE, DATA, JUMPED_TO, NO_SLOT, POINTED_AT, SLOT_BITS
from romkit.opcodes import OPCODES, Access, Mode

_SIZE, _JUMPS, _MODE = range(3)
_FACTS = np.array([(each.size, each.access >= Access.BRANCH, each.mode) for each in OPCODES])
_VECTORS = 0xFFFA


@rare
def mark(nes: Nes, address: int, marks: int) -> None:
    """A byte keeps the first address that it was found at, unless it later turns out to be code."""
    log, offset = log_at(nes.job.code_log), offset_at(nes, address)
    if offset < 0:
        return
    old = int64(log.prg[offset & (PRG_SIZE - 1)])
    is_placed = old & (CODE | DATA) and old & SLOT_BITS != NO_SLOT
    if marks & (CODE | DATA) and (not is_placed or marks & ~old & CODE):
        old = (old & ~SLOT_BITS) | ((address >> 11) & 0x0C) | ((~address >> 8) & 0x80)
    log.prg[offset & (PRG_SIZE - 1)] = old | marks


@rare
def note_access(nes: Nes, address: int, kind: int) -> None:
    log_at(nes.job.code_log).known[unsigned(address + shift_of(nes, address))] |= 1 << kind
    marks, noted = CODE if kind == kinds.FETCH else DATA, nes.noted
    if kind == kinds.READ and not nes.derived.dma_halted_at and address < _VECTORS:
        mode = _FACTS[nes.memory[unsigned(noted.instruction + noted.instruction_shift)], _MODE]
        marks |= POINTED_AT * (mode == Mode.INDIRECT_X or mode == Mode.INDIRECT_Y)
    mark(nes, address, marks)


@rare
def is_new_code(nes: Nes, address: int) -> bool:
    offset = offset_at(nes, address)
    return offset >= 0 and not log_at(nes.job.code_log).prg[offset & (PRG_SIZE - 1)] & CODE


@rare
def note_instruction(nes: Nes, opcode: int, was_new: bool) -> None:
    """After one that has run on the bus."""
    log, pc = log_at(nes.job.code_log), nes.regs.pc & 0xFFFF
    place = nes.noted.instruction + nes.noted.instruction_shift
    if was_new:
        log.new_code_ended_at = nes.regs.cycles
    if _FACTS[opcode, _MODE] == Mode.INDIRECT:
        mark(nes, pc, JUMPED_TO)
    if place != log.stretch_to:
        log.stretch_from = place
    log.stretch_to = place + _FACTS[opcode, _SIZE]
    if _FACTS[opcode, _JUMPS] or not lacks(nes, pc + shift_of(nes, pc), RAN_TO_ITS_JUMP):
        while log.stretch_from <= place:
            log.known[unsigned(log.stretch_from)] |= RAN_TO_ITS_JUMP
            log.stretch_from += _FACTS[nes.memory[unsigned(log.stretch_from)], _SIZE]
        log.stretch_from = log.stretch_to
