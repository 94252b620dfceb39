"""Watches that a cartridge keeps a real console's rules of time."""

from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np

from nes6502.core import kinds

VERTICAL_BLANK = 20 * 341 // 3  # cycles
_NMI_ENTRY = 12  # at most, from the blank's start to the read of the vector
_NMI_VECTOR, _MASK = 0xFFFA, 0x2001


@contextmanager
def keeping_time(machine):
    """Checks that no frame in the block overruns, or draws outside its blank with the picture on.

    Afterwards it gives the `frames`, the video `writes` checked, and the cycle of the `latest`.
    """
    events, seen = [], SimpleNamespace(frames=0, writes=0, latest=0)

    def keep(bus):
        video = (bus["address"] >> 13 == 1) & (bus["kind"] >= kinds.WRITE)
        events.append(bus[video | (bus["address"] == _NMI_VECTOR)])

    with machine.console.logging(bus=keep):
        yield seen
    waiting = range(machine.symbols["WaitFrame@wait"], machine.symbols["Nmi"])
    blank, picture_on = 0, True
    for cycle, address, value, _, pc, *_ in np.concatenate(events).tolist():
        if address == _NMI_VECTOR:
            assert pc in waiting, f"frame {seen.frames} overran, at ${pc:04X}"
            blank, seen.frames = cycle - _NMI_ENTRY, seen.frames + 1
        elif picture_on or (address == _MASK and value):
            seen.writes, seen.latest = seen.writes + 1, max(seen.latest, cycle - blank)
        if address == _MASK:
            picture_on = bool(value)
    assert seen.latest < VERTICAL_BLANK
