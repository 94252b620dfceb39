import csv
import shutil
import sqlite3
import threading
from concurrent.futures import CancelledError
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import nes6502
from nes6502.debug import Debugger
from nes6502.lab import read_report, run_experiment
from nes6502.lab.experiments import database, runner
from nes6502.lab.experiments.fingerprint import fingerprint, release_fingerprint
from nes6502.lab.experiments.plan import read_plan
from nes6502.lab.experiments.trials import run_trial
from nes6502.lab.survey import Survey

FORMATS = Path(__file__).parents[3] / "fixtures" / "formats"
IDLE = """
trials = 3
frames = 4
sample = ["[Lives]"]
result = ["[Coins]"]
"""
NOISY = """
trials = 3
frames = 500
every = 50
sample = ["[Lives]"]
result = { luck = "[$700]" }
randomize = { "$700" = 1 }
[[conditions]]
name = "=1+1'; DROP TABLE samples; -- [red]$\\\\x$"
player = "autopilot"
"""


@pytest.fixture
def run(tmp_path):
    def run(text, database="a.sqlite", **options):
        (tmp_path / "a.toml").write_text(text)
        return run_experiment(tmp_path / "a.toml", tmp_path / database, **options)

    return run


def rows(report, table):
    with closing(sqlite3.connect(report.database)) as db:
        return db.execute(f"SELECT * FROM {table}").fetchall()


def means(report):
    return {(each.group, each.condition): each.estimate.mean for each in report.findings}


def test_two_runs_that_both_find_the_database_empty_both_work(run, monkeypatch):
    create, reports = database._create, []

    def after_another_run(db, plan):
        monkeypatch.setattr(database, "_create", create)
        reports.append(run(IDLE))
        create(db, plan)

    monkeypatch.setattr(database, "_create", after_another_run)
    report = run(IDLE)
    assert report.findings == reports[0].findings
    assert (len(rows(report, "experiment")), len(rows(report, "trials"))) == (1, 3)


def test_the_database_is_free_for_another_run_while_trials_are_under_way(run, tmp_path):
    seen = []

    def write_as_another_run(done, _total):
        with closing(sqlite3.connect(tmp_path / "a.sqlite", timeout=0)) as db:
            db.execute("BEGIN EXCLUSIVE")
        seen.append(done)

    run(IDLE, report=write_as_another_run)
    assert seen[-1] == 3


def test_band_s_rubber_band_and_its_first_spin(tmp_path):
    report = run_experiment("band", tmp_path / "a.sqlite")
    assert means(report) == {
        (coins, name): 3 if coins == 9 else frames
        for coins in range(10)
        for name, frames in (("ahead (9 lives)", 3), ("behind (2 lives)", 5))
    }
    assert [each.difference.mean for each in report.findings[1::2]] == [2] * 9 + [0]
    assert all(ended for *_, ended in rows(report, "trials"))


def test_a_sweep_of_a_frozen_byte_finds_the_threshold(run):
    report = run("""
        game = "band"
        trials = 1
        until = "[Coins] == 8"
        result = ["[FramesPerIcon]"]
        [[conditions]]
        poke = { SlotIcon = [6, 2, 5], ReelState = [0, 0, 0] }
        sweep = { Lives = [4, "$5"] }
        freeze = ["Lives"]
    """)
    assert means(report) == {(None, "Lives=4"): 5, (None, "Lives=5"): 3}
    assert [frames for _, _, frames, _ in rows(report, "trials")] == [161, 161]


def test_a_recording_plays(run, tmp_path):
    debugger = Debugger("doki")
    for wait in (8, 15, 19):
        debugger.run_frames(wait)
        debugger.run_frames(1, hold="A")
    debugger.poke("Coins", 50)
    debugger.save_recording(tmp_path / "a.recording")
    text = (
        'frames = 60\nresult = ["[Lives] + [Coins]"]\nconditions = [{}, {player = "a.recording"}]'
    )
    assert means(run(text)) == {(None, "condition 1"): 3 + 9, (None, "condition 2"): 8 + 50}


def test_the_seed_fixes_the_result_whatever_runs_it(run):
    from distributed import Client

    alone = run(NOISY, workers=1)
    with Client(
        processes=True, n_workers=1, threads_per_worker=2, dashboard_address=None, host="127.0.0.1"
    ) as client:
        on_dask = run(NOISY, "dask.sqlite", executor=client.get_executor())
    for other in (run(NOISY, "b.sqlite", workers=3), on_dask):
        assert other == alone and rows(other, "samples") == rows(alone, "samples")
    assert run(NOISY, "c.sqlite", seed=1) != alone


def test_an_interrupted_run_carries_on(run, monkeypatch):
    def interrupt(done, total):
        if done >= 7:
            raise KeyboardInterrupt

    text = 'trials = 40\nframes = 30\nsample = ["[$700]"]\nrandomize = { "$700" = 1 }'
    whole = run(text, "whole.sqlite")
    with pytest.raises(KeyboardInterrupt):
        run(text, workers=1, report=interrupt)
    ran, run_trial = [], runner.run_trial
    monkeypatch.setattr(runner, "run_trial", lambda *args: ran.append(1) or run_trial(*args))
    assert run(text) == whole and 20 < len(ran) <= 33
    with pytest.raises(nes6502.Error, match="holds another experiment"):
        run(text, seed=5)


def test_names_stay_text(run, tmp_path):
    report = run(NOISY, trials=2)
    report.write_csv(tmp_path / "a.csv")
    report.plot(tmp_path / "a.png")
    with (tmp_path / "a.csv").open(newline="") as file:
        table = list(csv.DictReader(file))
    assert len(table) == 2 * 11 and table[0]["condition"] == "'" + report.findings[0].condition
    assert (table[0]["frame"], table[0]["measure"], table[0]["value"]) == ("50", "[Lives]", "3")
    assert Image.open(tmp_path / "a.png").width > 800


def test_the_released_samples_open(tmp_path):
    stored = read_report(shutil.copy(FORMATS / "experiment-1.sqlite", tmp_path))
    again = run_experiment(FORMATS / "experiment-1.toml", tmp_path / "a.sqlite")
    assert stored.title == again.title == "A sample experiment"
    assert means(stored) == means(again) and len(stored.findings) > 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("trails = 3", "unknown key 'trails'; did you mean trials"),
        ('trials = "3"', "trials must be a whole number"),
        ('game = "bnad"', "game: .*did you mean band"),
        ('until = "[Coin]"', "until: unknown symbol 'Coin'; did you mean Coins"),
        ("conditions = [{freze = []}]", r"conditions\[0\].freze'; did you mean freeze"),
        (
            "conditions = [{poke = {Livs = 1}}]",
            r"conditions\[0\]: poke: Livs: .*did you mean Lives",
        ),
        ("conditions = [{sweep = {Lives = [256]}}]", "sweep: Lives: a byte must be"),
        ('conditions = [{freeze = ["Reset"]}]', "not RAM"),
        ('conditions = [{player = "autopilto"}]', "did you mean autopilot"),
        ('conditions = [{name = "a"}, {name = "a"}]', "used twice"),
        ("conditions = [{poke = {ProcessSlots = 2}}]", r"condition 1, trial \d+: the CPU jammed"),
        ("frames = 9_000_000", "limit is 2,000,000"),
    ],
)
def test_mistakes(run, text, message):
    with pytest.raises(nes6502.Error, match=message):
        run(f'sample = ["x"]\n{text}')


def test_another_kind_of_file_is_not_overwritten(run, tmp_path):
    (tmp_path / "a.sqlite").write_text("my notes, " * 100)
    with pytest.raises(nes6502.Error, match="not a database"):
        run('sample = ["x"]')
    assert (tmp_path / "a.sqlite").read_text() == "my notes, " * 100


def test_a_file_s_name_need_not_be_utf_8(tmp_path):
    try:
        (path := tmp_path / "caf\udce9.toml").write_text('frames = 2\nsample = ["[Lives]"]')
    except (OSError, UnicodeError):
        pytest.skip("this file system has no such names")
    report = run_experiment(path, tmp_path / "a.sqlite")
    report.plot(tmp_path / "a.png")
    assert report.title == "caf\N{REPLACEMENT CHARACTER}"


def test_the_repr_holds_the_first_findings(run):
    assert repr(run(IDLE)).splitlines() == [
        "<ExperimentReport 'a'",
        "  condition 1: [Lives] = 3.000 +/- 0.000",
        "  condition 1: [Coins] = 9.000 +/- 0.000>",
    ]
    text = 'trials = 1\nframes = 9\nsample = ["[Lives]"]\ngroup_by = "frame % 9"'
    assert repr(run(text, "b.sqlite")).splitlines()[-2:] == [
        "  condition 1, when frame % 9 is 5: [Lives] = 3.000",
        "  ... and 3 more in .findings>",
    ]


def test_a_new_title_keeps_the_trials_and_shows(run):
    before = run(IDLE)
    after = run('title = "Second thoughts"' + IDLE)
    assert (after.title, after.findings) == ("Second thoughts", before.findings)


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM experiment",
        "DELETE FROM conditions",
        "DELETE FROM measures WHERE id = 0",
        "UPDATE measures SET name = NULL",
        "UPDATE samples SET value = NULL",
        "UPDATE samples SET grouping = 'x' WHERE trial = 1",
        "PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = 'CREATE ' || x'ff'",
    ],
)
def test_a_damaged_database_is_refused(run, damage):
    path = run(IDLE).database
    with closing(sqlite3.connect(path)) as db:
        db.executescript(damage)
    with pytest.raises(nes6502.Error, match=r"a\.sqlite.* damaged"):
        read_report(path)


def test_the_csv_leaves_out_a_trial_that_was_cut_short(run, tmp_path):
    report = run(IDLE)
    with closing(sqlite3.connect(report.database)) as db:
        db.executescript("DELETE FROM trials WHERE trial > 1")
    report.write_csv(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="") as file:
        assert {row["trial"] for row in csv.DictReader(file)} == {"1", "2"}


@pytest.mark.parametrize("text", [NOISY, NOISY.replace("randomize", "# ")])
def test_a_trial_stops_in_the_middle_of_the_autopilot_s_search(tmp_path, monkeypatch, text):
    (tmp_path / "a.toml").write_text(text)
    stop, searched, expand = threading.Event(), [], Survey._expand

    def interrupted(*arguments):
        searched.append(stop.set())
        return expand(*arguments)

    monkeypatch.setattr(Survey, "_expand", interrupted)
    with pytest.raises(CancelledError):
        run_trial(read_plan(tmp_path / "a.toml"), 0, 0, stop)
    assert len(searched) == 1


def test_a_cache_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "file")
    with pytest.raises(nes6502.Error, match=r"cannot write .*band.*\.sqlite"):
        run_experiment("band")


def test_the_default_database_is_another_once_our_code_changes(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path)
    (path := tmp_path / "a.toml").write_text(IDLE)
    first, named = run_experiment(path), run_experiment(path, tmp_path / "named.sqlite")
    assert run_experiment(path).database == first.database
    package = shutil.copytree(Path(nes6502.__file__).parent, tmp_path / "copy")
    with (package / "core" / "cpu.py").open("a") as file:
        file.write("# edited")
    monkeypatch.setattr(nes6502, "__file__", package / "__init__.py")
    monkeypatch.setattr(runner, "release_fingerprint", release_fingerprint.__wrapped__)
    assert run_experiment(path).database != first.database
    assert run_experiment(path, named.database, trials=4).findings[0].estimate.freedom == 3


def test_the_fingerprint_is_of_values_and_so_stays_for_good():
    assert fingerprint(read_plan(FORMATS / "mappers" / "experiment-1.toml")).startswith(
        "d61d1aca37fdd975"
    )


def test_numpy_s_numbers_do_as_trials_and_seed(run):
    report = run(NOISY, trials=np.int64(2), seed=np.uint8(3), workers=np.int32(1))
    assert report == run(NOISY, "b.sqlite", trials=2, seed=3)
    assert read_report(report.database, np.int64(1)).findings[0].estimate.freedom == 0


def test_too_many_groups_are_refused_after_the_first_trial(run):
    done = []
    text = 'trials = 50\nframes = 1100\nsample = ["[Lives]"]\ngroup_by = "frame"'
    with pytest.raises(nes6502.Error, match="too many to group by"):
        run(text, workers=1, report=lambda count, _: done.append(count))
    assert not any(done)


def test_a_trial_looks_out_for_ctrl_c_at_least_every_two_hundred_frames(tmp_path):
    (tmp_path / "a.toml").write_text('frames = 5000\nresult = ["frame"]')
    looks = []
    run_trial(read_plan(tmp_path / "a.toml"), 0, 0, SimpleNamespace(is_set=lambda: looks.append(1)))
    assert len(looks) > 25


@pytest.mark.parametrize("name", ["a?b#c%20.sqlite", ":memory:"])
def test_a_database_s_name_is_no_uri(run, tmp_path, monkeypatch, name):
    """SQLite refuses a URI with a host, which is what a Windows share's path makes."""
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, timeout: connect(Path(path)))  # no `uri=`
    assert run(IDLE, name) == read_report(tmp_path / name)
