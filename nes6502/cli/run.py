"""`nes6502 run`."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from nes6502.cli.options import GAME_HELP, animation, json_option, picture, record_option, sound
from nes6502.cli.run_report import (
    CALL_REGISTERS,
    Call,
    Routine,
    check_keys,
    print_json,
    print_state,
    shown,
)
from nes6502.cli.running import frames_to_run, length_options, never_held, stopping
from nes6502.cli.start_options import open_for_command, run_frames, start_options
from nes6502.cli.waiting import load_core
from romkit.commandline import FILE, command, count, say
from romkit.errors import Error
from romkit.files import FileKind
from romkit.outputs import Outputs

if TYPE_CHECKING:
    from nes6502.machine import Machine
    from nes6502.machine.playback import Playback
    from nes6502.storage.start import Start


_CALL_OF_C = re.compile(r"\s*([A-Za-z_][\w:]*)\s*\((.*)\)\s*")
_ARGUMENT = re.compile(r"""(?:"[^"]*"|'[^']*'|[^,])+""")


def _routine(text: str) -> Routine:
    if in_c := _CALL_OF_C.fullmatch(text):
        return Routine(in_c[1], {}, [each.strip() for each in _ARGUMENT.findall(in_c[2].strip())])
    name, *settings = map(str.strip, text.split(","))
    registers = {}
    for register, _, value in (each.partition("=") for each in settings):
        if register.strip().lower() not in CALL_REGISTERS or not value:
            raise click.BadParameter("set a, x, y or p after the routine, as in Divide,a=200,x=7")
        registers[register.strip().lower()] = count(value.strip())
    return Routine(name, registers)


@command(
    {
        "Stop the three reels on a jackpot, and see how many lives that leaves": (
            "nes6502 run doki --press A@8,A@24,A@44 --show Lives"
        ),
        "Call one routine with the A button just pressed, and count its cycles": (
            "nes6502 run doki --poke Buttons=128 --call CheckStopReels"
        ),
        "Make an animation of that jackpot": (
            "nes6502 run doki --press A@8,A@24,A@44 --frames 150 --gif jackpot.gif"
        ),
    },
    GAME_HELP,
)
@start_options
@length_options
@click.option(
    "--call",
    "routine",
    type=_routine,
    metavar="ROUTINE",
    help="In place of running frames, call one routine by its name or address, after any pokes"
    " and presses. Prints its cycles and the registers that it left. To set registers first, write"
    " Divide,a=200,x=7. For a function of C, write 'clamp(50, 10, 20)'.",
)
@click.option(
    "--interrupts",
    is_flag=True,
    help="Let interrupts in during --call, so that it can wait for a frame.",
)
@click.option(
    "--show",
    multiple=True,
    metavar="KEY[:COUNT]",
    help="Print the byte at a name or an address, such as Lives, or several bytes, such as"
    " SlotIcon:3. In a game in C, print a value, such as 'enemies[2].hp'. You can repeat this.",
)
@click.option(
    "--screenshot", type=picture, metavar="FILE.png", help="Save the last frame's picture."
)
@click.option("--gif", type=animation, metavar="FILE.gif", help="Save the run as an animation.")
@click.option("--wav", type=sound, metavar="FILE.wav", help="Save the run's sound.")
@click.option(
    "--trace", type=FILE, metavar="FILE", help="Write a line for each instruction that runs."
)
@click.option(
    "--cdl",
    type=FILE,
    metavar="FILE.cdl",
    help="Write a code/data log, which says what bytes of ROM ran and what bytes were read, for"
    " `romkit dis`. If the file is there, the run is added to it.",
)
@click.option(
    "--save-state",
    type=FILE,
    metavar="FILE",
    help="Save the whole machine at the end, so that --state can carry on from there.",
)
@record_option
@json_option
def run(
    start: "Start",
    frames: int | None,
    until: str | None,
    routine: Routine | None,
    interrupts: bool,
    show: tuple[str, ...],
    screenshot: Path | None,
    gif: Path | None,
    wav: Path | None,
    trace: Path | None,
    cdl: Path | None,
    save_state: Path | None,
    record: Path | None,
    as_json: bool,
) -> None:
    """Run a game with no window, then print its registers and variables."""
    about_frames = {"frames": frames, "until": until, "gif": gif, "wav": wav, "record": record}
    if routine is not None and (given := [n for n, v in about_frames.items() if v is not None]):
        raise click.UsageError(
            f"--call runs one routine in place of frames, so it does not go with --{given[0]}."
            " To call it later in a game, run that far with --save-state, and then give --state"
        )
    if interrupts and routine is None:
        raise click.UsageError("--interrupts goes with --call; other runs have interrupts anyway")
    with Outputs() as outputs:
        opened = open_for_command(start.recorded_in(record), after_replay=routine is not None)
        from nes6502.cli.record import claim_for_a_run, recorded

        playback, machine = opened.playback, opened.playback.machine
        if routine is not None:
            frames = playback.recording.last_frame - machine.frame
        frames, ending = frames_to_run(opened, frames, until), stopping(machine, until)
        keys = show or ([] if as_json else machine.game.shown)
        check_keys(machine, keys)  # a mistyped key should not cost a long run
        outputs.claim(screenshot, FileKind.PICTURE)
        outputs.claim(gif, FileKind.ANIMATION)
        outputs.claim(wav, FileKind.SOUND)
        outputs.claim(trace, FileKind.OTHER)
        outputs.claim(cdl, FileKind.CODE_LOG)
        outputs.claim(save_state, FileKind.STATE)
        if record:
            claim_for_a_run(playback, outputs, record, frames)
        if screenshot or gif or wav:
            _warn_if_no_cartridge(machine)
        load_core(picture=bool(screenshot or gif), sound=bool(wav))
        with (
            recorded(
                playback, outputs, record, rounds_up=until is not None or not machine.game.rom
            ),
            _tracing(machine, outputs, trace),
            _logging_code(playback, outputs, cdl),
            _listening(machine, outputs, wav, frames) as write_sound,
            _filming(machine, outputs, gif) as write_picture,
            ending,
        ):
            if not run_frames(playback, frames, write_sound, write_picture) and until is not None:
                raise never_held(machine, until, frames)
            call = None if routine is None else _call(machine, routine, keys, interrupts)
        if save_state:
            outputs.write(save_state, machine.state_text(save_state))
        if screenshot:
            from nes6502.video.png import as_png

            outputs.write(screenshot, as_png(machine.screen()))
    (print_json if as_json else print_state)(machine, keys, call)
    if machine.boot_failure:
        say(f"warning: {machine.boot_failure}")
    elif machine.drive.is_busy and until is None and not as_json:
        say("The drive is still at work. Give more --frames to see what comes of that.")
    if not (machine.game.rom or as_json or start.stored):
        _suggest_what_next(start, machine, keys, call)


def _call(machine: "Machine", routine: Routine, keys: Sequence[str], interrupts: bool) -> Call:
    from nes6502.machine.facade import CALL_LIMIT

    name, registers, arguments = routine
    try:
        if arguments is None:
            machine.entry_of(name)  # which starts a program in C
            before = shown(machine, keys)
            held = {each: getattr(machine.regs, each) for each in CALL_REGISTERS} | registers
            return Call(
                routine, machine.call(name, interrupts=interrupts, **registers), before, held
            )
        from nes6502.machine import in_c

        in_c.start_up(machine)
        before = shown(machine, keys)
        returned, result = in_c.call(machine, name, arguments, CALL_LIMIT, interrupts)
        return Call(routine, result, before, {}, returned)
    except Error as error:
        raise Error(f"--call {name}: {error}") from None


def _suggest_what_next(
    start: "Start", machine: "Machine", keys: Sequence[str], call: Call | None
) -> None:
    from nes6502.cli.next_steps import after_a_call, after_finishing

    after = shown(machine, keys)
    if call:
        advice = after_a_call(start, call, after)
    else:
        advice = after_finishing(start, machine, after) if machine.finished else ""
    if advice:
        sys.stdout.flush()  # so that it comes after the result, where both go to one file
        say(advice)


def _warn_if_no_cartridge(machine: "Machine") -> None:
    from nes6502.program.advice import no_cartridge

    if not machine.game.rom:
        say(
            f"warning: {no_cartridge(machine.game)}, so it has no picture or sound."
            " --show and --trace print what it does."
        )


@contextmanager
def _listening(
    machine: "Machine", outputs: Outputs, path: Path | None, frames: int
) -> Iterator[Callable[[], None]]:
    """The block gets a function that writes the sound so far."""
    if not path:
        yield lambda: None
        return
    from nes6502.audio.filters import USUAL_RATE, new_mixer
    from nes6502.audio.wav import most_frames, wav_writer

    if frames > (most := most_frames(USUAL_RATE, machine.game.region)):
        raise Error(
            f"a WAV file holds the sound of {most:,} frames, not {frames:,}; lower --frames"
        )
    mixer = new_mixer(USUAL_RATE)
    with (
        _unless_it_fails(outputs, path) as file,
        wav_writer(file, USUAL_RATE) as write,
        machine.heard_by(mixer),
    ):
        yield lambda: write(mixer.take())


@contextmanager
def _filming(
    machine: "Machine", outputs: Outputs, path: Path | None
) -> Iterator[Callable[[], None] | None]:
    """The block gets a function that adds the latest frame."""
    if not path:
        yield None
        return
    from nes6502.video.gif import GifWriter

    with _unless_it_fails(outputs, path) as file:
        writer = GifWriter(file, machine.game.region.frames_per_second)
        yield lambda: writer.add(machine.screen())
        writer.close(machine.screen())


@contextmanager
def _unless_it_fails(outputs: Outputs, path: Path) -> Iterator[BinaryIO]:
    """A run that fails keeps its recording and its trace, but leaves no half of this file."""
    try:
        with outputs.open(path) as file:
            yield file
    except BaseException:
        outputs.discard(path)
        raise


@contextmanager
def _logging_code(playback: "Playback", outputs: Outputs, path: Path | None) -> Iterator[None]:
    if not path:
        yield
        return
    from nes6502.storage.code_logs import add_to_file, has_crashed, is_tampered_with, log_in

    machine, game = playback.machine, playback.machine.game
    before = bytes(log := log_in(path, game))
    playback.log_from_the_start(log)
    yield
    may_be_false = is_tampered_with(game, playback.recording) and before.strip(b"\0")
    if may_be_false and has_crashed(game, machine.prg[:], before, bytes(log)):
        say(f"warning: a poke or a patch seems to crash the game, so {path} is left as it was")
    else:
        add_to_file(outputs, path, game, bytes(log))


@contextmanager
def _tracing(machine: "Machine", outputs: Outputs, path: Path | None) -> Iterator[None]:
    """The way to a jam is what a trace is for, so only Ctrl-C drops it."""
    if not path:
        yield
        return
    from nes6502.probes.tracing import Tracer

    try:
        with outputs.open(path) as file, Tracer(machine).writing_to(file):
            yield
    except KeyboardInterrupt:
        outputs.discard(path)
        raise
