"""How long `run` and `why` run a game."""

import re
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

import click

from nes6502.cli.start_options import Command
from nes6502.errors import TimeLimitError
from romkit.commandline import count
from romkit.errors import Error

if TYPE_CHECKING:
    from nes6502.machine import Machine
    from nes6502.machine.loading import Opened

_DEFAULT_FRAMES, _DEFAULT_PATIENCE = 60, 600


def length_options(command: Command) -> Command:
    frames = click.option(
        "--frames",
        type=count,
        metavar="N",
        help=f"Run N frames, of which there are 60 a second on NTSC. The default is"
        f" {_DEFAULT_FRAMES}, or {_DEFAULT_PATIENCE} for a disk that has yet to load, or the"
        " whole of a replay.",
    )
    until = click.option(
        "--until",
        metavar="CONDITION",
        help="Stop as soon as this is true, as in '[Lives] > 3', where brackets read a byte. The"
        f" run fails if that takes more than --frames, which is then {_DEFAULT_PATIENCE} by"
        " default.",
    )
    return frames(until(command))


def frames_to_run(opened: "Opened", frames: int | None, until: str | None) -> int:
    if frames is None:
        machine = opened.playback.machine
        usual = _DEFAULT_PATIENCE if machine.game.disk and not machine.frame else _DEFAULT_FRAMES
        frames = max(opened.frames(usual), 0 if until is None else _DEFAULT_PATIENCE)
    opened.script.warn_if_cut_short(frames)
    return frames


def stopping(machine: "Machine", until: str | None) -> AbstractContextManager[None]:
    if until is None:
        return nullcontext()
    try:
        return machine.stopping_when(until)
    except Error as error:
        raise Error(f"--until {until}: {error}") from None


def never_held(machine: "Machine", until: str, frames: int) -> TimeLimitError:
    hint = "; a byte is read with brackets, as in [Lives] == 4"
    if re.search(r"\b(cycles|dot) *==", until, re.IGNORECASE):
        hint = "; it is tested only between instructions, so try >= in place of =="
    elif "[" in until or machine.game.c or re.search(r"(?i)\b(cycles|scanline|dot|frame)\b", until):
        hint = ""
    when = f"before the {machine.ending}" if machine.finished else f"within {frames} frames"
    return TimeLimitError(f"{until!r} did not hold {when}{hint}")
