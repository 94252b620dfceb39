"""Starting a game, a state or a recording with the options that commands take."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from nes6502.machine import Machine
from nes6502.program.game import Game
from nes6502.replay.playback import Playback
from nes6502.replay.pokes import parse_poke
from nes6502.replay.recording import Event
from nes6502.storage.opening import open_stored
from nes6502.storage.upgrades import Format
from romkit.errors import Error


class Started(NamedTuple):
    """A machine at the start of a replay, in a saved state, or else where `load` leaves it.

    Either way its recording leads there. After `last_frame` only a state's buttons are down.
    """

    playback: Playback
    replaying: bool
    sav: Path | None = None  # the file of its battery RAM, which need not exist yet


def start_game(game: Game) -> Started:
    return Started(Playback.when_ready(game), False)


def start_stored(path: Path, game: Game | None, format: Format | None) -> Started:
    game, recording, is_state = open_stored(path, game, format)
    playback = Playback(Machine(game), recording)
    recording.last_frame = max(recording.last_frame, playback.machine.frame)
    if not is_state:
        recording.hold(recording.last_frame, 0, (0, 0))
    playback.apply_due_events()
    return Started(playback, not is_state)


def add_pokes(playback: Playback, texts: Iterable[str]) -> None:
    """Makes each poke now, and adds it to the recording ahead of what is still to come."""
    for text in texts:
        event = Event(playback.machine.frame, playback.offset, parse_poke(playback.machine, text))
        playback.recording.events.insert(playback.applied, event)
        playback.apply_due_events()


def seed_pokes(game: Game, seed: int | None) -> Iterator[str]:
    if seed is None:
        return
    if not (place := game.description.seed):
        raise Error(f"{game.name} has no seed: its description names none")
    # A date does not fit in a short seed; its low bytes still tell one day from the next.
    data = (seed % 256**place.size).to_bytes(place.size, "little")
    yield f"{place.address}={','.join(map(str, data))}"
