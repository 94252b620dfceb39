"""The debugger, with no user interface."""

from nes6502.debug.breakpoints import Breakpoint
from nes6502.debug.call_stack import Call
from nes6502.debug.debugger import Debugger
from nes6502.debug.frame_events import FrameEvent
from nes6502.debug.motion import Stop
from nes6502.debug.profile import Profile, Routine
from nes6502.debug.questions import BusCycle, Write
from nes6502.debug.ram_search import RamSearch
from nes6502.debug.rebuilding import CodeMovedError
from nes6502.debug.rom_search import Found
from nes6502.debug.timelines import Branch
from nes6502.debug.uses import Use
from nes6502.debug.why.trail import Part, Source, Step, Trail
from nes6502.program.source_map import SourcePlace

__all__ = [
    "Branch",
    "Breakpoint",
    "BusCycle",
    "Call",
    "CodeMovedError",
    "Debugger",
    "Found",
    "FrameEvent",
    "Part",
    "Profile",
    "RamSearch",
    "Routine",
    "Source",
    "SourcePlace",
    "Step",
    "Stop",
    "Trail",
    "Use",
    "Write",
]
