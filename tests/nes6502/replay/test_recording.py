import pytest

from nes6502.replay.recording import PadChange, Recording

A, B = 0x80, 0x40
PADS = [PadChange(2, A, 0), PadChange(5, B, 0), PadChange(7, 0, 0), PadChange(9, A, 0)]


def test_holding_buttons_replaces_all_later_input():
    recording = Recording(pads=list(PADS))
    recording.hold(4, 2, (A, B))
    assert recording.pads == [(2, A, 0), (4, A, B), (6, 0, 0)]
    assert [recording.held(frame) for frame in (1, 3, 5, 9)] == [(0, 0), (A, 0), (A, B), (0, 0)]


@pytest.mark.parametrize(
    ("frames", "kept"),
    [
        ((0, 0), []),
        ((1, 2), [(2, A, 0), (5, 0, 0)]),
        ((4, 5), [(4, A, 0), (5, B, 0), (7, 0, 0)]),
        ((6, 7), [(6, B, 0), (7, 0, 0)]),
    ],
)
def test_buttons_that_are_down_are_kept_until_their_release(frames, kept):
    assert Recording(pads=PADS).held_until_released(*frames) == kept
