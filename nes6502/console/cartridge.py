"""Putting a cartridge into the core's record."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from nes6502.console.link import as_array, bytes_of
from nes6502.core import boards, flags, genie, mapping
from nes6502.core.record import Nes
from nes6502.core.sizes import BARRIER_BYTES, PRG_BANK, PRG_START
from romkit import bios
from romkit.ines import Mirroring, Rom
from romkit.patches.genie import GenieCode

_MIRRORING = {
    Mirroring.HORIZONTAL: mapping.HORIZONTAL,
    Mirroring.VERTICAL: mapping.VERTICAL,
    Mirroring.FOUR_SCREEN: mapping.FOUR_SCREEN,
    Mirroring.ONE_SCREEN: mapping.LOWER_SCREEN,
}


def of_board(rom: Rom, name: str, default: Any = None) -> Any:
    """One of the names that the file of its board may have."""
    return boards.look_up(boards.FILES[rom.board.file], name, default)


def hears(rom: Rom, nes: Nes, address: int) -> bool:
    """Whether its board takes any notice of a write to ROM there."""
    answer = of_board(rom, "hears", lambda *_: of_board(rom, "write"))
    return address >= 0x8000 and bool(answer(nes, address))


def insert(rom: Rom, nes: Nes) -> bytes:
    """Fills in the chips, the board and the memory map. Returns PRG ROM as the core has it."""
    prg, chr = rom.prg if rom.disk else _whole_banks(rom.prg), _whole_banks(rom.chr)
    bytes_of(nes.memory)[PRG_START : PRG_START + len(prg)] = prg
    bytes_of(nes.chr)[: len(chr)] = chr
    bytes_of(nes.memory)[0x7000 : 0x7000 + len(rom.trainer)] = rom.trainer
    board = nes.board
    board.prg_size, board.chr_rom_size = len(prg), len(chr)
    board.chr_size = len(chr) + chr_ram_size(rom)
    _describe_board(rom, board)
    _flag_addresses(nes)
    if rom.disk:
        _insert_bios(rom.bios, nes)
    nes.mapping.mirroring = _MIRRORING[rom.mirroring]
    ram = mapping.RAM if rom.ram_size else mapping.NOTHING
    nes.mapping.kinds[:] = mapping.RAM, mapping.NOTHING, mapping.NOTHING, ram, *[mapping.ROM] * 4
    if power_on := of_board(rom, "power_on"):
        power_on(nes)
    return prg


def _insert_bios(chip: bios.Bios, nes: Nes) -> None:
    bytes_of(nes.memory)[bios.START : bios.START + len(chip.code)] = chip.code
    if not chip.dump:
        traps = as_array(nes.flags, np.uint8)
        handlers = as_array(chip.code[-6:], "<u2").tolist()
        traps[bios.START :] |= flags.PRIVATE
        traps[[*bios.NAMES, *handlers]] &= 0xFF ^ flags.PRIVATE


def _describe_board(rom: Rom, board: mapping.Board) -> None:
    row, ports = rom.board, of_board(rom, "PORTS", range(0))
    bank, board.has_ram_banks = min(rom.ram_size, row.ram_window), rom.ram_size > row.ram_window
    board.kind, board.submapper = boards.kind_of(row.file), row.runs_as or rom.submapper
    board.bus_conflicts, board.rom_from = rom.submapper in row.conflicts, row.rom_from
    board.ram_size, board.ram_from, board.ram_to = rom.ram_size, row.ram_start, row.ram_start + bank
    board.ram_mirror_bits = (0x7FFF - row.ram_start) & -bank
    board.has_battery, board.guards_ram = rom.battery and not row.has_flash, row.guards_ram
    board.ports_from, board.ports_to = ports.start, ports.stop
    board.catches_up_from = of_board(rom, "CATCHES_UP_FROM", 0x10000)
    board.moves_pages = bool(of_board(rom, "ram_setting") or of_board(rom, "read"))
    board.counts_rises = bool(of_board(rom, "count_rises"))
    board.sees_video_reads = bool(of_board(rom, "see_video_read"))
    board.sees_fetches = of_board(rom, "SEES_FETCHES", False)
    board.has_files = bool(of_board(rom, "offset_in_file"))


def _flag_addresses(nes: Nes) -> None:
    """The core keeps them up to date as the board disables its RAM, or puts ROM in its place."""
    board, traps = nes.board, as_array(nes.flags, np.uint8)
    traps[0x800:0x8000], traps[0x8000:] = flags.PORT, flags.ROM
    traps[board.ram_from : board.ram_to] = 0
    traps[board.ports_from : board.ports_to] |= flags.ROM
    nes.derived.flagged = 0 if board.ram_size else flags.PORT
    traps[0x7FE:0x800] = flags.BARRIER  # their operands lie in a mirror
    for end in (board.ram_to, *range(0x8000, 0x10001, PRG_BANK)):
        # The next instruction may lie in another bank.
        traps[end - BARRIER_BYTES : end] |= flags.BARRIER


def plug_in_genie(codes: Sequence[GenieCode], nes: Nes) -> None:
    traps = as_array(nes.flags, np.uint8)
    for index, (address, value, compare) in enumerate(codes):
        nes.genie.addresses[index], nes.genie.values[index] = address, value
        nes.genie.compares[index] = genie.ANY_BYTE if compare is None else compare
        traps[address] |= flags.PORT
        traps[address - 2 : address + 1] |= flags.BARRIER  # the instructions that may hold it


def possible_mirrorings(rom: Rom | None, nes: Nes) -> set[int]:
    """The header's, or all that the board can switch to. It is asked at power-on."""
    if not rom:
        return set()
    switched = of_board(rom, "mirrorings")
    return set(switched(nes)) if switched else {nes.mapping.mirroring}


def identify(rom: Rom | None, decimal: bool = False) -> str:
    """Names a cartridge by what makes it run as it does, so a cleaned header changes nothing."""
    if not rom:
        return "flat-decimal" if decimal else "flat"
    board = f"{rom.mapper} {bool(rom.prg_ram_size)} {chr_ram_size(rom)} {len(rom.prg)} "
    return hashlib.sha256(board.encode() + rom.prg + rom.chr).hexdigest()


def chr_ram_size(rom: Rom) -> int:
    if rom.chr:
        return 0x2000 * rom.board.mixes_chr
    return max(0x2000, rom.chr_ram_size & -0x2000)


def _whole_banks(data: bytes) -> bytes:
    """A chip that does not fill its last 8 KiB shows through again."""
    return np.resize(np.frombuffer(data, np.uint8), -(-len(data) // 0x2000) * 0x2000).tobytes()
