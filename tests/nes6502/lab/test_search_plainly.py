"""A search finds what a plain loop over every sequence of inputs finds."""

import flashing
import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st
from pad_games import pad_game
from plain_search import buttons_of, plain_search
from samples import FORMATS

import nes6502
from nes6502.lab import search

pytestmark = pytest.mark.filterwarnings("ignore:.*is true from the start")

A, B, SELECT, RIGHT = 0x80, 0x40, 0x20, 0x01
BOARDS = [
    {"mapper": 0},
    {"mapper": 0, "chr_kib": 0},
    {"mapper": 2, "prg_kib": 64, "chr_kib": 0, "submapper": 1, "nes2": True},
    {"mapper": 4, "prg_kib": 64, "chr_kib": 32},
    {"mapper": 30, "prg_kib": 64, "chr_kib": 0, "battery": True},
]
VARIABLES = st.sampled_from(["V0", "V1", "V2"])


def in_video(address):
    there = f"ldy #>{address}\nsty $2006\nldy #<{address}\nsty $2006\n"
    return f"{there}sta $2007", f"{there}lda $2007\nlda $2007"


# Beside RAM: how to write A there, and how to read it back.
HIDING_PLACES = {
    "cartridge RAM": ("sta $7FFF", "lda $7FFF"),
    "CHR RAM": in_video("$1FFF"),
    "nametables": in_video("$23FF"),
    "sprites": ("ldy #0\nsty $2003\nsta $2004", "ldy #0\nsty $2003\nlda $2004"),
    "flash": (
        f"tay\n{flashing.erase(1, 0x8000)}{flashing.program(1, 0x8123, 'y')}",
        "lda #1\nsta $C000\nlda $8123",
    ),
    "the picture": ("ldx #3\nldy #0\n-- dey\nbne --\ndex\nbne --\nsta $2001\nsty $2001", "lda #0"),
}
PLACES = st.sampled_from(list(HIDING_PLACES.values()))
FORGET = "\nlda #0\nsta Held\ntay\nclc\nclv\nsta $2002\n"  # so that machines can come together


def hide(place):
    write, read = place
    return f"{read}\nsec\nadc Held\n{write}"


LINES = st.one_of(
    st.builds("{} {}".format, st.sampled_from(["inc", "dec", "asl", "rol"]), VARIABLES),
    st.builds("lda {}\nadc {}\nand #7\nsta {}".format, VARIABLES, VARIABLES, VARIABLES),
    st.builds("lda #{}\nsta {}".format, st.integers(0, 3), VARIABLES),
    PLACES.map(hide),
    st.builds(lambda place, variable: f"{place[1]}\nsta {variable}", PLACES, VARIABLES),
    VARIABLES.map("lda #6\nsta $8000\nlda {0}\nsta $8001\nlda $8000\nsta {0}".format),
)


@st.composite
def cartridges(draw):
    blocks = draw(st.lists(st.tuples(st.sampled_from([0, A, A, B]), LINES), min_size=1, max_size=6))
    source = "bit Held\nbpl +\ninc V0\n+\n" + "".join(
        f"lda Held\nand #{buttons}\n{'beq' if buttons else 'bne'} Skip{at}\n{lines}\nSkip{at}:\n"
        for at, (buttons, lines) in enumerate(blocks)
    )
    if jams_at := draw(st.sampled_from([0, 0, 2, 3])):
        source += f"lda {draw(VARIABLES)}\ncmp #{jams_at}\nbne +\ndb 2\n+\n"
    return pad_game(source + FORGET, **draw(st.sampled_from(BOARDS)))


def assert_agrees(machine, inputs, **question):
    found, seen = (
        search(machine, inputs=inputs, **question),
        plain_search(machine, inputs, **question),
    )
    assert (found.exhaustive, found.extent.steps) == (True, seen.steps)
    assert buttons_of(found.run) == (seen.met if "until" in question else seen.best)
    assert buttons_of(found.jam) == seen.jam
    if "maximize" in question:
        assert (buttons_of(found.best), found.best and found.best.score) == (seen.best, seen.score)
    return found


CONDITIONS = st.builds("[{}] == {}".format, VARIABLES, st.integers(1, 5))


@settings(max_examples=200)
@given(
    machine=cartridges(),
    inputs=st.sampled_from([(0, A), (0, B, A), (A | B, A), (A,)]),
    question=st.fixed_dictionaries(
        {"until": CONDITIONS},
        optional={"avoid": CONDITIONS, "maximize": st.just("[V1] - [V2]")},
    )
    | st.just({"maximize": "{V0} ^ [V2]"}),
    every=st.sampled_from([1, 1, 2, 3]),
    cut=st.integers(0, 2),
)
def test_on_random_cartridges(machine, inputs, question, every, cut):
    frames = every * (4 if len(inputs) == 3 else 6) - cut
    found = assert_agrees(machine, inputs, **question, every=every, frames=frames)
    event(f"found: {found.found}, jams: {bool(found.jam)}")


@pytest.mark.parametrize("name", HIDING_PLACES)
def test_machines_that_differ_in_only_one_place_stay_apart(name):
    place, board = HIDING_PLACES[name], BOARDS[-1 if name == "flash" else 1]
    machine = pad_game(f"{place[1]}\nsta V0\n{hide(place)}{FORGET}", **board)
    found = assert_agrees(machine, (0, B, A), maximize="[V0]", frames=4)
    assert found.extent.steps >= 3 * (1 + 3 + 3 + 3)


SAMPLES = [
    *sorted(each for each in (FORMATS / "boards").glob("*.asm") if each.stem != "any-board"),
    FORMATS / "boards" / "held-2.state",
    FORMATS / "disk" / "saving-4.state",
]


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_on_each_kind_of_board_and_state(path):
    machine = nes6502.load(path)
    machine.run_frames(5 * (path.suffix == ".asm"))
    machine.run(1000)
    every_byte = " + ".join(f"{{{at}}} * {at + 1}" for at in range(0, 0x40, 2))
    assert_agrees(machine, (0, A, SELECT | RIGHT), maximize=every_byte, frames=4)


def test_frozen_bytes_and_patches_stay_in_force():
    machine = pad_game("lda V0\nclc\nStep: adc #1\nbit Held\nbpl +\nsta V0\nsta V1\n+")
    machine.mem["Step+1"] = 3
    machine.freeze("V1")
    assert assert_agrees(machine, (0, A), until="[V0] == 6", frames=3).press == "A@0-2"
    assert not assert_agrees(machine, (0, A), until="[V1] > 0", frames=3).found
