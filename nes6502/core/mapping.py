"""What every board has: the table of the CPU's pages, and how a mapper moves its banks."""

from typing import TYPE_CHECKING, Any

from nes6502.core import flags
from nes6502.core.hits import end_direct_run
from nes6502.core.jit import inline, int64, jit, rare, unsigned
from nes6502.core.sizes import CHR_BANK, MOST_GENIE_CODES, PRG_BANK, PRG_START, RAM_START
from nes6502.core.structs import U32, array, byte_array, struct

if TYPE_CHECKING:
    from nes6502.core.record import Nes

# Mirroring has two bits for each nametable, from the lowest up: the KiB of VRAM behind it.
LOWER_SCREEN, UPPER_SCREEN, VERTICAL, HORIZONTAL, FOUR_SCREEN = 0x00, 0x55, 0x44, 0x50, 0xE4
ONE_SCREEN, TWO_SCREENS = (LOWER_SCREEN, UPPER_SCREEN), (VERTICAL, HORIZONTAL)

# What lies behind a page, which is 8 KiB of the CPU's addresses.
NOTHING, RAM, ROM = range(3)
RAM_PAGE = RAM_START >> 13

# How a mapper has set its RAM. A chip may start either way, so RAM that is UNSET works here.
ENABLED, READ_ONLY, DISABLED, UNSET = range(4)


@struct
class Board:
    """What kind of machine this is. It never changes."""

    flat: int  # no cartridge and no devices: 64 KiB of RAM
    decimal: int  # the CPU has the decimal mode that the NES's lacks
    kind: int  # the place of the board's file in `boards.FILES`
    submapper: int
    bus_conflicts: int
    prg_size: int
    rom_from: int  # the lowest address at which it can show PRG ROM
    chr_size: int  # its ROM, and then its RAM
    chr_rom_size: int
    ram_size: int
    has_ram_banks: int
    ram_from: int  # the addresses of one bank
    ram_to: int
    ram_mirror_bits: int  # those of an address that a small RAM does not see
    has_battery: int  # for that RAM
    guards_ram: int  # RAM is really disabled or protected when the mapper says so
    # These follow from the board's file.
    ports_from: int
    ports_to: int
    catches_up_from: int
    moves_pages: int  # it can change what kind of access a page takes
    counts_rises: int
    sees_video_reads: int
    sees_fetches: int
    has_files: int  # its PRG is not mapped, but loaded into RAM


@struct
class Mapping:
    """Only the mirroring is set for good. The rest follows from the board's registers."""

    shifts: Any = array(U32, 8)  # for each page, from an address to its place in `nes.memory`
    kinds: Any = byte_array(8)
    answered: int  # a bit for each page whose every access the board has to see
    ram_setting: int
    mirroring: int
    chr_banks: Any = array(int, 8)  # the offset into CHR of each 1 KiB slot


@inline
def _wrapped(offset: int, size: int) -> int:
    """Nearly every chip's size is a power of two, which spares a slow division."""
    return offset % size if size & (size - 1) else offset & (size - 1)


@inline
def map_prg(nes: "Nes", address: int, kib: int, bank: int) -> None:
    """Puts a bank of so many KiB at a CPU address. Bank -1 is the last."""
    mapping, size = nes.mapping, nes.board.prg_size
    for part in range(kib >> 3):
        page = ((address >> 13) + part) & 7
        offset = _wrapped(bank * kib * 1024 + part * PRG_BANK, size)
        mapping.shifts[page] = PRG_START + offset - page * PRG_BANK
    if address == RAM_START:
        mapping.kinds[RAM_PAGE] = ROM


@jit
def map_ram(nes: "Nes", bank: int) -> None:
    """Puts 8 KiB of the cartridge's RAM at $6000. The banks lie in `nes.memory` from there on."""
    mapping, size = nes.mapping, nes.board.ram_size
    mapping.kinds[RAM_PAGE] = RAM if size else NOTHING
    mapping.shifts[RAM_PAGE] = (bank * PRG_BANK) & max(size - 1, 0)


@inline
def point_chr(nes: "Nes", slot: int, offset: int) -> None:
    nes.derived.chr_moved |= nes.mapping.chr_banks[slot & 7] ^ offset
    nes.mapping.chr_banks[slot & 7] = offset


@inline
def map_chr(nes: "Nes", address: int, kib: int, bank: int) -> None:
    """Puts a bank of so many KiB at a PPU address: of ROM, if the board has any."""
    mapping, moved = nes.mapping, 0
    # CHR is a whole number of 8 KiB, so no bank runs over its end.
    first = _wrapped(bank * kib * CHR_BANK, nes.board.chr_rom_size or nes.board.chr_size)
    for part in range(kib):
        slot, offset = ((address >> 10) + part) & 7, first + part * CHR_BANK
        moved |= mapping.chr_banks[slot] ^ offset
        mapping.chr_banks[slot] = offset
    nes.derived.chr_moved |= moved


@inline
def is_cartridge_ram(nes: "Nes", address: int) -> bool:
    """For an address without its mirroring."""
    is_in_span = nes.board.ram_from <= address < nes.board.ram_to
    return bool(is_in_span and nes.mapping.kinds[RAM_PAGE] == RAM)


@jit
def follow_video_mapping(nes: "Nes") -> None:
    derived, mapping = nes.derived, nes.mapping
    derived.mirroring, derived.chr_moved = mapping.mirroring, 0
    for slot in range(8):
        derived.chr_banks[slot] = (mapping.chr_banks[slot] // CHR_BANK) & 0xFF


@inline
def follow_pages(nes: "Nes") -> None:
    """Keeps the flags of the cartridge's addresses in line with the table."""
    mapping = nes.mapping
    kind = int64(mapping.kinds[RAM_PAGE])
    setting = mapping.ram_setting * (nes.board.guards_ram | nes.job.checking)
    if setting == UNSET and not nes.job.checking:
        setting = ENABLED
    if kind == RAM:
        # So that no other store has to look up its page, only the first bank is plain memory.
        is_plain = setting == ENABLED and mapping.shifts[RAM_PAGE] == 0
        traps = 0 if is_plain else flags.ROM if setting <= READ_ONLY else flags.BOARD
    else:
        traps = flags.ROM if kind == ROM else flags.PORT
    if ((mapping.answered << 8) | traps) != nes.derived.flagged:
        _flag_pages(nes, traps)


@rare
def _flag_pages(nes: "Nes", ram_traps: int) -> None:
    board, answered, before = nes.board, nes.mapping.answered, nes.derived.flagged
    nes.derived.flagged = (answered << 8) | ram_traps
    end_direct_run(nes)  # a translation takes ROM for plain memory
    for page in range(RAM_PAGE, 8):
        old, new = (before & 0xFF, ram_traps) if page == RAM_PAGE else (flags.ROM, flags.ROM)
        old = flags.BOARD if (before >> (8 + page)) & 1 else old
        new = flags.BOARD if (answered >> page) & 1 else new
        first, count = page * PRG_BANK, PRG_BANK
        if page == RAM_PAGE and board.ram_size:  # whose mirrors stay ports
            first, count = board.ram_from, board.ram_to - board.ram_from
        for index in range(count if new != old else 0):
            address = unsigned(first + index)
            nes.flags[address] = (nes.flags[address] & (0xFF ^ flags.BOARD)) | new
    for code in range(MOST_GENIE_CODES):
        if nes.genie.addresses[code]:
            nes.flags[nes.genie.addresses[code] & 0xFFFF] |= flags.PORT
