import pytest
from bonus_chance import tiles
from cynes_peer import CynesPeer
from frame_timing import VERTICAL_BLANK, keeping_time
from pachinko import CASHED, begin, drop

pytestmark = pytest.mark.nes("pachinko")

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
    begin(nes)
    for symbol in ("FeverSeconds", "CherrySeconds", "StarSeconds"):
        nes.mem[symbol] = 10
    fullest = 0
    with keeping_time(nes) as seen:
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
    assert seen.frames == 400 and seen.latest > VERTICAL_BLANK * 3 // 4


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
