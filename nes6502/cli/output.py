"""What several commands print."""

from collections.abc import Iterable, Sequence

from nes6502.errors import capitalized
from romkit.commandline import echo, printable
from romkit.errors import Error


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """The first `left` columns hold words, and the rest numbers. No cell is markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, heading in enumerate(headings):
        table.add_column(Text(printable(heading)), justify="left" if column < left else "right")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    # Wide enough that a figure is never cut short.
    Console(width=1000).print(table)


def say_no_window(error: Error) -> None:
    echo(f"{capitalized(str(error))}; playing in the terminal instead.")
