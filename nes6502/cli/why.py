"""`nes6502 why`."""

import json
import os
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from nes6502.cli.options import GAME_HELP, json_option
from nes6502.cli.running import frames_to_run, length_options, never_held, stopping
from nes6502.cli.start_options import game_and_seed_options, open_for_command, run_frames
from nes6502.cli.waiting import load_core, progress
from nes6502.errors import JamError
from romkit.commandline import command, count, echo, say

if TYPE_CHECKING:
    from nes6502.storage.start import Start

_MEMORIES = ("mem", "vram", "oam", "chr", "prg", "prg_ram")


def _pixel(text: str) -> tuple[int, int]:
    if len(parts := text.split(",")) != 2:
        raise click.BadParameter("a pixel is written as X,Y, such as 30,20")
    return count(parts[0].strip()), count(parts[1].strip())


@command(
    {
        "Win a jackpot, and ask where the lives came from": (
            "nes6502 why doki Lives --press A@8,A@24,A@44"
        ),
        "Follow the branches too, back to the reels and the presses": (
            "nes6502 why doki Lives --press A@8,A@24,A@44 --branches"
        ),
        "Ask what drew a pixel": "nes6502 why doki --pixel 128,110",
    },
    "KEY is a name or an address, such as Lives or '$04ED', or a register: a, x, y, s, p, or a"
    f" flag such as p.c. {GAME_HELP}",
)
@click.argument("game", required=False)
@click.argument("key", required=False)
@game_and_seed_options
@length_options
@click.option(
    "--memory",
    type=click.Choice(_MEMORIES, case_sensitive=False),
    default="mem",
    help="The memory that KEY is in: the CPU's, which is the default, the video chip's (vram), the"
    " sprites' (oam), or all the banks of a chip in the cartridge.",
)
@click.option(
    "--pixel",
    type=_pixel,
    metavar="X,Y",
    help="In place of KEY, explain this pixel of the last picture. 0,0 is the top left.",
)
@click.option(
    "--branches",
    is_flag=True,
    help="Also follow the branches that led to each store, to find why it ran at all.",
)
@click.option(
    "--limit",
    type=count,
    metavar="N",
    help="Follow up to N instructions, and print them all. By default it follows 300, and prints"
    " the nearest 30.",
)
@json_option
def why(
    start: "Start",
    key: str | None,
    frames: int | None,
    until: str | None,
    memory: str,
    pixel: tuple[int, int] | None,
    branches: bool,
    limit: int | None,
    as_json: bool,
) -> None:
    """Run a game, then follow a value back to the ROM, presses and pokes that made it."""
    if key is None and pixel is None:
        key, start = str(start.game or ""), replace(start, game=None)
        if not key or _is_a_game(key):
            raise click.UsageError("say what to explain: a KEY such as Lives, or --pixel X,Y")
    if pixel and (key is not None or memory != "mem"):
        raise click.UsageError("--pixel explains a pixel, so it goes with no KEY and no --memory")
    opened = open_for_command(start)
    from nes6502.debug import Debugger
    from nes6502.debug.history import History
    from nes6502.debug.why.asking import MOST_STEPS, check_pixel, check_question
    from nes6502.debug.why.trail import USUAL_LIMIT
    from nes6502.debug.why.tree import USUAL_ROWS, tree_text

    history, frames = History.like(opened.playback), frames_to_run(opened, frames, until)
    machine = history.machine
    if pixel:  # a mistake should not cost a long run
        check_pixel(machine, *pixel)
        load_core(picture=True)
    else:
        check_question(machine, key or "", memory)
    try:
        with stopping(machine, until):
            if not run_frames(history, frames) and until is not None:
                raise never_held(machine, until, frames)
    except JamError as jam:  # which is just when one wants to know why
        say(f"warning: {jam}")
    debugger, done = Debugger(history), 0
    with progress("Looking back") as report:

        def count_frames(more: int) -> None:
            nonlocal done
            report(min(done := done + more, machine.frame), machine.frame)

        with debugger.reporting_frames(count_frames):
            options = branches, USUAL_LIMIT if limit is None else limit
            trail = (
                debugger.why_pixel(*pixel, *options)
                if pixel
                else debugger.why(key or "", memory, *options)
            )
    if as_json:
        echo(json.dumps(trail.as_json()))
        return
    echo(tree_text(trail, USUAL_ROWS if limit is None else None))
    sys.stdout.flush()  # so that a remark comes last, where both go to one file
    if not trail.complete:
        further = min(4 * options[1], MOST_STEPS)
        say(f"The trail was cut off. --limit {further} follows it further, and prints every step.")
    elif limit is None and len(trail.steps) > USUAL_ROWS:
        say(
            f"These are {USUAL_ROWS} of {len(trail.steps)} steps. --limit {USUAL_LIMIT} prints all."
        )
    if key and len(key) > 1 and key.isdecimal():
        say(f"{key} was read as decimal. For hex, write '${key}'.")


def _is_a_game(word: str) -> bool:
    from nes6502.program.description import built_in_games

    return word.lower() in built_in_games() or os.path.isfile(word)  # noqa: PTH113
