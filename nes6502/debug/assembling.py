"""Assembles a few instructions to go over those that are in memory."""

from typing import NamedTuple

import romkit
from nes6502.console.addresses import Address, spread
from nes6502.debug.typed_addresses import respelled, words_in
from nes6502.machine import Machine
from romkit.errors import Error
from romkit.opcodes import OPCODES

_NOP = b"\xea"
_LONGEST = 0x100  # bytes


class Assembled(NamedTuple):
    data: bytes  # with NOPs, up to the end of the last instruction that it covers
    padding: int  # how many of those
    covered: int  # instructions


def assembled_at(machine: Machine, place: Address, text: str) -> Assembled:
    """The text can use the program's names, and the local labels of the routine that it goes in."""
    if not isinstance(text, str) or not text.strip():
        raise Error("give an instruction to assemble, such as lda #5")
    names, symbols = machine.game.names, machine.symbols
    routine = names.routine_of(machine.mem.place(place))
    local = {
        word: (names.at(routine) if routine else "") * word.startswith("@") + word
        for word in words_in(text)
    }
    # As plain numbers, since not every name from a symbol file is one that the assembler takes.
    values = {
        word: str(symbols[name])
        for word, name in local.items()
        if name in symbols and not _is_reserved(word)
    }
    try:
        data = romkit.assemble(f" org ${place.cpu:X}\n{respelled(text, values)}\n").data
    except romkit.AssemblyError as error:
        raise Error(error.errors[0].message) from None
    if not data:
        raise Error(f"{text.split()[0]!r} is not an instruction")
    if len(data) > (room := min(_LONGEST, 0x10000 - place.cpu)):
        raise Error(f"that makes {len(data):,} bytes, and the limit here is {room}")
    old = spread(place, min(len(data) + 2, 0x10000 - place.cpu), machine.game.rom)
    end = covered = 0
    while end < len(data):
        end, covered = end + OPCODES[machine.console.memory.peek_at(old[end])].size, covered + 1
    padding = min(end, len(old)) - len(data)
    return Assembled(data + _NOP * padding, padding, covered)


def _is_reserved(word: str) -> bool:
    return word.lower() in ("a", "x", "y") or any(each.mnemonic == word.lower() for each in OPCODES)
