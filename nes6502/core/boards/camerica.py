"""Mapper 71, Camerica: like UxROM, with its register at $C000. One board also picks a nametable.

NESdev: INES Mapper 071.
"""

from typing import TYPE_CHECKING

from nes6502.core.jit import inline
from nes6502.core.mapping import ONE_SCREEN, map_chr, map_prg
from nes6502.core.structs import Byte, struct

if TYPE_CHECKING:
    from nes6502.core.record import Nes

_ONE_SCREEN_SUBMAPPER = 1


@struct
class Registers:
    prg_bank: Byte


@inline
def _mirroring_from(nes: "Nes") -> int:
    """Games for the plain board write to $8000 and mean nothing by it, but never to $9000."""
    return 0x8000 if nes.board.submapper == _ONE_SCREEN_SUBMAPPER else 0x9000


@inline
def write(nes: "Nes", address: int, value: int) -> bool:
    if _mirroring_from(nes) <= address < 0xA000:
        nes.mapping.mirroring = ONE_SCREEN[(value >> 4) & 1]
    elif address >= 0xC000:
        nes.cart.camerica.prg_bank = value & 0x0F
    return address >= 0xC000


@inline
def map_banks(nes: "Nes") -> None:
    map_prg(nes, 0x8000, 16, nes.cart.camerica.prg_bank)
    map_prg(nes, 0xC000, 16, -1)
    map_chr(nes, 0x0000, 8, 0)


def switch_in(nes: "Nes", address: int, bank: int) -> None:
    if address < 0xC000:
        nes.cart.camerica.prg_bank = bank >> 1


def mirrorings(nes: "Nes") -> tuple[int, ...]:
    return nes.mapping.mirroring, *ONE_SCREEN


def hears(nes: "Nes", address: int) -> bool:
    return address >= 0xC000 or _mirroring_from(nes) <= address < 0xA000
