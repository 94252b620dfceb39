"""Assembles a few instructions to go over those that are in memory."""

from typing import NamedTuple

import romkit
from nes6502.console.addresses import Address
from nes6502.core.sizes import PORT_CELLS
from nes6502.debug.disassembly import DATA_WORD, disassemble
from nes6502.debug.naming import NamesInUse
from nes6502.debug.typed_addresses import respelled, words_in
from nes6502.machine import Machine
from romkit.errors import Error
from romkit.opcodes import OPCODES
from romkit.ports import PORT_NAMES

_NOP = b"\xea"
_LONGEST = 0x100  # bytes
_PORTS = {name: address for address, name in PORT_NAMES.items()}
_RESERVED = {"a", "x", "y", *(each.mnemonic for each in OPCODES)}


class Assembled(NamedTuple):
    data: bytes  # with NOPs, up to the end of the last instruction that it covers
    padding: int  # how many of those
    covered: int  # lines of the disassembly


def assembled_at(machine: Machine, in_use: NamesInUse, place: Address, text: str) -> Assembled:
    """The text can use the program's names, and the local labels of the routine that it goes in."""
    if not isinstance(text, str) or not text.strip():
        raise Error("give an instruction to assemble, such as lda #5")
    if machine.console.stores.cell_at(place) >= PORT_CELLS:
        raise Error(f"${place.cpu:04X} is a port, or nothing, so it cannot hold code")
    try:
        assembly = romkit.assemble(f" org ${place.cpu:X}\n{_with_numbers(text, machine, place)}\n")
    except romkit.AssemblyError as error:
        raise Error(error.errors[0].message) from None
    if not (data := assembly.data):
        raise Error(f"{text.split()[0]!r} is not an instruction")
    if len(data) > (room := min(_LONGEST, 0x10000 - place.cpu)):
        raise Error(f"that makes {len(data):,} bytes, and the limit here is {room}")
    lines = disassemble(machine, in_use, place, 0, len(data))
    covered = [line for line in lines if line[0] < place.cpu + len(data)]
    start, old, words = covered[-1]
    is_all_code = assembly.lines[-1].is_instruction and not words.startswith(DATA_WORD)
    padding = is_all_code * (min(start + len(old), 0x10000) - place.cpu - len(data))
    return Assembled(data + _NOP * padding, padding, len(covered))


def _with_numbers(text: str, machine: Machine, place: Address) -> str:
    """For its names, since not every one from a symbol file is one that the assembler takes."""
    names, values = machine.game.names, {**_PORTS, **machine.symbols}
    routine = names.routine_of(machine.mem.place(place))
    scope = names.at(routine) if routine else ""
    in_full = {word: scope * word.startswith("@") + word for word in words_in(text)}
    known = (word for word in in_full if in_full[word] in values and word.lower() not in _RESERVED)
    return respelled(text, {word: str(values[in_full[word]]) for word in known})
