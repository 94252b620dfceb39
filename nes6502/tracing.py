"""The core's log of instructions as text, a line each."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from nes6502.console import Log
from nes6502.core import state
from romkit.instructions import instruction_text
from romkit.opcodes import OPCODES

INTERRUPT_NAMES = {state.IRQ: "IRQ", state.NMI: "NMI"}


class Tracer:
    """Formats steps in the manner of nestest.log: the registers are those before each one."""

    def __init__(self, names: Mapping[int, str]) -> None:
        self._names = names
        self._instruction = lru_cache(maxsize=1 << 14)(self._describe)

    def _describe(self, pc: int, kind: int, code: bytes) -> str:
        if kind in INTERRUPT_NAMES:
            return f"{pc:04X}  {'':8}  {f'({INTERRUPT_NAMES[kind]})':30}"
        code = code[: OPCODES[code[0]].size]
        return f"{pc:04X}  {code.hex(' ').upper():8}  {instruction_text(code, pc, self._names):30}"

    def lines(self, steps: Log) -> Iterator[str]:
        for cycle, _, pc, a, x, y, s, p, kind, code in steps.tolist():
            yield (
                f"{self._instruction(pc, kind, code.tobytes())}"
                f" A:{a:02X} X:{x:02X} Y:{y:02X} P:{p:02X} SP:{s:02X} CYC:{cycle}"
            )
