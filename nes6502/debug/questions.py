"""Questions about the past, answered by replaying it."""

from functools import partial
from itertools import pairwise
from typing import NamedTuple

from nes6502.console.logs import Log
from nes6502.core import kinds
from nes6502.core.sizes import PORT_CELLS
from nes6502.debug.history import History
from nes6502.debug.lookback import Lookback, Poked
from nes6502.debug.naming import NamesInUse
from nes6502.debug.why.asking import cell_of
from nes6502.debug.why.wording import Wording
from nes6502.machine.memory import Key
from nes6502.machine.stores import address_in
from nes6502.notebook.listings import Listing, bus_rows
from nes6502.replay.recording import PadChange


class Write(NamedTuple):
    """Who wrote a byte, and when. `Debugger.seek` goes to its `moment`.

    >>> debugger = nes6502.debug.Debugger("doki")
    >>> write = debugger.last_write("Lives")
    >>> _ = debugger.seek(cycle=write.moment)
    >>> write.instruction, debugger.evaluate("pc") == write.pc
    ('sta Lives', True)
    """

    address: int
    value: int
    frame: int
    cycle: int
    pc: int | None  # None for a poke
    instruction: str
    moment: int  # the cycle on which the instruction began, for `Debugger.seek`


class BusCycle(NamedTuple):
    """The read or write that the CPU made on one cycle.

    >>> debugger = nes6502.debug.Debugger(nes6502.from_source("org $8000\\n inc $10"))
    >>> _ = debugger.step()
    >>> [(each.value, each.is_dummy) for each in debugger.last_bus_cycles() if each.is_write]
    [(0, True), (1, False)]
    """

    cycle: int
    address: int
    value: int
    is_write: bool
    is_dummy: bool
    is_fetch: bool


def last_write(history: History, names: NamesInUse, key: Key, memory: str) -> Write | None:
    machine, lookback = history.machine, Lookback(history)
    cell, cpu, value = cell_of(machine, key, memory)
    address = (
        machine.console.memory.unmirror(cpu)
        if memory == "mem"
        else address_in(machine, memory, key)
    )
    found = lookback.last_change(cell, lookback.present, value)
    if memory == "mem" and not machine.console.memory.is_ram(cpu):  # a write to ROM is the mapper's
        to_port = lookback.last_store(PORT_CELLS + address, lookback.present)
        is_later = to_port and not (isinstance(found, Poked) and found.moment > to_port.by.moment)
        found = to_port if is_later else found
    if isinstance(found, Poked):
        return Write(
            address, found.value, found.moment.frame, found.cycle, None, "(a poke)", found.cycle
        )
    if not found:
        return None
    by, text = found.by, Wording(machine, names).instruction(found.by)
    return Write(
        address, found.value, by.log.frame, found.access.cycle, by.place.cpu, text, by.cycle
    )


def last_bus_cycles(history: History) -> list[BusCycle]:
    logs: list[Log] = []
    with history.excursion():
        if history.step_back():
            with history.console.logging(bus=logs.append):
                history.run(history.machine.cycles + 1)
    dummies = (kinds.IDLE_READ, kinds.DUMMY_READ, kinds.DUMMY_WRITE)
    entries = [entry for log in logs for entry in log.tolist()]
    cycles = (
        BusCycle(cycle, address, value, kind >= kinds.WRITE, kind in dummies, kind == kinds.FETCH)
        for cycle, address, value, kind, *_ in entries
    )
    return Listing(cycles, partial(bus_rows, entries, history.machine.namer()))


def marks(history: History) -> list[tuple[int, str]]:
    recording = history.recording
    presses = [
        (now.frame, "press")
        for before, now in pairwise([PadChange(0, 0, 0), *recording.pads])
        if now.first & ~before.first or now.second & ~before.second
    ]
    frames = [each.frame for each in recording.acts] + [
        each.frame for each in recording.typed_pokes
    ]
    return sorted({*presses, *((frame, "poke") for frame in frames)})
