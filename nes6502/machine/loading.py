"""Making machines."""

from collections.abc import Iterable
from os import PathLike

from nes6502.console.conditions import compile_expression
from nes6502.errors import TimeLimitError
from nes6502.machine import Machine, console_of, game_of
from nes6502.machine.memory import as_bytes, checked
from nes6502.program.game import Game, open_game
from nes6502.program.presses import parse_presses


def load(source: str | PathLike[str]) -> Machine:
    """A machine for a built-in game's name, a description (.toml), a ROM (.nes) or source (.asm).

    A game comes back at the end of the first frame in which it is ready to play, a bare ROM just
    after reset. Source with no iNES header loads flat at its `org`.
    """
    return start(open_game(source))


def flat(image: bytes | Iterable[int] = b"", at: int = 0, decimal: bool = False) -> Machine:
    """A 6502 with 64 KiB of plain RAM and no devices, with `image` loaded at `at` and PC there."""
    origin = checked(at, "at", 0xFFFF)
    return Machine(Game("flat", image=as_bytes(image), origin=origin, decimal=bool(decimal)))


def start(game: Game) -> Machine:
    machine = Machine(game)
    run_until_ready(machine)
    return machine


def run_until_ready(machine: Machine) -> None:
    """Takes a machine from power-on to where its game's description says that it is ready."""
    game = game_of(machine)
    description = game.description
    if not description.ready:
        return
    ready = compile_expression(description.ready, game.scope)
    presses = parse_presses(description.ready_presses)
    for frame in range(description.ready_frames):
        machine.run_frames(1, presses.get(frame, 0))
        if console_of(machine).evaluate(ready):
            return
    raise TimeLimitError(
        f"{game.name} never became ready: {description.ready!r} did not hold at the end of any"
        f" of its first {description.ready_frames} frames"
    )


def track_unwritten(machine: Machine) -> None:
    """Marks as never written all the RAM of a new machine that loading did not fill."""
    game = game_of(machine)
    first, loaded = (0x7000, game.rom.trainer) if game.rom else (game.origin, game.image)
    if game.battery_ram:
        first, loaded = 0x6000, game.battery_ram[:0x2000]
    console_of(machine).memory.mark_all_unwritten(range(first, first + len(loaded)))
