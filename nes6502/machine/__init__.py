"""`Machine`, the facade that users run, step and poke, and the ways to make one."""

from nes6502.machine.facade import (
    CallResult,
    Machine,
    console_of,
    describe,
    evaluate,
    fork,
    game_of,
    jam_error,
    scope_of,
    sibling,
)

__all__ = [
    "CallResult",
    "Machine",
    "console_of",
    "describe",
    "evaluate",
    "fork",
    "game_of",
    "jam_error",
    "scope_of",
    "sibling",
]
