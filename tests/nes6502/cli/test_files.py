"""`run` and `play` with save states and recordings."""

import json
import shutil
from pathlib import Path

import pytest
from commands import python
from desktop import Desktop
from samples import MOVIE, RECORDING, SOURCE, STATE

CHERRIES = ("--press", "A@8,A@24,A@44")

# The command, which also prints each frame and saves the state in which the window closed.
WATCHED = """
import atexit
from nes6502.cli import main
from nes6502.ui.play.playing import Playing

saved = open("played.state", "w", buffering=1)

def run_frame(self, pad, run_frame=Playing.run_frame):
    run_frame(self, pad)
    machine = self.machine
    print("frame", machine.frame, "presses", machine.mem["Presses"])
    if machine.frame == 1:
        atexit.register(lambda: print(machine.state_text("played.state"), end="", file=saved))

Playing.run_frame = run_frame
main()
"""


@pytest.fixture
def shown(command):
    def shown(key, *arguments):
        status, out, err = command("run", *arguments, "--show", key, "--json")
        assert status == 0, err
        result = json.loads(out)
        return result["frame"], *result["shown"].values()

    return shown


def same(first, second):
    return Path(first).read_bytes() == Path(second).read_bytes()


def test_a_run_carries_on_from_its_state(command):
    command("run", "smb2", "--frames", 30, "--save-state", "half.state")
    command("run", "smb2", "--frames", 70, "--press", "A@40", "--save-state", "whole.state")
    for start in (["half.state"], ["--state", "half.state"], ["smb2", "--state", "half.state"]):
        result = command(
            "run", *start, "--frames", 40, "--press", "A@10", "--save-state", "b.state"
        )
        assert result.status == 0
        assert same("whole.state", "b.state")


@pytest.mark.parametrize(
    "start",
    [["doki", "--poke", "Lives=4"], [STATE, "--poke", "Presses=4"], [RECORDING, "--frames", 4]],
)
def test_a_replay_ends_in_the_state_that_was_recorded(command, start):
    command("run", *start, *CHERRIES, "--record", "a.recording", "--save-state", "a.state")
    assert command("run", "a.recording", "--save-state", "b.state").status == 0
    assert same("a.state", "b.state")


def test_a_replay_can_be_cut_short_extended_and_added_to(shown):
    movie = (SOURCE, "--replay", MOVIE)
    assert shown("Presses", *movie) == (4, 2)
    assert shown("Presses", *movie, "--frames", 2) == (2, 1)
    assert shown("Presses", *movie, "--frames", 9) == (9, 2)
    assert shown("Presses", *movie, "--press", "A@2,B@3", "--poke", "Presses=10") == (4, 13)
    assert shown("Boots", RECORDING, "--poke", "Boots=10") == (8, 12)


def test_a_recording_plays_on_edited_source_and_a_state_does_not(command):
    source = Path(shutil.copy(SOURCE, "my game.asm"))
    command("run", source, "--press", "A@3", "--record", "a.recording", "--save-state", "a.state")
    source.write_text(source.read_text().replace("inc Presses", "dec Presses"))
    result = command("run", "a.recording", "--show", "Presses")
    assert result.err.startswith("warning: a.recording was made on another ROM")
    assert "Presses = 255" in result.out
    assert "a different build of my game" in command("run", "a.state").err


def test_the_way_to_a_jam_is_recorded(command):
    first = command("run", SOURCE, "--poke", "Done=2", "--record", "jam.recording")
    assert first.status == 1
    assert "jammed" in first.err
    assert command("run", "jam.recording") == first


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["doki", "--state", STATE], 1, "another ROM: 'counter', not 'doki'"),
        (["--state", RECORDING], 1, "is a recording, not a save state"),
        (["--replay", "missing.recording"], 1, "cannot read missing.recording"),
        (["--state", "."], 1, "it is a folder"),
        ([MOVIE], 1, "name the game, and give --replay"),
        (["--state", STATE, "--replay", RECORDING], 2, "one save state or one recording"),
        (["--frames", 1 << 40, "--record", "a.fm2"], 1, "cannot hold so long a run"),
        (["--frames", 1 << 40, "--record", "no/a.recording"], 1, "cannot write"),
        (["--frames", 1 << 40, "--save-state", "no/a.state"], 1, "cannot write"),
    ],
)
def test_a_mistake_is_named_before_the_run(command, arguments, status, cause):
    result = command("run", *arguments)
    assert (result.status, result.out) == (status, "")
    assert cause in result.err


def test_spins_in_the_terminal_can_be_recorded_and_replayed(command):
    played = python("-m", "nes6502", "play", "--record", "a.recording")
    assert "spin 10" in played.out
    assert played.out.endswith(command("run", "a.recording").out)


def test_the_window_hands_the_pad_over_and_records_the_reset_key(shown, tmp_path):
    path = tmp_path / "more.recording"
    with Desktop() as desktop:
        app = desktop.start("-c", WATCHED, "play", RECORDING, "--record", path).focus()
        app.wait_for(lambda: "frame 9 " in app.output, "the replay's end")
        app.tap("space")
        app.wait_for(lambda: "presses 22" in app.output, "the press")
        app.tap("p", "r", "r", "Escape")
        assert app.finish() == 0
    shown("Boots", path, "--save-state", "replayed.state")
    assert path.read_text().count('"reset"') == 3
    assert same("played.state", "replayed.state")
