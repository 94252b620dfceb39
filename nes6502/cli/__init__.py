"""The `nes6502` command. Its modules import numba only once a command needs a machine."""

import warnings
from typing import Annotated

import typer

import nes6502
from nes6502.cli import bench, catalogue, play, run
from nes6502.cli.common import say
from romkit import commandline

app = typer.Typer(
    name="nes6502",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (play.play, run.run, catalogue.games, catalogue.export, bench.bench):
    app.command()(command)


@app.callback(invoke_without_command=True)
def _without_a_command(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """A cycle-accurate NES 6502 workbench. With no command, it plays Bonus Chance."""
    if version:
        print(f"nes6502 {nes6502.__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        play.play()


def main() -> None:
    warnings.showwarning = lambda message, *_: say(f"warning: {message}")
    commandline.run(app)
