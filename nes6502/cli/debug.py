"""`nes6502 debug`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from nes6502.cli.options import GAME_HELP
from nes6502.cli.start import open_as_replay, start_options
from nes6502.cli.waiting import load_core
from romkit.files import FileKind, noting_reads

if TYPE_CHECKING:
    from nes6502.storage.start import Start


@click.command(epilog=GAME_HELP)
@start_options
def debug(start: "Start") -> None:
    """Open the debugger, paused. It steps forwards and backwards."""
    inputs: dict[Path, FileKind] = {}
    with noting_reads(inputs):
        playback = open_as_replay(start).playback
    load_core(picture=True, sound=True)
    from nes6502.debug.debugger import debugger_at
    from nes6502.ui.debugger.app import debug as debug_in_window

    debug_in_window(debugger_at(playback, inputs))
