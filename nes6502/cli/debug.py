"""`nes6502 debug`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from nes6502.cli import stored
from nes6502.cli.common import game_argument, poke_option


@click.command(epilog=stored.STORED_GAME_HELP)
@game_argument
@poke_option
@stored.state_option
@stored.replay_option
def debug(game: str, poke: tuple[str, ...], state: Path | None, replay: Path | None) -> None:
    """Open the debugger, paused. It steps forwards and backwards."""
    playback, _ = stored.open_playback(game, state, replay, poke)
    from nes6502.debug import Debugger
    from nes6502.machine import game_of
    from nes6502.storage.recordings import write_recording
    from nes6502.ui.debugger.app import debug as debug_in_window

    # The recording that leads here, pokes included, becomes the debugger's history.
    debugger = Debugger(playback.machine)
    with TemporaryDirectory() as folder:
        history = Path(folder) / "start.recording"
        write_recording(history, game_of(playback.machine), playback.recording)
        debugger.load_recording(history)
    debugger.seek(cycle=playback.machine.cycles)
    debug_in_window(debugger)
