"""The code/data log, which the core keeps while there is a `job.code_log`.

Only the bus marks bytes. A direct run leaves to the bus each read that is not in the log yet, and
each stretch of code that has not run up to its jump. So what is known costs next to nothing.
"""

from typing import TYPE_CHECKING, Any

from nes6502.core import kinds
from nes6502.core.jit import inline, int64, record_at, unlikely, unsigned
from nes6502.core.sizes import CHR_SIZE, MEMORY_SIZE, PRG_SIZE, RAM_START
from nes6502.core.structs import byte_array, struct

if TYPE_CHECKING:
    from nes6502.core.record import Nes

# A bit of `known`. Those below it are 1 << kinds.FETCH and 1 << kinds.READ.
RAN_TO_ITS_JUMP = 4


@struct
class CodeLog:
    new_code_ended_at: int  # the cycle after the last instruction that was not in the log
    # The places in `nes.memory` of the instructions that have just run in a row.
    stretch_from: int
    stretch_to: int
    prg: Any = byte_array(PRG_SIZE)  # of `romkit.log_marks`
    chr: Any = byte_array(CHR_SIZE)
    known: Any = byte_array(MEMORY_SIZE)  # by place in `nes.memory`; it only saves time


log_at = record_at(CodeLog)


@inline
def is_kept(nes: "Nes") -> bool:
    return bool(unlikely(nes.job.code_log != 0))


@inline
def lacks(nes: "Nes", place: int, bit: int) -> bool:
    """Whether a log is kept, and does not know this of a place in `nes.memory`."""
    return is_kept(nes) and not log_at(nes.job.code_log).known[unsigned(place)] & bit


@inline
def lacks_access(nes: "Nes", address: int, kind: int) -> bool:
    if kind > kinds.READ or not is_kept(nes) or address < RAM_START:
        return False
    return lacks(nes, address + int64(nes.mapping.shifts[(address >> 13) & 7]), 1 << kind)
