import pytest
from bonus_chance import GAMES, JACKPOT, LOSS, RESULT_FRAMES, fresh, stop_at, three


@pytest.fixture(params=GAMES)
def game(request):
    return fresh(request.param)


def assert_new_game(game):
    assert three(game, "ReelState") == [1, 1, 1]
    assert three(game, "SlotCounter") == [3, 3, 3]
    assert three(game, "SlotIcon") == [0, 0, 0]
    assert (game.mem["Coins"], game.mem["Lives"], game.mem["LivesWon"]) == (9, 3, 0)


def test_the_first_spin_starts_by_itself(game):
    assert game.frame <= 300
    assert_new_game(game)


def test_three_well_timed_presses_hit_the_jackpot(game):
    for frame in range(60):
        game.run_frames(1, hold="A" if frame in (8, 24, 44) else "")
    assert (three(game, "SlotIcon"), game.mem["Lives"]) == (JACKPOT, 8)


def test_holding_a_stops_one_reel(game):
    game.run_frames(100, hold="A")
    assert three(game, "ReelState") == [0, 1, 1]
    assert (game.mem["Buttons"], game.mem["ButtonsHeld"]) == (0, 0x80)


def test_other_buttons_stop_nothing(game):
    game.run_frames(1, hold="B+Select+Start+Up+Left")
    assert (game.mem["Buttons"], game.mem["Coins"]) == (0x7A, 9)
    assert three(game, "ReelState") == [1, 1, 1]


def test_a_passes_over_a_reel_that_was_poked_to_a_stop(game):
    game.mem["ReelState+1"] = 0
    for hold in ("A", "", "A"):
        game.run_frames(1, hold=hold)
    assert three(game, "ReelState") == [0, 0, 0]


def test_the_next_spin_starts_after_160_frames_with_the_old_counters(game):
    game.mem["SlotCounter"] = [1, 2, 4]
    stop_at(game, JACKPOT)
    for frame in range(RESULT_FRAMES - 1):
        game.run_frames(1, hold="A+Start" if frame % 2 else "")
    assert (three(game, "ReelState"), game.mem["Coins"]) == ([0, 0, 0], 9)
    game.run_frames(1)
    assert (three(game, "ReelState"), game.mem["Coins"]) == ([1, 1, 1], 8)
    assert (three(game, "SlotCounter"), three(game, "SlotIcon")) == ([1, 2, 4], [0, 0, 0])
    assert game.mem["Lives"] == 8


def test_ten_coins_then_start_begins_again(game):
    for coins in reversed(range(10)):
        assert (three(game, "ReelState"), game.mem["Coins"]) == ([1, 1, 1], coins)
        stop_at(game, JACKPOT if coins % 2 else LOSS)
        game.run_frames(RESULT_FRAMES)
    game.run_frames(600, hold="A")
    assert three(game, "ReelState") == [0, 0, 0]
    assert (game.mem["Coins"], game.mem["Lives"], game.mem["LivesWon"]) == (0, 28, 25)
    game.run_frames(1, hold="Start")
    assert_new_game(game)


def test_the_reset_button_begins_again(game):
    stop_at(game, JACKPOT)
    game.reset()
    game.run_until("[ReelState] != 0")
    game.run_frames(1)
    assert_new_game(game)
