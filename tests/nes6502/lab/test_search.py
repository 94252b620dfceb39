"""`lab.search`: what it finds, what it claims, and where it stops."""

import tracemalloc
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from cc65 import SUMS, build
from pad_games import pad_game

import nes6502
from nes6502.console.frontier import Frontier, Results
from nes6502.console.stepper import Batch, Rules, Stepper
from nes6502.core.search import plan
from nes6502.lab import search
from nes6502.lab.input_search.goal import Goal
from nes6502.program.presses import as_presses

pytestmark = pytest.mark.filterwarnings("error")

JACKPOT = {"inputs": "none,A", "until": "[Lives] == 8"}
COUNTER = "bit Held\nbpl +\ninc V0\n+"
# V1 and V2 remember the last sixteen presses, so no two runs come together.
REMEMBERING = "lda Held\nasl\nrol V1\nrol V2\n"


@pytest.fixture(scope="module")
def doki():
    return nes6502.load("doki")


def test_the_soonest_jackpot_takes_44_frames(doki):
    before, found = doki.save(), search(doki, **JACKPOT)
    assert (found.found, found.frames, found.exhaustive) == (True, 44, True)
    assert found.press == "A@18,A@26,A@43" and doki.save() == before
    assert nes6502.load("doki", press=found.press).mem["Lives"] == 8


def test_there_is_no_jackpot_in_43(doki):
    found = search(doki, **JACKPOT, frames=43)
    assert (found.found, found.frames, found.exhaustive, found.press) == (False, None, True, None)
    assert found.verdict == (
        "Proved: holding none or A on each frame, no run ends a frame with [Lives] == 8 true"
        " within 43 frames."
    )


def test_the_answer_is_the_same_whatever_runs_it(doki):
    questions = [
        {"until": "[Lives] == 5", "every": 2},
        {"maximize": "[Lives] * 9 - [SlotIcon]", "width": 90, "frames": 30},
        {"until": "[Lives] == 8", "memory": "4MB"},
    ]

    def answers(**how):
        return [search(doki, inputs="none,A", **each, **how) for each in questions]

    alone = answers(workers=1)
    assert [(each.found, each.exhaustive) for each in alone] == [(1, 1), (1, 0), (0, 0)]
    assert answers(workers=2) == answers(workers=7) == alone
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert answers(executor=executor) == alone


def test_machines_with_the_same_hash_are_merged_only_if_they_are_equal():
    machines = [[1, 2], [1, 3], [1, 2], [1], [1, 2, 0], [1, 3]] * 40
    rows, ends = np.zeros((len(machines), plan.COLUMNS), int), np.cumsum(list(map(len, machines)))
    rows[1:, plan.START], rows[:, plan.END] = ends[:-1], ends
    (frontier := Frontier()).add(Results(rows, np.concatenate(machines)), 100)
    assert frontier.origins.tolist() == [100, 101, 103, 104]


def test_a_guided_search_claims_a_proof_only_if_it_dropped_nothing():
    machine = pad_game(REMEMBERING + COUNTER)
    question = {"inputs": "none,A", "until": "[V0] == 5", "maximize": "[V0]"}
    wide, narrow = (search(machine, **question, width=width) for width in (16, 15))
    assert (wide.frames, wide.exhaustive, wide.verdict[:7]) == (5, True, "Proved:")
    assert (narrow.frames, narrow.exhaustive, narrow.proved_frames) == (5, False, 0)
    assert narrow.verdict == (
        "No proof, since the search kept only 15 of each step's machines: holding none or A on each"
        " frame, it found a run that makes [V0] == 5 true in 5 frames, and another may do better."
    )


# B takes a bribe, which is worth more than all else and is fatal 30 frames later.
BRIBE = f"""{REMEMBERING}
        bit Held
        bvc +
        lda $30
        bne +
        inc $30
        lda #100
        sta V0
+       lda $30
        beq +
        inc $31
+       {COUNTER}
"""


@pytest.mark.parametrize("width", [8, 100, 1000])
def test_the_machines_that_are_kept_do_not_all_share_one_doom(width):
    question = {"inputs": "none,A,B", "maximize": "[V0]", "avoid": "[$31] == 30"}
    question |= {"until": "[Frame] == 80", "frames": 80}
    assert search(pad_game(BRIBE), **question, width=width).frames == 80
    greedy = search(pad_game(BRIBE), **question, width=1)
    assert not greedy.found and greedy.best.score == 128
    assert greedy.verdict.endswith("no run that it kept lasted 30 frames.")


@pytest.mark.parametrize("seed", range(4))
def test_a_machine_s_novelty_is_one_over_n_for_each_byte_whose_nth_value_it_brings(seed):
    chance, inputs = np.random.default_rng(seed), range(0, 0x100, 3)
    lines = (f"lda Held\nand #{chance.integers(256)}\nsta {at}\n" for at in (32, 33, 2047, 0x7FFF))
    machine = pad_game("".join(lines))
    stepper = Stepper(
        machine.fork().console, machine.console, Rules(inputs, None, None, None), 1 << 20
    )
    (start := Frontier()).add(stepper.start(), 0)
    (after := Frontier()).add(
        stepper.run(Batch(start.between(0, 1), range(len(inputs)), [(0, 0)])), 0
    )
    order, values, expected = chance.permutation(len(inputs)), defaultdict(set), []
    for number in order:
        (other := machine.fork()).run_frames(1, inputs[number])
        ram = other.mem[0:0x800] + other.mem[0x7FFF:0x8000]
        new = [at for at, value in enumerate(ram) if value not in values[at]]
        expected.append(sum(1 / (len(values[at]) + 1) for at in new))
        for at in new:
            values[at].add(ram[at])
    first, *others = stepper.novelties(after.between(0, len(after)), order)
    assert np.array(others) / 2**40 == pytest.approx(expected[1:]) and first > max(others)


def test_with_no_condition_it_looks_for_the_highest_value():
    found = search(pad_game(COUNTER), inputs="none,A", maximize="[V0] & 3", frames=9)
    assert (found.frames, found.press, found.best.score, found.exhaustive) == (3, "A@0-3", 3, True)
    assert found.verdict == (
        "Proved: holding none or A on each frame, no run ends a frame with [V0] & 3 above 3 within"
        " 9 frames, and the soonest to reach that takes 3."
    )


def test_scores_can_be_any_64_bit_number():
    lowest = "(1 << 63) + [V0]"
    found = search(pad_game(COUNTER), inputs="none,A", maximize=lowest, frames=4, width=1)
    assert found.best == (4, "A@0-4", 4 - 2**63)


def test_what_is_avoided_is_no_win():
    found = search(pad_game(COUNTER), inputs="A", until="[V0] == 3", avoid="[V0] > 2", every=2)
    assert (found.found, found.exhaustive) == (False, True)
    assert found.verdict == (
        "Proved: holding A on each step of 2 frames, and keeping [V0] > 2 false, no run ends a"
        " frame with [V0] == 3 true within 600 frames, and no run lasts 4 frames."
    )


def test_a_jam_is_told_with_its_input_and_the_search_goes_on():
    machine = pad_game(
        COUNTER + "\nlda Held\ncmp #$C0\nbne +\nlda V0\ncmp #2\nbne +\nOops: db 2\n+"
    )
    found = search(machine, inputs="all", until="[V0] == 3")
    assert (found.press, found.jam[:2]) == ("A@0-3", (2, "A@0-2,B@1"))
    assert "holding any buttons on" in found.verdict
    oops = machine.symbols["Oops"]
    assert f"One run jams within 2 frames: the CPU jammed at ${oops:04X}" in str(found)


def test_it_stays_within_its_memory_and_says_how_far_it_got(doki):
    search(doki, **JACKPOT, frames=1)  # so that the core is loaded
    tracemalloc.start()
    found = search(doki, **JACKPOT, memory=(336 + 55) << 20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 40 << 20 < peak < 55 << 20  # the rest is set aside
    assert (found.found, found.exhaustive, found.stopped) == (False, False, "memory")
    assert 30 < found.proved_frames < 43
    assert found.verdict == (
        "The search ran out of memory, and proved only this: holding none or A on each frame, no"
        f" run ends a frame with [Lives] == 8 true within {found.proved_frames} of the 600 frames."
    )


def test_a_computer_with_less_memory_stops_it_in_the_same_way(doki, monkeypatch):
    def add(frontier, results, first, add=Frontier.add):
        if len(frontier) + len(results.rows) > 10:
            raise MemoryError
        add(frontier, results, first)

    monkeypatch.setattr(Frontier, "add", add)
    found = search(doki, **JACKPOT)
    assert (found.stopped, found.proved_frames) == ("memory", 4)


@pytest.mark.parametrize(
    ("at", "question", "verdict"),
    [
        (0, {}, "No proof, since the search was interrupted: .* no run that makes"),
        (20, {}, "was interrupted, and proved only this: .* within 20 of the 600 frames"),
        (20, {"maximize": "[Lives]", "width": 9}, "No proof, .* machines and was interrupted"),
    ],
)
def test_ctrl_c_gives_what_it_has_so_far(doki, at, question, verdict):
    def report(done, total):
        assert total == 600
        if done == at:
            raise KeyboardInterrupt

    with pytest.warns(match=verdict):
        found = search(doki, **JACKPOT, **question, report=report)
    assert (found.found, found.exhaustive, found.stopped) == (False, False, "interrupted")
    if question:
        assert nes6502.load("doki", press=found.best.press).mem["Lives"] == found.best.score == 4


def test_a_win_in_a_step_that_was_cut_short_is_not_called_the_soonest():
    def interrupt(*_):
        raise KeyboardInterrupt

    question = {
        "inputs": "A,B",
        "every": 3000,
        "frames": 3000,
        "until": "[Frame] == 90 || [Held] == $40",
    }
    assert search(pad_game(""), **question).press == "B@0"
    with pytest.warns(match="No proof"):
        found = search(pad_game(""), **question, workers=1, report=interrupt)
    assert (found.press, found.exhaustive) == ("A@0-90", False)


@pytest.mark.parametrize(
    ("inputs", "masks"),
    [
        ("A, NONE ,right+b,B+Right,", (0, 0x80, 0x41)),
        (["A", "", 1], (0, 0x80, 1)),
        (iter([None, "none"]), (0,)),
        (np.arange(3), (0, 1, 2)),
    ],
)
def test_ways_to_write_the_inputs(doki, inputs, masks):
    assert Goal.of(doki, inputs, "1").rules.inputs == masks


@pytest.mark.parametrize(
    ("memory", "count"), [("500MB", 500_000_000), (" 1.5 gib", 3 << 29), ("2G", 2 << 30), (7, 7)]
)
def test_ways_to_write_the_memory(doki, memory, count):
    assert Goal.of(doki, "A", "1", memory=memory).memory == count


def test_presses_name_each_button_once_for_each_press():
    assert as_presses([0x41, 0xC1, 0x41, 0, 0x80, 0x80]) == "B+Right@0-3,A@1,A@4-6"
    assert as_presses([0, 0]) == ""


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"inputs": None}, "inputs has to list what the player may hold"),
        ({"inputs": []}, "inputs has to list"),
        ({"inputs": "none,Jump"}, "inputs: unknown button 'Jump'"),
        ({"until": None}, "say what to look for"),
        ({"until": "Lives == 8"}, r"until: .*\[Lives\]"),
        ({"avoid": len}, "avoid: a condition is text"),
        ({"maximize": "[Livs]"}, "maximize: unknown symbol 'Livs'"),
        ({"every": 0}, "every must be from 1 to 3600"),
        ({"frames": 10**6}, "frames must be from 1 to 100000"),
        ({"maximize": "1", "width": 0}, "width must be at least 1"),
        ({"memory": "500"}, "a size such as 500MB"),
        ({"memory": "0MB"}, "more than 0"),
        ({"workers": 0}, "workers must be from 1"),
    ],
)
def test_mistakes(doki, change, message):
    with pytest.raises(nes6502.Error, match=message):
        search(doki, **JACKPOT | change)


def test_a_program_with_no_cartridge_has_no_input():
    with pytest.raises(nes6502.Error, match="it has no pad"):
        search(nes6502.flat(), inputs="A", until="1")


def test_a_global_of_c_can_be_sought_but_a_local_cannot(tmp_path):
    game = nes6502.load(build(tmp_path, {"sums.c": SUMS.read_text()}))
    assert search(game, inputs="none", until="total > 5").found
    assert not search(game, inputs="none", until="total < 0", frames=20)  # false, as it found none
    with pytest.raises(nes6502.Error, match="only while triple is running, and a search looks"):
        search(game, inputs="none", until="triple::n == 1")


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"width": 5}, "width does nothing without"),
        ({"until": "[Lives] == 3"}, "== 3 is true already"),
        ({"avoid": "[Lives] == 3"}, "== 3 is true already"),
        ({"until": "$4ED == 4"}, "cannot be true in any game"),
        ({"until": "pc == CheckStopReels"}, "tested only as each frame ends"),
        ({"maximize": "Lives"}, "never changes"),
    ],
)
def test_likely_slips_get_a_warning(doki, change, warning):
    with pytest.warns(match=warning):
        search(doki, **JACKPOT | change, frames=2)
