"""The core's log of instructions as text, a line each."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import BinaryIO

from nes6502.console.addresses import Address, bank_of, has_banks
from nes6502.console.logs import Log, step_banks
from nes6502.core import kinds
from nes6502.core.timing import DOTS_PER_LINE
from nes6502.machine import Machine
from nes6502.program.source_map import SourceMap
from romkit.opcodes import OPCODES, Mode
from romkit.symbol_files.banks import if_in_rom

INTERRUPT_NAMES = {kinds.IRQ: "IRQ", kinds.NMI: "NMI"}
_WORKED_OUT = {  # the modes in which the operand is not the address that is used
    *(Mode.ZERO_PAGE_X, Mode.ZERO_PAGE_Y, Mode.ABSOLUTE_X, Mode.ABSOLUTE_Y),
    *(Mode.INDIRECT_X, Mode.INDIRECT_Y, Mode.INDIRECT),
}


class Tracer:
    """Formats steps in the manner of nestest.log: the registers are those before each one."""

    def __init__(self, machine: Machine) -> None:
        self._names = machine.game.names
        self._console = machine.console
        self._source = SourceMap(machine.game, machine.console)
        self._instruction = lru_cache(maxsize=1 << 14)(self._describe)
        self._bank = lru_cache(maxsize=1 << 14)(self._bank_field)

    def _describe(self, pc: int, offset: int, kind: int, code: bytes, numbers: bytes) -> str:
        if kind in INTERRUPT_NAMES:
            return f"{pc:04X}  {'':8}  ({INTERRUPT_NAMES[kind]})"
        code, banks = (
            code[: OPCODES[code[0]].size],
            step_banks(numbers, if_in_rom(offset), self._console.rom),
        )
        text = self._source.instruction(code, pc, banks, self._names)
        return f"{pc:04X}  {code.hex(' ').upper():8}  {text}"

    def _bank_field(self, offset: int) -> str:
        if not has_banks(rom := self._console.rom):
            return ""
        bank = bank_of(Address(0, offset), rom)
        return " BANK:--" if bank is None else f" BANK:{bank:02X}"

    def writing_to(self, file: BinaryIO) -> AbstractContextManager[None]:
        """The file gets a line for each instruction of the runs within the block."""

        def write(steps: Log) -> None:
            file.write("".join(f"{line}\n" for line in self.lines(steps)).encode())

        return self._console.logging(steps=write)

    def lines(self, steps: Log) -> Iterator[str]:
        for cycle, offset, beam, pc, address, a, x, y, s, p, kind, code, banks in steps.tolist():
            scanline, dot = divmod(beam, DOTS_PER_LINE)
            text = self._instruction(pc, offset, kind, code := code.tobytes(), banks.tobytes())
            if kind == kinds.EXECUTE and OPCODES[code[0]].mode in _WORKED_OUT:
                text += f" @ ${address:04X}"
            yield (
                f"{text:46} A:{a:02X} X:{x:02X} Y:{y:02X} P:{p:02X} SP:{s:02X}"
                f" PPU:{scanline:3},{dot:3}{self._bank(offset)} CYC:{cycle}"
            )
