"""`nes6502 play`."""

import random
from typing import TYPE_CHECKING

import click

from nes6502.cli.common import GAME_HELP, game_argument, open_machine, poke_option
from nes6502.ui import NoDisplayError

if TYPE_CHECKING:
    from nes6502.machine import Machine

_SPINS = 10
_PATIENCE = 1200  # frames


@click.command(epilog=GAME_HELP)
@game_argument
@poke_option
def play(game: str, poke: tuple[str, ...]) -> None:
    """Play in a window. With no display, ten spins play themselves in the terminal."""
    machine = open_machine(game, poke)
    from nes6502.ui.play import play as play_in_window

    try:
        play_in_window(machine)
    except NoDisplayError as error:
        print(f"{str(error)[:1].upper()}{str(error)[1:]}; playing in the terminal instead.")
        _play_in_terminal(machine)


def _play_in_terminal(machine: "Machine") -> None:
    from nes6502.cli.run import print_state
    from nes6502.machine import game_of

    description = game_of(machine).description
    if description.reels:
        _spin_blindly(machine)
    else:
        machine.run_frames(_PATIENCE)
    print_state(machine, description.show)


def _spin_blindly(machine: "Machine") -> None:
    """Presses the button at random moments, and prints each spin as the cartridge settles it."""
    from nes6502.reels import ReelView

    reels = ReelView(machine)
    payout = reels.layout.payout

    def play_while(spinning: bool) -> bool:
        for _ in range(_PATIENCE):
            if any(reels.states()) != spinning:
                return True
            machine.run_frames(1, reels.layout.button if random.random() < 0.05 else "")
        return False

    for spin in range(1, _SPINS + 1):
        play_while(spinning=False)
        before = 0 if payout is None else machine.mem[payout]
        if not any(reels.states()) or not play_while(spinning=True):
            return
        icons = "".join(f"{icon.name:12}" for icon in reels.showing())
        machine.run_frames(2)
        won = 0 if payout is None else machine.mem[payout] - before
        print(f"spin {spin:2}   {icons}{f'{won:+} {payout}' if won else '-'}")
