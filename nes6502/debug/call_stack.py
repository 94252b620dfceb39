"""The calls that are in progress, read from the stack.

The core marks each return address as it is pushed, so data on the stack is never mistaken for
one, and a routine that pops its return address leaves the list at once.
"""

from typing import NamedTuple

from nes6502.core import state
from nes6502.machine import Machine, console_of

KINDS = {state.CALL: "jsr", state.BREAK: "brk", state.IRQ: "irq", state.NMI: "nmi"}
BRK, JSR = 0x00, 0x20


class Call(NamedTuple):
    kind: str  # "jsr", "brk", "irq" or "nmi"
    entry: int | None  # where the routine starts; None if its caller's bank has gone
    site: int  # the JSR or BRK, or the instruction that an interrupt came before
    s: int  # the stack pointer once it has returned


def call_stack(machine: Machine) -> list[Call]:
    """Innermost first."""
    console = console_of(machine)

    def word(address: int) -> int:
        return console.peek(address & 0xFFFF) | console.peek(address + 1 & 0xFFFF) << 8

    calls = []
    marks = console.record["pushed_by"].tolist()
    for slot in range(machine.regs.s + 1, 0xFF):
        if kind := KINDS.get(marks[slot]):
            site = word(0x100 + slot) - 2 * (kind in ("jsr", "brk")) & 0xFFFF
            entry: int | None = word(0xFFFA if kind == "nmi" else 0xFFFE)
            if kind == "jsr":
                entry = word(site + 1) if console.peek(site) == JSR else None
            calls.append(Call(kind, entry, site, slot + 1))
    return calls
