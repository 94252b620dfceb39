"""Files that a release saved, with the RAM that they reached in it 300 frames on."""

import json
import shutil
from functools import cache

import pytest
from commands import in_this_process
from samples import FORMATS

import nes6502
from nes6502.debug import Debugger
from nes6502.lab import read_report, run_experiment
from nes6502.program import description, game

LATER = json.loads((FORMATS / "300-frames-later.json").read_text())


def test_every_sample_is_listed():
    files = (path for folder in ("games", "mappers") for path in (FORMATS / folder).iterdir())
    stored = [path for path in files if path.suffix in (".state", ".recording")]
    assert {path.relative_to(FORMATS).as_posix() for path in stored} == set(LATER)


@pytest.mark.parametrize("name", LATER)
def test_a_sample_reaches_the_ram_that_it_did(name, capsys):
    def run(*options):
        status, out, err = in_this_process(capsys, "run", FORMATS / name, "--json", *options)
        assert status == 0, err
        return json.loads(out)

    frames = LATER[name]["frame"] - run("--frames", 0)["frame"]
    assert (
        bytes(run("--frames", frames, "--show", "0:2048")["shown"]["0"]).hex() == LATER[name]["ram"]
    )


@pytest.mark.parametrize(
    ("experiment", "database", "trials"),
    [
        (FORMATS / "experiment-1.toml", "experiment-1-two-trials.sqlite", 2),
        (FORMATS / "mappers/experiment-1.toml", "mappers/experiment-1.sqlite", 2),
    ],
)
def test_a_database_takes_more_trials(tmp_path, experiment, database, trials):
    path = shutil.copy(FORMATS / database, tmp_path)
    assert read_report(path).findings[0].estimate.freedom < trials
    carried_on = run_experiment(experiment, path, trials=trials + 1)
    assert carried_on == run_experiment(experiment, tmp_path / "new.sqlite", trials=trials + 1)


@pytest.fixture
def edit_doki(tmp_path, monkeypatch):
    """Gives a function that does what a later release might: new code, names and description."""

    def edit():
        games = shutil.copytree(description._FOLDER, tmp_path / "games")
        for path in [*games.rglob("*.asm"), games / "doki.toml"]:
            path.write_text(path.read_text().replace("Coins", "Purse"))
        with (games / "bonus_chance" / "payout.asm").open("a") as file:
            file.write("nop\n")
        monkeypatch.setattr(description, "_FOLDER", games)
        monkeypatch.setattr(game, "_open_built_in", cache(game._open_built_in.__wrapped__))
        assert "Coins" not in nes6502.load("doki").symbols

    return edit


@pytest.mark.filterwarnings("always")
@pytest.mark.parametrize("kind", ["state", "recording"])
@pytest.mark.parametrize("is_today_s", [False, True])
def test_a_built_in_game_s_files_outlive_an_edit(edit_doki, tmp_path, capsys, kind, is_today_s):
    path = FORMATS / "games" / f"doki-1.{kind}"
    option, again = "--state" if kind == "state" else "--replay", tmp_path / "again.state"
    if is_today_s:
        output = "--save-state" if kind == "state" else "--record"
        in_this_process(capsys, "run", path, output, path := tmp_path / f"a.{kind}")
    before = in_this_process(capsys, "run", path)
    assert "Coins = " in before.out
    edit_doki()
    for arguments in ([path], ["doki", option, path, "--save-state", again]):
        after = in_this_process(capsys, "run", *arguments)
        assert after.out == before.out
        assert "another release's doki" in after.err
    assert in_this_process(capsys, "run", again, "--frames", 0).out == before.out
    debugger = Debugger("doki")
    with pytest.warns(match="another release"):
        getattr(debugger, f"load_{kind}")(path)
    assert "Coins" in debugger.machine.symbols
