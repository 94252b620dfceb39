import numpy as np
import pytest
from bonus_chance import tiles
from cynes_peer import CynesPeer
from pachinko import CASHED, begin, drop

from nes6502.core.state import WRITE
from nes6502.machine import console_of

pytestmark = pytest.mark.nes("pachinko")

VERTICAL_BLANK = 20 * 341 // 3  # cycles
NMI_ENTRY = 12  # at most, from the start of the blank to the vector's fetch
FEVER_SEED = 12  # a short run


def test_a_whole_run_with_a_fever_on_cynes(tmp_path):
    peer = CynesPeer("pachinko", tmp_path)
    game = peer.machine
    for symbol, value in {"Seed": FEVER_SEED, "Autopilot": 1, "CashOutWave": 1}.items():
        peer.poke(symbol, [value])
    fever = 0
    while game.mem["Phase"] < CASHED:
        peer.run_frames(30)
        peer.assert_same_picture()
        fever += game.mem["FeverSeconds"]
    assert fever
    assert game.mem["Phase"] == CASHED


def test_the_busiest_frames_fit_and_draw_only_in_vertical_blank(nes):
    events = []

    def keep(bus):
        video = (bus["address"] >> 13 == 1) & (bus["kind"] >= WRITE)
        events.append(bus[video | (bus["address"] == 0xFFFA)].copy())

    begin(nes)
    for symbol in ("FeverSeconds", "CherrySeconds", "StarSeconds"):
        nes.mem[symbol] = 10
    fullest = 0
    with console_of(nes).logging(bus=keep):
        for frame in range(400):
            # A full board, whose balls all bounce at once, and everything to redraw.
            while frame % 50 == 0 and nes.mem["BallCount"] < nes.symbols["MOST_BALLS"]:
                drop(nes, 120)
            if frame % 3:
                nes.mem["SlotIcon"] = [frame % 8] * 3
            nes.mem["LooksDrawn"] = [0xFF] * (nes.symbols["STAMP_COUNT"] - frame // 20 % 3)
            nes.mem["LowDrawn"] = [0xFF] * 5
            nes.mem["PocketGlow"], nes.mem["Spill"] = [9] * 6, 9
            nes.write_word("Tray", 8999 + frame)
            nes.run_frames(1, hold="A" * (frame % 2))
            fullest = max(fullest, nes.mem["SpritesEnd"] // 4)
    assert fullest == 63

    log = np.concatenate(events)
    is_nmi = log["address"] == 0xFFFA
    waiting = range(nes.symbols["WaitFrame@wait"], nes.symbols["Nmi"])
    assert is_nmi.sum() == 400
    assert set(log["pc"][is_nmi].tolist()) <= set(waiting)
    blanks = np.maximum.accumulate(np.where(is_nmi, log["cycle"], 0)) - NMI_ENTRY
    assert VERTICAL_BLANK * 3 // 4 < (log["cycle"] - blanks).max() < VERTICAL_BLANK


@pytest.mark.parametrize(
    ("symbol", "values", "place"),
    [
        ("Tray", [0, 7, 60, 255], (1, 5, 4)),
        ("Tray", [0, 1, 33, 255], (1, 7, 4, 5)),
        ("Banked", range(5), (27, 26, 4)),
        ("PocketOpen", [0, 1], (8, 16, 4, 2)),
        ("StarSeconds", [0, 1], (14, 16, 4, 2)),
        ("FeverSeconds", [0, 1], (14, 20, 4, 2)),
        ("Warning", [0, 1], (27, 4, 4, 4)),
        ("Shield", [0, 1], (27, 20, 4)),
        ("Phase", range(5), (8, 7, 16, 7)),
    ],
)
def test_the_screen_follows_a_poke(nes, symbol, values, place):
    nes.skip("RunPhase")
    pictures = []
    for value in [*values, values[0]]:
        nes.mem[symbol] = value
        nes.run_frames(8)
        pictures.append(tiles(nes, *place).tobytes())
    assert len(set(pictures)) == len(values)
    assert pictures[0] == pictures[-1]
