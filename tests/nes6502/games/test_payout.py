from collections import Counter
from itertools import permutations, product

import pytest
from bonus_chance import GAMES, JACKPOT, fresh, stop_at, three

STRIPS = {
    "doki": ["NCSVCSCV", "SNCNVSNV", "SNSVSCVN"],
    "smb2": ["NVSVNSCV", "SNCNVSNV", "SNSVSCVN"],
}
# Stops out of 512, for each of RESULTS.
ODDS = {
    "doki": [168, 21, 3, 12, 8, 6, 294],
    "smb2": [56, 7, 1, 12, 12, 12, 412],
}
RESULTS = [("C", 1), ("CC", 2), ("CCC", 5), ("SSS", 1), ("VVV", 1), ("NNN", 1), ("", 0)]


def result_of(icons):
    return max((result for result, _ in RESULTS if icons.startswith(result)), key=len)


@pytest.mark.parametrize("name", GAMES)
def test_the_strips(name):
    expected = bytes(8 * "CSVN".index(icon) for icon in "".join(STRIPS[name]))
    assert fresh(name).mem.read("ReelOrder", 24) == expected


@pytest.mark.parametrize("name", GAMES)
def test_every_stop_pays_by_the_table(name):
    counts = Counter()
    for stop in product(range(8), repeat=3):
        game = fresh(name)
        stop_at(game, list(stop))
        game.run_frames(2)
        icons = "".join(strip[at] for strip, at in zip(STRIPS[name], stop, strict=True))
        counts[result_of(icons), game.mem["Lives"] - 3] += 1
    assert counts == dict(zip(RESULTS, ODDS[name], strict=True))


def test_pay_out_can_be_called_alone():
    game = fresh("doki")
    game.mem["SlotIcon"] = JACKPOT
    assert game.call("PayOut").a == 5
    assert (game.mem["Lives"], three(game, "ReelState")) == (8, [1, 1, 1])


def test_the_payout_follows_poked_strips():
    game = fresh("smb2")
    game.mem["ReelOrder"] = [0] * 24
    stop_at(game, [1, 4, 7])
    assert game.mem["Lives"] == 8


@pytest.mark.parametrize(("before", "after"), [(0, 5), (250, 255), (251, 255), (255, 255)])
def test_lives_stay_at_255(before, after):
    game = fresh("doki")
    game.mem["Lives"] = before
    stop_at(game, JACKPOT)
    assert game.mem["Lives"] == after


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_reels_can_stop_in_any_order(order):
    game = fresh("doki")
    for reel in order:
        assert game.mem["Lives"] == 3
        game.mem[f"ReelState+{reel}"] = 0
        game.mem[f"SlotIcon+{reel}"] = JACKPOT[reel]
        game.run_frames(9)
    assert (three(game, "SlotIcon"), game.mem["Lives"]) == (JACKPOT, 8)
