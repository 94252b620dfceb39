"""The cartridge keeps a real console's rules, and cynes plays it as we do."""

import numpy as np
import pytest
from cynes_peer import CynesPeer

import nes6502
from nes6502.core.state import WRITE
from nes6502.machine import console_of

VERTICAL_BLANK = 20 * 341 // 3  # cycles
NMI_ENTRY = 12  # at most, from the blank's start to the read of the vector
NAMES = ["honnete", "rouillee", "fievreuse", "voleuse", "bancale", "muette", "detraquee"]


def play(peer, frames, hold=""):
    peer.run_frames(frames, hold)
    peer.assert_same_picture()


def test_a_whole_round_from_the_rack_on_cynes(tmp_path):
    peer = CynesPeer("reels", tmp_path)
    game = peer.machine
    for button in ("Left", "", "A"):
        play(peer, 10, button)
    results = set()
    while game.mem["Phase"] == game.symbols["PHASE_ROUND"]:
        play(peer, 50)
        results.add(game.mem["Result"])
    assert results == set(range(6))
    for button in ("Right", "A", "Select", ""):
        play(peer, 10, button)
    assert (list(game.mem.read("Charms", 3)), game.mem["Phase"]) == ([0, 1, 0], 0)


@pytest.mark.parametrize("name", NAMES)
def test_the_first_draw_on_cynes(name, tmp_path):
    peer = CynesPeer(f"reels/{name}", tmp_path)
    peer.poke("Charms", [2, 1, 3])
    while all(peer.machine.mem.read("ReelState", 3)):
        play(peer, 15)
    assert peer.machine.mem["Machine"] == NAMES.index(name)


def test_every_frame_keeps_time():
    game = nes6502.load("reels")
    events = []

    def keep(bus):
        address = bus["address"]
        video = (address >> 13 == 1) & (bus["kind"] >= WRITE)
        events.append(bus[video | (address == 0xFFFA)].copy())

    with console_of(game).logging(bus=keep):
        for button in ("Left", "A", "Select", "A"):
            game.run_frames(12, hold=button)
        game.run_frames(300)
        for frame in range(150):
            # The most that a frame can be asked: all the sums, new colours and three drums.
            game.mem["Seed"], game.mem["Machine"] = frame, frame % 7
            game.mem["Charms"], game.mem["Score"] = [1 + frame % 9, 7, 255], [0x5F, 0xEA]
            game.mem["SlotIcon"], game.mem["ReelState"] = [frame % 8] * 3, [frame // 8 % 2] * 3
            game.mem["RoundTimer"] = [max(0, 100 - frame), 0]
            game.run_frames(1, hold="Select" if frame == 135 else "")

    waiting = range(game.symbols["WaitFrame@wait"], game.symbols["Nmi"])
    interrupted = []
    blank, picture_on, drawn = None, True, 0
    for cycle, address, value, _, pc in np.concatenate(events).tolist():
        if address == 0xFFFA:
            blank = cycle - NMI_ENTRY
            interrupted.append(pc)
            continue
        if picture_on or (address == 0x2001 and value):
            assert cycle - blank < VERTICAL_BLANK
            drawn += 1
        if address == 0x2001:
            picture_on = bool(value)
    assert drawn > 20_000
    assert len(interrupted) == 498
    assert all(pc in waiting for pc in interrupted)
