"""Save states as files."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nes6502.console import Console, State
from nes6502.core import state
from nes6502.games.game import Game
from nes6502.machine import Machine, console_of, game_of
from nes6502.memory import Registers
from nes6502.playback import recording_from
from nes6502.recording import PadChange, Recording
from nes6502.storage.buttons import describe_pads, read_pads
from nes6502.storage.documents import FilePath, document_text, other_rom
from nes6502.storage.state_fields import LAYOUT, Field, Layout
from nes6502.storage.tables import Value, hex_rows
from nes6502.storage.upgrades import STATE
from romkit.errors import Error

# The memories that cannot hold every byte.
_ALLOWED = {
    "palette": set(range(0x40)),
    "stack_pushed_by": {
        0,
        state.CALL,
        state.BREAK,
        state.IRQ,
        state.NMI,
        *range(state.FROM_BANK, 0x100),
    },
}


def state_text(path: FilePath, machine: Machine, buttons: Sequence[PadChange] = ()) -> str:
    """The file for `path`. `buttons` are those that are down or latched, until their release."""
    console = console_of(machine)
    body = {"frozen": console.frozen(), "buttons": describe_pads(buttons), **describe(console)}
    return document_text(path, STATE, game_of(machine), console.identity, body)


def state_in(document: Value, game: Game) -> Recording:
    """The state, as the start of a recording that holds its frozen bytes and its buttons."""
    console = console_of(machine := Machine(game))
    if complaint := other_rom(document, game, console.identity):
        raise Error(complaint)
    rebuild(document, console)
    for address in document["frozen"].each():
        console.set_frozen(address.number(0xFFFF), True)
    recording = recording_from(machine)
    recording.pads = read_pads(document["buttons"])
    return recording


def describe(console: Console) -> dict[str, Any]:
    """A machine's state as the fields of a file."""
    fields = _describe(LAYOUT, console.record)
    fields["cpu"]["p"] = Registers(console).p
    fields["rom_patches"] = [
        {"offset": offset, "value": value} for offset, value in sorted(console.patches.items())
    ]
    fields["memory"] = {name: hex_rows(bytes(data)) for name, data in _memories(console).items()}
    return fields


def rebuild(fields: Value, console: Console) -> State:
    """The state that `describe` described. It is put together in `console`."""
    _fill(LAYOUT, fields, console.record)
    Registers(console).p = fields["cpu"]["p"].number(0xFF)
    for name, memory in _memories(console).items():
        rows = fields["memory"][name]
        data = rows.data()
        if len(data) != len(memory):
            raise Error(f"{rows.file}: {rows.where} has {len(data):,} bytes, not {len(memory):,}")
        if name in _ALLOWED and (strays := set(data) - _ALLOWED[name]):
            raise Error(f"{rows.file}: {rows.where} cannot hold ${min(strays):02X}")
        memory[:] = data
    if console.rom:
        last = console.board.prg_size - 1
        patches = fields["rom_patches"].each()
        # This also works out the banks from the mapper's registers.
        console.patch({each["offset"].number(last): each["value"].number(0xFF) for each in patches})
    return console.save()


def _memories(console: Console) -> dict[str, memoryview]:
    record, rom, board = console.record, console.rom, console.board
    return {
        "ram": console.memory[: 0x800 if rom else 0x10000],
        "cartridge_ram": console.memory[0x6000 : 0x8000 if rom and rom.prg_ram_size else 0],
        "chr_ram": record["chr"][: board.chr_size * board.chr_is_ram].data,
        "nametables": record["video_ram"].data,
        "palette": record["palette"].data,
        "sprites": record["sprites"].data,
        "stack_pushed_by": record["pushed_by"].data,
    }


def locate(record: Any, place: str) -> tuple[Any, str | int]:
    """The part of the record that holds a place such as "pads.shift.0", and its key there."""
    *parents, last = (int(key) if key.isdigit() else key for key in place.split("."))
    for key in parents:
        record = record[key]
    return record, last


def _describe(layout: Layout, record: Any) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, entry in layout.items():
        if not isinstance(entry, Field):
            fields[name] = _describe(entry, record)
            continue
        holder, key = locate(record, entry.place)
        value, write = holder[key].tolist(), entry.kind.write
        fields[name] = list(map(write, value)) if isinstance(value, list) else write(value)
    return fields


def _fill(layout: Layout, fields: Value, record: Any) -> None:
    for name, entry in layout.items():
        if not isinstance(entry, Field):
            _fill(entry, fields[name], record)
            continue
        holder, key = locate(record, entry.place)
        if isinstance(holder[key], np.ndarray):
            values = fields[name].each(len(holder[key]))
            holder[key] = [entry.kind.read(value, record) for value in values]
        else:
            holder[key] = entry.kind.read(fields[name], record)
