"""What opens pit's machines, what the rack says of that, and the save."""

from pathlib import Path

import pytest
from commands import in_this_process
from pit import DIAMOND, FOES, RACK, SECRETS, SKULL, STAR, TOLL, end_toll, place_foes, spin, text

pytestmark = pytest.mark.nes("pit")

SAMPLE = Path(__file__).parents[3] / "fixtures" / "formats" / "pit-1.sav"
RECORDS = ["BestToll", "Jackpots", "AllKills", "MostJams", "LongestStill", "MostInASpin"]


def opened(nes):
    return [machine for machine in range(7) if nes.call("IsOpen", x=machine).p & 1]


def card(nes, machine):
    nes.mem["Machine"] = machine
    return f"{text(nes, 'ConditionLine')} {text(nes, 'ProgressLine')}"


@pytest.fixture
def playing(nes):
    nes.skip("Spawn")
    nes.press("A", 15)
    return nes


@pytest.mark.parametrize(("machine", "goal"), list(enumerate([6, 15, 800, 2, 15, 10], 1)))
def test_a_machine_can_be_played_from_its_goal_on(nes, machine, goal):
    nes.mem["Machine"] = machine
    for record, phase, machines in ((goal - 1, RACK, [0]), (goal, TOLL, [0, machine])):
        nes.write_word(RECORDS[machine - 1], record)
        nes.press("A", 15)
        assert (nes.mem["Phase"], opened(nes)) == (phase, machines)
    assert text(nes, "ReportLine") == "A NEW MACHINE IS YOURS!"


def test_a_locked_card_shows_the_goal_that_the_engine_reads(nes):
    for record, value in zip(RECORDS, (5, 9, 300), strict=False):
        nes.write_word(record, value)
    assert card(nes, 1) == "LOCKED: GET AS FAR AS TOLL 06, YOU ARE AT 05"
    assert card(nes, 2) == "LOCKED: WIN 15 JACKPOTS YOU ARE AT 09"
    assert card(nes, 3) == "LOCKED: MAKE 800 KILLS YOU ARE AT 300"
    nes.write_word("KillGoal", 301)
    assert card(nes, 3) == "LOCKED: MAKE 301 KILLS YOU ARE AT 300"
    nes.write_word("KillGoal", 300)
    assert card(nes, 3).startswith("YOURS TO PLAY") and 3 in opened(nes)


def test_a_secret_one_names_its_square_of_the_board(nes):
    assert [card(nes, machine)[-8:] for machine in (4, 5, 6)] == [f"SQUARE {n}" for n in "123"]
    nes.press("B", 15)
    nes.mem["MostJams"], nes.mem["LongestStill"] = 2, 9
    assert nes.mem["Phase"] == SECRETS
    assert [text(nes, f"SecretLine{n}") for n in range(3)] == [
        "FOUND: 2 JAMS IN A ROW",
        "SO FAR 09 OF 15",
        "SO FAR 00 OF 10",
    ]


def test_play_raises_each_record(playing):
    playing.skip("MoveFoe")
    for symbols in ((), (STAR, SKULL, DIAMOND), (), ()):
        spin(playing, *symbols)
    place_foes(playing, [(-90 + 15 * foe, -60) for foe in range(FOES)], health=30)
    playing.mem["Luck"] = 100
    spin(playing, SKULL, STAR, STAR)
    still = playing.mem["LongestStill"]
    playing.press("Left")
    end_toll(playing)
    playing.press("A")
    assert [playing.read_word(record) for record in RECORDS] == [2, 1, FOES, 2, still, FOES]
    assert 12 <= still < 15


def test_the_daily_seed_is_locked_to_honnete(nes):
    nes.write_word("BestToll", 6)
    nes.press("Right")
    assert nes.mem["Machine"] == 1
    nes.mem["Seed"] = (20261226).to_bytes(4, "little")
    nes.press("Right")
    assert card(nes, nes.mem["Machine"]) == "THE DAILY SEED IS PLAYED ON THIS MACHINE ONLY"
    nes.press("A", 15)
    assert (nes.mem["Phase"], nes.mem["Machine"]) == (TOLL, 0)


def test_the_demo_earns_nothing_and_gives_way(nes):
    nes.run_until("[Demo] && [Round] == 2", frames=6000)
    assert nes.read_word("Kills") > 20 and not any(nes.mem.read("Records", 12))
    nes.run_frames(1)
    nes.press("A", 15)
    assert (nes.mem["Demo"], nes.mem["Phase"]) == (0, RACK)


def restart(nes):
    nes.reset()
    nes.run_frames(30)


def test_progress_survives_a_restart(nes):
    assert not nes.mem["SaveWasDamaged"]
    nes.write_word("AllKills", 812)
    nes.run_frames(1)
    restart(nes)
    assert (nes.read_word("AllKills"), opened(nes), nes.mem["SaveWasDamaged"]) == (812, [0, 3], 0)


@pytest.mark.parametrize("place", range(18))
def test_a_damaged_save_starts_afresh_and_says_so(nes, place):
    nes.mem["Save"] = SAMPLE.read_bytes()[:18]
    nes.mem[f"Save+{place}"] ^= 0x10
    nes.skip("KeepProgress")
    restart(nes)
    assert (opened(nes), card(nes, 0)) == ([0], "YOUR SAVE WAS DAMAGED, SO IT STARTS AFRESH")
    restart(nes)
    assert not nes.mem["SaveWasDamaged"]


def test_the_first_version_of_the_save_opens(capsys):
    shown = [part for record in RECORDS for part in ("--show", f"{record}:2")]
    out = in_this_process(capsys, "run", "pit", "--sav", SAMPLE, "--frames", 5, *shown).out
    assert [line.split(" = ")[1] for line in out.splitlines()[2:]] == [
        *("7, 0", "9, 0", "44, 3", "2, 0", "4, 0", "8, 0")
    ]


@pytest.mark.nes("pit/muette")
def test_a_lent_machine_is_not_earned(nes):
    assert (nes.mem["Machine"], opened(nes)) == (5, [0, 5])
    assert text(nes, "SecretLine1") == "SO FAR 00 OF 15"
