"""`nes6502 bench`."""

from pathlib import Path

import click

from nes6502.cli.output import print_table
from nes6502.cli.waiting import load_core, progress
from romkit.commandline import command, count
from romkit.errors import Error
from romkit.suggest import did_you_mean


@command({"Time how long the odds take to find, once": "nes6502 bench odds --rounds 1"})
@click.argument("parts", nargs=-1, metavar="[PART]...")
@click.option(
    "--rounds",
    type=count,
    default=5,
    metavar="N",
    help="Time everything N times and report the median. The default is 5.",
)
@click.option(
    "--core",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Compare with this libretro core, an emulator built as a library, in place of Nestopia.",
)
@click.option(
    "--roms",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Run the .nes files in this folder, in place of the benchmark's own.",
)
def bench(parts: tuple[str, ...], rounds: int, core: Path | None, roms: Path | None) -> None:
    """Measure this emulator's speed beside that of others.

    Name parts of the benchmark, such as cartridges or odds, to run only those.
    """
    load_core()
    from nes6502.benchmark import PARTS, measure

    for part in parts:
        if part not in PARTS:
            hint = did_you_mean(part, PARTS) or f"; the parts are {', '.join(PARTS)}"
            raise Error(f"the benchmark has no part named {part!r}{hint}")
    if core or (roms and "search" not in parts):
        parts = tuple(dict.fromkeys((*parts, "cartridges")))
    with progress("Measuring") as report:
        rows = measure(parts or list(PARTS), max(rounds, 1), report, core, roms)
    headings = ["Measure", "nes6502", "Beside", "Ratio", "Target", ""]
    print_table(headings, (row.cells() for row in rows), left=len(headings))
