import json

import pytest
from commands import in_this_process
from pachinko import CASHED, SYMBOLS, begin, drop, run_to, set_seed, spin, win, word

pytestmark = pytest.mark.nes("pachinko")


def showing(nes):
    return [nes.mem[f"ReelOrder + {8 * reel} + [SlotIcon+{reel}]"] for reel in range(3)]


def draws(nes, count):
    return [nes.call("DrawSpin") and nes.mem.read("Drawn", 3) for _ in range(count)]


def test_the_odds(capsys):
    measured = json.loads(in_this_process(capsys, "odds", "pachinko", "--json").out)["measured"]
    assert measured["win"] == pytest.approx(0.24, abs=0.005)
    assert measured["fever"] == pytest.approx(0.07, abs=0.005)


def test_every_line_of_six_symbols_can_be_drawn(nes):
    assert len(set(draws(nes, 4000))) == 6**3


@pytest.mark.parametrize("first", range(6))
def test_the_reels_stop_on_what_was_drawn_and_a_loss_pays_nothing(nes, first):
    begin(nes)
    symbols = [SYMBOLS[(first + reel) % 6] for reel in range(3)]
    spin(nes, *symbols)
    assert run_to(nes, "![ReelState+2]") == 72
    assert showing(nes) == [nes.symbols[symbol] for symbol in symbols]
    assert word(nes, "Tray") == 60
    assert not any(nes.mem.read("FeverSeconds", 4))


@pytest.mark.parametrize("third", SYMBOLS)
def test_the_third_reel_crawls_when_two_match(nes, third):
    begin(nes)
    spin(nes, "BELL", "BELL", third)
    run_to(nes, "![ReelState+1]")
    for _ in range(4):
        at = nes.mem["SlotIcon+2"]
        assert run_to(nes, f"[SlotIcon+2] != {at}") == 22
        assert nes.mem["SlotIcon+2"] == (at - 1) % 8
    assert showing(nes)[2] == nes.symbols[third]
    assert run_to(nes, "![ReelState+2]") == 11
    assert showing(nes)[2] == nes.symbols[third]


def test_chips_pay_twenty(nes):
    begin(nes)
    win(nes, "CHIP")
    assert word(nes, "Tray") == 80


@pytest.mark.parametrize(
    ("symbol", "timer", "seconds"),
    [
        ("SEVEN", "FeverSeconds", 10),
        ("CHERRY", "CherrySeconds", 6),
        ("BAR", "BarSeconds", 6),
        ("STAR", "StarSeconds", 6),
    ],
)
def test_how_long_a_prize_lasts(nes, symbol, timer, seconds):
    begin(nes)
    win(nes, symbol)
    assert run_to(nes, f"![{timer}]") == 60 * seconds


def test_a_fever_showers_fourteen_balls_and_makes_more_free(nes):
    begin(nes)
    win(nes, "SEVEN")
    nes.skip("MoveBalls")
    nes.mem["Banked"], nes.mem["Tray"] = 2, 0
    nes.run_frames(200)
    assert nes.mem["BallCount"] == 14
    nes.mem["Tray"] = 7
    nes.press("A")
    assert (nes.mem["BallCount"], word(nes, "Tray"), nes.mem["Banked"]) == (15, 7, 2)


def test_cherries_drop_three_balls_for_one(nes):
    begin(nes)
    win(nes, "CHERRY")
    nes.press("A")
    nes.run_frames(10)
    assert (nes.mem["BallCount"], word(nes, "Tray")) == (3, 59)
    assert len(set(nes.mem.read("BallX", 3))) == 3


def test_bars_make_balls_fall_straight(nes):
    begin(nes)
    win(nes, "BAR")
    drop(nes, 104)
    assert run_to(nes, "![BallCount] || [BallX] != 104") < 70
    assert nes.mem["BallCount"] == 0


def test_bells_stop_one_hit(nes):
    begin(nes)
    win(nes, "BELL")
    for tray in (60, 48):
        nes.mem["Warning"] = 1
        nes.run_frames(1)
        assert word(nes, "Tray") == tray


def history(nes, seed, error):
    """The spins and the times of the House's hits, in two waves."""
    start = nes.save()
    set_seed(nes, seed)
    nes.mem["Autopilot"], nes.mem["TimingError"], nes.mem["CashOutWave"] = 1, error, 2
    spins, hits = {}, set()
    while nes.mem["Phase"] < CASHED:
        nes.run_frames(10)
        if nes.mem["SpinCount"]:
            spins[nes.mem["SpinCount"]] = nes.mem.read("Drawn", 3)
        if nes.mem["Warning"]:
            hits.add((nes.mem["Wave"], nes.mem["WaveSeconds"]))
    score = word(nes, "Score")
    nes.restore(start)
    return list(spins.values()), hits, score


@pytest.mark.parametrize("seed", [0, 1, 20261225, 0xFFFFFFFF])
def test_a_seed_fixes_the_spins_and_the_hits_however_it_is_played(nes, seed):
    (spins, hits, score), (other_spins, other_hits, other_score) = (
        history(nes, seed, error) for error in (0, 9)
    )
    both = min(len(spins), len(other_spins))
    assert both >= 4
    assert spins[:both] == other_spins[:both]
    assert hits == other_hits
    assert score != other_score
    assert history(nes, seed, 0) == (spins, hits, score)
    assert history(nes, seed ^ 1 << 24, 0)[0][:4] != spins[:4]
