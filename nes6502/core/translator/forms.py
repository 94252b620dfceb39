"""The pieces of a translation. numba makes LLVM code of each once, for any program."""

from nes6502.core.chips import Registers
from nes6502.core.cpu import TRANSLATED, WITH_PORTS, Cpu
from nes6502.core.direct import DIRECT_CASES, PORT_CASES, run_off_the_bus
from nes6502.core.jit import inline, int64
from nes6502.core.layout import shift_of
from nes6502.core.record import Nes
from nes6502.core.translations import entry_at

PC_SHIFT = 40  # of an instruction's address, in the word that has its `Cpu.code`


@inline
def _instruction(
    nes: Nes, regs: Registers, code: int, path: int, op: int, mode: int, access: int
) -> int:
    regs.pc = (code >> PC_SHIFT) & 0xFFFF
    shift = shift_of(nes, regs.pc) if path == WITH_PORTS else int64(0)
    run_off_the_bus(Cpu(regs, nes, path, shift, code | TRANSLATED), op, mode, access)
    return regs.pc


@inline
def _has_time(nes: Nes, regs: Registers, cycles: int) -> int:
    return int64(regs.cycles + cycles <= nes.derived.direct_until)


@inline
def _entry(nes: Nes, regs: Registers, _: int) -> int:
    return entry_at(nes, regs.pc & 0xFFFF)


# By name: a function of the machine, its registers and one word, with its further constants.
FORMS = {
    **{f"direct_{code:02x}": (_instruction, case) for code, case in DIRECT_CASES.items()},
    **{f"ports_{code:02x}": (_instruction, case) for code, case in PORT_CASES.items()},
    "has_time": (_has_time, ()),
    "entry": (_entry, ()),
}
