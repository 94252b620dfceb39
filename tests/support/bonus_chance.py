"""What the tests of the Bonus Chance cartridge share."""

GAMES = ["doki", "smb2"]
JACKPOT = [6, 2, 5]
LOSS = [0, 0, 1]
RESULT_FRAMES = 160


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
