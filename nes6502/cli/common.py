"""What the commands share: their arguments, opening a machine, and progress."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from romkit.commandline import count, echo, say
from romkit.errors import Error
from romkit.signals import STOPPING_SIGNALS, handling

if TYPE_CHECKING:
    from nes6502.machine import Machine
    from nes6502.recording import Poke

DEFAULT_GAME = "doki"
_SECONDS_BEFORE_PROGRESS = 0.5


game_argument = click.argument("game", default=DEFAULT_GAME)
GAME_HELP = (
    "GAME is a built-in game's name, a description (.toml), a ROM (.nes) or source (.asm)."
    f" It is {DEFAULT_GAME} when left out."
)
poke_option = click.option(
    "--poke",
    multiple=True,
    metavar="KEY=VALUES",
    help="Poke bytes first, such as SlotIcon=6,2,5. Can be repeated.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")


def sigma(text: str) -> float:
    """The type of an option that takes a timing error."""
    try:
        value = float(text)
    except ValueError:
        value = count(text)
    if not 0 <= value < math.inf:
        raise click.BadParameter(f"{text} is not a number of frames, 0 or more")
    return value


def picture(text: str) -> Path:
    """The type of an option that names a picture to write."""
    if (path := Path(text)).suffix.lower() not in ("", ".png"):
        raise click.BadParameter(f"pictures are written as PNG, so {text} should end in .png")
    return path


def say_no_window(error: Error) -> None:
    echo(f"{str(error)[:1].upper()}{str(error)[1:]}; playing in the terminal instead.")


def load_core() -> None:
    """Loads the jitted core, with a word if it has to be compiled first."""
    from numba.core import event

    from nes6502.console import Console

    class Notice(event.Listener):  # type: ignore[misc]
        given = False

        def on_start(self, _: Any) -> None:
            if not self.given:
                self.given = True
                # Python cannot interrupt LLVM, and there is nothing to lose yet.
                stack.enter_context(handling(STOPPING_SIGNALS, None))
                say("Compiling the 6502 core. This takes some seconds, on the first run only.")

        def on_end(self, _: Any) -> None:
            pass

    with ExitStack() as stack, event.install_listener("numba:compile", Notice()):
        Console().reset()


def byte_key(machine: "Machine", key: str) -> str:
    """Refuses a bare register, which would be taken for the address that it holds."""
    from nes6502.memory import REGISTER_NAMES

    if key.lower() in REGISTER_NAMES and key not in machine.symbols:
        raise Error(f"{key} is a register, not a byte; ({key}) is the byte that it points to")
    return key


def parse_poke(machine: "Machine", text: str) -> "Poke":
    from nes6502.machine import evaluate
    from nes6502.memory import as_bytes
    from nes6502.playback import poke_at

    key, _, values = map(str.strip, text.rpartition("="))
    try:
        if not key or not values:
            raise Error("a poke is written as KEY=VALUES, such as SlotIcon=6,2,5")
        data = as_bytes([evaluate(machine, each) for each in values.split(",")])
        return poke_at(machine, byte_key(machine, key), data)
    except Error as error:
        raise Error(f"--poke {text}: {error}") from None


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
