import pytest
from bonus_chance import GAMES, three

CHECK_STOP_REELS = "A5F5 100B A200 B529 D006 E8 E003 90F7 60 A900 9529 A904 8D0206 60"
PROCESS_SLOTS = "A202 B529 F010 D62C D00C A904 952C D62F 1004 A907 952F CA 10E9 60"
ADDRESSES = {
    "CheckStopReels": 0x7DC4,
    "ProcessSlots": 0x7DDE,
    "ReelState": 0x29,
    "SlotCounter": 0x2C,
    "SlotIcon": 0x2F,
    "Buttons": 0xF5,
    "ButtonsHeld": 0xF7,
    "Lives": 0x04ED,
    "SoundEffect": 0x0602,
    "Coins": 0x062B,
    "ReelOrder": 0x063B,
}

pytestmark = pytest.mark.nes(*GAMES)


def test_the_routines_and_variables_are_the_originals(nes):
    assert {symbol: nes.symbols[symbol] for symbol in ADDRESSES} == ADDRESSES
    assert nes.mem.read(0x7DC4, 52) == bytes.fromhex(CHECK_STOP_REELS + PROCESS_SLOTS)


@pytest.mark.parametrize(
    ("states", "counters", "icons", "cycles", "new_counters", "new_icons"),
    [
        ([0, 0, 0], [2, 2, 2], [3, 3, 3], 43, [2, 2, 2], [3, 3, 3]),
        ([1, 1, 1], [2, 2, 2], [3, 3, 3], 67, [1, 1, 1], [3, 3, 3]),
        ([1, 1, 1], [1, 1, 1], [3, 3, 3], 109, [4, 4, 4], [2, 2, 2]),
        ([1, 1, 1], [1, 1, 1], [0, 0, 0], 124, [4, 4, 4], [7, 7, 7]),
        ([1, 0, 1], [0, 2, 1], [3, 3, 0], 78, [255, 2, 4], [3, 3, 7]),
    ],
)
def test_process_slots(nes, states, counters, icons, cycles, new_counters, new_icons):
    nes.mem["ReelState"] = states
    nes.mem["SlotCounter"] = counters
    nes.mem["SlotIcon"] = icons
    assert nes.call("ProcessSlots").cycles == cycles
    assert (three(nes, "SlotCounter"), three(nes, "SlotIcon")) == (new_counters, new_icons)


@pytest.mark.parametrize(
    ("buttons", "states", "cycles", "new_states", "sound"),
    [
        (0x7F, [1, 1, 1], 12, [1, 1, 1], 0),
        (0x80, [0, 0, 0], 51, [0, 0, 0], 0),
        (0x80, [1, 1, 1], 32, [0, 1, 1], 4),
        (0x80, [0, 1, 1], 45, [0, 0, 1], 4),
        (0x80, [0, 0, 1], 58, [0, 0, 0], 4),
    ],
)
def test_check_stop_reels(nes, buttons, states, cycles, new_states, sound):
    nes.mem["Buttons"] = buttons
    nes.mem["ReelState"] = states
    nes.mem["SoundEffect"] = 0
    assert nes.call("CheckStopReels").cycles == cycles
    assert (three(nes, "ReelState"), nes.mem["SoundEffect"]) == (new_states, sound)


@pytest.mark.parametrize("frames", [3, 4, 5])
def test_frames_per_icon_sets_the_speed(nes, frames):
    nes.mem["FramesPerIcon"] = frames
    nes.run_frames(3 + 6 * frames)
    assert three(nes, "SlotIcon") == [1, 1, 1]
    assert three(nes, "SlotCounter") == [frames] * 3
