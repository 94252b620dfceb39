import random
from pathlib import Path

import numpy as np
import pytest
from bonus_chance import GAMES, JACKPOT, LOSS, RESULT_FRAMES, stop_at, three, tiles
from frame_timing import VERTICAL_BLANK

import nes6502.games

WINDOW_COLUMNS = (6, 14, 22)


pytestmark = pytest.mark.nes(*GAMES)


@pytest.fixture(scope="module")
def glyphs():
    """Pixels of a character -> the character, from the font's own file."""
    text = Path(nes6502.games.__path__[0], "common", "font.tiles").read_text()
    rows = [line.replace(" ", "") for line in text.splitlines() if line and line[0] != ";"]
    ink = np.array([list(row) for row in rows]) != "."
    cells = ink.reshape(8, 8, 8, 8).swapaxes(1, 2).reshape(64, 64)
    return {cell.tobytes(): chr(code) for code, cell in enumerate(cells, 0x20)}


def words(nes, glyphs, rows):
    """The white text that a player reads on these rows of tiles."""
    ink = tiles(nes, 2, rows[0], 28, len(rows)).min(axis=2) > 220
    cells = ink.reshape(len(rows), 8, 28, 8).swapaxes(1, 2).reshape(-1, 64)
    return " ".join("".join(glyphs.get(cell.tobytes(), " ") for cell in cells).split())


def status(nes, glyphs):
    return words(nes, glyphs, [8])


def message(nes, glyphs):
    return words(nes, glyphs, range(19, 23))


def windows(nes):
    return [tiles(nes, column, 12, 4, 4).tobytes() for column in WINDOW_COLUMNS]


def video_writes(nes):
    """Steps through a frame's work, and gives the cycle of each write to a video port."""
    start, cycles = nes.cycles, []
    while nes.regs.pc != nes.symbols["WaitFrame"]:
        if any(kind == "write" and 0x2000 <= at < 0x4000 for at, _, kind in nes.step()):
            cycles.append(nes.cycles - start)
    nes.run_frames(1)
    return cycles


def test_the_first_screen(nes, glyphs):
    assert status(nes, glyphs) == "COINS 9 LIVES 3"
    assert message(nes, glyphs) == "PRESS A TO STOP A REEL"


@pytest.mark.nes("smb2")
def test_the_pay_table(nes, glyphs):
    assert words(nes, glyphs, range(24, 27)) == "5UP - 2UP -- 1UP 3 ALIKE 1UP"


def test_every_number_is_drawn(nes, glyphs):
    for number in range(256):
        nes.mem["Coins"], nes.mem["Lives"] = number, 255 - number
        nes.run_frames(2)
        assert status(nes, glyphs) == f"COINS {number} LIVES {255 - number}"


@pytest.mark.parametrize(
    ("stop", "text"),
    [
        (LOSS, "NO LUCK!"),
        ([6, 2, 0], "YOU WIN! LIVES WON: 2"),
        (JACKPOT, "*** JACKPOT! *** LIVES WON: 5"),
    ],
)
def test_the_result_flashes_every_16_frames(nes, glyphs, stop, text):
    stop_at(nes, stop)
    seen = []
    for _ in range(RESULT_FRAMES):
        seen.append(message(nes, glyphs))
        nes.run_frames(1)
    assert seen == ([text] * 16 + [""] * 16) * 5


def test_no_bonus_shows_the_lives_won(nes, glyphs):
    nes.mem["Coins"] = 1
    for _ in range(2):
        stop_at(nes, JACKPOT)
        nes.run_frames(RESULT_FRAMES)
    assert message(nes, glyphs) == "NO BONUS - PRESS START LIVES WON: 10"


def test_each_window_shows_the_icon_that_ram_names(nes):
    pictures = {}
    for _ in range(32):
        nes.run_frames(1)
        for reel, (at, pixels) in enumerate(zip(three(nes, "SlotIcon"), windows(nes), strict=True)):
            assert pictures.setdefault(nes.mem[f"ReelOrder+{8 * reel + at}"], pixels) == pixels
    assert len(set(pictures.values())) == 4

    stop_at(nes, [0, 0, 0])
    for value in range(256):
        nes.mem["ReelOrder"] = [value] * 24
        nes.run_frames(1)
        assert windows(nes) == [pictures.setdefault(value, windows(nes)[0])] * 3
    assert len(set(pictures.values())) == 5  # one more, for all the bytes that are no icon


def test_wild_pokes_leave_no_mark(nes):
    nes.run_frames(1)
    before = nes.screen().copy()
    strips = nes.mem.read("ReelOrder", 24)
    chance = random.Random(1)
    sizes = {"ReelOrder": 24, "SlotIcon": 3, "Coins": 1, "Lives": 1, "SoundEffect": 1}
    for _ in range(1000):
        for symbol, size in sizes.items():
            nes.mem[symbol] = chance.randbytes(size)
        nes.mem["ReelState"] = [chance.choice([0, chance.randrange(256)]) for _ in range(3)]
        nes.run_frames(1)

    nes.mem["ReelOrder"], nes.mem["Coins"] = strips, 0
    stop_at(nes, LOSS)
    nes.run_frames(RESULT_FRAMES)
    nes.run_frames(1, hold="Start")
    nes.run_frames(1)
    assert np.array_equal(nes.screen(), before)


def test_the_busiest_frame_draws_within_vertical_blank(nes):
    # Three new icons, a jackpot, its message, and the numbers that take longest to split.
    nes.mem["Lives"], nes.mem["Coins"] = 244, 249
    nes.mem["SlotIcon"] = JACKPOT
    nes.mem["ReelState"] = [0, 0, 0]
    writes = video_writes(nes)
    assert nes.mem["Lives"] == 249
    assert len(writes) > 3 * 16 + 2 * 22
    assert writes[-1] < VERTICAL_BLANK


def test_a_frame_on_which_nothing_changes_leaves_video_alone(nes):
    assert [bool(video_writes(nes)) for _ in range(8)] == [False, False, True, False] * 2
