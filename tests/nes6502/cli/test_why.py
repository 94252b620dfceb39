import json

import pytest
from commands import in_this_process

WIN = ("--press", "A@8,A@24,A@44")


def test_the_json_has_the_fixed_fields(capsys):
    answer = json.loads(in_this_process(capsys, "why", "Lives", *WIN, "--json").out)
    assert (answer["value"], answer["complete"]) == (8, True)
    assert answer["steps"][0].keys() == {"frame", "cycle", "pc", "instruction", "value"}
    assert {"kind": "rom", "offset": 0x42D, "through": "value"} in answer["sources"]
    cycles = [step["cycle"] for step in answer["steps"]]
    assert cycles == sorted(cycles, reverse=True)


def test_it_runs_as_run_does(capsys, tmp_path):
    in_this_process(capsys, "run", *WIN, "--record", path := tmp_path / "win.recording")
    assert in_this_process(capsys, "why", path, "Lives").out.startswith("Lives = 8")
    out = in_this_process(capsys, "why", path, "a", "--until", "[Prize] == 5").out
    assert out.startswith("A = 0") and "ReelOrder" in out


def test_a_long_trail_says_how_to_see_more(capsys):
    _, short, err = in_this_process(capsys, "why", "Lives", *WIN, "--branches")
    _, whole, _ = in_this_process(capsys, "why", "Lives", *WIN, "--branches", "--limit", 300)
    assert "--limit 300" in err and 3 * short.count("\n") < whole.count("\n")
    assert "cut off" in in_this_process(capsys, "why", "Lives", *WIN, "--limit", 2).err


def test_it_explains_a_game_that_has_jammed(capsys):
    status, out, err = in_this_process(capsys, "why", "doki", "Buttons", "--poke", "ProcessSlots=2")
    assert status == 0 and "jam" in err and "JOY1" in out


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ((), 2, "say what to explain"),
        (("doki",), 2, "say what to explain"),
        (("doki", "Lives", "--pixel", "1,1"), 2, "no KEY"),
        (("--pixel", "1"), 2, "X,Y"),
        (("--pixel", "256,1"), 1, "255"),
        (("doki", "Livez", "--frames", "999999999"), 1, "Lives"),
    ],
)
def test_a_mistake(capsys, arguments, status, words):
    outcome = in_this_process(capsys, "why", *arguments)
    assert outcome.status == status and words in outcome.err
