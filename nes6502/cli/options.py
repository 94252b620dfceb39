"""The options, and the types of option, that several commands take."""

import math
from collections.abc import Callable
from pathlib import Path

import click

from nes6502.program import DEFAULT_GAME
from romkit.commandline import FILE, count

GAME_HELP = (
    "GAME is a built-in game's name, a description (.toml), a ROM (.nes) or source (.asm)."
    f" It is {DEFAULT_GAME} when left out. A .state or .recording file can stand in for it."
)

record_option = click.option(
    "--record", type=FILE, metavar="FILE", help="Write the input to a recording, or an .fm2 movie."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")


def settling_options(command: Callable[..., None]) -> Callable[..., None]:
    """For a command that runs copies of a game to an outcome."""
    for option in (
        click.option("--workers", type=count, metavar="N", help="Threads; by default, one a core."),
        click.option(
            "--frames", type=count, metavar="N", help="Give a run up after N; 600 by default."
        ),
        click.option("--outcome", metavar="EXPRESSION", help="What is taken then."),
        click.option(
            "--until", metavar="CONDITION", help="A run ends with the first frame that meets it."
        ),
    ):
        command = option(command)
    return command


def sigma(text: str) -> float:
    """The type of an option that takes a timing error."""
    try:
        value = float(text)
    except ValueError:
        value = count(text)
    if not 0 <= value < math.inf:
        raise click.BadParameter(f"{text} is not a number of frames, 0 or more")
    return value


def _written_as(suffix: str, noun: str) -> Callable[[str], Path]:
    def file(text: str) -> Path:
        if (path := Path(text)).suffix.lower() not in ("", suffix):
            form = suffix[1:].upper()
            raise click.BadParameter(
                f"{noun} are written as {form}, so {text} should end in {suffix}"
            )
        return path

    return file


# The types of options that name a file to write.
picture, sound = _written_as(".png", "pictures"), _written_as(".wav", "sounds")
