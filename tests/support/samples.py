"""The sample files, and the small program that they belong to."""

from pathlib import Path

from nes6502.games.game import open_game
from nes6502.machine import Machine
from nes6502.playback import Playback

FORMATS = Path(__file__).parents[2] / "fixtures" / "formats"
SOURCE, STATE, RECORDING, MOVIE = (
    FORMATS / name
    for name in ("counter.asm", "state-1.state", "recording-1.recording", "movie-3.fm2")
)
COUNTER = open_game(SOURCE)


def replayed(recording, game=COUNTER):
    machine = Machine(game)
    if recording.start:
        machine.restore(recording.start)
    Playback(machine, recording).run(stop_frame=recording.last_frame)
    return machine
