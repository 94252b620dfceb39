"""The `nes6502` command. Its modules import numba only once a command needs a machine."""

import atexit
import gc

import click

import nes6502
from nes6502.cli import bench, catalogue, debug, experiment, odds, play, run
from romkit import commandline


class _Commands(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        from nes6502.games.description import built_in_games

        if args[0] not in self.commands and ("." in args[0] or args[0] in built_in_games()):
            ctx.fail(f"put play, debug or run before the game: nes6502 play {args[0]}")
        return super().resolve_command(ctx, args)


@click.group(
    "nes6502",
    cls=_Commands,
    commands=[
        play.play,
        debug.debug,
        run.run,
        odds.odds,
        experiment.experiment,
        catalogue.games,
        catalogue.export,
        bench.bench,
    ],
    invoke_without_command=True,
    context_settings=commandline.SETTINGS,
)
@click.version_option(nes6502.__version__, prog_name="nes6502", message="%(prog)s %(version)s")
@click.pass_context
def app(context: click.Context) -> None:
    """A cycle-accurate NES 6502 workbench. With no command, it plays Bonus Chance."""
    if context.invoked_subcommand is None:
        play.play.main([], standalone_mode=False)


def main() -> None:
    # numba makes a great many objects that live for good. Searching them for garbage, as they are
    # made and again at exit, would be a quarter of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    commandline.run(app)
