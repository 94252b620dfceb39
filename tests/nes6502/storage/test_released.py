"""Files that a release saved, with the RAM that they reached in it 300 frames on."""

import json
import shutil

import pytest
from commands import in_this_process
from samples import FORMATS

from nes6502.lab import read_report, run_experiment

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
        (FORMATS / "experiment-1.toml", "experiment-1.sqlite", 3),
        (FORMATS / "mappers/experiment-1.toml", "mappers/experiment-1.sqlite", 2),
    ],
)
def test_a_database_takes_more_trials(tmp_path, experiment, database, trials):
    path = shutil.copy(FORMATS / database, tmp_path)
    assert read_report(path).findings[0].estimate.freedom < trials
    carried_on = run_experiment(experiment, path, trials=trials + 1)
    assert carried_on == run_experiment(experiment, tmp_path / "new.sqlite", trials=trials + 1)
