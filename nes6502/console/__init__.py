"""The only Python that touches the core's record. It is not for new programs: use `Machine`."""

from typing import TYPE_CHECKING

from nes6502.console.program_memory import FRAME_UNTIL, GUARD, SAMPLED, UNTIL
from nes6502.console.saved_state import State
from nes6502.core import kinds, reasons
from nes6502.core.sizes import MOST_GENIE_CODES, MOST_SAMPLED
from nes6502.core.timing import (
    CYCLES_PER_FRAME,
    CYCLES_PER_SECOND,
    DOTS_PER_LINE,
    FRAMES_PER_SECOND,
    NEVER,
)
from romkit.lazy import lazy_attributes

__all__ = [
    "CYCLES_PER_FRAME",
    "CYCLES_PER_SECOND",
    "DOTS_PER_LINE",
    "FRAMES_PER_SECOND",
    "FRAME_UNTIL",
    "GUARD",
    "MOST_GENIE_CODES",
    "MOST_SAMPLED",
    "NEVER",
    "ROM_IDS",
    "SAMPLED",
    "UNTIL",
    "Console",
    "Log",
    "State",
    "code_ids",
    "kinds",
    "reasons",
]

# These need numpy or numba, which reading a game's files must not wait for.
if TYPE_CHECKING:
    from nes6502.console.console import Console
    from nes6502.console.logs import ROM_IDS, Log, code_ids
else:
    __getattr__ = lazy_attributes(
        __name__, {"Console": "console", "Log": "logs", "ROM_IDS": "logs", "code_ids": "logs"}
    )
