"""One number for each byte, at however many addresses the CPU finds it."""

from collections.abc import Container
from typing import Protocol

from romkit.boards import RAM_START
from romkit.ines import Rom
from romkit.symbol_files.banks import FIRST_RAM_OFFSET, SLOT_SIZE, fixed_from, offset_of

Place = tuple[int, int | None]  # the CPU's address, and an offset as `banks` has them

_FIRST_LONG = 0x10000
LAST_LONG = _FIRST_LONG + 4 * SLOT_SIZE - 1
_FIRST_IN_ROM = 0x20000  # so far above the addresses that no range reaches it


class Named(Protocol):
    """A program's names, and where they lead."""

    @property
    def symbols(self) -> Container[str]: ...

    @property
    def rom(self) -> Rom | None: ...

    def locate(self, name: str) -> Place: ...


def from_number(number: int) -> Place:
    """From the CPU's address, or the long address of a byte in banked RAM."""
    if number < _FIRST_LONG:
        return number, None
    return RAM_START + number % SLOT_SIZE, number - _FIRST_LONG + FIRST_RAM_OFFSET


def in_disk_file(number: int, cpu: int, rom: Rom | None) -> Place | None:
    """None unless that file covers the address."""
    offset = rom.disk.offset_in(number, cpu) if rom and rom.disk else None
    return None if offset is None else (cpu, offset)


def settled(place: Place, rom: Rom | None) -> Place:
    """With its offset in the ROM, if no other bank can be there."""
    cpu, offset = place
    if rom and rom.disk and offset is None:
        return cpu, rom.disk.sole_offset(cpu)
    if rom and offset is None and cpu >= fixed_from(rom):
        return cpu, offset_of(cpu, rom)
    return place


def byte_id(place: Place, rom: Rom | None) -> int:
    cpu, offset = place
    if offset is not None:
        return _FIRST_IN_ROM + offset
    if not rom or cpu >= 0x4000:
        return cpu
    return cpu & (0x07FF if cpu < 0x2000 else 0x2007)


def byte_ids(place: Place, rom: Rom | None) -> tuple[int, int]:
    """Its own, then that of whatever is at its address in any bank."""
    return byte_id(settled(place, rom), rom), place[0]
