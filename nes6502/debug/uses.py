"""The instructions that have read or written an address."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from nes6502.console.addresses import Address
from nes6502.console.console import Hit
from nes6502.core import kinds, reasons
from nes6502.core.timing import NEVER
from nes6502.debug.disassembly import disassemble
from nes6502.debug.history import History
from nes6502.debug.naming import NamesInUse
from nes6502.probes.watching import Trap, Watch


@dataclass
class Use:
    """An instruction that has read or written a byte, and how often.

    >>> debugger = nes6502.debug.Debugger("doki")
    >>> _ = debugger.run_frames(40)
    >>> use = max(debugger.uses("SlotIcon"), key=lambda each: each.writes)
    >>> use.instruction, use.writes
    ('dec SlotIcon,x', 10)
    """

    pc: int
    instruction: str
    first_frame: int
    last_frame: int
    reads: int = 0
    writes: int = 0
    _place: Address = field(default=Address(0), repr=False, compare=False)  # `pc`, banked


def hits_until(
    history: History, watch: Watch, cycle: int = NEVER, frame: int = NEVER
) -> Iterator[Hit]:
    """Runs on to either. The machine stands after each hit's instruction."""
    while True:
        with watch.armed():
            if history.run(cycle, frame) != reasons.HIT:
                return
        yield from watch.hits()


def uses_of(history: History, names: NamesInUse, place: Address) -> list[Use]:
    """In the whole history, in the order of their first."""
    machine, found = history.machine, dict[Address, Use]()
    traps = (Trap.on_byte(kind, place, machine.game.rom) for kind in (kinds.READ, kinds.WRITE))
    watch = Watch(machine, traps)
    with history.excursion():
        history.seek(history.first_cycle)
        # A recording that has been loaded has frames that have yet to be run.
        for end in ((NEVER, history.recording.last_frame), (history.last_cycle, NEVER)):
            for hit in hits_until(history, watch, *end):
                if not (use := found.get(hit.pc)):
                    text = disassemble(machine, names, hit.pc, 0, 1)[0][2]
                    use = found[hit.pc] = Use(hit.pc.cpu, text, machine.frame, 0, _place=hit.pc)
                use.reads, use.writes = use.reads + (hit.trap == 0), use.writes + (hit.trap == 1)
                use.last_frame = machine.frame
    names.learn(map(history.console.memory.code_id, found))
    return list(found.values())
