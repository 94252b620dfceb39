"""`nes6502 search`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nes6502.cli.options import GAME_HELP, json_option, workers_option
from nes6502.cli.start_options import open_for_command, run_frames, start_options
from nes6502.cli.waiting import load_core, progress
from nes6502.errors import suggestion
from nes6502.program.search_defaults import USUAL_FRAMES, USUAL_MEMORY, USUAL_WIDTH
from romkit.commandline import FAILED, FILE, command, count, echo, say
from romkit.outputs import Outputs

if TYPE_CHECKING:
    from nes6502.lab.input_search.result import SearchResult
    from nes6502.lab.input_search.runs import Run
    from nes6502.machine import Machine
    from nes6502.machine.loading import Opened
    from nes6502.machine.playback import Playback
    from nes6502.storage.start import Start


@command(
    {
        "Find the soonest that the slot machine pays a life": (
            "nes6502 search doki --inputs none,A --until '[Lives] > 3' --record win.recording"
        ),
    },
    GAME_HELP,
)
@start_options
@click.option(
    "--inputs",
    required=True,
    multiple=True,
    metavar="BUTTONS,...",
    help="List what the player may hold on each step, such as none,A,Right+B. none is no button,"
    " and all is every one of the 256 combinations.",
)
@click.option(
    "--until",
    metavar="CONDITION",
    help="Look for a run in which a frame ends with this true, as in '[Lives] == 8', where"
    " brackets read a byte.",
)
@click.option(
    "--avoid",
    metavar="CONDITION",
    multiple=True,
    help="Give up on a run once a frame ends with this true. You can repeat it.",
)
@click.option(
    "--maximize",
    metavar="EXPRESSION",
    help="Follow only the runs in which this is highest, for a game that has too many to try them"
    " all. Without --until, look for its highest value.",
)
@click.option(
    "--every",
    type=count,
    default=1,
    metavar="N",
    help="Make a step N frames long, so that each input is held that long. The default is 1.",
)
@click.option(
    "--frames",
    type=count,
    default=USUAL_FRAMES,
    metavar="N",
    help=f"Look no further ahead than N frames. The default is {USUAL_FRAMES}.",
)
@click.option(
    "--width",
    type=count,
    metavar="N",
    help="With --maximize, follow N runs from each step to the next. The default is"
    f" {USUAL_WIDTH:,}.",
)
@click.option(
    "--memory",
    default=USUAL_MEMORY,
    metavar="SIZE",
    help=f"Stop before using more memory than this, such as 500MB. The default is {USUAL_MEMORY}.",
)
@workers_option
@click.option(
    "--record",
    type=FILE,
    metavar="FILE",
    help="Save the run that it finds, for `debug` and --replay. A name that ends in .fm2 gets a"
    " movie for the emulator FCEUX.",
)
@json_option
def search(
    start: "Start",
    inputs: tuple[str, ...],
    avoid: tuple[str, ...],
    workers: int | None,
    record: Path | None,
    as_json: bool,
    **asked: Any,
) -> int:
    """Find the input that wins a game, or prove that none breaks it.

    On each step it tries each of --inputs, in every run so far. So the first run that makes --until
    true is the soonest, and if it finds none then there is none. The exit status is 0 if it finds
    one, and 1 if not.
    """
    with Outputs() as outputs:
        opened = open_for_command(start.recorded_in(record), after_replay=True)
        from nes6502.lab.input_search.goal import Goal
        from nes6502.lab.input_search.searcher import Searcher
        from nes6502.lab.input_search.slips import warn_of_slips
        from nes6502.machine.loading import play_to_end
        from nes6502.storage.recordings import claim_recording, require_room

        machine = play_to_end(opened.playback, run_frames)
        playback = _ready_for_more(opened.playback)
        any_avoided = " || ".join(f"({each})" if avoid[1:] else each for each in avoid)
        goal = Goal.of(machine, ",".join(inputs), avoid=any_avoided, **asked)
        claim_recording(outputs, record)
        require_room(record, machine.game, playback.recording, machine.frame)
        load_core(search=True)
        warn_of_slips(machine, goal)
        searcher, interruption = Searcher(machine, goal), None
        try:
            with progress("Searching", lambda: searcher.status) as report:
                searcher.run(workers=workers, report=report)
        except KeyboardInterrupt as error:
            interruption = error
        result = searcher.result()
        # Before the file, so that a full disk cannot lose the answer.
        if as_json:
            echo(json.dumps(_as_data(result)))
            say(result.verdict)
        else:
            _print(result, opened)
        sys.stdout.flush()
        name, run = _to_record(result)
        if record and run:
            _record(playback, run, outputs, record)
    if record and run:
        say(_how_to_open(f"Wrote {name} to {record}.", record, run, machine))
    elif record:
        say(f"There is no run to save, so {record} was not written.")
    if interruption:
        raise interruption
    return 0 if result.found else FAILED


def _ready_for_more(playback: "Playback") -> "Playback":
    """A test may have stopped in mid-frame, where a press would change what has been played."""
    is_in_mid_frame = playback.recording.exact_end and playback.offset
    return playback.starting_from(playback.machine) if is_in_mid_frame else playback


def _to_record(result: "SearchResult") -> tuple[str, "Run | None"]:
    if result.run:
        return "the run", result.run
    return ("the best run", result.best) if result.best else ("the run that jams", result.jam)


def _record(playback: "Playback", run: "Run", outputs: Outputs, path: Path) -> None:
    from nes6502.storage.recordings import draft_recording

    machine, recording = playback.machine, playback.recording
    recording.add(run.script, machine.frame)
    recording.end_at(machine.frame + run.frames, playback.applied)
    draft_recording(outputs, path, machine.game, recording)


def _how_to_open(wrote: str, path: Path, run: "Run", machine: "Machine") -> str:
    from nes6502.storage.start import is_stored

    if not is_stored(path):  # a movie, or a name that does not say what it holds
        return f"{wrote} To open it, give --replay with the game."
    run.play_on(machine)
    return suggestion(
        f"{wrote} To open it at its end", ["debug", path, "--cycle", machine.cycles - 1], ""
    )


def _as_data(result: "SearchResult") -> dict[str, Any]:
    data = {name: getattr(result, name) for name in ("found", "frames", "exhaustive", "press")}
    if result.stopped:
        data |= {"stopped": result.stopped, "proved_frames": result.proved_frames}
    if result.best and result.run in (None, result.best):
        data["best"] = result.best._asdict()
    if jam := result.jam:
        data["jam"] = {"frames": jam.frames, "press": jam.press, "reason": result.jam_reason}
    return data


def _print(result: "SearchResult", opened: "Opened") -> None:
    echo(result)
    if opened.has_input_to_come and (run := _to_record(result)[1]):
        echo("Frames count from the end of your own input.")
        if run.press and opened.replay_frames is None:
            echo(f"To play both, add: --press {run.press_after(opened.script.frames)}")
