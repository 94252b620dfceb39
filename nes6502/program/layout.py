"""What a program's source says of its memory: which bytes are no code, and which are variables."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from nes6502.console.checks import Guide
from romkit.assembler.result import SourceLine
from romkit.opcodes import OPCODES
from romkit.symbol_files.c_build import Stored

if TYPE_CHECKING:
    from nes6502.program.game import Game

_ENDINGS = ("jmp", "rts", "rti")
_LONGEST_TYPED = 32  # bytes; a longer line may include a file
_SMALLEST_STACK = 32


def guide_to(game: "Game") -> Guide:
    build = game.imported.c
    pointer = build.stack_pointer if build else None
    return Guide(_not_code(game), pointer, [*_variables(game)], [*_constants(game)])


def _not_code(game: "Game") -> NDArray[np.bool_]:
    """Data and operands. A library has no lines, and a binary file may hold anything."""
    if not game.rom or not game.lines:
        return np.zeros(0, np.bool_)
    marks, falls_to = bytearray(len(game.image)), -1
    for line in sorted(game.lines, key=lambda line: line.offset):
        start, size = line.offset, line.size
        if not 0 <= start <= len(marks) - max(size, 1):
            continue
        opcode = OPCODES[game.image[start]]
        # As in `db $2C`, which skips the next instruction.
        is_spelt_out = start == falls_to and opcode.size >= max(size, 2)
        if line.is_instruction or is_spelt_out:
            marks[start : start + size] = b"\0\1\1"[:size].ljust(size, b"\1")
            falls_to = -1 if opcode.mnemonic in _ENDINGS else start + opcode.size
        elif not _may_be_code(game, line):
            marks[start : start + size] = b"\1" * size
    return np.frombuffer(marks, np.bool_)[game.rom.prg_start :][: len(game.rom.prg)]


def _may_be_code(game: "Game", line: SourceLine) -> bool:
    is_long = line.size > _LONGEST_TYPED
    return is_long and "bin" in game.variables.statement(line.path, line.line).lower()


def _data_of_c(game: "Game") -> Iterator[Stored]:
    for module in game.imported.c.modules if game.imported.c else ():
        yield from module.variables.values()
        for function in module.functions.values():
            yield from function.data


def _constants(game: "Game") -> Iterator[range]:
    for _, offset, size in _data_of_c(game):
        if offset is not None and offset >= 0:
            yield range(offset, offset + (size or 1))


def _variables(game: "Game") -> Iterator[range]:
    """Those of C, and those of assembly that are too small to be room for the C stack itself."""
    for address, offset, size in _data_of_c(game):
        if offset is None or offset < 0:
            yield range(address, address + (size or 1))
    for label, size in game.imported.sizes.items() if game.imported.c else ():
        if size < _SMALLEST_STACK:
            yield range(label.address, label.address + size)
