"""What the tests of the Bonus Chance cartridge share."""

from functools import cache

import nes6502

GAMES = ["doki", "smb2"]
JACKPOT = [6, 2, 5]
LOSS = [0, 0, 1]
RESULT_FRAMES = 160


@cache
def _loaded(name):
    machine = nes6502.load(name)
    return machine, machine.save()


def fresh(name):
    """The game as `load` returns it, without assembling it again. There is one machine a name."""
    machine, start = _loaded(name)
    machine.restore(start)
    return machine


def three(game, symbol):
    return list(game.mem.read(symbol, 3))


def stop_at(game, positions):
    """Pokes the reels to a stop and runs the frame that pays."""
    game.mem["SlotIcon"] = positions
    game.mem["ReelState"] = [0, 0, 0]
    game.run_frames(1)


def tiles(game, column, row, width, height=1):
    """The pixels of a part of the screen, which is measured in tiles."""
    return game.screen()[8 * row : 8 * (row + height), 8 * column : 8 * (column + width)].copy()
