"""`nes6502 run`."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nes6502.cli import stored
from nes6502.cli.common import (
    byte_key,
    game_argument,
    json_option,
    picture,
    poke_option,
    progress,
    say,
)
from nes6502.presses import parse_presses
from romkit.commandline import FILE, count
from romkit.errors import Error
from romkit.files import writing_whole

if TYPE_CHECKING:
    from nes6502.machine import Machine
    from nes6502.playback import Playback
    from nes6502.recording import Recording

_DEFAULT_FRAMES = 60
_FRAMES_BETWEEN_REPORTS = 500


@click.command(epilog=stored.STORED_GAME_HELP)
@game_argument
@click.option(
    "--frames",
    type=count,
    metavar="N",
    help=f"Frames to run: {_DEFAULT_FRAMES}, or all of a replay.",
)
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
@click.option(
    "--screenshot", type=picture, metavar="FILE.png", help="Save the last frame's picture."
)
@click.option("--trace", type=FILE, metavar="FILE", help="Write a line for each instruction.")
@stored.state_option
@stored.replay_option
@stored.seed_option
@stored.daily_option
@click.option("--save-state", type=FILE, metavar="FILE", help="Write a save state at the end.")
@stored.record_option
@json_option
def run(
    game: str,
    frames: int | None,
    press: tuple[str, ...],
    poke: tuple[str, ...],
    show: tuple[str, ...],
    screenshot: Path | None,
    trace: Path | None,
    state: Path | None,
    replay: Path | None,
    seed: int | None,
    daily: bool,
    save_state: Path | None,
    record: Path | None,
    as_json: bool,
) -> None:
    """Run with no window and print the state."""
    presses = parse_presses(press)
    seed = stored.chosen_seed(seed, daily)
    playback, replaying = stored.open_playback(game, state, replay, poke, seed)
    from nes6502.machine import game_of

    machine, recording = playback.machine, playback.recording
    if frames is None:
        frames = recording.last_frame - machine.frame if replaying else _DEFAULT_FRAMES
    _add_presses(recording, {machine.frame + at: buttons for at, buttons in presses.items()})
    keys = show or ([] if as_json else game_of(machine).description.show)
    _shown(machine, keys)  # a mistyped key should not cost a long run
    stored.check_outputs([screenshot, trace, save_state, record], game_of(machine).files)
    if presses and max(presses) >= frames:
        say(f"warning: the run ends after {frames} frames, before the press at {max(presses)}")
    with ExitStack() as stack:
        stack.enter_context(stored.recorded(playback, record))
        if trace:
            stack.enter_context(_tracing(machine, trace))
        run_frames(playback, frames)
    if save_state:
        from nes6502.storage.states import write_state

        write_state(save_state, machine)
    if screenshot:
        from nes6502.pictures import save_png

        save_png(screenshot, machine.screen())
    (_print_json if as_json else print_state)(machine, keys)


def _add_presses(recording: "Recording", presses: Mapping[int, int]) -> None:
    """Holds buttons on single frames, beside those that the recording holds."""
    from nes6502.recording import PadChange

    frames = {*presses, *(frame + 1 for frame in presses), *(pad.frame for pad in recording.pads)}
    pads, before = [], (0, 0)
    for frame in sorted(frames):
        first, second = recording.held(frame)
        if (held := (first | presses.get(frame, 0), second)) != before:
            pads.append(PadChange(frame, *held))
            before = held
    recording.pads = pads


def run_frames(playback: "Playback", frames: int) -> None:
    machine, first = playback.machine, playback.machine.frame
    with progress("Running") as report:
        while (done := machine.frame - first) < frames:
            report(done, frames)
            playback.run_frames(min(frames - done, _FRAMES_BETWEEN_REPORTS))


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
                shown[key] = list(machine.mem.read(byte_key(machine, key), evaluate(machine, size)))
            else:
                shown[text] = machine.mem[byte_key(machine, text)]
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
