"""`nes6502 play --auto` and `nes6502 play --train`."""

import random

from nes6502.cli.odds_report import describe_play
from nes6502.cli.output import say_no_window
from nes6502.cli.waiting import progress
from nes6502.lab import Skill, autoplay
from nes6502.lab.trainer import Trainer
from nes6502.machine import Machine
from nes6502.probes.reels import ReelView
from nes6502.ui import NoDisplayError
from nes6502.ui.auto_player import AutoPlayer
from nes6502.ui.play import play
from nes6502.ui.player import Recorder
from romkit.commandline import echo

_USUAL_JITTER = 2.0
_SPINS_WITH_NO_WINDOW = 500


def watch(recorder: Recorder, jitter: float | None) -> None:
    machine, sigma = recorder.playback.machine, _USUAL_JITTER if jitter is None else jitter
    prize = ReelView(machine).prize_name
    with progress("Trying every press") as report:
        exact = Skill(machine, report).expected(sigma)
    player = AutoPlayer(recorder, sigma, random.getrandbits(64))
    try:
        play(machine, player, recorder)
        played = player.prizes.estimate()
    except NoDisplayError as error:
        say_no_window(error)
        with progress("Playing") as report:
            played = autoplay(machine, sigma, _SPINS_WITH_NO_WINDOW, report=report)
    if played.freedom >= 0:
        echo(describe_play(played, prize))
    echo(f"With a timing error of {sigma:g} frames, the exact figure is {exact:.4f}.")


def train(machine: Machine) -> None:
    trainer = Trainer(machine)
    play(machine, trainer)
    hits = sum(press.hit for press in trainer.presses)
    echo(f"You hit {hits} of {len(trainer.presses)} and reached step {trainer.level + 1}.")
    echo(trainer.summary())
