import random

import pytest

from nes6502.lab import Skill
from nes6502.lab.trainer import LEVELS, Trainer
from nes6502.machine import game_of
from nes6502.replay.playback import Playback
from nes6502.ui.auto_player import AutoPlayer
from nes6502.ui.player import Recorder


def press_after(trainer, machine, frames):
    for _ in range(frames):
        trainer.run_frame(machine, 0)
    trainer.run_frame(machine, 0x80)


@pytest.mark.nes("smb2")
@pytest.mark.parametrize(
    ("frames", "verdict"),
    [
        (3, "Missed: 5.5 frames early."),
        (7, "Hit: 1.5 frames early."),
        (10, "Hit: 1.5 frames late."),
        (11 + 32, "Missed: 2.5 frames late."),
    ],
)
def test_each_press_is_judged(nes, frames, verdict):
    trainer = Trainer(nes)
    assert trainer.caption == "Step 1 of 6, 25% speed. Stop reel 1 on the cherry."
    press_after(trainer, nes, frames)
    assert trainer.caption.startswith(verdict)
    assert (nes.mem["SlotIcon"] == 6) == verdict.startswith("Hit")


@pytest.mark.nes("smb2")
def test_a_steady_player_climbs_every_step_for_free_and_learns_their_error(nes):
    trainer, chance, levels = Trainer(nes), random.Random(0), []
    worth = Skill(nes).expected
    while not trainer.finished:
        if "Stop reel" not in trainer.caption:
            trainer.run_frame(nes, 0)
            continue
        levels.append(trainer.level)
        reel = list(nes.mem.read("ReelState", 3)).index(1)
        while (nes.mem[f"SlotIcon+{reel}"], nes.mem[f"SlotCounter+{reel}"]) != ((7, 3, 6)[reel], 4):
            trainer.run_frame(nes, 0)
        press_after(trainer, nes, 5 + round(chance.gauss(0.5, 0.8 * trainer.speed)))
    assert levels == sorted(levels) and len(set(levels)) == len(LEVELS)
    assert nes.mem["Coins"] == 9 and 0.5 < trainer.sigma() < 1.2
    assert f"worth {worth(trainer.sigma()):.2f} Lives per coin" in trainer.caption


def test_the_window_s_autopilot_plays_on_into_a_new_purse(nes):
    playback = Playback.when_ready(game_of(nes))
    player = AutoPlayer(Recorder(playback), sigma=0, seed=0)
    while player.prizes.count < 12:
        player.run_frame(playback.machine, 0xFF)
    assert player.caption == "Autopilot, sigma 0: 5.00 Lives per coin over 12 spins"
    assert playback.machine.mem["Lives"] == 3 + 2 * 5
