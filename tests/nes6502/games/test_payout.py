from collections import Counter
from itertools import permutations, product

import pytest
from bonus_chance import GAMES, JACKPOT, stop_at, three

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


EACH_GAME = pytest.mark.parametrize(
    ("nes", "name"), [(game, game) for game in GAMES], indirect=["nes"], ids=GAMES
)


@EACH_GAME
def test_the_strips(nes, name):
    expected = bytes(8 * "CSVN".index(icon) for icon in "".join(STRIPS[name]))
    assert nes.mem.read("ReelOrder", 24) == expected


@EACH_GAME
def test_every_stop_pays_by_the_table(nes, name):
    start, counts = nes.save(), Counter()
    for stop in product(range(8), repeat=3):
        nes.restore(start)
        stop_at(nes, stop)
        nes.run_frames(2)
        icons = "".join(strip[at] for strip, at in zip(STRIPS[name], stop, strict=True))
        counts[result_of(icons), nes.mem["Lives"] - 3] += 1
    assert counts == dict(zip(RESULTS, ODDS[name], strict=True))


@pytest.mark.parametrize(
    ("icons", "lives"),
    [("CCC", 5), ("CCS", 2), ("CSC", 1), ("VVV", 1), ("VVS", 0), ("VSV", 0), ("NCC", 0)],
)
def test_each_kind_of_result(nes, icons, lives):
    nes.mem["SlotIcon"] = list(map(str.index, STRIPS["doki"], icons))
    assert nes.call("PayOut").a == lives


def test_pay_out_can_be_called_alone(nes):
    nes.mem["SlotIcon"] = JACKPOT
    assert nes.call("PayOut").a == 5
    assert (nes.mem["Lives"], three(nes, "ReelState")) == (8, [1, 1, 1])


@pytest.mark.nes("smb2")
def test_the_payout_follows_poked_strips(nes):
    nes.mem["ReelOrder"] = [0] * 24
    stop_at(nes, [1, 4, 7])
    assert nes.mem["Lives"] == 8


@pytest.mark.parametrize(("before", "after"), [(0, 5), (250, 255), (251, 255), (255, 255)])
def test_lives_stay_at_255(nes, before, after):
    nes.mem["Lives"] = before
    stop_at(nes, JACKPOT)
    assert nes.mem["Lives"] == after


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_reels_can_stop_in_any_order(nes, order):
    for reel in order:
        assert nes.mem["Lives"] == 3
        nes.mem[f"ReelState+{reel}"] = 0
        nes.mem[f"SlotIcon+{reel}"] = JACKPOT[reel]
        nes.run_frames(9)
    assert (three(nes, "SlotIcon"), nes.mem["Lives"]) == (JACKPOT, 8)
