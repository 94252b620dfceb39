import ctypes
import re

import pytest
from commands import in_this_process

import nes6502
from nes6502.benchmark import cartridges, measure
from nes6502.benchmark.comparison import Comparison, Ranked, Row
from nes6502.benchmark.libretro import Core, debian_nestopia
from nes6502.program.opening import open_game


def test_the_benchmark_prints_ratios(capsys):
    pytest.importorskip("cynes")
    status, out, _ = in_this_process(capsys, "bench", "states", "--rounds", "1")
    assert status == 0 and len(re.findall(r"mapper \d +[\d.]+ µs +cynes: [\d.]+ +[\d.]+", out)) == 5


needs_nestopia = pytest.mark.skipif(not debian_nestopia(), reason="needs libretro-nestopia")


@needs_nestopia
def test_a_folder_of_roms_is_run_beside_a_core(tmp_path, monkeypatch):
    monkeypatch.setattr(cartridges, "_FRAMES_A_HOLD", 1)
    monkeypatch.setattr(cartridges, "_SWITCHING_MAPPERS", (2,))
    (tmp_path / "Good.NES").write_bytes(open_game("doki").image)
    (tmp_path / "bad.nes").write_bytes(b"NES")
    with pytest.warns(RuntimeWarning, match="leaving out bad.nes"):
        rows = measure(["cartridges"], 1, lambda *_: None, roms=tmp_path)
    cells = {row.cells()[0]: row.cells()[2] for row in rows}
    assert cells["worst: Good"].startswith("Nestopia, which draws: ")
    assert cells["median: Good, watched, untranslated"].startswith("Nestopia: ")


@needs_nestopia
def test_a_core_is_told_to_skip_only_in_unwatched_rows(tmp_path):
    (rom := tmp_path / "doki.nes").write_bytes(open_game("doki").image)
    core, answer, answers = Core(debian_nestopia(), tmp_path), ctypes.c_int(), []
    for is_watched in (True, False):
        with core.playing(rom, is_watched):
            assert core._answer(0x1002F, ctypes.addressof(answer))
        answers.append(answer.value & 3)
    assert answers == [3, 0]


def test_the_crowd_runs_thousands_of_different_instructions_a_frame(tmp_path):
    machine, logs = nes6502.load(cartridges._build("crowd", tmp_path / "a.nes", 0)), []
    machine.run_frames(30, "Right")
    with machine.console.logging(steps=logs.append):
        machine.run_frames(1, "Right")
    assert len({pc for log in logs for pc in log["pc"].tolist()}) > 2000


def test_a_ranked_line_goes_by_the_ratio():
    rows = {
        Comparison(name, "", float, "", float): figures
        for name, figures in {"a": (9, 9), "b": (2, 1), "c": (30, 10)}.items()
    }
    picked = (Ranked("x", list(rows), rank).pick(lambda c: Row(c, *rows[c])) for rank in (0, 0.5))
    assert [row.cells()[0] for row in picked] == ["x: a", "x: b"]


def test_a_file_that_is_no_core_is_refused(capsys):
    status, _, err = in_this_process(capsys, "bench", "--core", __file__)
    assert status == 1 and "is not a libretro core" in err


@pytest.mark.parametrize("mapper", cartridges._SWITCHING_MAPPERS)
def test_the_switching_loop_reads_four_banks(tmp_path, mapper):
    machine, seen = nes6502.load(cartridges._build("switching", tmp_path / "a.nes", mapper)), set()
    machine.run_frames(20)
    for _ in range(40):
        machine.run(23)
        seen.add(machine.mem[0x8000])
    assert len(seen) == 4
