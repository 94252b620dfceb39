import random
from pathlib import Path

import numpy as np
import pytest
from bonus_chance import GAMES, JACKPOT, LOSS, RESULT_FRAMES, fresh, stop_at, three, tiles

import nes6502.games

VERTICAL_BLANK = 20 * 341 // 3  # cycles
WINDOW_COLUMNS = (6, 14, 22)


@pytest.fixture(params=GAMES)
def game(request):
    return fresh(request.param)


@pytest.fixture(scope="module")
def glyphs():
    """Pixels of a character -> the character, from the font's own file."""
    text = Path(nes6502.games.__path__[0], "common", "font.tiles").read_text()
    rows = [line.replace(" ", "") for line in text.splitlines() if line and line[0] != ";"]
    ink = np.array([list(row) for row in rows]) != "."
    cells = ink.reshape(8, 8, 8, 8).swapaxes(1, 2).reshape(64, 64)
    return {cell.tobytes(): chr(code) for code, cell in enumerate(cells, 0x20)}


def words(game, glyphs, rows):
    """The white text that a player reads on these rows of tiles."""
    ink = tiles(game, 2, rows[0], 28, len(rows)).min(axis=2) > 220
    cells = ink.reshape(len(rows), 8, 28, 8).swapaxes(1, 2).reshape(-1, 64)
    return " ".join("".join(glyphs.get(cell.tobytes(), " ") for cell in cells).split())


def status(game, glyphs):
    return words(game, glyphs, [8])


def message(game, glyphs):
    return words(game, glyphs, range(19, 23))


def windows(game):
    return [tiles(game, column, 12, 4, 4).tobytes() for column in WINDOW_COLUMNS]


def video_writes(game):
    """Steps through a frame's work, and gives the cycle of each write to a video port."""
    start, cycles = game.cycles, []
    while game.regs.pc != game.symbols["WaitFrame"]:
        if any(kind == "write" and 0x2000 <= at < 0x4000 for at, _, kind in game.step()):
            cycles.append(game.cycles - start)
    game.run_frames(1)
    return cycles


def test_the_first_screen(game, glyphs):
    assert status(game, glyphs) == "COINS 9 LIVES 3"
    assert message(game, glyphs) == "PRESS A TO STOP A REEL"


def test_the_pay_table(glyphs):
    assert words(fresh("smb2"), glyphs, range(24, 27)) == "5UP - 2UP -- 1UP 3 ALIKE 1UP"


def test_every_number_is_drawn(glyphs):
    game = fresh("doki")
    for number in range(256):
        game.mem["Coins"], game.mem["Lives"] = number, 255 - number
        game.run_frames(2)
        assert status(game, glyphs) == f"COINS {number} LIVES {255 - number}"


@pytest.mark.parametrize(
    ("stop", "text"),
    [
        (LOSS, "NO LUCK!"),
        ([6, 2, 0], "YOU WIN! LIVES WON: 2"),
        (JACKPOT, "*** JACKPOT! *** LIVES WON: 5"),
    ],
)
def test_the_result_flashes_every_16_frames(game, glyphs, stop, text):
    stop_at(game, stop)
    seen = []
    for _ in range(RESULT_FRAMES):
        seen.append(message(game, glyphs))
        game.run_frames(1)
    assert seen == ([text] * 16 + [""] * 16) * 5


def test_no_bonus_shows_the_lives_won(game, glyphs):
    game.mem["Coins"] = 1
    for _ in range(2):
        stop_at(game, JACKPOT)
        game.run_frames(RESULT_FRAMES)
    assert message(game, glyphs) == "NO BONUS - PRESS START LIVES WON: 10"


def test_each_window_shows_the_icon_that_ram_names(game):
    pictures = {}
    for _ in range(32):
        game.run_frames(1)
        for reel, (at, pixels) in enumerate(
            zip(three(game, "SlotIcon"), windows(game), strict=True)
        ):
            assert pictures.setdefault(game.mem[f"ReelOrder+{8 * reel + at}"], pixels) == pixels
    assert len(set(pictures.values())) == 4

    stop_at(game, [0, 0, 0])
    for value in range(256):
        game.mem["ReelOrder"] = [value] * 24
        game.run_frames(1)
        assert windows(game) == [pictures.setdefault(value, windows(game)[0])] * 3
    assert len(set(pictures.values())) == 5  # one more, for all the bytes that are no icon


def test_wild_pokes_leave_no_mark(game):
    game.run_frames(1)
    before = game.screen().copy()
    strips = game.mem.read("ReelOrder", 24)
    chance = random.Random(1)
    sizes = {"ReelOrder": 24, "SlotIcon": 3, "Coins": 1, "Lives": 1, "SoundEffect": 1}
    for _ in range(1000):
        for symbol, size in sizes.items():
            game.mem[symbol] = chance.randbytes(size)
        game.mem["ReelState"] = [chance.choice([0, chance.randrange(256)]) for _ in range(3)]
        game.run_frames(1)

    game.mem["ReelOrder"], game.mem["Coins"] = strips, 0
    stop_at(game, LOSS)
    game.run_frames(RESULT_FRAMES)
    game.run_frames(1, hold="Start")
    game.run_frames(1)
    assert np.array_equal(game.screen(), before)


def test_the_busiest_frame_draws_within_vertical_blank(game):
    # Three new icons, a jackpot, its message, and the numbers that take longest to split.
    game.mem["Lives"], game.mem["Coins"] = 244, 249
    game.mem["SlotIcon"] = JACKPOT
    game.mem["ReelState"] = [0, 0, 0]
    writes = video_writes(game)
    assert game.mem["Lives"] == 249
    assert len(writes) > 3 * 16 + 2 * 22
    assert writes[-1] < VERTICAL_BLANK


def test_a_frame_on_which_nothing_changes_leaves_video_alone(game):
    assert [bool(video_writes(game)) for _ in range(8)] == [False, False, True, False] * 2
