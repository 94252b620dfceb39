"""Putting a cartridge into the core's record."""

import hashlib
from typing import Any

import numpy as np

from nes6502.core import state
from romkit.ines import Mirroring, Rom

_MIRRORING = {
    Mirroring.HORIZONTAL: state.HORIZONTAL,
    Mirroring.VERTICAL: state.VERTICAL,
    Mirroring.FOUR_SCREEN: state.FOUR_SCREEN,
}


def insert(rom: Rom, record: Any) -> bytes:
    """Fills in the chips, the board and the memory map. Returns PRG ROM as the core has it."""
    prg = _whole_banks(rom.prg)
    chr = _whole_banks(rom.chr) if rom.chr else bytes(chr_ram_size(rom))
    record["prg"].data[: len(prg)] = prg
    record["chr"].data[: len(chr)] = chr
    board, cart, flags = record["board"], record["cart"], record["flags"]
    board["mapper"], board["prg_size"], board["chr_size"] = rom.mapper, len(prg), len(chr)
    board["chr_is_ram"] = not rom.chr
    cart["mirroring"] = _MIRRORING[rom.mirroring]
    if rom.mapper == 4:
        cart["registers"] = (0, 2, 4, 5, 6, 7, 0, 1)
    flags[0x800 : 0x6000 if rom.prg_ram_size else 0x8000] = state.PORT | state.BARRIER
    flags[0x7FE:0x800] = state.BARRIER  # their operands lie in a mirror
    flags[0x8000:] = state.ROM
    record["memory"].data[0x7000 : 0x7000 + len(rom.trainer)] = rom.trainer
    return prg


def identify(rom: Rom) -> str:
    """Names a cartridge by what makes it run as it does, so a cleaned header changes nothing."""
    board = f"{rom.mapper} {bool(rom.prg_ram_size)} {chr_ram_size(rom)} {len(rom.prg)} "
    return hashlib.sha256(board.encode() + rom.prg + rom.chr).hexdigest()


def chr_ram_size(rom: Rom | None) -> int:
    return max(0x2000, rom.chr_ram_size & -0x2000) if rom and not rom.chr else 0


def _whole_banks(data: bytes) -> bytes:
    """A chip that does not fill its last 8 KiB shows through again."""
    return np.resize(np.frombuffer(data, np.uint8), -(-len(data) // 0x2000) * 0x2000).tobytes()
