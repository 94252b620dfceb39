"""`nes6502 bench`."""

from typing import Annotated

import typer

from nes6502.cli.common import count, load_core, progress
from romkit.errors import Error
from romkit.suggest import did_you_mean


def bench(
    parts: Annotated[
        list[str] | None, typer.Argument(metavar="[PART]...", help="Run only these parts.")
    ] = None,
    rounds: Annotated[
        int, typer.Option(parser=count, metavar="N", help="Runs behind each median.")
    ] = 5,
) -> None:
    """Measure speed beside other emulators, as medians over interleaved runs."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    load_core()
    from nes6502.benchmark import PARTS, measure

    for part in parts or ():
        if part not in PARTS:
            hint = did_you_mean(part, PARTS) or f"; the parts are {', '.join(PARTS)}"
            raise Error(f"the benchmark has no part named {part!r}{hint}")
    with progress("Measuring") as report:
        rows = measure(parts or list(PARTS), max(rounds, 1), report)
    table = Table("Measure", "nes6502", "Beside", "Ratio", "Target", "", box=None)
    for row in rows:
        table.add_row(*map(Text, row.cells()))
    console = Console()
    console.width = max(console.width, 120)
    console.print(table)
