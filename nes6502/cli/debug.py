"""`nes6502 debug`."""

from pathlib import Path

import click

from nes6502.cli import stored
from nes6502.cli.common import game_argument, poke_option
from romkit.files import FileKind, noting_reads


@click.command(epilog=stored.STORED_GAME_HELP)
@game_argument
@poke_option
@stored.state_option
@stored.replay_option
@stored.seed_option
@stored.daily_option
def debug(
    game: str,
    poke: tuple[str, ...],
    state: Path | None,
    replay: Path | None,
    seed: int | None,
    daily: bool,
) -> None:
    """Open the debugger, paused. It steps forwards and backwards."""
    seed = stored.chosen_seed(seed, daily)
    inputs: dict[Path, FileKind] = {}
    with noting_reads(inputs):
        playback, _ = stored.open_playback(game, state, replay, poke, seed)
    from nes6502.debug.debugger import debugger_at
    from nes6502.ui.debugger.app import debug as debug_in_window

    debug_in_window(debugger_at(playback, inputs))
