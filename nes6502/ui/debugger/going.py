"""From what is typed in an address field to a place, and from a place to what follows it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from nes6502.console.addresses import Address, bank_of
from nes6502.debug import Debugger, SourcePlace
from nes6502.debug.typed_addresses import read_place, spelling
from nes6502.machine.memory import Key, locate
from nes6502.storage.rom_pokes import InFile
from nes6502.ui.debugger.session import Session
from nes6502.ui.debugger.widgets import expression_input, tooltip
from romkit.errors import Error

ADDRESS_HELP = (
    "A name, or an address in hex such as 8082.\n"
    "0C:8082 is that address in bank 0C, or in a disk's file 0C.\n"
    "file:30092 is an offset in the ROM's file, or the disk's image."
)


def address_input(session: Session, label: str, typed: str, hint: str) -> tuple[bool, str]:
    check = partial(read_place, machine=session.debugger.machine)
    entered, typed = expression_input(label, typed, check, hint)
    if not typed:
        tooltip(ADDRESS_HELP)
    return entered, typed


def go(session: Session, text: str, then: Callable[[Key], object]) -> None:
    """Calls `then` with the place, unless it is one that only Memory can show."""
    place = read_place(text, session.debugger.machine)
    if isinstance(place, InFile):
        go_in_file(session, place, then)
    else:
        then(place)


def go_in_file(session: Session, place: InFile, then: Callable[[Address], object]) -> None:
    if place.chip == "chr":
        session.memory_request = place
        session.say("That byte is in the tiles, so Memory shows the CHR banks.")
    elif session.debugger.machine.game.disk:
        session.memory_request = place
        session.say("Memory shows that byte on the disk, where a change is an edit.")
    else:
        session.attempt(lambda: then(address_in_bank(session, place.address)))


def address_in_bank(session: Session, offset: int) -> Address:
    address, is_guess = session.debugger.home_of(offset)
    where = spelling(address, session.debugger.machine.game.rom)
    session.say(f"{where} is a guess, since this bank has not been used yet." * is_guess)
    return address


def following(debugger: Debugger, address: Key) -> Key:
    """Its name if it has one, so that a breakpoint or a watch follows that through a rebuild."""
    mem = debugger.machine.mem
    place = mem.place(locate(mem, address))
    with suppress(Error):
        if (label := debugger.names.near(place)) and mem.place(locate(mem, label)) == place:
            return label
    return address


def toggle_breakpoint(debugger: Debugger, where: Key | SourcePlace) -> None:
    debugger.toggle_breakpoint(
        where if isinstance(where, SourcePlace) else following(debugger, where)
    )


def whereabouts(debugger: Debugger, address: Address) -> str:
    """Of a bank that the CPU does not find at this address."""
    if debugger.machine.game.disk:
        return "not loaded"
    bank = bank_of(address, debugger.machine.game.rom)
    start = next((cpu for cpu, number in debugger.banks.items() if number == bank), None)
    return "switched out" if start is None else f"switched in at {start:04X}, not here"
