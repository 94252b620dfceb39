"""GAME, and the options that say where to start it."""

import random
import time
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from nes6502.cli.options import DEFAULT_GAME, poke_option, sav_option
from nes6502.cli.waiting import load_core
from romkit.commandline import FILE, count, say
from romkit.errors import Error

if TYPE_CHECKING:
    from nes6502.machine import Machine
    from nes6502.program.game import Game
    from nes6502.storage.starting import Started

_STORED_SUFFIXES = (".state", ".recording", ".json")
_OPTIONS = (
    click.argument("game", required=False),
    poke_option,
    click.option("--state", type=FILE, metavar="FILE", help="Start from a save state."),
    click.option(
        "--replay", type=FILE, metavar="FILE", help="Play a recording or an FCEUX movie (.fm2)."
    ),
    sav_option,
    click.option("--seed", type=count, metavar="N", help="The seed of a game of chance."),
    click.option("--daily", is_flag=True, help="Take the seed from today's date, in UTC."),
)


class Start(NamedTuple):
    game: str | None
    pokes: tuple[str, ...] = ()
    state: Path | None = None
    replay: Path | None = None
    seed: int | None = None
    sav: Path | None = None

    def open(self, to_play: bool = False) -> "Started":
        """With `to_play`, a game that starts afresh gets its usual save and a random seed."""
        named, path = self._find()
        load_core()
        from nes6502.machine import game_of
        from nes6502.storage import battery, starting
        from nes6502.storage.upgrades import RECORDING, STATE

        if path:
            format = STATE if self.state else RECORDING if self.replay else None
            started = starting.start_stored(path, named, format)
        else:
            assert named
            sav = self.sav or (battery.usual_path(named) if to_play else None)
            named = battery.with_save(named, sav, must_exist=not to_play)
            started = starting.start_game(named)._replace(sav=sav)
        game, seed = game_of(started.playback.machine), self.seed
        if to_play and seed is None and game.description.seed and not path:
            seed = random.getrandbits(min(8 * game.description.seed.size, 24))
            say(f"The seed is {seed}; --seed {seed} deals this game again.")
        starting.add_pokes(started.playback, [*starting.seed_pokes(game, seed), *self.pokes])
        return started

    def open_at_end(self) -> "Machine":
        """A game as `load` leaves it, a state, or the end of a recording, and then the pokes."""
        playback = self._replace(pokes=()).open().playback
        from nes6502.storage.starting import add_pokes

        playback.run_frames(playback.recording.last_frame - playback.machine.frame)
        add_pokes(playback, self.pokes)
        return playback.machine

    def _find(self) -> tuple["Game | None", Path | None]:
        """The game, unless a stored file names it. Needs no numba, so mistakes show at once."""
        from nes6502.program.game import open_game

        source = DEFAULT_GAME if self.game is None else self.game
        suffix = Path(source).suffix.lower()
        if suffix == ".fm2":
            raise Error(f"a movie does not say where its game is; give GAME --replay {source}")
        in_place = Path(source) if suffix in _STORED_SUFFIXES else None
        files = [file for file in (in_place, self.state, self.replay) if file]
        if len(files) > 1:
            raise click.UsageError("give one save state or one recording: each says where to start")
        path = files[0] if files else None
        if path and self.sav:
            raise click.UsageError(f"--sav does not go with {path}, which has its own battery RAM")
        names_its_game = path and path.suffix.lower() != ".fm2" and (in_place or self.game is None)
        return None if names_its_game else open_game(source), path


def start_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command these options, as its first argument."""

    @wraps(command)
    def with_start(
        game: str | None,
        poke: tuple[str, ...],
        state: Path | None,
        replay: Path | None,
        seed: int | None,
        daily: bool,
        sav: Path | None,
        **others: Any,
    ) -> None:
        if daily and seed is not None:
            raise click.UsageError("give either --seed or --daily")
        seed = int(time.strftime("%Y%m%d", time.gmtime())) if daily else seed
        command(Start(game, poke, state, replay, seed, sav), **others)

    decorated: Callable[..., None] = with_start
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
