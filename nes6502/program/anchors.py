"""Chooses the anchor under which a `.names` file keeps a place's comment."""

from collections.abc import Iterable

from nes6502.console.addresses import Address, Scope
from nes6502.program.places import disk_file_of, in_bank_of, with_offset
from romkit.ines import Rom
from romkit.symbol_files.anchors import anchored_at, is_by_label, past_label
from romkit.symbol_files.banks import SLOT_SIZE
from romkit.symbol_files.places import byte_id


def place_of(anchor: str, scope: Scope) -> Address | None:
    """None if this build has no such place."""
    return Address(*place) if (place := anchored_at(anchor, scope)) else None


def by_label(place: Address, scope: Scope, reaches: Iterable[tuple[str, int]]) -> str:
    """From the nearest of the labels that reach so far, or "". A global one comes first."""
    byte, found = byte_id(with_offset(place, scope.rom), scope.rom), []
    for name, reach in reaches:
        start = in_bank_of(with_offset(scope.locate(name), scope.rom), place)
        distance = byte - byte_id(start, scope.rom)
        # The bank before this one in the ROM need not run next to it.
        runs_into_it = distance <= place.cpu % SLOT_SIZE or start.cpu + distance == place.cpu
        if 0 <= distance < reach and runs_into_it and is_by_label(name):
            found.append((distance, not name.isidentifier(), name))
    distance, _, name = min(found, default=(0, False, ""))
    return past_label(name, distance)


def by_address(place: Address, rom: Rom | None) -> str:
    if (file := disk_file_of(place, rom)) is not None:
        return f"0x{place.cpu:04X} in file 0x{file:02X}"
    return f"0x{place.long:04X}" + ("" if place.rom_offset is None else f" at 0x{place.offset:05X}")
