import random

import pytest

from nes6502.lab import Skill
from nes6502.lab.trainer import LEVELS, Trainer


def press_after(trainer, machine, frames):
    for _ in range(frames):
        trainer.run_frame(machine, 0)
    trainer.run_frame(machine, 0x80)


@pytest.mark.nes("smb2")
@pytest.mark.parametrize(
    ("frames", "verdict"),
    [
        (3, "Too early, by 366 ms."),
        (7, "Got it! Just 100 ms early."),
        (8, "Perfect!"),
        (10, "Got it! Just 100 ms late."),
        (11 + 32, "Too late, by 166 ms."),
    ],
)
def test_each_press_is_judged(nes, frames, verdict):
    trainer = Trainer(nes)
    approach = trainer.approach
    assert (approach.aim.reel, approach.aim.icon, trainer.progress) == (0, "cherry", (0, 4))
    assert [position for position, _ in approach.faces] == [3, 2, 1, 0, 7, 6, 5, 4]
    assert approach.hint() == "First comes the snifit, then the veggie. Then press on the cherry!"
    press_after(trainer, nes, frames)
    [press] = trainer.presses
    assert press.verdict() == verdict
    assert (nes.mem["SlotIcon"] == 6) == press.hit == (not verdict.startswith("Too"))
    assert trainer.progress == (press.hit, 4)


@pytest.mark.nes("smb2")
def test_a_steady_player_climbs_every_step_for_free_and_learns_their_error(nes):
    trainer, chance, levels = Trainer(nes), random.Random(0), []
    worth = Skill(nes).expected
    while not trainer.finished:
        if not trainer.wants_a_press:
            trainer.run_frame(nes, 0)
            continue
        levels.append(trainer.level)
        assert "per coin" not in trainer.summary()
        reel = list(nes.mem.read("ReelState", 3)).index(1)
        while (nes.mem[f"SlotIcon+{reel}"], nes.mem[f"SlotCounter+{reel}"]) != ((7, 3, 6)[reel], 4):
            trainer.run_frame(nes, 0)
        press_after(trainer, nes, 5 + round(chance.gauss(0.5, 0.8 * trainer.speed)))
    assert levels == sorted(levels) and len(set(levels)) == len(LEVELS)
    assert nes.mem["Coins"] == 9 and 0.5 < trainer.sigma() < 1.2
    summary = trainer.summary()
    assert f"wins {worth(trainer.sigma()):.2f} Lives per coin" in summary
    assert summary.index(f"{trainer.sigma() * 16.639:.0f} ms") < summary.index("sigma")
