"""`nes6502 debug`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nes6502.cli.options import GAME_HELP
from nes6502.cli.start import open_as_replay, start_options
from nes6502.cli.waiting import load_core
from romkit.commandline import count
from romkit.files import FileKind, noting_reads

if TYPE_CHECKING:
    from nes6502.storage.start import Start


@click.command(epilog=GAME_HELP)
@start_options
@click.option(
    "--cycle", type=count, metavar="N", help="Stand before the instruction of this cycle."
)
def debug(start: "Start", cycle: int | None) -> None:
    """Open the debugger, paused. It steps forwards and backwards."""
    inputs: dict[Path, FileKind] = {}
    with noting_reads(inputs):
        playback = open_as_replay(replace(start, may_jam=True)).playback
    load_core(picture=True, sound=True)
    from nes6502.debug.debugger import debugger_at
    from nes6502.ui.debugger.app import debug as debug_in_window

    debugger = debugger_at(playback, inputs)
    if cycle is not None:
        debugger.seek(cycle=cycle + 1)
        debugger.step_back()
    debug_in_window(debugger, on_its_code=cycle is None)
