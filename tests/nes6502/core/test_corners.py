"""Rare coincidences in the sound chip, and waits that are easy to mistake for one another."""

import warnings

import pytest
from cycles import execute, read, write
from programs import on_console

import nes6502
from nes6502.machine import console_of

RESTART = 1001
HALF_FRAME = RESTART + 14916


def counting(control=0, load=True):
    machine = on_console()
    machine.mem[0x4015] = 1
    machine.mem[0x4000] = control
    if load:
        machine.mem[0x4003] = 3 << 3  # a length of 2
    write(machine, 0x4017, 0x40, on=RESTART)
    return machine


def channel(machine):
    read(machine, 0x4015)
    return console_of(machine).apu.channels[0]


@pytest.mark.parametrize(
    ("before", "after", "early", "length"),
    [(0, 0x20, 2, 2), (0, 0x20, 1, 1), (0x20, 0, 2, 1), (0x20, 0, 1, 2)],
)
def test_a_length_is_clocked_before_its_halt_changes(before, after, early, length):
    machine = counting(before)
    write(machine, 0x4000, after, on=HALF_FRAME - early)
    assert channel(machine).length == length


@pytest.mark.parametrize(
    ("load", "early", "length"), [(True, 2, 5), (True, 1, 1), (True, 0, 6), (False, 1, 6)]
)
def test_a_reload_as_a_length_is_clocked_counts_only_from_zero(load, early, length):
    machine = counting(load=load)
    write(machine, 0x4003, 7 << 3, on=HALF_FRAME - early)
    assert channel(machine).length == length


def test_power_on_is_like_a_write_to_4017_ten_cycles_before_the_first_instruction():
    first = on_console().cycles - 10 + 29831
    assert [read(on_console(), 0x4015, on=first + late) for late in (-1, 0)] == [0, 0x40]


def test_a_silent_channel_still_sweeps():
    machine = on_console()
    machine.mem[0x4001] = [0x81, 0x40]
    execute(machine, "lda #$C0\nsta $4017\nnop\nnop")
    assert channel(machine).period == 0x60


@pytest.mark.parametrize(
    ("wait", "count"),
    [
        ("lda $2002\nand #$40\nbeq -", 1),
        ("bit $2002\nbvc -", 1),
        ("bit $2002\nbvs +\njmp -\n+", 1),
        ("lda $2002\nrol a\nrol a\nbcc -", 1),
        ("lda $2002\nasl a\nbcc -", 0),
    ],
)
@pytest.mark.parametrize("nmi", ["rti", "pha\nlda $2002\npla\nrti"])
def test_only_a_wait_for_sprite_zero_is_warned_of(wait, count, nmi):
    machine = on_console(f"lda #$1E\nsta $2001\nlda #$80\nsta $2000\n- {wait}\njmp -", nmi=nmi)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        machine.run_frames(120)
    assert [each.category for each in caught] == [nes6502.NotModelledWarning] * count
