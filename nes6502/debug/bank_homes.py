"""The address at which the CPU finds a byte of PRG ROM, even when its bank is not switched in."""

import numpy as np

from nes6502.console.addresses import Address, has_banks, slot_of
from nes6502.machine import Machine
from romkit.code_log import address_in
from romkit.errors import Error
from romkit.patches.genie import GenieCode, encode
from romkit.symbol_files.banks import ROM_START, address_of, bank_size, fixed_from


def home_of(machine: Machine, offset: int) -> tuple[Address, bool]:
    """And whether that is only a guess."""
    rom = machine.game.rom
    assert rom
    size, usual = bank_size(rom), address_of(offset, rom)
    if not rom.board.is_movable:
        return Address(usual, offset), False
    bank = offset - offset % size
    slots, windows = machine.console.memory.banks.slots, range(0, 0x10000, size)
    # Of two places at which it is switched in, the higher is the fixed one.
    start = next((at for at in reversed(windows) if slots[slot_of(at)] == bank), None)
    start = start or machine.game.names.home_of(bank) or _window_in_log(machine, offset, size)
    return Address(start + offset % size if start else usual, offset), not start


def _window_in_log(machine: Machine, offset: int, size: int) -> int | None:
    """Where the bank was as the program used that byte, or the nearest that it has used."""
    if not (log := machine.console.code_log):
        return None
    marks = log.prg[offset - offset % size :][:size]
    used = np.flatnonzero(marks)
    for at in used[np.argsort(abs(used - offset % size))].tolist():
        if address := address_in(int(marks[at]), at):
            return address - address % size
    return None


def genie_code(machine: Machine, offset: int, old: int, value: int) -> str:
    """Where other banks share the address, it has the old byte too, so as to leave them alone."""
    rom = machine.game.rom
    assert rom
    if rom.disk or offset >= machine.console.memory.prg_size:
        raise Error("a Game Genie changes only a cartridge's program, not tiles or a disk")
    place, is_guess = home_of(machine, offset)
    if place.cpu < ROM_START:
        raise Error(f"this byte is at ${place.cpu:04X}, and a Game Genie starts at $8000")
    if is_guess:
        raise Error(
            "the game has yet to use this bank, so its address is not known; play up to it first"
        )
    is_shared = has_banks(rom) and place.cpu < fixed_from(rom)
    return encode(GenieCode(place.cpu, value, old if is_shared else None))
