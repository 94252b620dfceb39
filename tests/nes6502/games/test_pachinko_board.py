import pytest
from pachinko import READY, WAVE, begin, drop, run_to, set_seed, word

pytestmark = pytest.mark.nes("pachinko")

UPPER, LOWER = "UPPER_POCKETS", "LOWER_POCKETS"


def pay(nes, x, row):
    """What a ball that comes down at x adds to the tray, in that row."""
    before = word(nes, "Tray")
    nes.mem["WaveSeconds"] = 20
    drop(nes, x, row)
    run_to(nes, f"![BallCount] || [BallRow] != {row}")
    nes.mem["BallCount"] = 0
    return word(nes, "Tray") - before


def mouth(nes, centre, row, is_open=0):
    """How many pixels wide a pocket catches."""
    caught = 0
    for x in range(centre - 12, centre + 12):
        nes.mem["PocketOpen"] = is_open
        caught += pay(nes, x, row) > 0
    return caught


def test_the_first_ball_costs_one_and_starts_the_clock(nes):
    nes.run_frames(100)
    assert (nes.mem["Phase"], word(nes, "Tray"), nes.mem["WaveSeconds"]) == (READY, 60, 20)
    nes.run_frames(1, hold="A")
    assert (nes.mem["Phase"], word(nes, "Tray"), nes.mem["BallCount"]) == (WAVE, 59, 1)
    assert nes.mem["BallX"] == nes.mem["LauncherX"]


def test_the_launcher_sweeps_and_reloads(nes):
    nes.skip("MoveBalls")
    places = []
    for _ in range(72):
        for hold in ("A", ""):
            nes.run_frames(1, hold=hold)
            places.append(nes.mem["LauncherX"])
    assert set(places) == set(range(56, 201, 2))
    assert word(nes, "Tray") == 60 - 8  # one in every 20 frames


@pytest.mark.parametrize(
    ("x", "row", "balls"),
    [
        (80, UPPER, 5),
        (176, UPPER, 5),
        (128, UPPER, 3),
        (64, LOWER, 2),
        (192, LOWER, 2),
        (104, UPPER, 0),
        (96, LOWER, 0),
        (128, LOWER, 0),
    ],
)
def test_what_a_pocket_pays(nes, x, row, balls):
    begin(nes)
    assert pay(nes, x, row) == balls


def test_a_tulip_opens_on_one_catch_and_shuts_on_the_next(nes):
    begin(nes)
    assert [pay(nes, x, UPPER) for x in (85, 80, 181, 85, 85)] == [0, 5, 0, 5, 0]


def test_stars_widen_every_pocket(nes):
    begin(nes)
    nes.freeze("FeverSeconds", 1)
    pockets = [(80, UPPER), (80, UPPER, 1), (128, UPPER), (64, LOWER), (128, LOWER)]
    assert [mouth(nes, *pocket) for pocket in pockets] == [4, 14, 6, 6, 14]
    nes.freeze("StarSeconds", 1)
    assert [mouth(nes, *pocket) for pocket in pockets] == [10, 20, 12, 12, 20]


def test_the_start_pocket_banks_up_to_four_spins(nes):
    begin(nes)
    nes.skip("RunSpins")
    banked = []
    for _ in range(6):
        assert pay(nes, 128, UPPER) == 3
        banked.append(nes.mem["Banked"])
    assert banked == [1, 2, 3, 4, 4, 4]


def test_the_gold_pocket_pays_ten_in_a_fever(nes):
    begin(nes)
    nes.mem["FeverSeconds"] = 5
    assert pay(nes, 128, LOWER) == 10


def test_a_ball_hops_on_the_pins_that_the_screen_shows(nes):
    begin(nes)
    nes.run_frames(10)
    picture = nes.screen().copy()
    hops = 0
    for x in range(56, 201, 3):
        nes.mem["WaveSeconds"] = 20
        drop(nes, x)
        while nes.mem["BallRow"] < nes.symbols[UPPER]:
            row = nes.mem["BallRow"]
            nes.run_frames(1)
            if nes.mem["BallRow"] != row and nes.mem["BallY"] < row:
                at = nes.mem["BallX"]
                assert picture[row, at - 4 : at + 5].any()
                hops += 1
        nes.mem["BallCount"] = 0
    assert hops > 150


@pytest.mark.parametrize("seed", range(10))
def test_no_ball_rests_or_leaves_the_board(nes, seed):
    begin(nes)
    set_seed(nes, seed)
    for first in range(4):
        nes.mem["WaveSeconds"] = 20
        nes.freeze("Banked", 0)
        for x in range(51 + first, 205, 4):
            drop(nes, x)
        for _ in range(30):
            nes.run_frames(10)
            assert all(51 <= x <= 204 for x in nes.mem.read("BallX", nes.mem["BallCount"]))
        assert nes.mem["BallCount"] == 0


def test_a_full_board_takes_no_ball_and_no_payment(nes):
    begin(nes)
    for _ in range(40):
        drop(nes, 100)
    nes.press("A")
    assert (nes.mem["BallCount"], word(nes, "Tray")) == (40, 60)
