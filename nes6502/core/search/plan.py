"""What is the same for every step of a search, and what comes of one."""

from typing import Any

from nes6502.core.structs import array, byte_array, struct

# How a step ends.
RUNS_ON, MET, AVOIDED, JAMMED = range(4)
# A step's row of results: that, the frames that it ran and, if it runs on, its machine's score,
# its hash, and where it starts and ends among the batch's packed words.
OUTCOME, FRAMES, SCORE, HASH, START, END, COLUMNS = range(7)
SPANS = 3


@struct
class Plan:
    """An expression is given by where it starts in `nes.program`, or 0 for none."""

    until: int
    avoid: int
    score: int
    input_count: int
    inputs: Any = byte_array(0x100)
    # The words of the record that every state has, as each span's first and its end: the chips
    # with the console's RAM, the cartridge's RAM, and CHR RAM.
    spans: Any = array(int, 2 * SPANS)
    flash_sectors: int  # how many the board has
