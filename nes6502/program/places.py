"""Fills in what an address leaves unsaid about its bank, or its file on a disk."""

from nes6502.console.addresses import Address, bank_of, slot_of
from romkit.ines import Rom
from romkit.symbol_files.places import settled


def with_offset(address: Address, rom: Rom | None) -> Address:
    """With its place in the ROM, if no other bank can be there."""
    return Address(*settled(address, rom))


def in_bank_of(address: Address, other: Address) -> Address:
    """An address in RAM that has no bank stands for a byte in each, and so in the other's."""
    is_beside = address.offset is None and slot_of(address.cpu) == slot_of(other.cpu)
    return (
        other.plus(address.cpu - other.cpu) if is_beside and other.ram_bank is not None else address
    )


def disk_file_of(address: Address, rom: Rom | None) -> int | None:
    """Its file's number, which outlasts a rebuild as its offset does not."""
    return bank_of(address, rom) if rom and rom.disk else None
