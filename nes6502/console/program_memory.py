"""Where each kind of compiled expression lives in the core's program memory."""

from nes6502.core import state

UNTIL = range(0x0001, 0x1000)
SCRATCH = range(0x1000, 0x2000)
GUARD = range(0x2000, 0x4000)
FRAME_UNTIL = range(0x4000, 0x5000)
SAMPLED = range(0x5000, state.PROGRAM_SIZE)
