"""A machine's pokes to its ROM, as a patch for the game's file."""

import warnings
from pathlib import Path

from nes6502.console.address_space import AddressSpace
from nes6502.program.game import Game
from romkit.errors import Error
from romkit.files import FileKind
from romkit.ines import HEADER_SIZE, Rom
from romkit.outputs import write_whole
from romkit.patches import make_patch


def file_offset(offset: int, rom: Rom, memory: AddressSpace) -> int:
    """Where the file has a byte that the console counts through PRG ROM and on into CHR ROM."""
    if offset < memory.prg_size:
        offset %= len(rom.prg)
    else:
        offset = len(rom.prg) + (offset - memory.prg_size) % len(rom.chr)
    return HEADER_SIZE + len(rom.trainer) + offset


def write_patch(path: Path, game: Game, memory: AddressSpace) -> None:
    """It takes in the patches that the game was loaded with, so it can stand in their place."""
    if not (rom := game.rom):
        raise Error(f"{game.name} has no iNES header, so it has no ROM to patch")
    old, new = game.unpatched or game.image, bytearray(game.patched or game.image)
    for offset, value in memory.patches.items():
        new[file_offset(offset, rom, memory)] = value
    if new == old:
        raise Error("the ROM has not been changed, and a patch cannot hold RAM")
    if game.genie_codes:
        warnings.warn(f"{path} leaves out the Game Genie codes, which change no ROM", stacklevel=3)
    write_whole(path, make_patch(path, old, bytes(new)), FileKind.PATCH, game.inputs)
