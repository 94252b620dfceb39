"""`nes6502 search`."""

import json
from pathlib import Path

import pytest
from outside import outside
from pad_games import write_pad_game
from samples import FORMATS

import nes6502
from nes6502.debug import Debugger
from nes6502.lab.input_search.searcher import Searcher

A_LIFE = ("--inputs", "none,A", "--until", "[Lives] == 4")
PROOF = (
    "Proved: holding none or A on each frame, the soonest run to end a frame with [Lives] == 4"
    " true takes 8 frames.\n"
)


def test_it_gives_the_presses_and_a_recording(command):
    status, out, err = command("search", "doki", *A_LIFE, "--record", "a.recording")
    assert (status, out) == (0, f"{PROOF}Presses: A@3,A@5,A@7\n")
    assert err.endswith(f"debug a.recording --cycle {nes6502.load('a.recording').cycles - 1}\n")
    debugger, first = Debugger("a.recording"), nes6502.load("doki").frame
    debugger.seek(frame=first + 8)
    assert (debugger.last_frame, debugger.machine.mem["Lives"]) == (first + 8, 4)
    debugger.set_input(first + 3, "")
    debugger.seek(frame=first + 8)
    assert debugger.machine.mem["Lives"] == 3


def test_json_and_the_exit_status(command):
    status, out, err = command("search", "doki", *A_LIFE, "--json")
    found = {"found": True, "frames": 8, "exhaustive": True, "press": "A@3,A@5,A@7"}
    assert (status, json.loads(out), err) == (0, found, PROOF)
    Path("a.recording").write_text("earlier work")
    options = "--frames", 7, "--json", "--record", "a.recording"
    status, out, err = command("search", "doki", *A_LIFE, *options)
    none = {"found": False, "frames": None, "exhaustive": True, "press": None}
    assert (status, json.loads(out)) == (1, none)
    assert "was not written" in err and Path("a.recording").read_text() == "earlier work"


@pytest.mark.parametrize("name", ["a.recording", "a.fm2", "a.txt"])
def test_the_recording_has_the_input_before_the_search_too(command, name):
    status, out, err = command("search", "doki", "--press", "A@3", *A_LIFE, "--record", name)
    assert ("nes6502 debug" in err) == (name == "a.recording") != ("--replay" in err)
    assert status == 0 and "Presses: A@1,A@3\nFrames count from the end of your own input" in out
    assert out.endswith("To play both, add: --press A@5,A@7\n")
    assert nes6502.load("doki", replay=name).mem["Lives"] == 4


@pytest.mark.parametrize(
    "start", ["held-2.state", "from-held-state-2.recording", "failed-test-6.recording"]
)
def test_from_any_stored_start_the_recording_ends_in_the_machine_that_was_found(command, start):
    path, score = FORMATS / "boards" / start, " + ".join(f"[{at}]" for at in range(0x40))
    options = "--maximize", score, "--frames", 5, "--record", "a.recording", "--json"
    found = json.loads(command("search", path, "--inputs", "A,B", *options).out)
    expected = nes6502.load(path)
    for frame in range(found["frames"]):
        expected.run_frames(1, held_on(frame, found["press"]))
    replayed = nes6502.load("a.recording")
    assert replayed.save() == expected.save()
    assert replayed.evaluate(score) == found["best"]["score"]


def held_on(frame, presses):
    for press in presses.split(","):
        buttons, first, *end = press.replace("@", "-").split("-")
        if int(first) <= frame < (int(end[0]) if end else int(first) + 1):
            return buttons


def test_a_likely_slip_gets_a_warning(command):
    err = command("search", "--inputs", "A", "--until", "$4ED == 4", "--frames", 1).err
    assert "warning: $4ED == 4 cannot be true in any game" in err


def test_repeated_options_add_up(command):
    options = "--inputs", "none", "--inputs", "A", "--avoid", "frame == 9", "--avoid", "[0] > 254"
    status, out, _ = command("search", *options, "--until", "[Lives] > 3")
    assert status == 1
    assert "none or A on each frame, and keeping (frame == 9) || ([0] > 254) false" in out


def test_a_jam_is_reported_and_recorded(command):
    game = write_pad_game(Path("a.nes"), "lda Held\nand $20\nsta $21\nbeq +\ndb 2\n+ inc $20")
    options = "--inputs", "none,Left", "--until", "0", "--frames", 20, "--record", "a.recording"
    status, out, err = command("search", game, *options, "--json")
    jam = json.loads(out)["jam"]
    assert (status, jam["frames"], jam["press"]) == (1, 7, "Left@6")
    assert "Wrote the run that jams" in err
    assert jam["reason"] in command("run", "a.recording").err


def test_at_the_limit_of_memory_it_says_how_far_it_got(command):
    options = "--inputs", "none,A", "--until", "[Lives] == 8", "--memory", "2MB"
    status, out, _ = command("search", *options, "--json")
    found = json.loads(out)
    assert (status, found["exhaustive"], found["stopped"]) == (1, False, "memory")
    _, out, _ = command("search", *options)
    assert f"within {found['proved_frames']} of the 600 frames.\nTo get further" in out


def test_ctrl_c_keeps_the_best_run(command, monkeypatch):
    def step(searcher, *arguments, step=Searcher._step):
        if searcher.status.startswith("frame 15,"):
            raise KeyboardInterrupt
        step(searcher, *arguments)

    monkeypatch.setattr(Searcher, "_step", step)
    options = "--until", "[Lives] == 8", "--maximize", "[Lives]", "--record", "a.recording"
    status, out, _ = command("search", "--inputs", "none,A", *options)
    assert status == 130 and "15 of the 600 frames.\nThe best run scores 4, in 8 frames." in out
    assert nes6502.load("a.recording").mem["Lives"] == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--inputs", "A"], "say what to look for: --until"),
        (["--inputs", "A B", "--until", "0"], "--inputs: unknown button 'A B'"),
        ([*A_LIFE, "--record", "no/a.recording"], "cannot write"),
        ([*A_LIFE, "--poke", "Coins=1", "--record", "a.fm2"], "movie"),
    ],
)
def test_a_mistake_is_told_before_the_search(command, monkeypatch, options, message):
    monkeypatch.delattr(Searcher, "run")
    status, out, err = command("search", *options)
    assert (status, out) == (1, "") and message in err


def test_super_mario_bros_to_the_first_flagpole(command):
    game = outside("NES6502_SMB1", "the disassembly jakiki6/smb1-disasm") / "smb.asm"
    command("run", game, "--press", "Start@40", "--frames", 200, "--save-state", "level.state")
    status, *_ = command(
        *("search", "level.state", "--inputs", "Right+B,Right+B+A,none", "--every", 4),
        *("--maximize", "[Player_PageLoc] * 256 + [Player_X_Position]", "--width", 100),
        *("--avoid", "[GameEngineSubroutine] == 11 || [Player_Y_HighPos] > 1"),
        *("--frames", 1400, "--record", "a.recording"),
    )
    on_the_pole = "[GameEngineSubroutine] == 4 && frame < 1600"
    assert (status, command("run", "a.recording", "--until", on_the_pole).status) == (0, 0)


def test_three_cherries_in_super_mario_bros_2(command):
    game = outside("NES6502_SMB2", "the disassembly Xkeeper0/smb2") / "smb2.asm"
    start = "--press", "Start@120,A@300", "--poke", "GameMode=3@900"
    start += "--poke", "SlotMachineCoins=1@900"
    goal = "--inputs", "none,A", "--until", "[ExtraLives] == 3 + 5"
    assert command("search", game, *start, *goal, "--record", "a.recording").status == 0
    mem = nes6502.load("a.recording").mem
    icons = [mem[f"SlotMachineReelOrder{n + 1}RAM + [ObjectXLo + {6 + n}]"] for n in range(3)]
    assert (icons, mem["ExtraLives"]) == ([0, 0, 0], 8)
