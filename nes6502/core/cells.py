"""Noting which cell an access has reached, and which cells have been written.

A cell is a byte of any memory, under one number however it is reached. `sizes` has the numbers.
"""

from typing import TYPE_CHECKING

from nes6502.core.jit import inline, unsigned

if TYPE_CHECKING:
    from nes6502.core.record import Nes


@inline
def note_written(nes: "Nes", cell: int) -> None:
    """By an access on the bus."""
    nes.noted.cell, nes.written[unsigned(cell)] = cell, 1
