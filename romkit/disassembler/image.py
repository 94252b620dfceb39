"""A file's program, cut into the banks that the CPU sees."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from romkit import bios, disk_layout, disks
from romkit.errors import Error
from romkit.symbol_files.banks import ROM_START

MEMORY_SIZE = 0x10000
VECTORS = {"Reset": 0xFFFC, "NMI": 0xFFFA, "IRQ": 0xFFFE}

Entry = tuple[int | None, int]  # a bank's number, if it takes one to tell, and an address


class Bank(NamedTuple):
    number: int
    offset: int  # into the program
    size: int
    address: int
    fixed: bool  # always in sight

    @property
    def stop(self) -> int:
        """The offset just past it."""
        return self.offset + self.size

    @property
    def end(self) -> int:
        """The address just past it."""
        return self.address + self.size

    def offset_of(self, address: int) -> int | None:
        return self.offset + address - self.address if self.address <= address < self.end else None

    def address_of(self, offset: int) -> int:
        return self.address + offset - self.offset


class Image:
    """Places in the program are offsets, since banks share their addresses.

    Where a bank's code ran at several addresses, `parts` has the bank at each, by the offset from
    which that holds. `guests` has each bank at every address where the log may have seen it.
    """

    vectors: Mapping[str, int] = VECTORS
    calls: Mapping[int, str] = {}  # those that it can make outside itself

    def __init__(
        self,
        program: bytes,
        banks: list[Bank],
        is_rom: bool = True,
        mirrored: bool = False,
        parts: Mapping[int, Bank] = {},
        guests: Sequence[Bank] = (),
    ) -> None:
        self.program = program
        self.banks = banks
        self.is_rom = is_rom  # so a write to it goes to the mapper
        self._fixed = [bank for bank in banks if bank.fixed]
        self._mirrored = mirrored
        self._guests = guests
        self._parts = {bank.offset: bank for bank in banks} | dict(parts)
        self.starts = sorted(self._parts)  # of the banks and their parts

    @property
    def has_header(self) -> bool:
        """Which says how long its banks are. Raw bytes have none."""
        return self.is_rom or bool(self.calls)

    def bank_at(self, offset: int) -> Bank:
        """At the address that it has for this byte."""
        return self._parts[self.starts[bisect_right(self.starts, offset) - 1]]

    def holds(self, offset: int) -> bool:
        return bool(self.banks) and self.starts[0] <= offset < self.bank_at(offset).stop

    def address_of(self, offset: int) -> int:
        return self.bank_at(offset).address_of(offset)

    def is_unbroken(self, offset: int, size: int) -> bool:
        """Whether so many bytes in a row have addresses in a row."""
        inner = self.starts[
            bisect_right(self.starts, offset) : bisect_right(self.starts, offset + size - 1)
        ]
        return (
            self.holds(offset)
            and self.holds(offset + size - 1)
            and all(self.address_of(start) == self.address_of(start - 1) + 1 for start in inner)
        )

    def word_at(self, offset: int) -> int:
        return int.from_bytes(self.program[offset : offset + 2], "little")

    def locate(self, address: int, seen_from: int | None = None) -> int | None:
        """The offset that an address means, unless that depends on which bank is switched in."""
        if self._mirrored and address >= ROM_START:
            return address % len(self.program)
        own = [] if seen_from is None else [self.bank_at(seen_from)]
        offsets = (bank.offset_of(address) for bank in (*own, *self._fixed))
        return next((offset for offset in offsets if offset is not None), None)

    def logged_at(self, address: int) -> list[int]:
        """The offsets that an address may have meant while the log was made."""
        offsets = (bank.offset_of(address) for bank in self._guests)
        return [offset for offset in offsets if offset is not None]

    def is_alone(self, offset: int) -> bool:
        """Whether its address tells it from every other place."""
        return self.bank_at(offset).fixed

    def locate_entry(self, number: int | None, address: int) -> int:
        if number is not None and not 0 <= number < len(self.banks):
            last = len(self.banks) - 1
            raise Error(f"there is no bank {bank_title(number)}: the last is {bank_title(last)}")
        bank = self.banks[number or 0]
        own = (part.offset_of(address) for part in self._parts.values() if part.number == number)
        offset = next((each for each in own if each is not None), self.locate(address))
        if offset is not None and address < MEMORY_SIZE:
            return offset
        if number is None and not bank.fixed:
            raise Error(
                f"several banks of the ROM take turns at ${address:04X}; name one, as in"
                f" 0:${address:04X}"
            )
        raise Error(
            f"the entry ${address:04X} is outside bank {bank_title(bank.number)}, which is at"
            f" ${bank.address:04X} to ${bank.end - 1:04X}"
        )


class DiskImage(Image):
    """Its banks are the files that load into RAM, under their numbers among all the files."""

    vectors, calls = bios.VECTORS, bios.NAMES

    def __init__(self, sides: bytes, disk: disks.Disk, marks: bytes) -> None:
        self.disk = disk
        banks = [
            Bank(
                number,
                file.offset,
                min(file.size, disk_layout.RAM.stop - file.address),
                file.address,
                False,
            )
            for number, file in enumerate(disk.files)
            if file.is_in_ram and file.size
        ]
        guests = [bank for bank in banks if any(marks[bank.offset : bank.stop])]
        super().__init__(sides, banks, is_rom=False, guests=guests)

    def locate(self, address: int, seen_from: int | None = None) -> int | None:
        own = None if seen_from is None else self.bank_at(seen_from).offset_of(address)
        return self.disk.sole_offset(address) if own is None else own

    def is_alone(self, offset: int) -> bool:
        return self.disk.sole_offset(self.address_of(offset)) is not None

    def locate_entry(self, number: int | None, address: int) -> int:
        fitting = [bank for bank in self.banks if bank.offset_of(address) is not None]
        chosen = [bank for bank in fitting if number in (None, bank.number)]
        if len(chosen) == 1:
            return chosen[0].offset + address - chosen[0].address
        choices = " or ".join(f"${bank.number:02X}:${address:04X}" for bank in fitting)
        which = (
            "several files load"
            if chosen
            else "no file loads"
            if number is None
            else f"file {number} does not load"
        )
        raise Error(f"{which} at ${address:04X}" + f"; give {choices}" * bool(choices))


def raw_image(data: bytes, origin: int) -> Image:
    """As much of `data` as fits between `origin` and the end of memory."""
    program = data[: MEMORY_SIZE - origin]
    return Image(program, [Bank(0, 0, len(program), origin, fixed=True)], is_rom=False)


def bank_title(number: int) -> str:
    """With its number in hex too, as the debugger shows it."""
    return f"{number} (${number:02X})" if number > 9 else str(number)
