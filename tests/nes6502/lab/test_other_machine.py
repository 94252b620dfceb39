"""The guide in docs/odds.md, step by step."""

import textwrap
from fractions import Fraction
from pathlib import Path

import pytest
from commands import in_this_process

import nes6502
import romkit
from nes6502.lab import Skill, autoplay, exact_odds
from nes6502.lab.trainer import Trainer
from nes6502.ui import NoDisplayError

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "fixtures" / "four_reels"
pytestmark = pytest.mark.nes(FOLDER / "four_reels.toml")


def test_the_guide_shows_the_fixture_s_description():
    guide = (ROOT / "docs" / "odds.md").read_text(encoding="utf-8")
    assert textwrap.indent((FOLDER / "four_reels.toml").read_text(), "   ") in guide


def test_its_odds(nes):
    odds = exact_odds(nes)
    assert odds.payouts == {0: 500, 1: 100, 5: 20, 50: 4, 100: 1}
    assert odds.expected == Fraction(4, 5)


def test_its_skill(nes):
    skill = Skill(nes)
    assert (skill.period, skill.expected(0), skill.expected(100)) == (15, 100, 0.8)
    assert [(aim.reel, aim.icon) for aim in skill.aims(1)] == [(n, "seven") for n in (3, 2, 1, 0)]
    assert autoplay(nes, 0, spins=5).mean == 100


def test_the_same_from_a_bare_rom_with_no_counter_or_icons(tmp_path):
    (tmp_path / "a.nes").write_bytes(romkit.assemble(FOLDER / "four_reels.asm").data)
    reels = "count=4, positions=5, state=0x300, position=0x304, payout=0x310, payout_size=2"
    (tmp_path / "a.toml").write_text(f'rom="a.nes"\nready="[$300]"\nreels={{{reels}, button="B"}}')
    assert Skill(nes6502.load(tmp_path / "a.toml")).expected(100) == 0.8


def test_the_trainer_asks_again_after_a_press_that_the_game_ignored(nes):
    trainer = Trainer(nes)
    nes.mem["WasDown"] = 1
    for pad in (0x40, 0, 0, 0x40):
        trainer.run_frame(nes, pad)
    assert nes.mem.read("Turning", 4) == b"\3\3\3\0"


def test_a_machine_of_one_reel(tmp_path):
    source = (FOLDER / "four_reels.asm").read_text().replace("ldx #3", "ldx #0")
    (tmp_path / "four_reels.asm").write_text(source)
    description = (FOLDER / "four_reels.toml").read_text().replace("count = 4", "count = 1")
    (tmp_path / "a.toml").write_text(description)
    machine = nes6502.load(tmp_path / "a.toml")
    odds, skill = exact_odds(machine), Skill(machine)
    assert odds.outcomes == 5 and skill.expected(100) == float(odds.expected) > 0
    assert autoplay(machine, 0, spins=3).mean == skill.expected(0) == max(odds.payouts)
    assert Trainer(machine).approach.aim.reel == 0


def test_the_terminal_shows_the_prizes_that_the_odds_count(nes, capsys, monkeypatch):
    def no_window(*_):
        raise NoDisplayError("there is no display")

    monkeypatch.setattr("nes6502.ui.play.show", no_window)
    strips = ",".join(["0"] * 20)
    out = in_this_process(
        capsys, "play", FOLDER / "four_reels.toml", "--poke", f"Strips={strips}"
    ).out
    nes.mem["Strips"] = bytes(20)
    assert exact_odds(nes).payouts == {50: 625}
    assert out.count("+50 Credits") == 10
