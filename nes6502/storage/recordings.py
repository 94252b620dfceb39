"""Recordings as files."""

import warnings
from pathlib import Path
from typing import Any

from nes6502.games.game import Game
from nes6502.machine import Machine, console_of
from nes6502.memory import REGISTER_NAMES
from nes6502.pad import button_mask, button_names
from nes6502.recording import Action, Event, Freeze, PadChange, Poke, Recording, Reset, SetRegister
from nes6502.storage import fm2, states
from nes6502.storage.documents import (
    RECORDING,
    FilePath,
    OtherRomWarning,
    other_rom,
    read_document,
    write_document,
)
from nes6502.storage.tables import Value, hex_rows
from romkit.errors import Error


def write_recording(path: FilePath, game: Game, recording: Recording) -> None:
    refuse_movie_name(path)
    machine = Machine(game)
    console = console_of(machine)
    if recording.start:
        machine.restore(recording.start)
    # A program that was put straight into flat memory has no file to power on from.
    from_power_on = not recording.start and bool(game.rom or game.path)
    body = {
        "last_frame": recording.last_frame,
        "pads": [
            {"frame": frame, "first": button_names(first), "second": button_names(second)}
            for frame, first, second in recording.pads
        ],
        "events": [
            {"frame": frame, "cycle_in_frame": offset, **_describe(action)}
            for frame, offset, action in recording.events
        ],
        "start": None if from_power_on else states.describe(console),
    }
    write_document(path, RECORDING, game, console.identity, body)


def refuse_movie_name(path: FilePath) -> None:
    if fm2.is_movie(path):
        raise Error(
            f"cannot write {path}: FCEUX's movies are only read; end the name in .recording"
        )


def read_recording(path: FilePath, game: Game) -> Recording:
    """A recording or an FCEUX movie. Input from power-on also plays on another ROM, with a word."""
    if fm2.is_movie(path):
        return fm2.read_movie(Path(path), game)
    document, console = read_document(path, RECORDING), console_of(Machine(game))
    recording = Recording(last_frame=document["last_frame"].number())
    complaint = other_rom(document, game, console.identity)
    if document["start"].raw is not None:
        if complaint:
            raise Error(f"{complaint}; it starts from a save state, which fits only that ROM")
        recording.start = states.rebuild(document["start"], console)

    # Each entry's lowest time keeps its list in order.
    frame = -1
    for change in document["pads"].each():
        frame = change["frame"].number(lowest=frame + 1)
        recording.pads.append(PadChange(frame, _mask(change["first"]), _mask(change["second"])))
    frame = offset = 0
    for event in document["events"].each():
        before, frame = frame, event["frame"].number(lowest=frame)
        offset = event["cycle_in_frame"].number(lowest=offset if frame == before else 0)
        recording.events.append(Event(frame, offset, _action(event)))
    if complaint:
        warnings.warn(f"{complaint}; it may play differently", OtherRomWarning, stacklevel=2)
    return recording


def _describe(action: Action) -> dict[str, Any]:
    match action:
        case Poke(address, values):
            return {"action": "poke", "address": address, "bytes": hex_rows(values)}
        case SetRegister(name, value):
            return {"action": "set", "register": name, "value": value}
        case Freeze(address, frozen):
            return {"action": "freeze" if frozen else "thaw", "address": address}
        case _:
            return {"action": "reset"}


def _action(event: Value) -> Action:
    match kind := event["action"].choice(("poke", "set", "freeze", "thaw", "reset")):
        case "poke":
            address, values = event["address"].number(0xFFFF), event["bytes"].data()
            if address + len(values) > 0x10000:
                raise Error(f"{event.file}: {event.where} pokes past the end of memory")
            return Poke(address, values)
        case "set":
            name = event["register"].choice(REGISTER_NAMES)
            return SetRegister(name, event["value"].number(0xFFFF if name == "pc" else 0xFF))
        case "reset":
            return Reset()
        case _:
            return Freeze(event["address"].number(0xFFFF), kind == "freeze")


def _mask(buttons: Value) -> int:
    try:
        return button_mask(buttons.text())
    except Error:
        buttons.refuse("buttons, such as 'A+Start'")
