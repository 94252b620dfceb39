"""Save states as files."""

from typing import Any

import numpy as np

from nes6502.console import Console, State
from nes6502.core import state
from nes6502.games.game import Game
from nes6502.machine import Machine, console_of, game_of
from nes6502.memory import Registers
from nes6502.storage.documents import (
    STATE,
    FilePath,
    game_source,
    other_rom,
    read_document,
    write_document,
)
from nes6502.storage.state_fields import LAYOUT, Field, Layout
from nes6502.storage.tables import Value, hex_rows
from romkit.errors import Error

__all__ = ["game_source", "read_state", "write_state"]

# The memories that cannot hold every byte.
_ALLOWED = {
    "palette": set(range(0x40)),
    "stack_pushed_by": {0, state.CALL, state.BREAK, state.IRQ, state.NMI},
}


def write_state(path: FilePath, machine: Machine) -> None:
    console = console_of(machine)
    write_document(path, STATE, game_of(machine), console.identity, describe(console))


def read_state(path: FilePath, game: Game) -> State:
    """A state for a machine with this game to restore."""
    document, console = read_document(path, STATE), Console(game.rom, game.decimal)
    if complaint := other_rom(document, game, console.identity):
        raise Error(complaint)
    return rebuild(document, console)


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
