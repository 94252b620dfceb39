"""What a command shows while it keeps someone waiting."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from romkit.commandline import say
from romkit.signals import STOPPING_SIGNALS, handling

_SECONDS_BEFORE_PROGRESS = 0.5


def load_core() -> None:
    """Loads the jitted core, with a word if it has to be compiled first."""
    from nes6502.console.console import prepare_core

    def give_notice() -> None:
        # Python cannot interrupt LLVM, and there is nothing to lose yet.
        stack.enter_context(handling(STOPPING_SIGNALS, None))
        say("Compiling the 6502 core. This takes some seconds, on the first run only.")

    with ExitStack() as stack:
        prepare_core(give_notice)


@contextmanager
def progress(what: str) -> Iterator[Callable[[int, int], None]]:
    """Gives `report(done, total)`. A bar appears on a terminal once the work has proved long."""
    started = time.monotonic()
    update: Callable[[int, int], None] | None = None

    def show_bar() -> Callable[[int, int], None]:
        from rich.console import Console
        from rich.progress import Progress

        bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
        task = bar.add_task(what)
        return lambda done, total: bar.update(task, completed=done, total=total)

    def report(done: int, total: int) -> None:
        nonlocal update
        if not update and time.monotonic() - started > _SECONDS_BEFORE_PROGRESS:
            update = show_bar() if sys.stderr.isatty() else lambda *_: None
        if update:
            update(done, total)

    with ExitStack() as stack:
        yield report
