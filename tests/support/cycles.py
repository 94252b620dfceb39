"""Runs a few instructions on a console, starting on an exact cycle."""

from functools import cache

import romkit

SNIPPET = 0x0300
_IDLE = 0x0700
_PADDING = bytes.fromhex("4C0007 EA 2400")  # JMP to itself, NOP, BIT $00


@cache
def _assembled(source):
    return romkit.assemble(f"org {SNIPPET}\n{source}").data


def wait_until(machine, cycle):
    """Idles so that the next instruction starts on `cycle`."""
    machine.mem[_IDLE] = _PADDING
    machine.regs.pc = _IDLE
    machine.run(cycles=max(0, cycle - machine.cycles - 8))
    while machine.cycles < cycle:
        machine.regs.pc = _IDLE + 3 + (cycle - machine.cycles) % 2
        machine.step()
    assert machine.cycles == cycle


def execute(machine, source, at=None):
    """Steps through `source` until the CPU leaves it, and returns the bus cycles."""
    if at is not None:
        wait_until(machine, at)
    code = _assembled(source)
    machine.mem[SNIPPET] = code
    machine.regs.pc = SNIPPET
    bus = []
    while SNIPPET <= machine.regs.pc < SNIPPET + len(code):
        bus += machine.step()
    return bus


def read(machine, address, on=None):
    """The CPU reads `address`, on that very cycle if one is given."""
    execute(machine, f"lda {address}", None if on is None else on - 3)
    return machine.regs.a


def write(machine, address, value, on=None):
    """The CPU writes to `address`, on that very cycle if one is given."""
    machine.regs.a = value
    return execute(machine, f"sta {address}", None if on is None else on - 3)


def handler_entered(machine):
    return {machine.symbols[name]: name for name in ("Nmi", "Irq")}.get(machine.regs.pc)


def pushed(machine):
    """The status and the offset into the snippet that an interrupt has just pushed."""
    status, low, high = machine.mem.read(0x101 + machine.regs.s, 3)
    return status, (high << 8 | low) - SNIPPET
