"""Python's handle on the core's record."""

from nes6502.console.handle import Console
from nes6502.console.logs import ROM_IDS, Log, code_ids
from nes6502.console.program_memory import FRAME_UNTIL, GUARD, SAMPLED, UNTIL
from nes6502.console.saved_state import State

__all__ = [
    "FRAME_UNTIL",
    "GUARD",
    "ROM_IDS",
    "SAMPLED",
    "UNTIL",
    "Console",
    "Log",
    "State",
    "code_ids",
]
