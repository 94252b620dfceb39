"""`nes.assert_never`."""

import re
from pathlib import Path

import pytest
from commands import in_this_process
from pad_games import pad_game
from passages import blocks
from shown_names import PAGES

import nes6502
from nes6502.lab.input_search.searcher import Searcher
from nes6502.testing import Workbench


def test_it_passes_on_a_proof_and_leaves_the_machine_as_it_was(nes):
    before = nes.save()
    nes.assert_never("[Lives] > 3", inputs=["", "A"], frames=7)
    assert nes.save() == before


def test_a_failure_opens_the_debugger_on_the_shortest_input(pytester):
    pytester.makepyfile(
        "def test_it(nes):\n"
        "    nes.mem['Lives'] = 254\n"
        "    nes.run(5000)\n"
        "    nes.assert_never('[Lives] == 255', inputs='A,none')\n"
    )
    result = pytester.runpytest_inprocess("-p", "no:xdist")
    result.stdout.fnmatch_lines(
        ["E*Error: [[]Lives] == 255 can come true", "E*Presses: A@3,A@5,A@7"]
    )
    [path] = re.findall(r"To look inside: nes6502 debug (.*\.recording)", result.stdout.str())
    machine = nes6502.load(path)
    assert (machine.mem["Lives"], machine.frame) == (255, nes6502.load("doki").frame + 8)


def test_it_finds_the_bug_that_the_docs_plant_in_the_starter(pytester, capsys):
    page = PAGES["search.md"]
    in_this_process(capsys, "new", "lucky")
    Path("lucky/test_purse.py").write_text(re.search(r"test_purse.py\n(.*?)```", page, re.S)[1])
    [line] = blocks(page, "diff")
    rules = Path("lucky/rules.asm")
    rules.write_text(rules.read_text().replace(line.removeprefix("-"), ""))
    result = pytester.runpytest_inprocess("-p", "no:xdist", Path("lucky").resolve())
    result.assert_outcomes(passed=4, failed=1)
    [report] = [block for block in blocks(page, "") if block.startswith("AssertionError")]
    assert all(each in result.stdout.str() for each in report.splitlines())
    [path] = re.findall(r"To look inside: nes6502 debug (.*\.recording)", result.stdout.str())
    trail = in_this_process(capsys, "why", path, "Coins").out
    assert re.search(r"Coins = 0\n  sta Coins.*\n  adc Coins", trail)


def test_a_search_that_cannot_finish_fails_and_says_why(nes):
    with pytest.raises(AssertionError, match=r"did not finish\nThe search ran out of memory"):
        nes.assert_never("[Lives] == 0", inputs="none,A", memory="2MB")


def test_a_jam_fails_it():
    game = pad_game("bit Held\nbpl +\nOops: db 2\n+")
    (nes := Workbench(game.game)).become(game)
    with pytest.raises(AssertionError, match=r"the CPU can jam(.*\n)*Its presses: A@0$"):
        nes.assert_never("[V0]", inputs="none,A", frames=3)
    assert nes.regs.pc == nes.symbols["Oops"]


def test_what_is_true_at_the_start_fails_it_even_if_no_frame_ends_so(nes):
    with pytest.raises(AssertionError, match="is true already"):
        nes.assert_never("[SlotCounter] == 3", inputs="none", frames=2)


@pytest.mark.parametrize(
    ("condition", "avoid", "reason"),
    [
        ("[Lives] > 255", None, "cannot be true in any game"),
        ("pc == CheckStopReels", None, "tested only as each frame ends"),
        ("[Lives] > 3", "[Coins] < 100", "< 100 is true already"),
    ],
)
def test_a_proof_that_would_mean_nothing_fails_it(nes, condition, avoid, reason):
    with pytest.raises(AssertionError, match=reason):
        nes.assert_never(condition, inputs="none,A", frames=9, avoid=avoid)


def test_a_jam_that_is_poked_over_a_routine_shows_whether_any_input_reaches_it():
    game = pad_game("bit Held\nbpl +\nSecret: nop\n+")
    (nes := Workbench(game.game)).become(game)
    nes.mem["Secret"] = 2
    nes.assert_never("0", inputs="none,B", frames=3)
    with pytest.raises(AssertionError, match=r"the CPU can jam(.*\n)*Its presses: A@0$"):
        nes.assert_never("0", inputs="none,A", frames=3)


def test_it_refuses_a_machine_with_python_in_a_routine_s_place(nes):
    nes.skip("ProcessSlots")
    with pytest.raises(nes6502.Error, match="a search cannot keep what skip"):
        nes.assert_never("[Lives] > 3", inputs="A", frames=2)


def test_ctrl_c_stops_the_tests(nes, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Searcher, "_step", interrupt)
    with pytest.raises(KeyboardInterrupt, match="was interrupted"):
        nes.assert_never("[Lives] > 3", inputs="A")
