"""What a command shows while it keeps someone waiting."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from romkit.commandline import say
from romkit.signals import STOPPING_SIGNALS, handling

_SECONDS_BEFORE_PROGRESS = 0.5


def load_core(
    picture: bool = False, sound: bool = False, checker: bool = False, search: bool = False
) -> None:
    """Loads the jitted core, and shows its progress if it has to be compiled first."""
    from nes6502.console.console import prepare_core

    count, show = 0, None

    def on_compiling() -> None:
        nonlocal count, show
        if not count:
            # Python cannot interrupt LLVM, and there is nothing to lose yet.
            stack.enter_context(handling(STOPPING_SIGNALS, None))
            what = "picture and sound" if picture or sound else "6502 core"
            what = "checker" if checker else "search" if search else what
            say(f"Compiling the {what}. This takes some seconds, on the first run only.")
            show = stack.enter_context(_spinner()) if sys.stderr.isatty() else None
        count += 1
        if show:
            show(f"function {count}")

    with ExitStack() as stack:
        prepare_core(on_compiling, picture, sound, checker, search)


@contextmanager
def _spinner() -> Iterator[Callable[[str], None]]:
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TimeElapsedColumn(), "{task.description}"
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True) as spinner:
        console.show_cursor()  # Ctrl-C leaves no time to bring it back
        task = spinner.add_task("", total=None)
        yield lambda text: spinner.update(task, description=text)


@contextmanager
def progress(
    what: str, status: Callable[[], str] | None = None
) -> Iterator[Callable[[int, int], None]]:
    """Gives `report(done, total)`. A bar appears on a terminal once the work has proved long.

    `status` stands in place of the time that is left, for work whose pace cannot be foreseen.
    """
    started = time.monotonic()
    update: Callable[[int, int], None] | None = None

    def show_bar() -> Callable[[int, int], None]:
        from rich.console import Console
        from rich.progress import BarColumn, Progress

        columns: Any = (
            ("{task.description}", BarColumn(20), "{task.fields[status]}") if status else ()
        )
        bar = stack.enter_context(Progress(*columns, console=Console(stderr=True), transient=True))
        task = bar.add_task(what, status="")
        return lambda done, total: bar.update(
            task, completed=done, total=total, status=status and status()
        )

    def report(done: int, total: int) -> None:
        nonlocal update
        if not update and time.monotonic() - started > _SECONDS_BEFORE_PROGRESS:
            update = show_bar() if sys.stderr.isatty() else lambda *_: None
        if update:
            update(done, total)

    with ExitStack() as stack:
        yield report
