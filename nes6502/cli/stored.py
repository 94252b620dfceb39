"""What the commands share to start from GAME, `--state` or `--replay`, and to `--record`."""

import random
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from nes6502.cli.common import GAME_HELP, load_core, parse_poke
from romkit.commandline import FILE, count, say
from romkit.errors import Error
from romkit.outputs import Outputs

if TYPE_CHECKING:
    from nes6502.games.game import Game
    from nes6502.machine import Machine
    from nes6502.playback import Playback

_STORED_SUFFIXES = (".state", ".recording", ".json")

STORED_GAME_HELP = f"{GAME_HELP} A .state or .recording file can stand in for it."
state_option = click.option("--state", type=FILE, metavar="FILE", help="Start from a save state.")
replay_option = click.option(
    "--replay", type=FILE, metavar="FILE", help="Play a recording or an FCEUX movie (.fm2)."
)
record_option = click.option(
    "--record", type=FILE, metavar="FILE", help="Write the input to a recording."
)
seed_option = click.option("--seed", type=count, metavar="N", help="The seed of a game of chance.")
daily_option = click.option(
    "--daily", is_flag=True, help="Take the seed from today's date, in UTC."
)


def chosen_seed(seed: int | None, daily: bool) -> int | None:
    if daily and seed is not None:
        raise click.UsageError("give either --seed or --daily")
    return int(time.strftime("%Y%m%d", time.gmtime())) if daily else seed


class Opened(NamedTuple):
    """A machine at the start of a replay, in a saved state, or else where `load` leaves it.

    Either way its recording leads there. After `last_frame` only a state's buttons are down.
    """

    playback: "Playback"
    replaying: bool


def open_playback(
    source: str,
    state: Path | None,
    replay: Path | None,
    pokes: Iterable[str] = (),
    seed: int | None = None,
    shuffle: bool = False,
) -> Opened:
    """For a command's GAME, `--state`, `--replay`, `--poke` and `--seed`.

    With `shuffle`, a game that starts afresh and is given no seed gets a random one.
    """
    named, path = _find_game(source, state, replay)
    load_core()
    from nes6502.machine import Machine
    from nes6502.playback import Playback

    replaying = False
    if path:
        from nes6502.storage.opening import open_stored
        from nes6502.storage.upgrades import RECORDING, STATE

        format = STATE if state else RECORDING if replay else None
        game, recording, is_state = open_stored(path, named, format)
        playback, replaying = Playback(Machine(game), recording), not is_state
        recording.last_frame = max(recording.last_frame, playback.machine.frame)
        if replaying:
            recording.hold(recording.last_frame, 0, (0, 0))
    else:
        assert named
        game, playback = named, Playback.when_ready(named)
    playback.apply_due_events()
    if shuffle and seed is None and game.description.seed and not path:
        seed = random.getrandbits(min(8 * game.description.seed.size, 24))
        say(f"The seed is {seed}; --seed {seed} deals this game again.")
    for poke in [*_seed_pokes(game, seed), *pokes]:
        _poke(playback, poke)
    return Opened(playback, replaying)


def open_at_end(source: str, pokes: Iterable[str]) -> "Machine":
    """A game as `load` leaves it, a state, or the end of a recording, and then the pokes."""
    playback, _ = open_playback(source, None, None)
    playback.run_frames(playback.recording.last_frame - playback.machine.frame)
    for poke in pokes:
        _poke(playback, poke)
    return playback.machine


def _seed_pokes(game: "Game", seed: int | None) -> Iterator[str]:
    if seed is None:
        return
    if not (place := game.description.seed):
        raise Error(f"{game.name} has no seed: its description names none")
    # A date does not fit in a short seed; its low bytes still tell one day from the next.
    data = (seed % 256**place.size).to_bytes(place.size, "little")
    yield f"{place.address}={','.join(map(str, data))}"


def _find_game(
    source: str, state: Path | None, replay: Path | None
) -> tuple["Game | None", Path | None]:
    """The game, unless the stored file is to name it. Needs no numba, so mistakes show at once."""
    from nes6502.games.game import open_game

    suffix = Path(source).suffix.lower()
    if suffix == ".fm2":
        raise Error(f"a movie does not say where its game is; give GAME --replay {source}")
    in_place = Path(source) if suffix in _STORED_SUFFIXES else None
    files = [file for file in (in_place, state, replay) if file]
    if len(files) > 1:
        raise click.UsageError("give one save state or one recording: each says where to start")
    path = files[0] if files else None
    names_its_game = path and path.suffix.lower() != ".fm2" and (in_place or _game_was_left_out())
    return None if names_its_game else open_game(source), path


def _game_was_left_out() -> bool:
    context = click.get_current_context(silent=True)
    return bool(
        context and context.get_parameter_source("game") == click.core.ParameterSource.DEFAULT
    )


def _poke(playback: "Playback", text: str) -> None:
    from nes6502.recording import Event

    event = Event(playback.machine.frame, playback.offset, parse_poke(playback.machine, text))
    playback.recording.events.insert(playback.applied, event)
    playback.apply_due_events()


def claim_record(outputs: Outputs, path: Path | None) -> None:
    if path:
        from nes6502.storage.recordings import claim_recording

        claim_recording(outputs, path)


@contextmanager
def recorded(playback: "Playback", outputs: Outputs, path: Path | None) -> Iterator[None]:
    """Writes what was played in the block. If a jam or Ctrl-C ends it, the drafts are kept."""
    from nes6502.errors import JamError
    from nes6502.machine import game_of

    recording = playback.recording

    def write(last_frame: int) -> None:
        if not path:
            return
        from nes6502.storage.recordings import cuts_short, recording_text

        if cuts_short(outputs, path, last_frame):
            say(f"warning: {path} is left as it was, since its replay did not reach the end")
            return
        recording.last_frame = last_frame
        recording.hold(last_frame, 0, (0, 0))
        del recording.events[playback.applied :]
        outputs.write(path, recording_text(path, game_of(playback.machine), recording))

    try:
        yield
    except (JamError, KeyboardInterrupt):
        write(playback.machine.frame + 1)
        outputs.commit()
        raise
    write(playback.machine.frame)
