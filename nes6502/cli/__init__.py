"""The `nes6502` command. Each of its commands is the function and the file of that name.

They import the core only once they need a machine, so that help and mistakes come at once.
"""

import atexit
import gc
import os
import shlex
from importlib import import_module

import click

import nes6502
from nes6502.errors import speaking_of_flags
from romkit import commandline

# In the order of the help: first what a newcomer tries first.
_COMMANDS = (
    "play",
    "games",
    "odds",
    "debug",
    "run",
    "why",
    "search",
    "chances",
    "influence",
    "experiment",
    "new",
    "check",
    "compare",
    "export",
    "bench",
)


def _load(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"{__name__}.{name}"), name)
    return command


class _Commands(commandline.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in _COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS:
            from nes6502.program.description import built_in_games

            if "." in args[0] or args[0] in built_in_games():
                ctx.fail(
                    f"{args[0]} is a game, so put a command such as play, debug or run before it:"
                    f" nes6502 play {shlex.quote(args[0])}"
                )
            self.commands = {name: _load(name) for name in _COMMANDS}  # for click's suggestions
        return super().resolve_command(ctx, args)


@click.group(
    "nes6502",
    cls=_Commands,
    invoke_without_command=True,
    context_settings=commandline.SETTINGS,
    epilog="Each command has a help of its own, such as: nes6502 odds --help",
    examples={
        "Play Super Mario Bros. 2's slot machine (Space stops a reel)": "nes6502 play smb2",
        "Watch its code run, an instruction at a time": "nes6502 debug smb2",
        "Find what a coin is worth": "nes6502 odds smb2",
    },
)
@click.version_option(nes6502.__version__, prog_name="nes6502", message="%(prog)s %(version)s")
@click.pass_context
def app(context: click.Context) -> None:
    """Play, take apart and test NES games, starting with a slot machine.

    With no command, it plays Bonus Chance, the slot machine of Doki Doki Panic.
    """
    if context.invoked_subcommand is None:
        _load("play").main([], standalone_mode=False)


def main() -> None:
    # Imports make a great many objects that live for good. Searching them for garbage, as they are
    # made and again at exit, would be a quarter of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start threads, in vain
    with speaking_of_flags():
        commandline.run(app)
