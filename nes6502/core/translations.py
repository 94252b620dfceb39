"""Finding the translated code of a bank of ROM, and noting where the program went without any.

A translation is machine code for stretches of one bank, which `translator/` makes. It has none of
the checks that traps and logs need, so it runs only while there are none.
"""

from typing import TYPE_CHECKING, Any

from nes6502.core.flags import UNWRITTEN
from nes6502.core.hits import end_direct_run
from nes6502.core.jit import inline, int64, record_at, unsigned
from nes6502.core.sizes import PRG_BANK, PRG_START, RAM_END
from nes6502.core.structs import array, struct

if TYPE_CHECKING:
    from nes6502.core.record import Nes

# A word of `nes.arrivals` has a bit for each page from $8000 in which the bank lay, and then:
FROM_AFAR = 0x10  # by a call, a return, an interrupt or a jump that a translation has to look up
IN_IDLE_LOOP = 0x20
NEARBY = 0x40  # by a branch or a jump within the bank, or from the instruction before
ONE_ARRIVAL = 0x100  # the rest counts them
FIRST_PAGE = 4
_IDLE_WEIGHT = 1000  # arrivals: running an idle loop costs far more than one stretch does


@struct
class Translation:
    entries: Any = array(int, 0x10000)  # by the CPU's address: where its code starts, or 0


_translation_at = record_at(Translation)


@inline
def may_run(nes: "Nes") -> bool:
    """Whether all of the console's RAM and of ROM is plain memory, and nothing is being counted."""
    job = nes.job
    marks = job.has_watches | job.has_frozen | nes.derived.byte_count
    marks |= job.has_unwritten != 0 and job.guard != 0
    is_in_call = job.return_pc[0] >= 0
    others = job.checking | job.tally | job.code_log | nes.mapping.answered | is_in_call
    return bool(job.translating and not marks | others)


@inline
def begin_run(nes: "Nes") -> None:
    """A translation leaves RAM flagged as unwritten. `written` will show what it has stored to."""
    for address in range(RAM_END if nes.job.translating & nes.job.has_unwritten else 0):
        nes.written[address] &= not nes.flags[address] & UNWRITTEN


@inline
def end_run(nes: "Nes") -> None:
    for address in range(RAM_END if nes.job.translating & nes.job.has_unwritten else 0):
        nes.flags[address] &= 0xFF ^ (UNWRITTEN * nes.written[address])


@inline
def _place_of(nes: "Nes", pc: int) -> int:
    return pc + int64(nes.mapping.shifts[(pc >> 13) & 7])


@inline
def entry_at(nes: "Nes", pc: int) -> int:
    translation = nes.translations[unsigned(_place_of(nes, pc) >> 13)]
    return _translation_at(translation).entries[unsigned(pc)] if translation else 0


@inline
def is_in_idle_turn(nes: "Nes", cycle: int) -> bool:
    return cycle <= nes.derived.turn.stands_in_until


@inline
def note_arrival(nes: "Nes", pc: int, cycle: int, how: int) -> None:
    offset, is_idle = _place_of(nes, pc) - PRG_START, is_in_idle_turn(nes, cycle)
    if pc >> 13 >= FIRST_PAGE and (is_idle or not entry_at(nes, pc)):
        marks = how | (IN_IDLE_LOOP * is_idle) | (1 << ((pc >> 13) - FIRST_PAGE))
        weight = _IDLE_WEIGHT if is_idle and entry_at(nes, pc) else 1
        before = int64(nes.arrivals[unsigned(offset)])
        nes.arrivals[unsigned(offset)] = (before | marks) + ONE_ARRIVAL * weight
        nes.has_arrivals[unsigned(offset >> 13)] = 1


@inline
def drop(nes: "Nes", offset: int) -> None:
    """Whatever changes a byte of PRG ROM has to call this."""
    nes.translations[(PRG_START + offset) // PRG_BANK] = 0
    end_direct_run(nes)
