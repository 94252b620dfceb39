"""Which of the disk's files are in RAM, so that tools can tell apart those that share an address.

No chip knows that. A file counts as loaded if RAM holds its bytes once it has passed the head,
which works with any BIOS and with a game's own loader.
"""

from itertools import compress
from typing import TYPE_CHECKING, Annotated, Any

from nes6502.core.boards.disk_system.drive import byte_on_side, offset_of, word_on_side
from nes6502.core.code_log import log_at
from nes6502.core.jit import inline, int64, jit
from nes6502.core.sizes import NO_OFFSET, PRG_SIZE
from nes6502.core.structs import U16, U32, array, struct
from romkit import disk_layout
from romkit.disk_layout import ADDRESS_AT, KIND_AT, SIZE_AT

if TYPE_CHECKING:
    from nes6502.core.record import Nes

MOST_FILES = 32
_RAM_FROM, _RAM_TO = disk_layout.RAM.start, disk_layout.RAM.stop


@struct
class Loaded:
    """The latest first. An unused entry has zeros."""

    starts: Annotated[Any, _RAM_TO] = array(U16, MOST_FILES)
    ends: Annotated[Any, _RAM_TO] = array(U16, MOST_FILES)
    offsets: Annotated[Any, PRG_SIZE - 1] = array(U32, MOST_FILES)


@jit
def note_file(nes: "Nes") -> None:
    drive, loaded = nes.cart.disk_system.drive, nes.cart.disk_system.loaded
    has_passed, drive.has_passed_a_file = drive.has_passed_a_file, 0
    header, data = drive.file_header, drive.block + 1
    start = word_on_side(nes, header + ADDRESS_AT)
    end = min(start + word_on_side(nes, header + SIZE_AT), _RAM_TO)
    if not has_passed or byte_on_side(nes, header + KIND_AT) or not _RAM_FROM <= start < end:
        return
    for address in range(start, end):
        stored = byte_on_side(nes, data + address - start)
        if nes.memory[address] != stored and not nes.frozen[address]:
            return
    for address in range(start, end if nes.job.code_log else start):
        log_at(nes.job.code_log).known[address] = 0
    # It goes in front, and the others move back as far as one that it has covered whole.
    last = MOST_FILES - 1
    for index in range(MOST_FILES - 1, -1, -1):
        if start <= loaded.starts[index] and loaded.ends[index] <= end:
            loaded.starts[index] = loaded.ends[index] = loaded.offsets[index] = 0
        last = last if loaded.ends[index] else index
    for index in range(last, 0, -1):
        loaded.starts[index], loaded.ends[index] = loaded.starts[index - 1], loaded.ends[index - 1]
        loaded.offsets[index] = loaded.offsets[index - 1]
    loaded.starts[0], loaded.ends[0], loaded.offsets[0] = start, end, offset_of(drive, data)


@inline
def offset_in_file(nes: "Nes", address: int) -> int:
    loaded = nes.cart.disk_system.loaded
    for index in range(MOST_FILES):
        if loaded.starts[index] <= address < loaded.ends[index]:
            return int64(loaded.offsets[index]) + address - int64(loaded.starts[index])
    return NO_OFFSET


@inline
def is_in_ram(nes: "Nes", address: int, offset: int) -> bool:
    """Counting on from a label of a loaded file also leads to RAM beyond the file's ends."""
    loaded = nes.cart.disk_system.loaded
    for index in range(MOST_FILES):
        start, end = int64(loaded.starts[index]), int64(loaded.ends[index])
        if end and int64(loaded.offsets[index]) - start == offset - address:
            return not start <= address < end or offset_in_file(nes, address) == offset
    return False


def spans(nes: "Nes") -> tuple[tuple[int, int, int], ...]:
    """Each one's first address, its end and its offset."""
    loaded = nes.cart.disk_system.loaded
    ends = loaded.ends[:]
    return tuple(compress(zip(loaded.starts[:], ends, loaded.offsets[:], strict=True), ends))
