"""Slips on the command line, and odd values in files, lose nothing and get a plain answer."""

import json
import shutil
from pathlib import Path

import pytest
from ca65 import PROJECT
from samples import SOURCE


@pytest.mark.parametrize("option", ["--trace", "--save-state", "--record"])
def test_an_output_does_not_replace_the_source(command, option):
    shutil.copy(SOURCE, "game.asm")
    status, _, err = command("run", "game.asm", option, "game.asm")
    assert status == 1 and "game.asm is one of the files to read" in err
    assert Path("game.asm").read_bytes() == SOURCE.read_bytes()


def test_csv_does_not_replace_the_experiment(command):
    Path("a.toml").write_text("frames = 1")
    assert command("experiment", "a.toml", "--csv", "a.toml").status == 1
    assert Path("a.toml").read_text() == "frames = 1"


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("doki", 2, "nes6502 play doki"),
        ("game.nes", 2, "nes6502 play game.nes"),
        ("run --press A@60", 0, "ends after 60 frames, before the press at 60"),
        ("run --show x", 1, "x is a register"),
        ("run --poke PC=3", 1, "PC is a register"),
        ("run --screenshot a.jpg", 2, "should end in .png"),
        ("odds --plot a.svg", 2, "should end in .png"),
        ("run --trace a --save-state a", 1, "the same file"),
    ],
)
def test_a_slip_is_explained(command, line, status, words):
    outcome = command(*line.split())
    assert outcome.status == status and words in outcome.err


def test_source_for_ca65_is_recognised(command):
    assert "build it with ca65" in command("run", PROJECT / "score.s").err


@pytest.mark.parametrize("value", ["0x" + "f" * 5000, f"[{'9' * 400}]"], ids=["hex", "in a list"])
def test_a_huge_number_in_toml(command, value):
    Path("a.toml").write_text(f'base = "doki"\nready_frames = {value}')
    status, _, err = command("run", "a.toml")
    assert status == 1 and "a.toml" in err and "more than 64 bits" in err


def test_a_title_in_latin_1(command):
    Path("a.toml").write_bytes(b'title = "caf\xe9"\nframes = 1\nresult = ["[Lives]"]')
    out = command("experiment", "a.toml", "--database", "a.sqlite", "--json").out
    assert json.loads(out)["title"] == "caf\ufffd"


@pytest.mark.parametrize(("option", "name"), [("--save-state", "a.state"), ("--record", "a.json")])
def test_odds_start_where_a_file_ends(command, option, name):
    command("run", "doki", "--frames", 5, "--poke", "ReelOrder=0,0,0,0,0,0,0,0", option, name)
    # Reel 1 is all cherries, and the others have one in eight.
    payouts = json.loads(command("odds", name, "--json").out)["payouts"]
    assert payouts == {"1": 448, "2": 56, "5": 8}


def test_a_state_finds_a_game_with_a_wide_space_in_its_name(command):
    shutil.copy(SOURCE, "my\u3000game.asm")
    first = command("run", "my\u3000game.asm", "--save-state", "a.state")
    assert command("run", "a.state", "--frames", 0) == first and first.status == 0


def test_an_address_past_the_end_names_its_key(command):
    Path("a.toml").write_text('base = "doki"\nreels.state = 70000')
    assert "a.toml: reels.state: it must be from 0 to $FFFF" in command("odds", "a.toml").err
