"""Pokes and freezes follow the names of their bytes through a rebuild."""

from collections.abc import Callable
from dataclasses import replace

from nes6502.console.addresses import Address
from nes6502.program import anchors
from nes6502.program.game import Game
from nes6502.program.places import with_offset
from nes6502.replay.recording import Action, Event, Freeze, Poke, Recording
from romkit.symbol_files.anchors import is_by_label


def target_of(action: Action) -> Address | None:
    if isinstance(action, Poke):
        return Address(action.address, action.offset)
    return Address.of(action.address) if isinstance(action, Freeze) else None


def label_of(target: Address, game: Game) -> str:
    """Such as "SlotIcon+1", or nothing. A variable can also be a constant, as in `Lives = $20`."""
    is_variable, names = game.scope.is_variable, game.names
    same = (name for name, value in game.symbols.items() if value == target.long)
    variables = (name for name in same if is_variable and is_variable(name, target.cpu))
    place = with_offset(target, game.rom)
    return names.at(place) or next(variables, "") or names.near(place)


def with_pokes_moved(recording: Recording, label: Callable[[Address], str], new: Game) -> Recording:
    """`label` tells what the old build called a byte."""

    def moved(event: Event) -> Event:
        action = event.action
        name = label(target) if (target := target_of(action)) else ""
        if not (name and is_by_label(name) and (at := anchors.place_of(name, new.scope))):
            return event
        if isinstance(action, Poke) and at.cpu + len(action.values) <= 0x10000:
            action = Poke(at.cpu, action.values, None if action.offset is None else at.offset)
        elif isinstance(action, Freeze):
            action = Freeze(at.ram_id, action.frozen)
        return event._replace(action=action)

    return replace(recording, events=list(map(moved, recording.events)))
