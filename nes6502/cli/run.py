"""`nes6502 run`."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nes6502.cli.common import (
    GAME_HELP,
    game_argument,
    json_option,
    open_machine,
    poke_option,
    progress,
)
from nes6502.presses import parse_presses
from romkit.commandline import FILE, count
from romkit.errors import Error
from romkit.files import writing_whole

if TYPE_CHECKING:
    from nes6502.machine import Machine

_FRAMES_BETWEEN_REPORTS = 500


@click.command(epilog=GAME_HELP)
@game_argument
@click.option("--frames", type=count, default=60, metavar="N", help="Frames to run.")
@click.option(
    "--press",
    multiple=True,
    metavar="BUTTON@N,...",
    help="Hold a button for one frame, after N frames of this run.",
)
@poke_option
@click.option(
    "--show",
    multiple=True,
    metavar="KEY[:COUNT]",
    help="Print bytes. Can be repeated.",
)
@click.option("--screenshot", type=FILE, metavar="FILE.png", help="Save the last frame's picture.")
@click.option("--trace", type=FILE, metavar="FILE", help="Write a line for each instruction.")
@json_option
def run(
    game: str,
    frames: int,
    press: tuple[str, ...],
    poke: tuple[str, ...],
    show: tuple[str, ...],
    screenshot: Path | None,
    trace: Path | None,
    as_json: bool,
) -> None:
    """Run with no window and print the state."""
    presses = parse_presses(press)
    machine = open_machine(game, poke)
    from nes6502.machine import game_of

    keys = show or ([] if as_json else game_of(machine).description.show)
    _shown(machine, keys)  # a mistyped key should not cost a long run
    with ExitStack() as stack:
        if trace:
            stack.enter_context(_tracing(machine, trace))
        _play(machine, frames, presses, stack.enter_context(progress("Running")))
    if screenshot:
        from nes6502.pictures import save_png

        save_png(screenshot, machine.screen())
    (_print_json if as_json else print_state)(machine, keys)


def _play(
    machine: "Machine", frames: int, presses: Mapping[int, int], report: Callable[[int, int], None]
) -> None:
    done = 0
    for frame in [*sorted(at for at in presses if at < frames), frames]:
        while done < frame:
            stretch = min(frame - done, _FRAMES_BETWEEN_REPORTS)
            machine.run_frames(stretch)
            done += stretch
            report(done, frames)
        if frame < frames:
            machine.run_frames(1, presses[frame])
            done += 1


@contextmanager
def _tracing(machine: "Machine", path: Path) -> Iterator[None]:
    from nes6502.console import Log
    from nes6502.errors import JamError
    from nes6502.machine import console_of, game_of
    from nes6502.tracing import Tracer

    tracer, jam = Tracer(game_of(machine).names), None

    def write(steps: Log) -> None:
        file.write("".join(f"{line}\n" for line in tracer.lines(steps)).encode())

    with writing_whole(path) as file, console_of(machine).logging(steps=write):
        try:
            yield
        except JamError as error:
            jam = error  # the way to a jam is what a trace is for, so the file is kept
    if jam:
        raise jam


def _shown(machine: "Machine", keys: Iterable[str]) -> dict[str, int | list[int]]:
    from nes6502.games.description import split_count
    from nes6502.machine import evaluate

    shown: dict[str, int | list[int]] = {}
    for text in keys:
        key, size = split_count(text)
        try:
            if size is not None:
                shown[key] = list(machine.mem.read(key, evaluate(machine, size)))
            else:
                shown[text] = machine.mem[text]
        except Error as error:
            raise Error(f"--show {text}: {error}") from None
    return shown


def _print_json(machine: "Machine", keys: Iterable[str]) -> None:
    from nes6502.memory import REGISTER_NAMES

    registers = {name: getattr(machine.regs, name) for name in REGISTER_NAMES}
    state = {"frame": machine.frame, "cycles": machine.cycles, "registers": registers}
    print(json.dumps(state | {"shown": _shown(machine, keys)}))


def print_state(machine: "Machine", keys: Iterable[str]) -> None:
    print(f"frame {machine.frame}, cycle {machine.cycles}")
    print(machine.regs)
    for key, value in _shown(machine, keys).items():
        print(f"{key} = {', '.join(map(str, value)) if isinstance(value, list) else value}")
