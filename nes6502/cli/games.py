"""`nes6502 games`."""

import click

from romkit.commandline import echo


@click.command()
def games() -> None:
    """List the built-in games."""
    from nes6502.program.description import built_in_games, read_description

    descriptions = built_in_games()
    width = max(map(len, descriptions)) + 2
    for name, path in descriptions.items():
        echo(f"{name:{width}}{read_description(path).title}")
