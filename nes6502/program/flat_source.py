"""Source with no iNES header, whose code and variables share one flat memory."""

import re
import warnings
from bisect import bisect
from collections.abc import Container, Iterator
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from romkit.assembler.diagnostics import describe_place
from romkit.assembler.result import SourceLine
from romkit.errors import Error
from romkit.instructions import operand_of
from romkit.opcodes import OPCODES, Access, Mode, Opcode

if TYPE_CHECKING:
    from nes6502.program.game import Game

_PAGE = 0x1000
_MOST_SHOWN, _LONGEST_SHOWN, _SHOWN_UNSURE = 8, 16, 4
_INDEXED = (Mode.ZERO_PAGE_X, Mode.ZERO_PAGE_Y, Mode.ABSOLUTE_X, Mode.ABSOLUTE_Y)
_THROUGH_A_POINTER = (Mode.INDIRECT_X, Mode.INDIRECT_Y)
_LOOP_BOUNDS = {"ldx": 1, "ldy": 1, "cpx": 0, "cpy": 0}  # what to add to the operand
_ON_A_NUMBER = re.compile(r"(?i)\b[a-z]{3}\s+\(?(\$[\da-f]+|\d+)\s*(?:$|[,)])")


def entry_of(game: "Game") -> int:
    """Its first byte or, where variables or padding come first, its first instruction."""
    first = next((line.address for line in game.lines if line.is_instruction), game.origin)
    if first == game.origin:
        return first
    return first if game.image[0] == 0 or game.origin in game.variables.users else game.origin


def routines_of(game: "Game") -> list[str]:
    """The labels that no code runs on into or branches to, as it does to a loop's."""
    code = {line.address: line for line in game.lines if line.is_instruction}
    inner = set()
    for address, line in code.items():
        opcode = _opcode(game, line)
        if opcode.mnemonic not in ("rts", "rti", "jmp", "brk"):
            inner.add(address + line.size)
        if opcode.mode is Mode.RELATIVE:
            inner.add(operand_of(game.image[line.offset : line.offset + line.size], address))
    starts = code.keys() - (inner - {entry_of(game)})
    names = (name for name in game.labels if name.isidentifier() and game.symbols[name] in starts)
    return sorted(names, key=lambda name: (game.symbols[name], name))


def plain_variables(game: "Game") -> list[str]:
    """The names of the data that instructions use, if they do not move with the code."""
    if game.rom or not (assembly := game.assembly):
        return []
    placed = assembly.offsets | assembly._alias_offsets
    return [name for name in assembly.symbols if name not in placed and _is_data(game, name)]


def usual_keys(game: "Game") -> list[str]:
    """Its first variables, each as long as the code seems to take it to be."""
    if not (rooms := _rooms(game)):
        return []
    usual, keys = _usual_length(game), []
    for name in islice(rooms, _MOST_SHOWN):
        address = game.symbols[name]
        lines = list(game.variables.lines_using(name, address))
        is_word = any(
            _opcode(game, line).mode in _THROUGH_A_POINTER
            or line not in game.variables.users.get(address, ())
            for line in lines
        )
        size = min(usual if _is_array(game, name) else 1 + is_word, rooms[name])
        keys.append(f"{name}:{size}" if size > 1 else name)
    return keys


def _rooms(game: "Game") -> dict[str, int]:
    """Each variable and table in order, with the bytes from there to the next one or to code."""
    if game.rom:
        return {}
    symbols = game.symbols
    code = {line.address for line in game.lines if line.is_instruction}
    data = (name for name in symbols if name in game.labels and symbols[name] not in code)
    names = {*plain_variables(game), *(name for name in data if _is_data(game, name))}
    starts = sorted({*code, *map(symbols.__getitem__, names), 0x10000})
    return {
        name: starts[bisect(starts, symbols[name])] - symbols[name]
        for name in sorted(names, key=lambda name: (symbols[name], name))
    }


def _usual_length(game: "Game") -> int:
    """Of an array. A loop over three bytes has `ldx #2` or `cpx #3`."""
    instructions = (line for line in game.lines if line.is_instruction)
    lengths = (
        game.image[line.offset + 1] + _LOOP_BOUNDS[opcode.mnemonic]
        for line in instructions
        if (opcode := _opcode(game, line)).mode is Mode.IMMEDIATE
        and opcode.mnemonic in _LOOP_BOUNDS
    )
    return max((each for each in lengths if 1 < each <= _LONGEST_SHOWN), default=_SHOWN_UNSURE)


def _is_data(game: "Game", name: str) -> bool:
    lines = game.variables.lines_using(name, game.symbols[name])
    return any(_opcode(game, line).uses_memory for line in lines)


def _is_array(game: "Game", name: str) -> bool:
    lines = game.variables.lines_using(name, game.symbols[name])
    return any(_opcode(game, line).mode in _INDEXED for line in lines)


def check_variables(game: "Game") -> None:
    _refuse_code_on_variables(game)
    rooms = _rooms(game)
    for name, following in pairwise(rooms):
        if game.symbols[following] == game.symbols[name] + 1 and _is_array(game, name):
            warnings.warn(
                f"the code uses {name} as an array, with ,X or ,Y, but the very next byte is"
                f" {following}. Leave room after each array, or the two will overwrite each other",
                stacklevel=2,
            )
            return


def _refuse_code_on_variables(game: "Game") -> None:
    """A store to such a variable would rewrite the program, which would run on in silence."""
    if game.rom:
        return
    spans = (range(at.address, at.address + at.size) for at in game.lines if at.is_instruction)
    code = {address for span in spans for address in span}
    if not (found := next(_variables_among(game, code), None)):
        return
    name, line = found
    taken = {address // _PAGE for address in game.variables.users}
    free = next((page for page in range(8, 16) if page not in taken), 8) * _PAGE
    mend = "Change its org line" if game.origin else "Add this line at the top"
    raise Error(
        f"{describe_place(line.path, line.line)}: {name} lies inside the program's own code, which"
        f" takes ${min(code):04X} to ${max(code):04X}.\n{mend}, to put the code clear of its"
        f" variables:\n\n    org ${free:04X}\n\n"
        "To reach a byte of the code on purpose, count from a label, as in Start+1."
    )


def _variables_among(game: "Game", code: Container[int]) -> Iterator[tuple[str, SourceLine]]:
    variables = game.variables
    for name in (name for name in plain_variables(game) if game.symbols[name] in code):
        address = game.symbols[name]
        for line in variables.lines_using(name, address):
            opcode = _opcode(game, line)
            # As after `org Start`, where the program may well read itself through that name.
            is_own_start = 0 != address == game.origin and opcode.access is Access.READ
            if opcode.uses_memory and not is_own_start:
                yield f"the variable {name}, at ${address:02X},", line
    # Whoever gave an org knows where the code is, and may mean a number that lies in it.
    for address in () if game.origin else (each for each in variables.users if each in code):
        for line in variables.users[address]:
            if _opcode(game, line).uses_memory and _ON_A_NUMBER.search(
                variables.statement(line.path, line.line)
            ):
                yield f"the byte at ${address:02X}", line


def _opcode(game: "Game", line: SourceLine) -> Opcode:
    return OPCODES[game.image[line.offset]]
