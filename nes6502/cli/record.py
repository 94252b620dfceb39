"""`--record`. The file formats are imported late, since most runs record nothing."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nes6502.errors import JamError
from nes6502.machine.playback import Playback
from nes6502.storage.start import is_movie
from romkit.commandline import say
from romkit.errors import Error
from romkit.outputs import Outputs


def claim_for_a_run(playback: Playback, outputs: Outputs, path: Path, frames: int) -> None:
    """Refuses before the run what could not be written after it."""
    from nes6502.storage.recordings import claim_recording, cuts_short, require_room

    last_frame = playback.machine.frame + frames
    claim_recording(outputs, path)
    if cuts_short(outputs, path, last_frame):
        raise Error(
            f"--frames {frames} would cut {path} short, since it holds a longer play;"
            " give --record another name"
        )
    require_room(path, playback.machine.game, playback.recording, last_frame)


@contextmanager
def recorded(
    playback: Playback,
    outputs: Outputs,
    path: Path | None,
    rounds_up: bool = False,
    has_left_the_replay: Callable[[], bool] = lambda: False,
) -> Iterator[None]:
    """Writes what was played in the block. If a failure or Ctrl-C ends it, the drafts are kept.

    With `rounds_up`, a frame that the block stops in is recorded to its end.
    """

    def write(last_frame: int) -> None:
        if not path:
            return
        from nes6502.storage.fm2_obstacles import complaint, obstacles
        from nes6502.storage.recordings import cuts_short, draft_recording

        target, game, recording = path, playback.machine.game, playback.recording
        is_taken_over = outputs.is_input(path) and has_left_the_replay()
        if not is_taken_over and cuts_short(outputs, path, last_frame):
            say(f"warning: {path} is left as it was, since its replay did not reach the end")
            return
        recording.end_at(last_frame, playback.applied)
        if is_taken_over:
            target = _claim_free_name(outputs, path)
            say(f"You took over before the end of {path}, so this play is in {target}")
        elif is_movie(path) and (found := obstacles(game, recording)):
            # Only a live play gets here, and to refuse it now would lose it.
            target = _claim_free_name(outputs, path.with_name(f"{path.name}.recording"))
            say(f"warning: {complaint(found)}, so this play is in {target}")
        draft_recording(outputs, target, game, recording)

    try:
        yield
    except (Error, KeyboardInterrupt) as ending:
        write(playback.machine.frame + isinstance(ending, JamError | KeyboardInterrupt))
        outputs.commit()
        raise
    write(playback.next_whole_frame if rounds_up else playback.machine.frame)


def _claim_free_name(outputs: Outputs, path: Path) -> Path:
    from nes6502.storage.recordings import claim_recording

    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    free = next(name for name in itertools.chain([path], numbered) if not name.exists())
    claim_recording(outputs, free)
    return free
