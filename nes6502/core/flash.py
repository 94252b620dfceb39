"""A game's write to what it came on: flash, or a disk."""

from typing import TYPE_CHECKING

from nes6502.core import translations
from nes6502.core.jit import inline
from nes6502.core.sizes import FLASH_SECTOR, PRG_START

if TYPE_CHECKING:
    from nes6502.core.record import Nes


@inline
def store(nes: "Nes", offset: int, value: int) -> None:
    nes.memory[PRG_START + offset] = value
    translations.drop(nes, offset)
    nes.flashed[offset // FLASH_SECTOR] = nes.flashed_bytes[offset] = 1
