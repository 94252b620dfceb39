import pytest
from bonus_chance import GAMES, JACKPOT, LOSS, RESULT_FRAMES, stop_at, three

pytestmark = pytest.mark.nes(*GAMES)


def assert_new_game(nes):
    assert three(nes, "ReelState") == [1, 1, 1]
    assert three(nes, "SlotCounter") == [3, 3, 3]
    assert three(nes, "SlotIcon") == [0, 0, 0]
    assert (nes.mem["Coins"], nes.mem["Lives"], nes.mem["LivesWon"]) == (9, 3, 0)


def test_the_first_spin_starts_by_itself(nes):
    assert nes.frame <= 300
    assert_new_game(nes)


def test_three_well_timed_presses_hit_the_jackpot(nes):
    for frame in range(60):
        nes.run_frames(1, hold="A" if frame in (8, 24, 44) else "")
    assert (three(nes, "SlotIcon"), nes.mem["Lives"]) == (JACKPOT, 8)


def test_holding_a_stops_one_reel(nes):
    nes.run_frames(100, hold="A")
    assert three(nes, "ReelState") == [0, 1, 1]
    assert (nes.mem["Buttons"], nes.mem["ButtonsHeld"]) == (0, 0x80)


def test_other_buttons_stop_nothing(nes):
    nes.run_frames(1, hold="B+Select+Start+Up+Left")
    assert (nes.mem["Buttons"], nes.mem["Coins"]) == (0x7A, 9)
    assert three(nes, "ReelState") == [1, 1, 1]


def test_a_passes_over_a_reel_that_was_poked_to_a_stop(nes):
    nes.mem["ReelState+1"] = 0
    for hold in ("A", "", "A"):
        nes.run_frames(1, hold=hold)
    assert three(nes, "ReelState") == [0, 0, 0]


def test_the_next_spin_starts_after_160_frames_with_the_old_counters(nes):
    nes.mem["SlotCounter"] = [1, 2, 4]
    stop_at(nes, JACKPOT)
    for frame in range(RESULT_FRAMES - 1):
        nes.run_frames(1, hold="A+Start" if frame % 2 else "")
    assert (three(nes, "ReelState"), nes.mem["Coins"]) == ([0, 0, 0], 9)
    nes.run_frames(1)
    assert (three(nes, "ReelState"), nes.mem["Coins"]) == ([1, 1, 1], 8)
    assert (three(nes, "SlotCounter"), three(nes, "SlotIcon")) == ([1, 2, 4], [0, 0, 0])
    assert nes.mem["Lives"] == 8


def test_ten_coins_then_start_begins_again(nes):
    for coins in reversed(range(10)):
        assert (three(nes, "ReelState"), nes.mem["Coins"]) == ([1, 1, 1], coins)
        stop_at(nes, JACKPOT if coins % 2 else LOSS)
        nes.run_frames(RESULT_FRAMES)
    nes.run_frames(600, hold="A")
    assert three(nes, "ReelState") == [0, 0, 0]
    assert (nes.mem["Coins"], nes.mem["Lives"], nes.mem["LivesWon"]) == (0, 28, 25)
    nes.run_frames(1, hold="Start")
    assert_new_game(nes)


def test_the_reset_button_begins_again(nes):
    stop_at(nes, JACKPOT)
    nes.reset()
    nes.run_until("[ReelState] != 0")
    nes.run_frames(1)
    assert_new_game(nes)
