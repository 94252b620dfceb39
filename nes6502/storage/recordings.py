"""Recordings as files."""

import warnings
from pathlib import Path
from typing import Any

from nes6502.games.game import Game
from nes6502.machine import Machine, console_of
from nes6502.memory import REGISTER_NAMES
from nes6502.recording import Action, Event, Freeze, Poke, Recording, Reset, SetRegister
from nes6502.storage import fm2, states
from nes6502.storage.buttons import describe_pads, read_pads
from nes6502.storage.documents import (
    FilePath,
    OtherRomWarning,
    document_text,
    other_rom,
    read_document,
)
from nes6502.storage.tables import Value, hex_rows
from nes6502.storage.upgrades import RECORDING, STATE
from romkit.errors import Error
from romkit.outputs import Outputs


def claim_recording(outputs: Outputs, path: Path | None) -> None:
    if path and fm2.is_movie(path):
        raise Error(
            f"cannot write {path}: FCEUX's movies are only read; end the name in .recording"
        )
    outputs.claim(path, RECORDING.kind)


def cuts_short(outputs: Outputs, path: Path, last_frame: int) -> bool:
    """A recording that was read may be replaced by a longer one, but not by a shorter."""
    if not (outputs.is_input(path) and path.is_file()):
        return False
    return last_frame < read_document(path, RECORDING)["last_frame"].number()


def recording_text(path: FilePath, game: Game, recording: Recording) -> str:
    machine = Machine(game)
    console = console_of(machine)
    if recording.start:
        machine.restore(recording.start)
    # A program that was put straight into flat memory has no file to power on from.
    from_power_on = not recording.start and bool(game.rom or game.path)
    body = {
        "last_frame": recording.last_frame,
        "pads": describe_pads(recording.pads),
        "events": [
            {"frame": frame, "cycle_in_frame": offset, **_describe(action)}
            for frame, offset, action in recording.events
        ],
        "power_on_ram": hex_rows(recording.power_on_ram),
        "start": None if from_power_on else {"version": STATE.version, **states.describe(console)},
    }
    return document_text(path, RECORDING, game, console.identity, body)


def recording_in(document: Value, game: Game) -> Recording:
    """Input from power-on also plays on another ROM, with a word."""
    console = console_of(Machine(game))
    recording = Recording(pads=read_pads(document["pads"]))
    recording.last_frame = document["last_frame"].number()
    recording.power_on_ram = document["power_on_ram"].data()
    if len(recording.power_on_ram) > 0x800:
        document["power_on_ram"].refuse("at most 2,048 bytes")
    complaint = other_rom(document, game, console.identity)
    if (start := document["start"]).raw is not None:
        if complaint:
            raise Error(f"{complaint}; it starts from a save state, which fits only that ROM")
        STATE.upgrade(start)
        recording.start = states.rebuild(start, console)

    frame = offset = 0
    for event in document["events"].each():
        # Each entry's lowest time keeps the list in order.
        before, frame = frame, event["frame"].number(lowest=frame)
        offset = event["cycle_in_frame"].number(lowest=offset if frame == before else 0)
        recording.events.append(Event(frame, offset, _action(event)))
    if complaint:
        warnings.warn(f"{complaint}; it may play differently", OtherRomWarning, stacklevel=2)
    return recording


def _describe(action: Action) -> dict[str, Any]:
    match action:
        case Poke(address, values, offset):
            place = {"address": address, "rom_offset": offset}
            return {"action": "poke", **place, "bytes": hex_rows(values)}
        case SetRegister(name, value):
            return {"action": "set", "register": name, "value": value}
        case Freeze(address, frozen):
            return {"action": "freeze" if frozen else "thaw", "address": address}
        case Reset(hides_vblank):
            return {"action": "reset", "hides_vblank": hides_vblank}


def _action(event: Value) -> Action:
    match kind := event["action"].choice(("poke", "set", "freeze", "thaw", "reset")):
        case "poke":
            address, values = event["address"].number(0xFFFF), event["bytes"].data()
            if address + len(values) > 0x10000:
                raise Error(f"{event.file}: {event.where} pokes past the end of memory")
            offset = event["rom_offset"]
            return Poke(address, values, None if offset.raw is None else offset.number())
        case "set":
            name = event["register"].choice(REGISTER_NAMES)
            return SetRegister(name, event["value"].number(0xFFFF if name == "pc" else 0xFF))
        case "reset":
            return Reset(event["hides_vblank"].flag())
        case _:
            return Freeze(event["address"].number(0xFFFF), kind == "freeze")
